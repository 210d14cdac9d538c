package manifest

import (
	"cmp"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/ascii"
)

// Pyproject is a pyproject.toml.
type Pyproject struct {
	// Name is normalised.
	Name string
	// Dependencies come from the standard tables and from those of Poetry, uv and PDM.
	Dependencies []Dependency
	// Root is the whole file.
	Root *document.Node
}

// ParsePyproject reads a pyproject.toml.
func ParsePyproject(text string) (Pyproject, error) {
	root, err := document.ParseTOML(text)
	if err != nil {
		return Pyproject{}, err
	}
	project, tool := root.Get("project"), root.Get("tool")
	p := Pyproject{Name: NormalizePython(cmp.Or(project.Get("name"), tool.Get("poetry", "name")).Text()), Root: root}
	p.addList(project.Get("dependencies"), Runtime, StandardTable)
	p.addLists(project.Get("optional-dependencies"), Optional, StandardTable)
	p.addLists(root.Get("dependency-groups"), Development, StandardTable)
	p.addList(tool.Get("uv", "dev-dependencies"), Development, UVTable)
	p.addLists(tool.Get("pdm", "dev-dependencies"), Development, PDMTable)
	p.addList(root.Get("build-system", "requires"), Build, StandardTable)
	p.addPoetry(tool.Get("poetry", "dependencies"), Runtime)
	p.addPoetry(tool.Get("poetry", "dev-dependencies"), Development)
	for _, group := range tool.Get("poetry", "group").Entries() {
		p.addPoetry(group.Value.Get("dependencies"), Development)
	}
	p.redirect(tool.Get("uv", "sources"))
	return p, nil
}

func (p *Pyproject) addLists(groups *document.Node, kind Kind, table Table) {
	for _, group := range groups.Entries() {
		p.addList(group.Value, kind, table)
	}
}

func (p *Pyproject) addList(list *document.Node, kind Kind, table Table) {
	for _, item := range list.Items() {
		if d, ok := ParseRequirement(item.Text()); ok {
			d.Kind, d.Table, d.Span = kind, table, item.Span()
			p.Dependencies = append(p.Dependencies, d)
		}
	}
}

func (p *Pyproject) addPoetry(table *document.Node, kind Kind) {
	for _, d := range PoetryDependencies(table) {
		if d.Kind == Runtime {
			d.Kind = kind
		}
		p.Dependencies = append(p.Dependencies, d)
	}
}

// redirect applies the tables that give a standard requirement another source:
// uv's sources, Poetry's own dependencies, and the project's reference to itself.
// A requirement that has a source for each platform becomes one dependency for each.
func (p *Pyproject) redirect(uvSources *document.Node) {
	sources := map[string][]Spec{p.Name: {{Source: Path, Location: "."}}}
	for _, d := range PoetryDependencies(p.Root.Get("tool", "poetry", "dependencies")) {
		if p.Root.Get("project", "dependencies") != nil && (d.Source != Registry || d.Index != "") {
			sources[d.Name] = []Spec{d.Spec}
		}
	}
	for _, entry := range uvSources.Entries() {
		var specs []Spec
		for _, source := range oneOrMany(entry.Value) {
			specs = append(specs, sourceTable(source, "index"))
		}
		sources[NormalizePython(entry.Name())] = specs
	}
	redirected := make([]Dependency, 0, len(p.Dependencies))
	for _, d := range p.Dependencies {
		specs := sources[d.Name]
		if d.Source != Registry || len(specs) == 0 {
			redirected = append(redirected, d)
			continue
		}
		// The bound keeps the list linear in the file's size.
		const mostPlatforms = 32
		for _, source := range specs[:min(len(specs), mostPlatforms)] {
			d.Source, d.Location, d.Revision, d.Index = source.Source, source.Location, source.Revision, source.Index
			redirected = append(redirected, d)
		}
	}
	p.Dependencies = redirected
}

// PoetryDependencies reads a table of dependencies in Poetry's syntax, as pyproject.toml
// and poetry.lock have them. A bare version is given "==" in front.
func PoetryDependencies(table *document.Node) []Dependency {
	var dependencies []Dependency
	for _, entry := range table.Entries() {
		if entry.Name() == "python" {
			continue
		}
		for _, detail := range oneOrMany(entry.Value) {
			d := Dependency{Ecosystem: PyPI, Spec: sourceTable(detail, "source"), Key: entry.Name(), Table: PoetryTable, Span: entry.Span()}
			d.Name, d.Range = NormalizePython(d.Key), cmp.Or(detail.Text(), detail.Get("version").Text())
			if d.Range != "" && ascii.IsDigit(d.Range[0]) {
				d.Range = "==" + d.Range
			}
			if detail.Get("optional").IsTrue() {
				d.Kind = Optional
			}
			d.Conditional = cmp.Or(detail.Get("markers"), detail.Get("python"), detail.Get("platform")) != nil
			dependencies = append(dependencies, d)
		}
	}
	return dependencies
}

func oneOrMany(value *document.Node) []*document.Node {
	if value.Kind() == document.Sequence {
		return value.Items()
	}
	return []*document.Node{value}
}

func sourceTable(table *document.Node, indexKey string) Spec {
	switch onDisk := cmp.Or(table.Get("path"), table.Get("file")); {
	case table.Get("git") != nil:
		return Spec{Source: Git, Location: table.Get("git").Text(), Revision: revision(table)}
	case table.Get("url") != nil:
		return Spec{Source: URL, Location: table.Get("url").Text()}
	case onDisk != nil, table.Get("workspace").IsTrue():
		return Spec{Source: Path, Location: onDisk.Text()}
	case strings.EqualFold(table.Get(indexKey).Text(), "pypi"):
		return Spec{Source: Registry}
	default:
		return Spec{Source: Registry, Index: table.Get(indexKey).Text()}
	}
}
