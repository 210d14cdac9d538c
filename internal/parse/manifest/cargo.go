package manifest

import (
	"cmp"

	"github.com/pawl/pawl/internal/parse/document"
)

// Cargo is a Cargo.toml.
type Cargo struct {
	// Name is "" for a workspace's root that is no package.
	Name string
	// Dependencies has the source Elsewhere for one that is inherited from the workspace.
	Dependencies []Dependency
	// Root is the whole file.
	Root *document.Node
}

// ParseCargo reads a Cargo.toml.
func ParseCargo(text string) (Cargo, error) {
	root, err := document.ParseTOML(text)
	if err != nil {
		return Cargo{}, err
	}
	c := Cargo{Name: root.Get("package", "name").Text(), Root: root}
	c.addSections(root)
	for _, target := range root.Get("target").Entries() {
		c.addSections(target.Value)
	}
	c.add(root.Get("workspace", "dependencies"), Shared)
	return c, nil
}

func (c *Cargo) addSections(table *document.Node) {
	for _, section := range table.Entries() {
		switch section.Name() {
		case "dependencies", "build-dependencies", "build_dependencies":
			c.add(section.Value, Runtime)
		case "dev-dependencies", "dev_dependencies":
			c.add(section.Value, Development)
		}
	}
}

func (c *Cargo) add(section *document.Node, kind Kind) {
	for _, entry := range section.Entries() {
		d := Dependency{Ecosystem: Crates, Spec: cargoSpec(entry), Key: entry.Name(), Kind: kind, Span: entry.Span()}
		if entry.Value.Get("optional").IsTrue() {
			d.Kind = Optional
		}
		c.Dependencies = append(c.Dependencies, d)
	}
}

func cargoSpec(entry document.Entry) Spec {
	detail := entry.Value
	spec := Spec{
		Source: Registry,
		Name:   cmp.Or(detail.Get("package").Text(), entry.Name()),
		Range:  cmp.Or(detail.Text(), detail.Get("version").Text()),
		Index:  cmp.Or(detail.Get("registry").Text(), detail.Get("registry-index").Text()),
	}
	if spec.Index == "crates-io" {
		spec.Index = ""
	}
	switch {
	case detail.Get("workspace").IsTrue():
		spec.Source = Elsewhere
	case detail.Get("git") != nil:
		spec.Source, spec.Location, spec.Revision = Git, detail.Get("git").Text(), revision(detail)
	case detail.Get("path") != nil:
		spec.Source, spec.Location = Path, detail.Get("path").Text()
	}
	return spec
}

// revision reads the keys with which Cargo and uv pick one from a repository.
func revision(table *document.Node) string {
	for _, kind := range [...]string{"branch", "tag", "rev"} {
		if name := table.Get(kind); name != nil {
			return kind + "=" + name.Text()
		}
	}
	return ""
}
