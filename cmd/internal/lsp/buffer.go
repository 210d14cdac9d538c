package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/config"
)

// buffer is one version of an open document. It never changes.
type buffer struct {
	uri     URI
	version int
	text    string
	// unsaved is set once the text may differ from the file's.
	unsaved bool
}

// path returns the file that a URI names, or "" for any other kind of document.
func (u URI) path() string {
	parsed, err := url.Parse(string(u))
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if withDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return filepath.FromSlash(withDrive)
	}
	return filepath.FromSlash(parsed.Path)
}

func uriOf(path string) URI {
	return URI((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
}

// rootOf returns the folder whose policy applies to a file, which need not exist yet.
func rootOf(file, workspace string) string {
	for _, marker := range []string{".git", config.FileName} {
		for dir, below := filepath.Dir(file), file; dir != below; dir, below = filepath.Dir(dir), dir {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	if _, inside := nameIn(workspace, file); inside {
		return workspace
	}
	return filepath.Dir(file)
}

func nameIn(root, file string) (name string, inside bool) {
	name, err := filepath.Rel(root, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// lines turns pawl's positions in a text into the protocol's.
type lines []string

func (l lines) position(at finding.Position) Position {
	line := min(max(at.Line, 1), len(l)) - 1
	text, left := strings.TrimSuffix(l[line], "\r"), at.Column-1
	if line == 0 && strings.HasPrefix(text, "\ufeff") {
		left++ // pawl does not count a byte order mark.
	}
	units := 0
	for _, r := range text {
		if left--; left < 0 {
			break
		}
		units += utf16.RuneLen(r)
	}
	return Position{line, units}
}

func (l lines) span(start, end finding.Position) Range {
	return Range{l.position(start), l.position(end)}
}

// insertion returns text with the line ends of the lines that it goes into.
func (l lines) insertion(text string) string {
	if strings.HasSuffix(l[0], "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
