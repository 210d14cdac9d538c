package deps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// problem is a finding about to be reported.
type problem struct {
	rule     *finding.Rule
	severity finding.Severity
	at       lock.Place
	// declared is the manifest's line that the lockfile is at odds with, if there is one.
	declared lock.Place
	// key names the finding in a baseline.
	key     string
	message string
	// fault names a cause. A report shows its findings as one, apart from the rule's others.
	fault string
}

type reportKey struct {
	rule *finding.Rule
	at   lock.Place
	key  string
}

func (c *check) report(o problem) {
	id := reportKey{o.rule, o.at, o.key}
	if c.reported[id] {
		return
	}
	c.reported[id] = true
	stale := o.rule == drift || o.rule == missing || o.rule == extraneous
	if stale && isSideProject(c.File) || (stale || o.rule == weakIntegrity) && lock.IsSample(c.File.Path) {
		o.severity = finding.Warning
	} else if stale && c.unused() != "" && !c.added()[o.at] {
		o.severity, o.message = finding.Warning, o.message+", or delete this lockfile, since "+c.unused()
	}
	diagnostic := scan.Diagnostic{Rule: o.rule, Severity: o.severity, Span: o.at.Span, File: c.companion(o.at), Key: o.key, Message: o.message}
	if stale || o.rule == weakIntegrity || o.fault != "" {
		// One new lockfile fixes them all, so a report shows them as one. An error is not listed among warnings.
		diagnostic.Value = cmp.Or(o.severity, o.rule.Severity).String() + o.fault
	}
	if key := withoutCredentials(o.key); key != o.key {
		diagnostic.Key, diagnostic.KeyV1 = key, o.key
	}
	if o.declared.File != nil && o.declared != o.at {
		diagnostic.Flow = []scan.Step{
			{Span: o.declared.Span, File: c.companion(o.declared), Message: "declared here"},
			{Span: o.at.Span, File: c.companion(o.at), Message: "locked here"},
		}
	}
	c.Emit(diagnostic)
}

// isSideProject reports whether a lockfile is a test's, an example's or a benchmark's. The project builds while it is stale,
// but people and CI still install from it, so its hashes matter as much as any.
func isSideProject(file *scan.File) bool {
	return slices.ContainsFunc(strings.Split(file.Dir(), "/"), func(folder string) bool {
		return strings.HasSuffix(folder, "tests") && purpose.Of(folder).Has(purpose.Test) || slices.Contains([]string{"test", "example", "sample", "demo", "playground", "bench", "benchmark"}, strings.TrimSuffix(folder, "s"))
	})
}

func (c *check) companion(at lock.Place) *scan.File {
	if at.File == c.File {
		return nil
	}
	return at.File
}

// repair is the end of a message about a lockfile that is out of date.
func (c *check) repair() string { return "; run `" + c.Repair + "`" }

// relock is the end of a message about an entry that cannot be trusted as it stands.
// Package managers keep what an entry says, so it has to go first.
func (c *check) relock() string { return "; delete the entry and run `" + c.Repair + "`" }

func nameAndVersion(p *lock.Package) string {
	if p.Version == "" {
		return p.Name
	}
	return p.Name + "@" + p.Version
}

// describe names a package in a message.
func describe(p *lock.Package) string {
	switch {
	case p.Origin != lock.Project:
		return quote(nameAndVersion(p))
	case p.Name == "" || p.Folder == "." || p.Name == ".":
		return "the project"
	default:
		return quote(p.Name)
	}
}

// quoteRange is quote for a version range, which may have spaces if it has no words.
func quoteRange(versions string) string {
	const longestRange = 100
	if len(versions) <= longestRange && strings.Trim(versions, "0123456789.,<>=!~^*|x- ") == "" {
		return `"` + versions + `"`
	}
	return quote(versions)
}

// placeOf returns the most exact place that is known for an artifact.
func placeOf(p *lock.Package, a *lock.Artifact) lock.Place { return cmp.Or(a.URL.At, a.At, p.At) }
