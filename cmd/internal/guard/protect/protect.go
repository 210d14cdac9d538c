// Package protect finds out which files a tool call's arguments lead to, so that the guards can keep it
// away from their own. It imports safepath, safejson and the state files.
package protect

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/safepath"
)

const (
	// maxLinks ends a loop of links. It is above every system's own limit.
	maxLinks = 255
	// maxPath is above every system's longest path.
	maxPath = 1 << 15
)

// A Guard recognises arguments that lead to protected files and folders.
type Guard struct {
	home string
	// roots holds each protected path as given and with its links followed.
	roots []string
}

// New returns a Guard for the given paths, which need not exist. home is what "~" means.
func New(home string, paths ...string) (*Guard, error) {
	g := &Guard{home: home}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		visited := follow(absolute)
		g.roots = append(g.roots, plainSpelling(runtime.GOOS, absolute), plainSpelling(runtime.GOOS, visited[len(visited)-1]))
	}
	g.roots = slices.Compact(g.roots)
	return g, nil
}

// Find returns a protected path that some string in the arguments leads to.
// A relative path is tried from each of the bases, which are absolute.
func (g *Guard) Find(arguments safejson.Value, bases []string) (path string, found bool) {
	for text := range arguments.Strings() {
		if !mayBePath(text) {
			continue
		}
		for _, place := range g.Places(text, bases) {
			if path, found := g.inside(place); found {
				return path, true
			}
		}
	}
	return "", false
}

// Confines reports whether a path stays inside the guard's own, however a server reads it.
func (g *Guard) Confines(path string, bases []string) bool {
	places := g.Places(path, bases)
	return len(places) > 0 && !slices.ContainsFunc(places, func(place string) bool {
		_, found := g.inside(place)
		return !found
	})
}

// Places returns the files that some server would take a text for, and the links that lead to them.
// It tries both meanings of "link/..": Node.js cancels the pair, while the system follows the link.
func (g *Guard) Places(text string, bases []string) (places []string) {
	for _, reading := range g.readings(text) {
		for _, absolute := range anchor(reading, bases) {
			if clean := filepath.Clean(absolute); len(clean) < maxPath {
				places = append(places, follow(clean)...)
			}
			if strings.Contains(absolute, "..") {
				places = append(places, follow(absolute)...)
			}
		}
	}
	slices.Reverse(places)
	return places
}

func (g *Guard) inside(place string) (path string, found bool) {
	place = plainSpelling(runtime.GOOS, place)
	for _, root := range g.roots {
		if inside, ok := safepath.TryLexical(root, place, safepath.AbsoluteInsideRoot); ok {
			return inside.String(), true
		}
	}
	return "", false
}

// plainSpelling removes what a system's usual file system ignores in a name: case,
// and on Windows also a stream and trailing dots and spaces.
func plainSpelling(system, path string) string {
	switch system {
	case "darwin":
		return strings.ToLower(path)
	case "windows":
		parts := strings.Split(strings.ToLower(path), `\`)
		for i := 1; i < len(parts); i++ {
			name, _, _ := strings.Cut(parts[i], ":")
			parts[i] = strings.TrimRight(name, ". ")
		}
		return strings.Join(parts, `\`)
	}
	return path
}

// follow walks an absolute path. It returns the links that the path ends in, and last
// the place that they lead to.
//
// safepath.Resolve cannot serve here. It rejects a dangling link without saying where it
// leads, and writing through such a link would create a file in the state folder.
func follow(path string) (visited []string) {
	const separator = string(filepath.Separator)
	var at []string
	volume := filepath.VolumeName(path)
	rest := path[len(volume):]
	here := func() string { return volume + separator + strings.Join(at, separator) }
	existing, links := 0, 0 // existing counts the leading parts of at that are on disk.
	for rest != "" {
		var part string
		part, rest, _ = strings.Cut(rest, separator)
		switch part {
		case "", ".":
			continue
		case "..":
			at = at[:max(0, len(at)-1)]
			existing = min(existing, len(at))
			continue
		}
		if at = append(at, part); existing < len(at)-1 {
			continue
		}
		target, exists := readLink(here())
		if exists {
			existing = len(at)
		}
		if target == "" || links == maxLinks {
			continue
		}
		if rest == "" {
			visited = append(visited, here()) // A move or a deletion acts on the link itself.
		}
		at = at[:len(at)-1]
		if targetVolume := filepath.VolumeName(target); targetVolume != "" || os.IsPathSeparator(target[0]) {
			volume, target, at = cmp.Or(targetVolume, volume), target[len(targetVolume):], nil
		}
		rest, existing, links = target+separator+rest, len(at), links+1
	}
	return append(visited, here())
}

// readLink returns the target of a symbolic link or junction, and "" for anything else.
func readLink(path string) (target string, exists bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", false
	}
	if info.Mode()&(os.ModeSymlink|os.ModeIrregular) != 0 {
		target, _ = os.Readlink(path) // An irregular file that is no junction is a plain file.
	}
	return target, true
}
