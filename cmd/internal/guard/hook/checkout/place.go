package checkout

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Place is a clean, absolute path with the one that its links lead to. Neither need exist.
type Place struct {
	Path, Resolved string
}

// Places looks each path up once.
type Places map[string]Place

// Of returns the place of an absolute path.
func (p Places) Of(path string) Place {
	path = filepath.Clean(path)
	place, known := p[path]
	if known {
		return place
	}
	place = Place{path, path}
	if dir := filepath.Dir(path); dir != path && len(path) < maxPath {
		place.Resolved = filepath.Join(p.Of(dir).Resolved, filepath.Base(path))
		if _, err := os.Readlink(place.Resolved); err == nil {
			if target, err := filepath.EvalSymlinks(place.Resolved); err == nil {
				place.Resolved = target
			}
		}
	}
	p[path] = place
	return place
}

// maxPath is the longest path, in bytes, whose links are followed.
const maxPath = 4096

// Is reports whether both are the same file.
func (p Place) Is(other Place) bool {
	below, ok := p.Holds(other)
	return ok && below == "."
}

// Holds returns the path from p down to other, which is "." if they are the same.
func (p Place) Holds(other Place) (below string, ok bool) {
	if below, ok = within(p.Path, other.Path); ok {
		return below, true
	}
	return within(p.Resolved, other.Resolved)
}

func within(dir, path string) (below string, ok bool) {
	dir = strings.TrimSuffix(dir, string(filepath.Separator))
	if len(path) < len(dir) {
		return "", false
	}
	start, rest := path[:len(dir)], path[len(dir):]
	ignoresCase := runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	if start != dir && (!ignoresCase || !strings.EqualFold(start, dir)) {
		return "", false
	}
	if rest == "" {
		return ".", true
	}
	return rest[1:], rest[0] == filepath.Separator
}
