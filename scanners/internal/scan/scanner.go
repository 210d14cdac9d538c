// Package scan is the contract between the engine and the rule families:
// a scanner is a function from a decoded file to spans. It imports no scanner, and not the engine.
package scan

import (
	"io/fs"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/places"
)

// Interest is a scanner's answer to "do you need this file?".
type Interest uint8

// The degrees of interest.
const (
	// Never leaves the file to other scanners.
	Never Interest = iota
	// OnHit runs the scanner if one of its literals occurs in the file.
	OnHit
	// Always runs the scanner.
	Always
)

// Scanner checks one kind of file. It keeps no state, and runs on many files at once.
type Scanner struct {
	// Name is used in scan/incomplete messages, as in "the workflow scanner".
	Name  string
	Rules []*finding.Rule

	// Wants runs on every file, so it looks only at the name and at flags or first bytes.
	// For a large file, Text is the first chunk.
	Wants func(*File, *Settings) Interest

	// Literals lists what to search for, ignoring ASCII case. The engine finds every
	// scanner's literals in one pass and hands them over as Pass.Hits. Each has two
	// bytes or more; rare ones of four or more are nearly free. It is called once per scan.
	Literals func(*Settings) []string

	// MaxSize is the largest file, in bytes, that the scanner parses. A larger one that it
	// needs is scan/incomplete. Zero declares a streaming scanner, which gets a large file
	// in chunks, with at least Margin bytes of context on each side of any place.
	MaxSize int

	// Dependents names the files whose findings can change because these paths were added,
	// edited or deleted. It may name too many, and files that do not exist. It runs on every
	// commit, so it should avoid Tree.Paths when the changed paths cannot matter.
	Dependents func(tree *Tree, changed []string) []string

	// Follows picks the files whose text can name any other, as a hook names its script. The engine
	// runs the scanner on each, without hits, and sees whether it reads a changed path.
	Follows func(name string, settings *Settings) bool
	// Follow, if set, is a quicker way to read what Run would.
	Follow func(tree *Tree, name string, settings *Settings)
	// WorthFollowing, if set, saves that work when nothing could be found in the changed paths.
	WorthFollowing func(tree *Tree, changed []string) bool

	// Run reports findings. An error, best made with Unparsable, becomes scan/incomplete;
	// what was reported before it stands.
	Run func(*Pass) error

	// Finish, if set, runs once after all the paths have been scanned, for findings that take many files together.
	// Its pass has an empty File, so it reports in companions.
	Finish func(pass *Pass, paths []string)
	// Affected is like Dependents, for a scanner that compares the tree with its base, which may be nil, and needs the settings.
	Affected func(tree, base *Tree, changed []string, settings *Settings) []string
	// Places is set by a scanner whose findings have Ends, to say which functions those are in.
	Places func(*File) places.Index
}

// Margin is the context, in bytes, that a streaming scanner can count on around any place.
const Margin = 64 << 10

// Settings are the choices that a project makes for its scans.
type Settings struct {
	// Predicates are further names of containment functions, for the code rules.
	Predicates []string
	// Sources, Sinks and Sanitizers are the project's own, for the code rules, spelled as in .pawl.toml.
	Sources, Sinks, Sanitizers []string
	// AgentFiles are globs for further files that agents load as instructions.
	AgentFiles []string
	// Untrusted declares that all text comes from outside and goes to a model, as a tool's
	// result does. It gets every injection rule, whatever its name.
	Untrusted bool
	// RegistryHosts are further hosts that lockfiles may name.
	RegistryHosts []string
	// Installed is the work tree with its ignored folders, to check node_modules. Nil skips that.
	Installed fs.FS
	// Gitleaks is the text of a .gitleaks.toml whose rules and allowlists apply.
	Gitleaks string
	// Strict leaves out those of its allowlists that go by path.
	Strict bool
	// Advisories returns the advisories that affect a version of a package, in an ecosystem
	// spelled as OSV does. It is called from many goroutines. Nil skips that check.
	Advisories func(ecosystem, name, version string) ([]Advisory, error)
	// AdvisoriesMissed, if set, is called for each file that only a nil Advisories keeps from that check.
	AdvisoriesMissed func()
	// Packages asks registries about the dependencies that a change adds to a manifest, and
	// returns a verdict for each. It is called from many goroutines. Nil skips that check.
	Packages func(manifest string, added []NewPackage) ([]PackageVerdict, error)
	// Pins are the commits that unpinned actions are fixed with, by the value of "uses".
	Pins map[string]Pin
	// Change is set for the scans that judge a change.
	Change *Change
}

// Pin is the commit that an action's tag or branch stands for, and the name to put in a comment.
type Pin struct{ Commit, Version string }

// NewPackage is a dependency that a change adds. Like [Advisory], it is an alias.
type NewPackage = struct {
	// Ecosystem is "npm", "pypi" or "crates".
	Ecosystem, Name string
	// Version is an exact version, an npm range or tag, or "".
	Version string
	// Index is the name or address of the registry, when the manifest picks one.
	Index string
}

// PackageVerdict is what speaks against a package. The zero value means nothing does.
type PackageVerdict = struct {
	// Why is a clause for the message. It must not quote the registry.
	Why string
	// Slop is set when the package must not be installed.
	Slop bool
	// Withheld is set when the change itself kept the package from being looked up.
	Withheld bool
}

// Advisory is a published report about a package. It is an alias, so that
// callers outside this module can write the type out.
type Advisory = struct {
	ID      string
	Aliases []string
	// Fixed is the first later version that is not affected, or "".
	Fixed string
	// Malicious is set when the package is itself an attack.
	Malicious bool
	// Notice is the kind of an advisory that only informs, such as "unmaintained".
	Notice string
}
