package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// compareWorkspace marks the projects, and finds what would make `uv lock --locked` fail.
func (g *uvGraph) compareWorkspace() {
	names := g.root.Get("manifest", "members").Strings()
	for folder, entry := range g.folders {
		if folder == "." || slices.Contains(names, entry.Name) {
			entry.Origin = lock.Project
		}
	}
	g.addUnnamedRoot()
	root, file := lock.Load(g.Reader, g.Path("pyproject.toml"), manifest.ParsePyproject)
	if file == nil {
		g.out.Unrooted = len(g.folders) == 0
		return
	}
	g.compareProject(".", root, file)
	g.compareSetting("override", root.Root.Get("tool", "uv", "override-dependencies"), file)
	g.compareSetting("constraint", root.Root.Get("tool", "uv", "constraint-dependencies"), file)
	for _, folder := range members(g.Reader, root.Root) {
		if member, file := lock.Load(g.Reader, g.Path(folder, "pyproject.toml"), manifest.ParsePyproject); file != nil {
			g.compareProject(folder, member, file)
		}
	}
}

// addUnnamedRoot adds what a root with no [project] table needs.
func (g *uvGraph) addUnnamedRoot() {
	root := g.out.Add(&lock.Package{Origin: lock.Project, At: g.Start()})
	for _, item := range requirementsIn(g.root.Get("manifest", "requirements"), g.root.Get("manifest", "dependency-groups")) {
		need := lock.Need{Key: item.Get("name").Text(), At: g.At(item), MayBeUnlocked: item.Get("marker") != nil}
		for _, entry := range g.named[need.Key] {
			need.Target, root.Keeps = entry.Package, append(root.Keeps, entry.Package)
		}
		root.Needs = append(root.Needs, need)
	}
}

func requirementsIn(list, groups *document.Node) []*document.Node {
	items := slices.Clone(list.Items())
	for _, group := range groups.Entries() {
		items = append(items, group.Value.Items()...)
	}
	return items
}

func (g *uvGraph) compareProject(folder string, project manifest.Pyproject, file *scan.File) {
	table := project.Root.Get("project")
	if table == nil || project.Root.Get("tool", "uv", "managed").IsFalse() {
		return
	}
	entry, locked := g.folders[folder]
	if !locked || entry.Name != project.Name {
		need := lock.Need{Key: project.Name, At: g.Start(), Declared: lock.In(file, table.Get("name").Span())}
		g.out.Add(&lock.Package{Origin: lock.Project, At: g.Start(), Needs: []lock.Need{need}})
		return
	}
	entry.Origin = lock.Project
	if version := table.Get("version"); version != nil && !lock.PyPI.SameVersion(version.Text(), entry.Version) {
		g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{
			What: lock.OwnVersion, Name: entry.Name, Recorded: &entry.Version, Current: new(version.Text()), At: entry.At, Declared: lock.In(file, version.Span()),
		})
	}
	declarations := slices.DeleteFunc(project.Dependencies, func(d manifest.Dependency) bool {
		return d.Table != manifest.StandardTable && d.Table != manifest.UVTable
	})
	names, declared := byName(declarations)
	dynamic := slices.ContainsFunc(table.Get("dynamic").Strings(), func(key string) bool { return strings.HasSuffix(key, "dependencies") })
	if metadata := entry.node.Get("metadata"); metadata != nil && !dynamic {
		recorded := requirementsIn(metadata.Get("requires-dist"), metadata.Get("requires-dev"))
		g.compareSpecifiers("dependency", recorded, declared, file)
		g.compareRevisions(recorded, declared, file)
		g.compareExtras(recorded, declared, file)
	}
	g.constrain(entry, names, declared, file)
}

// constrain holds the project's recorded needs to its declarations, and adds those that it lacks.
func (g *uvGraph) constrain(entry uvEntry, names []string, declared map[string][]manifest.Dependency, file *scan.File) {
	linked := map[string]bool{entry.Name: true}
	for i := range entry.Needs {
		need := &entry.Needs[i]
		linked[need.Key] = true
		if declarations := declared[need.Key]; declarations != nil && !g.isOverridden(entry, need.Key) {
			need.Accepts, _ = summarize(declarations)
			need.Declared = lock.In(file, declarations[0].Span)
			// The workspace's root, or another member, can choose the source for all.
			for j := range need.Accepts {
				if len(g.folders) > 1 && need.Accepts[j].Source == manifest.Registry {
					need.Accepts[j].Source = manifest.Elsewhere
				}
			}
		}
	}
	for _, name := range names {
		if _, conditional := summarize(declared[name]); !linked[name] && !conditional && !g.isOverridden(entry, name) {
			entry.Needs = append(entry.Needs, lock.Need{Key: name, At: entry.At, Declared: lock.In(file, declared[name][0].Span)})
		}
	}
}

func (g *uvGraph) compareSpecifiers(what string, recorded []*document.Node, declared map[string][]manifest.Dependency, file *scan.File) {
	for _, item := range recorded {
		name, specifier := item.Get("name").Text(), item.Get("specifier").Text()
		discrepancy := lock.Discrepancy{What: what, Name: name, Recorded: &specifier, At: g.At(item)}
		// uv drops the versions of a requirement that has a source of its own.
		hasSource := cmp.Or(item.Get("git"), item.Get("url"), item.Get("path"), item.Get("directory"), item.Get("editable"), item.Get("virtual")) != nil
		if declarations := declared[name]; declarations != nil {
			if hasSource || slices.ContainsFunc(declarations, func(d manifest.Dependency) bool { return sameSpecifier(d.Range, specifier) }) {
				continue
			}
			discrepancy.Current, discrepancy.Declared = &declarations[0].Range, lock.In(file, declarations[0].Span)
		}
		g.out.Discrepancies = append(g.out.Discrepancies, discrepancy)
	}
}

// compareExtras takes all the mentions of a name together, since uv may merge or split them.
func (g *uvGraph) compareExtras(recorded []*document.Node, declared map[string][]manifest.Dependency, file *scan.File) {
	extras := map[string][]string{}
	for _, item := range recorded {
		name := item.Get("name").Text()
		extras[name] = append(extras[name], item.Get("extras").Strings()...)
	}
	for _, item := range recorded {
		name := item.Get("name").Text()
		locked, isFirst := extras[name]
		if delete(extras, name); !isFirst || declared[name] == nil || declared[name][0].Source == manifest.Path {
			continue
		}
		var wanted []string
		for _, d := range declared[name] {
			wanted = append(wanted, strings.Fields(strings.ReplaceAll(d.Extras, ",", " "))...)
		}
		if was, is := extraSet(locked), extraSet(wanted); was != is {
			g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{
				What: "list of extras of", Name: name, Recorded: &was, Current: &is, At: g.At(item), Declared: lock.In(file, declared[name][0].Span),
			})
		}
	}
}

func extraSet(extras []string) string {
	for i, extra := range extras {
		extras[i] = manifest.NormalizePython(extra)
	}
	slices.Sort(extras)
	return "[" + strings.Join(slices.Compact(extras), ",") + "]"
}

// compareRevisions finds a branch, tag or rev that was changed in [tool.uv.sources].
// With markers, one name can be recorded at several.
func (g *uvGraph) compareRevisions(recorded []*document.Node, declared map[string][]manifest.Dependency, file *scan.File) {
	known := map[[2]string]bool{}
	for _, item := range recorded {
		known[[2]string{item.Get("name").Text(), lock.Revision(item.Get("git").Text())}] = true
	}
	for _, item := range recorded {
		name := item.Get("name").Text()
		if item.Get("git") == nil || declared[name] == nil {
			continue
		}
		if d := &declared[name][0]; d.Revision != "" && !known[[2]string{name, d.Revision}] {
			g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{
				What: "revision of", Name: name, Recorded: new(lock.Revision(item.Get("git").Text())), Current: &d.Revision,
				At: g.At(item), Declared: lock.In(file, d.Span),
			})
		}
	}
}

// sameSpecifier compares two specifiers, whatever their order and spelling.
func sameSpecifier(a, b string) bool {
	within := func(some, others []lock.PythonClause) bool {
		return !slices.ContainsFunc(some, func(x lock.PythonClause) bool {
			return !slices.ContainsFunc(others, func(y lock.PythonClause) bool {
				return x.Operator == y.Operator && lock.PyPI.SameVersion(x.Version, y.Version)
			})
		})
	}
	const mostClauses = 100
	x, y := lock.PythonClauses(a), lock.PythonClauses(b)
	return a == b || len(x) <= mostClauses && len(y) <= mostClauses && within(x, y) && within(y, x)
}
