// Package profile confines a server by what its calls do and by the shape of their arguments, on clean
// connections too. It imports packages effect, policy and protect.
package profile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/protect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
)

// Settings are an [upstream.profile] table. A key that is absent confines nothing.
type Settings struct {
	ReadOnly bool             `toml:"read_only"`
	Tools    []policy.Pattern `toml:"tools"`
	// Classes are the sink classes that calls may have.
	Classes []effect.Class `toml:"classes"`
	Paths   []string       `toml:"paths"`
	Hosts   []string       `toml:"hosts"`
	// Patterns holds a regular expression for the whole of each named argument.
	Patterns map[string]string `toml:"patterns"`
}

// A Profile judges calls by some Settings.
type Profile struct {
	settings Settings
	paths    *protect.Guard
	patterns map[string]*regexp.Regexp
}

// New checks the settings. home is what "~" means.
func New(settings Settings, home string) (_ *Profile, err error) {
	p := &Profile{settings: settings, patterns: map[string]*regexp.Regexp{}}
	for _, pattern := range settings.Tools {
		if err := pattern.Validate(); err != nil {
			return nil, fmt.Errorf("tools has %q: %w", pattern, err)
		}
	}
	for _, class := range settings.Classes {
		if !class.IsSink() {
			return nil, fmt.Errorf("classes has %q, which is not one of %q", class, effect.Sinks())
		}
	}
	for _, host := range settings.Hosts {
		if bare := strings.TrimPrefix(host, "*."); bare == "" || strings.ContainsAny(bare, "/*@ ") {
			return nil, fmt.Errorf("hosts has %q; write example.com, example.com:8443 or *.example.com", host)
		}
	}
	for name, pattern := range settings.Patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, fmt.Errorf("patterns.%s: %w", name, err)
		}
		if p.patterns[strings.ToLower(name)], err = regexp.Compile(`^(?:` + pattern + `)$`); err != nil {
			return nil, fmt.Errorf("patterns.%s: %w", name, err)
		}
	}
	var roots []string
	for _, path := range settings.Paths {
		if path == "~" || strings.HasPrefix(path, "~/") {
			path = home + path[1:]
		} else if !filepath.IsAbs(path) {
			return nil, fmt.Errorf("paths has %q, which is not absolute", path)
		}
		roots = append(roots, path)
	}
	p.paths, err = protect.New(home, roots...)
	return p, err
}

// Excludes returns the key that rules out every call to a tool, or "".
func (p *Profile) Excludes(tool effect.Tool, traits *effect.Traits, rule policy.Rule) (key string) {
	isNamed := slices.ContainsFunc(p.settings.Tools, func(pattern policy.Pattern) bool { return pattern.Matches(tool) })
	switch {
	case p.settings.Tools != nil && !isNamed:
		return "tools"
	case p.settings.ReadOnly && !traits.OnlyReads():
		return "read_only"
	}
	return p.forbidsClass(cmp.Or(rule.Class, traits.Of(nil, nil).Class))
}

func (p *Profile) forbidsClass(class effect.Class) (key string) {
	s := p.settings
	switch {
	case class == effect.None, slices.Contains(s.Classes, class):
		return ""
	case s.Classes != nil:
		return "classes"
	case class == effect.CodeExecution && s.Paths != nil: // Code goes where it likes.
		return "paths"
	case class == effect.CodeExecution && s.Hosts != nil:
		return "hosts"
	}
	return ""
}

// Forbids returns the key that a call breaks, or "". A relative path is tried from each of the bases.
func (p *Profile) Forbids(call policy.Call, bases []string) (key string) {
	s, e := p.settings, call.Effect
	if key := p.forbidsClass(call.Class()); key != "" {
		return key
	}
	written := call.Traits.Written(e)
	if s.ReadOnly && (e.Class != effect.None && !e.Fetches || len(written) > 0) {
		return "read_only"
	}
	for _, a := range e.Arguments {
		isPath := a.Role == effect.Path || a.Role == effect.Other && (strings.ContainsAny(a.Text, `/\~`) || a.Text == "..")
		switch {
		case s.Paths != nil && isPath && !p.paths.Confines(a.Text, bases):
			return "paths"
		case s.Hosts != nil && a.Role == effect.Link && !p.allowsHost(destination.Host(a.Text)):
			return "hosts"
		}
		for _, name := range []string{a.Field, a.Key} {
			if pattern := p.patterns[strings.ToLower(name)]; pattern != nil && !pattern.MatchString(a.Text) {
				return "patterns"
			}
		}
	}
	if s.Paths != nil && slices.ContainsFunc(written, func(path string) bool { return strings.ContainsAny(path, `/\`) && !p.paths.Confines(path, bases) }) {
		return "paths"
	}
	return ""
}

func (p *Profile) allowsHost(host string) bool {
	return slices.ContainsFunc(p.settings.Hosts, func(allowed string) bool {
		suffix, isWild := strings.CutPrefix(strings.ToLower(allowed), "*")
		return host == suffix || isWild && strings.HasSuffix(host, suffix)
	})
}
