// Package gomod reads a Go module's go.mod together with its go.sum.
// It may import lock, scan and internal/parse.
package gomod

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Parse reads the module whose go.mod or go.sum the reader holds. Each file answers
// for its own syntax, so a fault in the other one gives a model with less in it.
func Parse(r *lock.Reader) (*lock.Lockfile, error) {
	m := goModule{Reader: r, out: &lock.Lockfile{Ecosystem: lock.Go, Repair: "go mod tidy", Unrooted: true}}
	quiet := &lock.Reader{File: r.File, Tree: r.Tree}
	var err error
	if r.File.Name() == "go.mod" {
		m.modFile = r.File
		m.mod, err = parseMod(r.File.Text)
		m.sums, m.sumFile = lock.Load(quiet, r.Path("go.sum"), parseSum)
	} else {
		m.sumFile = r.File
		m.sums, err = parseSum(r.File.Text)
		m.mod, m.modFile = lock.Load(quiet, r.Path("go.mod"), parseMod)
	}
	if err != nil {
		return nil, lock.Invalid(err)
	}
	m.build(quiet.Problem == nil)
	return m.out, nil
}

// isVendored reports whether the module is another's copy of it, or builds from its own
// copies with no go.sum. The go command reads no hashes for either.
func (m *goModule) isVendored() bool {
	return m.sumFile == nil && (strings.Contains("/"+m.File.Path, "/vendor/") || m.Tree.IsFile(m.Path("vendor/modules.txt")))
}

func parseMod(text string) (*modfile.File, error) {
	if err := document.CheckConflict(text); err != nil {
		return nil, err
	}
	// Versions stay as written: the go command would look up a branch's name.
	asWritten := func(_, version string) (string, error) { return version, nil }
	parsed, err := modfile.Parse("go.mod", []byte(text), asWritten)
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		return nil, &document.Error{Offset: min(list[0].Pos.Byte, len(text)), Cause: "a directive is malformed, cut short or unknown"}
	}
	return parsed, err
}

type goModule struct {
	*lock.Reader
	out              *lock.Lockfile
	mod              *modfile.File
	sums             []sumLine
	modFile, sumFile *scan.File
	workspace
}

func (m *goModule) build(bothReadable bool) {
	packages := map[module.Version]*lock.Package{}
	for _, line := range m.sums {
		p := packages[line.module]
		if p == nil {
			p = m.out.Add(&lock.Package{Name: line.module.Path, Version: line.module.Version, At: lock.Place{File: m.sumFile, Span: line.span}, Unselected: true})
			packages[line.module] = p
		}
		line.addTo(p, m.sumFile)
	}
	if m.mod == nil {
		return
	}
	m.loadWorkspace()
	judged := bothReadable && !m.isVendored()
	root := m.out.Add(&lock.Package{Origin: lock.Project, At: lock.Place{File: m.modFile}})
	for _, required := range m.highestRequirements() {
		target, onDisk := m.replacement(required.Mod)
		if onDisk {
			continue
		}
		declared := m.place(required.Syntax)
		p := packages[target]
		if !hasArtifact(p, modLabel) && !m.workspaceSums[target] && judged {
			root.Needs = append(root.Needs, lock.Need{Key: target.Path + "@" + target.Version, At: m.placeFor(target, declared), Declared: declared})
		}
		if p == nil {
			p = m.out.Add(&lock.Package{Name: target.Path, Version: target.Version})
		} else if !required.Indirect && !hasArtifact(p, codeLabel) && !m.workspaceSums[target] && judged {
			p.Artifacts = append(p.Artifacts, lock.Artifact{Label: codeLabel, At: p.At})
		}
		p.At, p.Unselected = declared, false
	}
	if m.sumFile == nil {
		// One finding says that there is no go.sum at all.
		root.Needs = root.Needs[:min(1, len(root.Needs))]
	}
	m.addStandardLibrary()
}

func (m *goModule) place(line *modfile.Line) lock.Place {
	return lock.Place{File: m.modFile, Span: scan.Span{Start: line.Start.Byte, End: line.End.Byte}}
}

// placeFor returns the line of go.sum before which the module belongs.
func (m *goModule) placeFor(target module.Version, fallback lock.Place) lock.Place {
	if len(m.sums) == 0 {
		return fallback
	}
	i, _ := slices.BinarySearchFunc(m.sums, target.Path, func(line sumLine, name string) int { return strings.Compare(line.module.Path, name) })
	return lock.Place{File: m.sumFile, Span: m.sums[min(i, len(m.sums)-1)].span}
}

// replacement returns the module that is built in place of a required one.
func (m *goModule) replacement(required module.Version) (target module.Version, onDisk bool) {
	if m.members[required.Path] {
		return required, true
	}
	for _, replacements := range [...]map[module.Version]module.Version{m.workspaceReplacements, m.replacements} {
		for _, key := range [...]module.Version{required, {Path: required.Path}} {
			if target, ok := replacements[key]; ok {
				return target, target.Version == ""
			}
		}
	}
	return required, false
}

// addStandardLibrary adds the release of Go that the module names, for advisories.
// A language version such as 1.22 names none.
func (m *goModule) addStandardLibrary() {
	var version string
	var line *modfile.Line
	if m.mod.Go != nil {
		version, line = m.mod.Go.Version, m.mod.Go.Syntax
	}
	if m.mod.Toolchain != nil {
		version, line = strings.TrimPrefix(m.mod.Toolchain.Name, "go"), m.mod.Toolchain.Syntax
	}
	if version, _, _ = strings.Cut(version, "-"); strings.Count(version, ".") == 2 {
		m.out.Add(&lock.Package{Name: "stdlib", Version: "v" + version, Minimum: true, At: m.place(line)})
	}
}

// highestRequirements leaves out the versions that the go command would not select.
func (m *goModule) highestRequirements() []*modfile.Require {
	excluded, highest := map[module.Version]bool{}, map[string]*modfile.Require{}
	for _, exclude := range m.mod.Exclude {
		excluded[exclude.Mod] = true
	}
	for _, required := range m.mod.Require {
		if other := highest[required.Mod.Path]; !excluded[required.Mod] && (other == nil || semver.Compare(required.Mod.Version, other.Mod.Version) > 0) {
			highest[required.Mod.Path] = required
		}
	}
	return slices.DeleteFunc(slices.Clone(m.mod.Require), func(required *modfile.Require) bool { return highest[required.Mod.Path] != required })
}
