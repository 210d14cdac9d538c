// Package lock is the model that every lockfile parser fills and every rule reads.
// It may import package scan and the parsers in internal/parse.
package lock

import (
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Ecosystem is a family of registries, spelled as OSV does.
type Ecosystem string

// The ecosystems whose lockfiles are checked for integrity.
const (
	NPM    Ecosystem = "npm"
	Go     Ecosystem = "Go"
	Crates Ecosystem = "crates.io"
	PyPI   Ecosystem = "PyPI"
)

// PyPIFiles is the host from which PyPI serves its files.
const PyPIFiles = "files.pythonhosted.org"

// Place is a stretch of a lockfile or of one of its companions. The zero value is nowhere.
type Place struct {
	File *scan.File
	scan.Span
}

// In returns the place of a span of a document.
func In(file *scan.File, span document.Span) Place { return Place{File: file, Span: span} }

// Lockfile is what a lockfile records, joined to what its manifests declare.
type Lockfile struct {
	Ecosystem Ecosystem
	// Repair is the command that brings the lockfile in line with its manifests,
	// and Install the one that installs exactly what it holds.
	Repair, Install string
	Packages        []*Package
	// Discrepancies are where the lockfile's copy of a manifest is out of date.
	Discrepancies []Discrepancy
	// Retargeted names the links that lead elsewhere than the manifests say.
	Retargeted []Field
	// Unrooted is set when it is not known what the project itself needs,
	// so that no entry can be called unneeded.
	Unrooted bool
	// ImplicitRegistry is set for a file that would not spell out the usual registry's address.
	ImplicitRegistry bool
	// SharesAliases is set when a package that one dependent installs under an alias
	// serves every other that asks for that name.
	SharesAliases bool
	// Layout says how the packages are arranged once installed.
	Layout Layout
}

// Layout is an arrangement of node_modules.
type Layout uint8

// The layouts.
const (
	// NoFolder is for package managers that install elsewhere.
	NoFolder Layout = iota
	// Located lockfiles give each package's folder.
	Located
	// Hoisted lockfiles leave the folders to the package manager.
	Hoisted
	// Store layouts may link into a folder such as node_modules/.pnpm.
	Store
)

// Add appends a package and returns it.
func (l *Lockfile) Add(p *Package) *Package {
	l.Packages = append(l.Packages, p)
	return p
}

// Origin is where a package's code comes from.
type Origin uint8

// The origins.
const (
	FromRegistry Origin = iota
	// FromURL is an archive that something asks for by its address.
	FromURL
	FromGit
	// FromDisk is a folder or archive that is not a member of the workspace.
	FromDisk
	// Bundled packages arrive inside another's archive.
	Bundled
	// Project is the root or a member of the workspace: what it needs is needed.
	Project
)

// Package is one entry.
type Package struct {
	// Name is the name in the registry, whatever alias the package is installed under.
	Name, Version string
	Origin        Origin
	// At is the entry's first line.
	At Place
	// Folder is where the package is installed, from the lockfile's folder, if that is recorded.
	Folder string
	// Index is the registry's address, in formats that give one besides the archives'.
	// Its Text is "" for the ecosystem's public registry.
	Index Field
	// Artifacts are the archives or the repository. One with no URL comes from the
	// configured registry.
	Artifacts []Artifact
	// Commit pins a package from git.
	Commit string
	// ShortCommit is set when the package manager itself abbreviates Commit.
	ShortCommit bool
	// NamedRegistry is the prefix, as in "work:1.0.0", by which a specifier picks the registry.
	NamedRegistry string
	Needs         []Need
	// Keeps are entries that stay in the lockfile for this one, although it does not list them.
	Keeps []*Package
	// Kept is set when the package manager knowingly keeps the entry even if nothing needs it.
	Kept bool
	// HashOptional is set when the package manager records no hash for such an entry.
	HashOptional bool
	// Unselected is set for a version that is recorded but not built, as many in go.sum are.
	Unselected bool
	// Minimum is set when Version is only the oldest that may be used.
	Minimum bool
}

// Field is a value and where it is written.
type Field struct {
	Text string
	At   Place
}

// Artifact is one thing that is downloaded.
type Artifact struct {
	URL Field
	// Label tells apart the files of one version, such as its wheels.
	Label  string
	Hashes []Hash
	// Holds is the package that the address or file name stands for. A part that
	// it does not tell is "".
	Holds Identity
	// At is where the artifact is written. It defaults to the package's place.
	At Place
}

// Identity is a name and a version.
type Identity struct {
	Name, Version string
}

// Need is a package's dependency on another.
type Need struct {
	// Key is the name by which the package is asked for.
	Key string
	// Accepts lists what would do: more than one where an override or a second declaration
	// may apply. It is empty when the lockfile tells only the outcome.
	Accepts []manifest.Spec
	// Target is nil when the lockfile has no entry for the need.
	Target *Package
	// MayBeUnlocked needs can lack an entry, and MayBeUninstalled ones a folder.
	MayBeUnlocked, MayBeUninstalled bool
	Development                     bool
	// Published is set when a registry's manifest alone decides which package this is, although the lockfile does not quote it.
	Published bool
	// At is where the lockfile records the need, or where it should.
	At Place
	// Declared is where a manifest declares it, if one does.
	Declared Place
}

// Discrepancy is a setting or specifier on which the lockfile and a manifest disagree.
type Discrepancy struct {
	// What is a fixed phrase, such as "dependency", and Name says which one, if there are several.
	What, Name string
	// Recorded and Current are nil on the side that lacks it.
	Recorded, Current *string
	At, Declared      Place
}

// OwnVersion is the What of a project or a member whose own version has moved on.
const OwnVersion = "version of"

// Registry is a configured registry.
type Registry struct {
	URL Field
	// Scope limits it to the npm packages whose names begin with "@scope".
	Scope string
	// Extra is set when it serves some packages beside the usual registry, not in its place.
	Extra bool
}
