package registry

import (
	"slices"
	"strings"
)

// Verdict says whether a package may be installed.
type Verdict string

// The verdicts, from best to worst.
const (
	// OK means that nothing speaks against the package.
	OK Verdict = "OK"
	// Assumed takes the place of OK for a name that came from a search or a model's memory.
	Assumed Verdict = "ASSUMED"
	// Sus means that a person must look first.
	Sus Verdict = "SUS"
	// Slop means that the package must not be installed.
	Slop Verdict = "SLOP"
)

func (v Verdict) worseThan(other Verdict) bool {
	order := []Verdict{OK, Assumed, Sus, Slop}
	return slices.Index(order, v) > slices.Index(order, other)
}

// Reason is one ground for a verdict.
type Reason string

// The reasons, in the order in which a result lists them.
const (
	DoesNotExist          Reason = "does-not-exist"
	UnknownAge            Reason = "unknown-age"
	TooNew                Reason = "too-new"
	UnknownDownloads      Reason = "unknown-downloads"
	LowDownloads          Reason = "low-downloads"
	NoRepository          Reason = "no-repository"
	Deprecated            Reason = "deprecated"
	SuspiciousPostinstall Reason = "suspicious-postinstall"
	NearMiss              Reason = "near-miss"
	ExternalChecker       Reason = "external-checker"
)

// Signals are what the registry said. Nil means that it did not.
// The strings are the publisher's own text, and unsafe to show as they are.
type Signals struct {
	Exists          *bool     `json:"exists"`
	PublishedAt     *string   `json:"publishedAt"`
	WeeklyDownloads *int64    `json:"weeklyDownloads"`
	RepoURL         *string   `json:"repoUrl"`
	Deprecated      *bool     `json:"deprecated"`
	Postinstall     *string   `json:"postinstall"`
	Ecosystem       Ecosystem `json:"ecosystem"`
}

// Result is the answer to one request. Its JSON form is the output of pawl pkg check.
type Result struct {
	Name    string   `json:"name"`
	Version string   `json:"version,omitempty"`
	Verdict Verdict  `json:"verdict"`
	Signals Signals  `json:"signals"`
	Reasons []Reason `json:"reasons"`
	// Details put the reasons into words. They hold no text from a registry or a checker,
	// so they can be shown to a model.
	Details []string `json:"details,omitempty"`
	Assumed bool     `json:"assumed,omitempty"`
	// Page is where a person can review the package, or "".
	Page string `json:"page,omitempty"`
	// AgeDays is the number of whole days since Signals.PublishedAt.
	AgeDays *int `json:"-"`
	// Withheld is set when only the proposed settings name the package's registry, so none was asked.
	Withheld bool `json:"-"`
}

// Label returns the name with any version that was asked for.
func (r *Result) Label() string {
	if r.Version == "" {
		return r.Name
	}
	return r.Name + "@" + r.Version
}

// Why returns the details as one clause, which is "" when there are no reasons.
func (r *Result) Why() string { return strings.Join(r.Details, ", and ") }

func (r *Result) add(reason Reason, verdict Verdict, detail string) {
	r.Reasons = append(r.Reasons, reason)
	if detail != "" {
		r.Details = append(r.Details, detail)
	}
	if verdict.worseThan(r.Verdict) {
		r.Verdict = verdict
	}
}
