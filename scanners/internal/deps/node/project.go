// Package node reads the lockfiles of npm, pnpm, Yarn and Bun.
// It may import lock, scan and internal/parse.
package node

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// project is the package.json of the root or of a member of the workspace.
type project struct {
	manifest.PackageJSON
	// folder is relative to the lockfile's, and "." for the root.
	folder string
	file   *scan.File
}

// loadProject returns nil if the folder has no readable package.json.
func loadProject(r *lock.Reader, folder string) *project {
	parsed, file := lock.Load(r, r.Path(folder, "package.json"), manifest.ParsePackageJSON)
	if file == nil {
		return nil
	}
	return &project{PackageJSON: parsed, folder: folder, file: file}
}

// loadWorkspace returns the root's project followed by its members', or nothing without a root.
func loadWorkspace(r *lock.Reader) []*project {
	root := loadProject(r, ".")
	if root == nil {
		return nil
	}
	return append([]*project{root}, loadMembers(r, root.Workspaces)...)
}

// loadOwnWorkspace is loadWorkspace, but gives nothing for a member of a workspace further
// up that has a lockfile of the same name. npm and Yarn 1 then read only that one.
func loadOwnWorkspace(r *lock.Reader) []*project {
	quiet := &lock.Reader{File: r.File, Tree: r.Tree}
	for dir := range lock.Upward(r.File.Dir()) {
		if folder, _ := lock.Relative(dir, r.File.Dir()); folder != "." && r.Tree.IsFile(path.Join(dir, r.File.Name())) {
			if above, _ := lock.Load(quiet, path.Join(dir, "package.json"), manifest.ParsePackageJSON); lock.Selects(above.Workspaces, folder) {
				return nil
			}
		}
	}
	return loadWorkspace(r)
}

func loadMembers(r *lock.Reader, globs []string) []*project {
	var members []*project
	for _, folder := range r.Members("package.json", globs) {
		if member := loadProject(r, folder); member != nil {
			members = append(members, member)
		}
	}
	return members
}

// declarations groups the dependencies by key, in the order of their first mention.
// A name may be declared in several sections, and package managers differ on which wins.
func (p *project) declarations(withPeers bool) [][]manifest.Dependency {
	var groups [][]manifest.Dependency
	index := map[string]int{}
	for _, d := range p.Dependencies {
		if d.Kind == manifest.Shared || d.Kind == manifest.Peer && !withPeers {
			continue
		}
		if _, seen := index[d.Key]; !seen {
			index[d.Key], groups = len(groups), append(groups, nil)
		}
		groups[index[d.Key]] = append(groups[index[d.Key]], d)
	}
	return groups
}

// need returns the unresolved need for one of the project's declarations.
func (p *project) need(d manifest.Dependency, at lock.Place) lock.Need {
	return lock.Need{
		Key: d.Key, Accepts: []manifest.Spec{d.Spec}, At: at, Declared: lock.In(p.file, d.Span),
		Development: d.Kind == manifest.Development, MayBeUninstalled: d.Kind == manifest.Optional || d.Kind == manifest.Peer,
	}
}

// overrides holds, for each package name, the specifiers that replace the ones asked for.
type overrides map[string][]override

type override struct {
	written string
	// everywhere is set when it does not depend on the dependent or on the range asked for.
	everywhere bool
	// isReference is set for "$name", which stands for the root's own specifier.
	isReference bool
	span        document.Span
}

// addNPM reads npm's nested "overrides".
func (o overrides) addNPM(table, root *document.Node, top bool) {
	for _, entry := range table.Entries() {
		// Bun also takes pnpm's "a>b" here.
		selector := entry.Name()
		if strings.Contains(selector, ">") {
			selector = lastSelector(selector)
		}
		name, _ := manifest.SplitNPM(selector)
		value := entry.Value
		if value.Kind() == document.Mapping {
			o.addNPM(value, root, false)
			value = value.Get(".")
		}
		if name != "." && value.Text() != "" {
			o[name] = append(o[name], override{
				written: dereference(value.Text(), root), everywhere: top && name == entry.Name(),
				isReference: strings.HasPrefix(value.Text(), "$"), span: entry.Span(),
			})
		}
	}
}

// addPaths reads Yarn's "resolutions" and pnpm's "overrides", whose keys end in the
// package's name: "a/**/b", "a@1>b@2".
func (o overrides) addPaths(table *document.Node) {
	for _, entry := range table.Entries() {
		selector := strings.TrimPrefix(entry.Name(), "**/")
		name, _ := manifest.SplitNPM(lastSelector(selector))
		o[name] = append(o[name], override{written: entry.Value.Text(), everywhere: name == selector, span: entry.Span()})
	}
}

func lastSelector(selector string) string {
	for i := len(selector) - 2; i > 0; i-- {
		// After "@", a space or "|", the sign belongs to a range.
		if selector[i] == '>' && !strings.ContainsAny(selector[i-1:i], "@ |") {
			return selector[i+1:]
		}
	}
	elements := strings.Split(selector, "/")
	if last := len(elements) - 1; last > 0 && strings.HasPrefix(elements[last-1], "@") {
		return elements[last-1] + "/" + elements[last]
	}
	return elements[len(elements)-1]
}

// dereference turns "$name" into the root's own specifier for that package.
func dereference(written string, root *document.Node) string {
	name, isReference := strings.CutPrefix(written, "$")
	if !isReference {
		return written
	}
	for _, section := range [...]string{"devDependencies", "optionalDependencies", "dependencies", "peerDependencies"} {
		if specifier := root.Get(section, name); specifier != nil {
			return specifier.Text()
		}
	}
	return ""
}

// checkLimit returns an error if a name has too many overrides.
func (o overrides) checkLimit(r *lock.Reader) error {
	most := 0
	for _, each := range o {
		most = max(most, len(each))
	}
	return lock.CheckSameName(most, r.Start())
}

// widen returns the specs with the overrides for the key as further choices.
func (o overrides) widen(key string, specs ...manifest.Spec) []manifest.Spec {
	for _, each := range o[key] {
		specs = append(specs, manifest.NPMSpec(key, each.written))
	}
	return specs
}

// forced reports whether an override applies to every use of the key.
func (o overrides) forced(key string) bool {
	return len(o[key]) == 1 && o[key][0].everywhere
}

// catalogs holds the shared specifiers of pnpm, Yarn or Bun, as "catalog" and "catalogs".
type catalogs struct {
	root *document.Node
	file *scan.File
}

// entry returns the catalog's entry that a "catalog:NAME" specifier refers to.
func (c catalogs) entry(key, written string) document.Entry {
	name, isReference := strings.CutPrefix(written, "catalog:")
	switch {
	case !isReference:
		return document.Entry{}
	case name != "" && name != "default":
		return c.root.Get("catalogs", name).Entry(key)
	case c.root.Get("catalog") != nil:
		return c.root.Get("catalog").Entry(key)
	default:
		return c.root.Get("catalogs", "default").Entry(key)
	}
}

// expand returns the specifier with any reference to a catalog replaced.
func (c catalogs) expand(key, written string) string {
	if value := c.entry(key, written).Value; value != nil {
		return value.Text()
	}
	return written
}
