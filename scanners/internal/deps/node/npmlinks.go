package node

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// checkLinks notes each link that a project uses, and that leads to none of the folders which the manifests give its name.
func (t *npmTree) checkLinks() {
	allowed := map[*npmEntry][]string{}
	for _, p := range t.projects {
		if link := t.folders[modulesFolder+p.Name]; link != nil && t.folders[p.folder] != nil {
			allowed[link] = append(allowed[link], p.folder)
		}
		for _, d := range p.Dependencies {
			link := t.lookUp(p.folder, d.Key)
			switch {
			case link == nil || link.linksTo == "":
			case t.overrides[d.Key] != nil, d.Source == manifest.Path && (path.IsAbs(d.Location) || strings.ContainsAny(d.Location, `*^~:\%`)):
				allowed[link] = append(allowed[link], link.linksTo) // The folder cannot be worked out.
			case d.Source == manifest.Path && mayComeBackTo(path.Join(p.folder, d.Location), link.linksTo):
				allowed[link] = append(allowed[link], link.linksTo)
			case d.Source == manifest.Path:
				allowed[link] = append(allowed[link], path.Join(p.folder, d.Location))
			case d.Source == manifest.Registry:
				// A link to any other folder than a project's is reported as not from a registry.
				if target := t.folders[link.linksTo]; target != nil && target.project != nil && target.Name != d.Name {
					allowed[link] = append(allowed[link], "")
				}
			}
		}
	}
	for _, entry := range t.entries {
		if folders := allowed[entry]; entry.linksTo != "" && folders != nil && !slices.Contains(folders, entry.linksTo) {
			_, key := splitFolder(entry.Folder)
			t.out.Retargeted = append(t.out.Retargeted, lock.Field{Text: key, At: entry.At})
		}
	}
}

// mayComeBackTo reports whether a path leaves the project and may enter it again by its name. npm records the shorter way.
func mayComeBackTo(declared, folder string) bool {
	return strings.HasPrefix(declared, "../") && strings.HasSuffix(declared, "/"+folder)
}
