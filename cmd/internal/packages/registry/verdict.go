package registry

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pawl/pawl/cmd/internal/packages/registry/popular"
	"github.com/pawl/pawl/internal/policy/config"
)

func judge(request Request, found record, limits config.Packages, now time.Time) Result {
	r := Result{
		Name: request.Name, Version: request.Version, Assumed: request.Assumed,
		Verdict: OK, Reasons: []Reason{}, Signals: Signals{Ecosystem: request.Ecosystem},
	}
	switch {
	case isAbsence(found.failure):
		r.Signals.Exists = new(false)
		r.add(DoesNotExist, Slop, found.failure.Error())
		return r
	case found.failure != nil:
		r.judgeUnknown(found.failure, limits)
	default:
		r.judgeAge(found, limits, now)
		r.judgeDownloads(found, limits)
		r.judgeContents(found, limits)
	}
	r.Page = found.page
	// The names in a private scope are the organisation's own. A private Python index may also mirror PyPI.
	own := found.private && request.Ecosystem == NPM
	if like := popular.NearMiss(request.Ecosystem, request.Name); like != "" && !own {
		r.add(NearMiss, Sus, fmt.Sprintf("its name is a slip away from the popular %q", like))
	}
	return r
}

// judgeUnknown gives Sus whatever the thresholds are.
func (r *Result) judgeUnknown(failure error, limits config.Packages) {
	r.Withheld = errors.Is(failure, errWithheld)
	r.add(UnknownAge, Sus, failure.Error())
	if r.Signals.Ecosystem != PyPI {
		r.add(UnknownDownloads, Sus, "")
	}
	if limits.RequireRepo {
		r.add(NoRepository, Sus, "")
	}
}

func (r *Result) judgeAge(found record, limits config.Packages, now time.Time) {
	published, ok := parseTime(found.published)
	if !ok {
		r.add(UnknownAge, Sus, "the registry does not say when it was published")
		return
	}
	days := max(0, int(now.Sub(published)/(24*time.Hour)))
	r.Signals.PublishedAt, r.AgeDays = &found.published, &days
	if days < limits.MinAgeDays {
		r.add(TooNew, Sus, fmt.Sprintf("its age in days is %d (the minimum is %d)", days, limits.MinAgeDays))
	}
}

func (r *Result) judgeDownloads(found record, limits config.Packages) {
	r.Signals.WeeklyDownloads = found.downloads
	switch {
	case found.uncounted, limits.MinWeeklyDownloads <= 0:
	case found.downloads == nil:
		r.add(UnknownDownloads, Sus, fmt.Sprintf("its downloads are unknown (%v)", found.countFailure))
	case *found.downloads < int64(limits.MinWeeklyDownloads):
		r.add(LowDownloads, Sus, fmt.Sprintf("its weekly downloads are %d (the minimum is %d)", *found.downloads, limits.MinWeeklyDownloads))
	}
}

func (r *Result) judgeContents(found record, limits config.Packages) {
	r.Signals.Exists, r.Signals.Deprecated = new(true), &found.deprecated
	if found.repository != "" {
		r.Signals.RepoURL = &found.repository
	} else if limits.RequireRepo {
		r.add(NoRepository, Sus, "it names no source repository")
	}
	if found.deprecated {
		r.add(Deprecated, Sus, "it is deprecated")
	}
	if script := found.scripts["postinstall"]; script != "" {
		r.Signals.Postinstall = &script
	}
	if detail := suspectScripts(found.scripts); detail != "" {
		verdict := Sus
		if slices.Contains(r.Reasons, TooNew) || slices.Contains(r.Reasons, LowDownloads) {
			verdict = Slop
		}
		r.add(SuspiciousPostinstall, verdict, detail)
	}
}

// parseTime also takes a time without a zone, which is UTC in every registry.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05"} {
		// Some mirrors write the zero time or the epoch for a date that they do not have.
		if t, err := time.Parse(layout, text); err == nil && t.Year() > 1970 {
			return t, true
		}
	}
	return time.Time{}, false
}

// earlier returns the earlier of two written times, passing over one that cannot be read.
func earlier(a, b string) string {
	first, okA := parseTime(a)
	second, okB := parseTime(b)
	if okB && (!okA || second.Before(first)) {
		return b
	}
	return a
}
