package protect

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const fileScheme = "file:"

func mayBePath(text string) bool {
	return strings.HasPrefix(text, "~") || strings.ContainsAny(text, `/\`) || isFileURI(text)
}

func isFileURI(text string) bool {
	return len(text) > len(fileScheme) && strings.EqualFold(text[:len(fileScheme)], fileScheme)
}

// readings returns the paths that one server or another would take text for.
func (g *Guard) readings(text string) []string {
	text, _, _ = strings.Cut(text, "\x00")
	forms := slices.Compact([]string{text, strings.Trim(text, " \t\r\n\"'")})
	if trimmed := forms[len(forms)-1]; isFileURI(trimmed) {
		forms = uriPaths(trimmed[len(fileScheme):])
	}
	var paths []string
	for _, form := range forms {
		paths = append(paths, g.expand(filepath.FromSlash(form)))
		if runtime.GOOS != "windows" && strings.Contains(form, `\`) {
			paths = append(paths, g.expand(strings.ReplaceAll(form, `\`, "/")))
		}
	}
	return paths
}

// uriPaths reads what follows "file:" as a URL parser does, and as a server that only cuts the scheme off.
func uriPaths(rest string) []string {
	naive := strings.TrimPrefix(rest, "//")
	path := strings.NewReplacer(`\`, "/", "\t", "", "\r", "", "\n", "").Replace(rest)
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	if hostAndPath, ok := strings.CutPrefix(path, "//"); ok {
		_, path, _ = strings.Cut(hostAndPath, "/")
		path = "/" + path
	}
	path = percentDecode(path)
	if afterSlash := strings.TrimPrefix(path, "/"); filepath.VolumeName(afterSlash) != "" {
		path = afterSlash
	}
	return slices.Compact([]string{path, percentDecode(naive), naive})
}

// percentDecode keeps a stray "%", where net/url would give up on the whole text.
func percentDecode(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// expand replaces a leading "~", "~user" or environment variable.
func (g *Guard) expand(path string) string {
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(strings.TrimPrefix(path, `\\?\`), `\\.\`)
	}
	first, _, _ := strings.Cut(path, string(filepath.Separator))
	rest := path[len(first):]
	switch user, tilde := strings.CutPrefix(first, "~"); {
	case tilde && slices.Contains([]string{"", filepath.Base(g.home), os.Getenv("USER")}, user):
		return g.home + rest
	case strings.HasPrefix(first, "$"):
		return os.ExpandEnv(first) + rest
	}
	return path
}

// anchor makes a path absolute without cleaning it.
func anchor(path string, bases []string) []string {
	if filepath.IsAbs(path) {
		return []string{path}
	}
	absolute := make([]string, len(bases))
	for i, base := range bases {
		if path != "" && os.IsPathSeparator(path[0]) { // On Windows, the root of the base's drive.
			base = filepath.VolumeName(base)
		}
		absolute[i] = base + string(filepath.Separator) + path
	}
	return absolute
}
