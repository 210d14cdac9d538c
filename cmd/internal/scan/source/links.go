package source

import (
	"io/fs"
	"path"
	"slices"

	"github.com/pawl/pawl/internal/text/treefs"

	"github.com/pawl/pawl/internal/policy/surface"
)

// LinksTo returns the symlinks through which one of the sorted paths is reached under another name.
// Unless everywhere is set it looks only where such links are usual, at the root and near the top
// of the tools' folders, which costs the same in any repository.
func LinksTo(tree fs.FS, paths []string, everywhere bool) []string {
	const deepest = 3
	targets := map[string]string{}
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		entries, _ := fs.ReadDir(tree, dir) // A folder that cannot be listed is reported by the scan that needs it.
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case entry.IsDir() && (everywhere || depth == 0 && surface.IsHostFolder(name) || depth > 0 && depth < deepest):
				visit(name, depth+1)
			case entry.Type() == fs.ModeSymlink:
				if target, err := fs.ReadLink(tree, name); err == nil && !path.IsAbs(target) {
					targets[name] = path.Join(dir, target)
				}
			}
		}
	}
	visit(".", 0)
	var links []string
	for link, target := range targets {
		target = throughLinks(target, targets)
		if _, named := slices.BinarySearch(paths, target); named || target != "." && len(treefs.Below(paths, target)) > 0 {
			links = append(links, link)
		}
	}
	slices.Sort(links)
	return links
}

// throughLinks returns the name that is left when each link on the way is replaced by its target.
func throughLinks(name string, targets map[string]string) string {
	const mostHops = 40
	for range mostHops {
		link := name
		for link != "." && targets[link] == "" {
			link = path.Dir(link)
		}
		if link == "." {
			break
		}
		name = path.Join(targets[link], name[len(link):])
	}
	return name
}
