// Package deps checks lockfiles against their manifests, for tampering, and for known advisories.
// It may import its own subpackages, package scan and internal/, but no other family.
package deps

import (
	"cmp"
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/deps/cargo"
	"github.com/pawl/pawl/scanners/internal/deps/gomod"
	"github.com/pawl/pawl/scanners/internal/deps/inventory"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/deps/node"
	"github.com/pawl/pawl/scanners/internal/deps/python"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxSize is the largest lockfile that is read. A base's copy has the same limit.
const maxSize = scan.MaxCompanionSize

// Scanners is the family's list.
var Scanners = []*scan.Scanner{{
	Name: "lockfile",
	Rules: []*finding.Rule{
		drift, missing, extraneous, weakIntegrity, untrustedSource, swappedPackage, integrityChanged, installedDrift, vulnerable, malicious,
	},
	Wants:      wants,
	MaxSize:    maxSize,
	Dependents: dependents,
	Run:        run,
}, packageScanner}

// format is how one kind of lockfile, and the settings that go with it, are read.
type format struct {
	parse      lock.Parser
	registries func(*lock.Reader) []lock.Registry
}

func formatOf(name string) format {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json":
		return format{node.ParseNPM, node.Registries}
	case "pnpm-lock.yaml":
		return format{node.ParsePNPM, node.Registries}
	case "yarn.lock":
		return format{node.ParseYarn, node.YarnRegistries}
	case "bun.lock":
		return format{node.ParseBun, node.BunRegistries}
	case "go.mod", "go.sum":
		return format{gomod.Parse, func(*lock.Reader) []lock.Registry { return nil }}
	case "Cargo.lock":
		return format{cargo.Parse, cargo.Registries}
	case "uv.lock":
		return format{python.ParseUV, python.Registries}
	case "poetry.lock":
		return format{python.ParsePoetry, python.Registries}
	default:
		if python.IsPylock(name) {
			return format{python.ParsePylock, python.Registries}
		}
		return format{}
	}
}

func wants(file *scan.File, settings *scan.Settings) scan.Interest {
	// Nothing installs from the lockfile that a published package carries along.
	switch {
	case lock.IsInstalled(file.Path) && file.Name() != "npm-shrinkwrap.json":
		return scan.Never
	case inventory.Unread(file.Path) != "":
		return scan.Always
	case formatOf(file.Name()).parse == nil && !inventory.Recognizes(file.Path):
		return scan.Never
	}
	if settings.Advisories == nil && settings.AdvisoriesMissed != nil {
		settings.AdvisoriesMissed()
	}
	return scan.Always
}

// check is one lockfile's examination.
type check struct {
	*scan.Pass
	*lock.Lockfile
	// registries are the ones that the project's files configure.
	registries []lock.Registry
	// base is nil in a plain scan.
	base *baseState
	// reported holds what has been said, since many needs can lead to one entry.
	reported map[reportKey]bool
	// unused and added hold the answers of whyUnused and addedEntries.
	unused func() string
	added  func() map[lock.Place]bool
}

// baseState is the lockfile and its settings before the change.
type baseState struct {
	// lockfile is nil if there was none, or it cannot be read.
	lockfile   *lock.Lockfile
	registries []lock.Registry
}

func run(pass *scan.Pass) error {
	err := checkFile(pass)
	if broken, ok := errors.AsType[*scan.ParseError](err); ok && (lock.IsSample(pass.File.Path) || isRendering(pass.File)) {
		broken.Minor = true
	}
	return err
}

// isRendering recognises what a test expects a highlighter to make of a lockfile. It starts with a colour code or a tag,
// which no package manager reads, while a lockfile that was damaged starts like any other.
func isRendering(file *scan.File) bool {
	return purpose.Of(file.Dir()).Has(purpose.Test) && ascii.HasAnyPrefix(file.Text, "\x1b[", "<pre", "<span", "<div", "<html", "<!DOCTYPE")
}

func checkFile(pass *scan.Pass) error {
	reader, kind := &lock.Reader{File: pass.File, Tree: pass.Tree}, formatOf(pass.File.Name())
	c := check{Pass: pass, reported: map[reportKey]bool{}}
	c.unused, c.added = sync.OnceValue(c.whyUnused), sync.OnceValue(c.addedEntries)
	if kind.parse == nil {
		return c.checkInventory(reader)
	}
	err := checkLineEnds(pass.File)
	if err != nil {
		return err
	}
	if c.Lockfile, err = kind.parse(reader); err != nil {
		return err
	}
	c.registries, c.base = kind.registries(reader), readBase(pass, kind)
	if lock.IsInstalled(pass.File.Path) {
		// A published shrinkwrap lacks what only the package's authors need.
		reader.Problem, c.Unrooted = nil, true
	} else {
		// Whatever an unreadable manifest declares would look like drift.
		if reader.Problem == nil {
			c.checkDrift()
		}
		c.checkMissing()
		c.checkExtraneous()
	}
	c.checkHashes()
	c.checkSources()
	c.checkSwaps()
	c.checkChangedHashes()
	return cmp.Or(reader.Problem, c.checkEnding(), c.checkInstalled(), c.checkAdvisories())
}

// checkInventory does what can be done for a format that has no integrity checks, and says what cannot.
func (c *check) checkInventory(reader *lock.Reader) (err error) {
	if format := inventory.Unread(c.File.Path); format != "" {
		c.NoReader(format)
		return nil
	}
	if inventory.IsLockfile(c.File.Path) {
		c.NotChecked("lockfile integrity")
	}
	if c.Settings.Advisories == nil {
		return nil
	}
	if err := checkLineEnds(c.File); err != nil {
		return err
	}
	if c.Lockfile, err = inventory.Parse(reader); err != nil {
		return err
	}
	return c.checkAdvisories()
}

// checkLineEnds refuses lone carriage returns in the formats that are read by line.
// The whole file would be one line, and perhaps one comment.
func checkLineEnds(file *scan.File) error {
	at := strings.IndexByte(file.Text, '\r')
	if at < 0 || strings.Count(file.Text, "\r") < strings.Count(file.Text, "\n") || path.Ext(file.Path) == ".yaml" || strings.HasPrefix(file.Text, "{") {
		return nil
	}
	return scan.Unparsable(at, "its lines end in a carriage return with no line feed")
}

// checkEnding finds the truncation that leaves valid syntax. Package managers end these
// formats with a line break, but its absence alone proves nothing.
func (c *check) checkEnding() error {
	text := c.File.Text
	if text == "" || strings.HasSuffix(text, "\n") || strings.HasSuffix(c.File.Path, ".json") || c.File.Name() == "go.mod" || c.File.Name() == "bun.lock" {
		return nil
	}
	for said := range c.reported {
		if said.rule == missing || said.rule == extraneous || said.rule == weakIntegrity && said.at.End == len(text) {
			return scan.Unparsable(len(text)-1, "it ends in the middle of a line and is not whole, as if truncated")
		}
	}
	return nil
}

func readBase(pass *scan.Pass, kind format) *baseState {
	if pass.Base == nil {
		return nil
	}
	base := &baseState{registries: kind.registries(&lock.Reader{File: pass.File, Tree: pass.Base})}
	names := []string{pass.File.Name()}
	if strings.HasSuffix(pass.File.Path, ".json") {
		// Either of npm's two names takes the other's place.
		names = append(names, "npm-shrinkwrap.json", "package-lock.json")
	}
	for _, name := range names {
		if file, err := pass.Base.Open(path.Join(pass.File.Dir(), name)); err == nil {
			// A change that repairs a broken lockfile has nothing to be compared with.
			base.lockfile, _ = kind.parse(&lock.Reader{File: file, Tree: pass.Base})
			break
		}
	}
	return base
}
