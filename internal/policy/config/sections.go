package config

import (
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/pawl/pawl/internal/finding"
)

// Excuse is what every exception in the configuration has.
type Excuse struct {
	// Written is a string or a list. Parse makes an exception of its own for each Rule in it.
	Written any              `toml:"rule"`
	Rule    finding.Selector `toml:"-"`
	Reason  string           `toml:"reason"`
	Owner   string           `toml:"owner"`
	Expires toml.LocalDate   `toml:"expires"`
	// At is the line that names the path or the glob.
	At finding.Location `toml:"-"`
}

// Ignore excuses one file.
type Ignore struct {
	Path string `toml:"path"`
	// Commit makes it excuse a rotated secret that this past commit introduced.
	Commit string `toml:"commit"`
	Excuse
}

// Exclude excuses a tree. With no rule, it excuses every rule.
type Exclude struct {
	Glob string `toml:"glob"`
	Excuse
}

// LastDay returns the expiry as YYYY-MM-DD, which sorts as days do, or "" if there is none.
func (e Excuse) LastDay() string {
	if e.Expires == (toml.LocalDate{}) {
		return ""
	}
	return e.Expires.String()
}

// Packages are the thresholds of the package legitimacy check.
type Packages struct {
	MinAgeDays         int  `toml:"min_age_days"`
	MinWeeklyDownloads int  `toml:"min_weekly_downloads"`
	RequireRepo        bool `toml:"require_repo"`
}

// DefaultPackages returns the thresholds that apply when none is set.
func DefaultPackages() Packages {
	return Packages{MinAgeDays: 30, MinWeeklyDownloads: 1000, RequireRepo: true}
}

// Guards are the switches of the agent hooks. Each is off until it is set, and on is stricter.
type Guards struct {
	Security struct {
		InjectionBlocking bool `toml:"injection_blocking"`
	} `toml:"security"`
	Hooks struct {
		WriteBlocking bool `toml:"write_blocking"`
		WorkflowGuard bool `toml:"workflow_guard"`
		PackageGuard  bool `toml:"package_guard"`
	} `toml:"hooks"`
}

// Dial is a setting that can be turned up or down.
type Dial struct {
	Section, Key string
	// Strictness is higher for a value that lets less through.
	Strictness int

	set func(strictness int)
}

func (d Dial) setTo(other Dial) { d.set(other.Strictness) }

func numberDial(section, key string, value *int) Dial {
	return Dial{section, key, *value, func(strictness int) { *value = strictness }}
}

// choiceDial takes the values in order, the strictest last.
func choiceDial[T comparable](section, key string, value *T, choices ...T) Dial {
	return Dial{section, key, slices.Index(choices, *value), func(strictness int) { *value = choices[strictness] }}
}

// Dials lists every such setting, in the same order for any configuration.
func (c *Config) Dials() []Dial {
	return []Dial{
		choiceDial("ratchet", "new_exceptions", &c.Ratchet.NewExceptions, WarnOfNew, FailOnNew),
		numberDial("packages", "min_age_days", &c.Packages.MinAgeDays),
		numberDial("packages", "min_weekly_downloads", &c.Packages.MinWeeklyDownloads),
		choiceDial("packages", "require_repo", &c.Packages.RequireRepo, false, true),
		choiceDial("security", "injection_blocking", &c.Security.InjectionBlocking, false, true),
		choiceDial("hooks", "write_blocking", &c.Hooks.WriteBlocking, false, true),
		choiceDial("hooks", "workflow_guard", &c.Hooks.WorkflowGuard, false, true),
		choiceDial("hooks", "package_guard", &c.Hooks.PackageGuard, false, true),
	}
}
