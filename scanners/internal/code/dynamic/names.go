package dynamic

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/scanners/internal/code/program"
)

// nameWords returns the words of the names in an expression.
func nameWords(e program.Expr) []string {
	const mostTokens = 32
	var words []string
	for i := e.Start; i < min(e.End, e.Start+mostTokens); i++ {
		if e.File.IsName(i) {
			words = append(words, splitWords(e.File.Text(i))...)
		}
	}
	return words
}

// splitWords cuts a name in any style of case into lower-case words.
func splitWords(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if !unicode.IsLetter(r) || afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		afterLower = unicode.IsLower(r)
	}
	return strings.Fields(spaced.String())
}

// suggestFilePath needs more than "path", which routes and imports have too.
func suggestFilePath(words []string) bool {
	found, rooted := false, false
	for _, word := range words {
		switch word {
		case "url", "uri", "href", "route", "pathname", "endpoint", "req", "request", "location", "import", "importee",
			"specifier", "module", "pkg", "ref", "branch", "key", "topic", "namespace", "pattern", "glob", "to":
			return false
		case "full", "target", "real":
			found = found || slices.Contains(words, "path")
		case "root":
			rooted = true
		case "dir", "dirname", "directory", "folder", "cwd", "file", "filename", "filepath", "abs", "abspath",
			"absolute", "realpath", "resolved", "dest", "basedir", "workdir", "homedir", "tmpdir", "rootdir":
			found = true
		}
	}
	return found || rooted && !slices.ContainsFunc(words, coderule.NamesTreeNode)
}

// suggestsCheck reports whether a function's name says that it judges or cleans its argument.
func suggestsCheck(name string) bool {
	return slices.ContainsFunc(splitWords(name), func(word string) bool {
		switch word {
		case "startswith", "starts", "includes", "contains", "contained", "index", "find", "has", "test", "match",
			"fullmatch", "search", "relative", "relpath", "commonpath", "commonprefix", "isalnum", "isdigit", "isidentifier",
			"valid", "validate", "safe", "unsafe", "secure", "check", "assert", "verify", "within", "inside", "outside",
			"under", "allowed", "confined", "traversal", "subpath", "basename", "uuid":
			return true
		default:
			return false
		}
	})
}
