package govalue

import (
	"go/ast"
	"slices"
	"strings"
	"unicode"
)

// Name returns the last name in an expression such as "dir", "c.Dir", "c.Dir()" or "dirs[i]", or "".
func Name(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.CallExpr:
		return Name(e.Fun)
	case *ast.IndexExpr:
		return Name(e.X)
	case *ast.IndexListExpr:
		return Name(e.X)
	case *ast.StarExpr:
		return Name(e.X)
	}
	return ""
}

// Words splits a name such as "baseURLPath" or "WORK_DIR2" into words in lower case.
func Words(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Meaning is what a name says about whether it holds a file path.
type Meaning uint8

// The meanings, in rising order of evidence.
const (
	NotFile Meaning = iota
	Neutral
	LikelyFile
	SurelyFile
)

// MeaningOf weighs the last word most: a "pkgDir" is a folder, and a "dirURL" is not.
// "Path" alone says nothing, since routes, imports and keys have paths too.
func MeaningOf(name string) Meaning {
	words := Words(name)
	result := Neutral
	for i, word := range slices.Backward(words) {
		switch word {
		case "url", "uri", "href", "route", "endpoint", "host", "import", "imp", "pkg", "package", "mod", "module",
			"ref", "refs", "branch", "tag", "key", "topic", "namespace", "bucket", "object", "api", "mime", "pattern":
			return NotFile
		case "dir", "dirs", "directory", "dirname", "dirpath", "folder", "file", "filename", "filepath", "cwd", "wd", "pwd",
			"workdir", "basedir", "rootdir", "tmpdir", "tempdir", "homedir", "destdir", "goroot", "gopath", "abspath":
			if i == len(words)-1 || words[i+1] == "path" || words[i+1] == "name" || words[i+1] == "root" {
				return SurelyFile
			}
		case "root", "dest", "dst", "destination", "home", "abs", "workspace", "sandbox", "jail", "uploads":
			result = LikelyFile
		}
	}
	return result
}

// NamesShell recognises a program that is chosen at run time, such as "cfg.Shell" or "bashPath".
func NamesShell(name string) bool {
	for _, word := range slices.Backward(Words(name)) {
		switch word {
		case "path", "bin", "binary", "exe", "name":
		case "shell", "bash", "sh", "powershell", "pwsh":
			return true
		default:
			return false
		}
	}
	return false
}
