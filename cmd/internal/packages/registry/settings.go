package registry

import (
	"cmp"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/charset"
)

// maxSettingsSize is the largest file of settings that is read, in bytes.
const maxSettingsSize = 16 << 20

// environment is a list of NAME=value, in which the last of a name wins.
type environment []string

func (e environment) find(name string, anyCase bool) string {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); key == name || anyCase && value != "" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (e environment) get(name string) string { return e.find(name, runtime.GOOS == "windows") }

func (e environment) npmConfig(key string) string { return e.find("npm_config_"+key, true) }

// inHome returns a path in the user's folder, or "" if there is none.
func (e environment) inHome(name string) string {
	if home := cmp.Or(e.get("HOME"), e.get("USERPROFILE")); home != "" {
		return filepath.Join(home, name)
	}
	return ""
}

// expand fills in ${NAME} and ${NAME?}, as npm does.
func (e environment) expand(text string) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + text
		}
		out.WriteString(before + e.get(strings.TrimSuffix(name, "?")))
		text = after
	}
}

// upward yields the file's folder and each one above it, ending with ".".
func upward(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(file)
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// readText returns "" for a file that is missing or unfit to read.
func readText(files fs.FS, name string) string {
	if files == nil {
		return ""
	}
	if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSettingsSize {
		return ""
	}
	raw, _ := fs.ReadFile(files, name)
	return charset.Read(raw)
}

// readDocument returns nil for a malformed file, with which nothing can be installed either.
func readDocument(files fs.FS, name string, parse func(string) (*document.Node, error)) *document.Node {
	root, err := parse(readText(files, name))
	if err != nil {
		return nil
	}
	return root
}

// parseINI reads an .npmrc as far as its first section, whose keys are not npm's.
func parseINI(text string) map[string]string {
	settings := map[string]string{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			break
		}
		key, value, ok := strings.Cut(line, "=")
		if !ok || line[0] == '#' || line[0] == ';' {
			continue
		}
		value = strings.TrimSpace(value)
		if comment := strings.IndexAny(value, "#;"); comment >= 0 && unquote(value) == value {
			value = value[:comment]
		}
		settings[unquote(key)] = unquote(value)
	}
	return settings
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		return text[1 : len(text)-1]
	}
	return text
}
