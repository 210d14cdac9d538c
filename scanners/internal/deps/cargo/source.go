package cargo

import (
	"cmp"

	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// sourceChange finds a crate that is locked from another registry, branch or tag than
// is declared. A mirror of crates.io leaves no trace in the lockfile, so it is not one.
func sourceChange(locked *lock.Package, d manifest.Dependency) (change lock.Discrepancy, differs bool) {
	switch {
	case locked == nil:
		return change, false
	case d.Source == manifest.Git && locked.Origin == lock.FromGit:
		recorded := lock.Revision(locked.Artifacts[0].URL.Text)
		// The first two formats left out the branch when it was master.
		differs = recorded != d.Revision && recorded+d.Revision != "branch=master"
		return lock.Discrepancy{What: "revision of", Recorded: &recorded, Current: &d.Revision}, differs
	case d.Source == manifest.Registry && locked.Origin == lock.FromRegistry && (d.Index == "") != (locked.Index.Text == ""):
		recorded := cmp.Or(lock.ParseAddress(locked.Index.Text).Host, "crates.io")
		return lock.Discrepancy{What: "registry of", Recorded: &recorded, Current: new(cmp.Or(d.Index, "crates.io"))}, true
	default:
		return change, false
	}
}
