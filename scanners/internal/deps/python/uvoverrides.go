package python

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// override is a dependency whose declared versions do not count, for the packages in a scope.
// A scope with no version is every version, and one with no name is every package.
type override struct {
	scope lock.Identity
	name  string
}

// byScope groups the items of a list of overrides, exclusions or constraints.
func byScope(list *document.Node) map[lock.Identity][]*document.Node {
	groups := map[lock.Identity][]*document.Node{}
	for _, item := range list.Items() {
		var scope lock.Identity
		items := []*document.Node{item}
		if owner := item.Get("package"); owner != nil {
			scope = lock.Identity{Name: manifest.NormalizePython(owner.Get("name").Text()), Version: owner.Get("version").Text()}
			scope.Version, items = lock.PythonVersionKey(scope.Version), item.Get("dependencies").Items()
		}
		groups[scope] = append(groups[scope], items...)
	}
	return groups
}

func (g *uvGraph) readOverrides() {
	for _, list := range [...]string{"overrides", "excludes"} {
		for scope, items := range byScope(g.root.Get("manifest", list)) {
			for _, item := range items {
				g.overridden[override{scope, cmp.Or(item.Get("name"), item).Text()}] = true
			}
		}
	}
}

func (g *uvGraph) isOverridden(from uvEntry, name string) bool {
	if len(g.overridden) == 0 {
		return false
	}
	return g.overridden[override{name: name}] || g.overridden[override{lock.Identity{Name: from.Name}, name}] ||
		g.overridden[override{lock.Identity{Name: from.Name, Version: lock.PythonVersionKey(from.Version)}, name}]
}

// compareSetting holds the workspace's overrides or constraints to the lockfile's record of them.
// A recorded override excuses a version from its range, so it must not be taken on trust.
func (g *uvGraph) compareSetting(what string, list *document.Node, file *scan.File) {
	declared, recorded := byScope(list), byScope(g.root.Get("manifest", what+"s"))
	scopes := slices.AppendSeq(slices.Collect(maps.Keys(declared)), maps.Keys(recorded))
	slices.SortFunc(scopes, func(a, b lock.Identity) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	for _, scope := range slices.Compact(scopes) {
		if scope.Name == "" || g.named[scope.Name] != nil {
			g.compareScope(what, declared[scope], recorded[scope], file)
		}
	}
}

func (g *uvGraph) compareScope(what string, items, recorded []*document.Node, file *scan.File) {
	var declarations []manifest.Dependency
	for _, item := range items {
		d, ok := manifest.ParseRequirement(item.Text())
		if !ok {
			return // a form that is not compared
		}
		d.Span = item.Span()
		declarations = append(declarations, d)
	}
	// uv passes over a setting for a package that is not locked.
	recorded = slices.DeleteFunc(recorded, func(item *document.Node) bool { return g.named[item.Get("name").Text()] == nil })
	names, declared := byName(declarations)
	g.compareSpecifiers(what, recorded, declared, file)
	for _, item := range recorded {
		delete(declared, item.Get("name").Text())
	}
	for _, name := range names {
		if unrecorded := declared[name]; unrecorded != nil && g.named[name] != nil {
			g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{
				What: what, Name: name, Current: &unrecorded[0].Range, At: g.named[name][0].At, Declared: lock.In(file, unrecorded[0].Span),
			})
		}
	}
}
