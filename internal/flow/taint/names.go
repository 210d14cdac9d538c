package taint

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/flow/ir"
)

// words splits a name such as "baseURLPath" or "WORK_DIR2" into words in lower case.
func words(name string) []string {
	all := make([]string, 0, 4)
	start, previous := 0, rune(0)
	for i, r := range name {
		switch next, _ := utf8.DecodeRuneInString(name[min(i+utf8.RuneLen(r), len(name)):]); {
		case !unicode.IsLetter(r):
			if unicode.IsLetter(previous) {
				all = append(all, strings.ToLower(name[start:i]))
			}
		case !unicode.IsLetter(previous):
			start = i
		case unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsLower(next)):
			all, start = append(all, strings.ToLower(name[start:i])), i
		}
		previous = r
	}
	if unicode.IsLetter(previous) {
		all = append(all, strings.ToLower(name[start:]))
	}
	return all
}

func hasAny(all []string, wanted ...string) bool {
	return slices.ContainsFunc(all, func(word string) bool { return slices.Contains(wanted, word) })
}

// nameOf returns the name in an expression such as "dir", "c.Dir()", "dirs[i]" or `dir + "/"`, or "".
func nameOf(n *ir.Node) string {
	for n != nil {
		switch n.Op {
		case ir.Local, ir.Global:
			return n.Text
		case ir.Field:
			if owner := n.Arg(0); owner != nil && (strings.EqualFold(n.Text, "path") || n.Text == "Root" || n.Text == "fullPath") {
				return owner.Text + "_" + n.Text
			}
			return n.Text
		case ir.Call:
			if callee := n.Arg(0); callee != nil && keepsName(callee.Text) && callee.Op == ir.Field && callee.Arg(0) != nil &&
				callee.Arg(0).Op != ir.Import && callee.Arg(0).Op != ir.Global {
				n = callee.Arg(0)
			} else if callee != nil && keepsName(callee.Text) {
				n = n.Arg(1)
			} else {
				n = callee
			}
		case ir.Index, ir.Slice, ir.Add, ir.Concat, ir.Typed:
			if n.Op == ir.Concat && n.Arg(0) != nil && n.Arg(0).Op == ir.String && n.Arg(0).Text == "" {
				n = n.Arg(1)
			} else {
				n = n.Arg(0)
			}
		default:
			return ""
		}
	}
	return ""
}

func keepsName(function string) bool {
	return hasAny(words(function), "trim", "string", "str", "clean", "lower", "strip", "rstrip", "sprintf")
}

// meaning is what a name says about whether it holds a file path, in rising order of evidence.
type meaning uint8

const (
	notFile meaning = iota
	neutral
	likelyFile
	surelyFile
)

// meaningOf weighs the last word most: a "pkgDir" is a folder, and a "dirURL" is not.
// "Path" alone says nothing, since routes, imports and keys have paths too.
func meaningOf(name string) meaning {
	all := words(name)
	result := neutral
	for i, word := range slices.Backward(all) {
		beforePath := i+1 < len(all) && all[i+1] == "path"
		switch word {
		case "url", "uri", "href", "route", "endpoint", "host", "import", "importee", "imp", "pkg", "package", "mod", "module",
			"ref", "refs", "branch", "tag", "key", "topic", "namespace", "bucket", "object", "api", "mime", "pattern", "glob",
			"pathname", "req", "request", "location", "specifier", "to":
			return notFile
		case "dir", "dirs", "directory", "directories", "dirname", "dirpath", "folder", "file", "filename", "filepath", "cwd", "wd", "pwd",
			"workdir", "basedir", "rootdir", "tmpdir", "tempdir", "homedir", "destdir", "goroot", "gopath", "abspath", "realpath":
			if i == len(all)-1 || beforePath || all[i+1] == "name" || all[i+1] == "root" {
				return surelyFile
			}
		case "full", "target", "real":
			if beforePath {
				result = likelyFile
			}
		case "root", "dest", "dst", "destination", "home", "abs", "absolute", "resolved", "workspace", "sandbox", "jail", "uploads":
			result = likelyFile
		}
	}
	return result
}

// namesTreeNode reports whether a name is one for a place in a tree other than the file system.
func namesTreeNode(name string) bool {
	return hasAny(words(name), "id", "slug", "pointer", "selector", "xpath", "scope", "channel", "category", "group", "label", "link", "menu", "resource")
}

// purpose is what the name of a function that cannot be followed says that it does.
type purpose uint8

const (
	other purpose = iota
	cleans
	asserts
	approves
	disapproves
	asksForText
)

func purposeOf(name string) (purpose, safety) {
	if name == "isString" {
		return asksForText, 0
	}
	all := words(name)
	if len(all) == 0 || hasAny(all, "ext", "extension", "type", "size", "length", "string", "utf", "html", "sql", "xml", "regex", "regexp", "reg", "json", "exists", "token", "schema") {
		return other, 0
	}
	safe := everything
	if hasAny(all, "path", "paths", "filename", "file", "dir", "within", "inside", "outside", "traversal", "subpath", "join", "slip", "contained", "confined") {
		safe = traversal
	}
	named := safe == traversal || hasAny(all, "name", "id", "ref", "branch", "arg", "args", "argument", "command", "slug", "host", "identifier", "uuid")
	switch {
	case hasAny(all, "invalid", "unsafe", "illegal", "outside", "escapes", "dangerous") || hasAny(all[:1], "has", "contains", "is") && hasAny(all, "traversal", "slip"):
		return disapproves, safe
	case hasAny(all, "sanitize", "sanitise", "slugify", "slug", "filenamify", "hash"), hasAny(all[:1], "safe", "secure") && named:
		return cleans, safe
	case hasAny(all, "quote", "escape", "shellescape", "shellquote") && hasAny(all, "shell", "arg", "args", "sh", "quote", "shellescape", "shellquote", "argument"):
		return cleans, shell
	case hasAny(all[:1], "validate", "check", "verify", "ensure", "assert", "must", "require") && named && !hasAny(all, "dir", "file"):
		return asserts, safe
	case hasAny(all, "valid", "safe", "allowed") && named, hasAny(all, "within", "inside", "contained", "confined", "subpath", "subdir"):
		return approves, safe
	default:
		return other, 0
	}
}

// sortsPaths reports whether a function's name says that it tells the program's own files from others, as isCacheFile does.
func sortsPaths(name string) bool {
	all := words(name)
	return len(all) > 2 && all[0] == "is" && hasAny(all[len(all)-1:], "file", "path", "dir", "directory", "folder") &&
		hasAny(all, "cache", "cached", "temp", "tmp", "temporary", "known", "own", "managed", "tracked", "registered", "stored", "dep", "generated")
}

// mayCheck reports whether a function's name says that it can fail for a text of the wrong form. A test of
// its encoding, its size or the type of its file says nothing of where a path leads.
func mayCheck(name string) bool {
	all := words(name)
	return hasAny(all, "parse", "decode", "valid", "validate", "verify", "check", "match", "matches", "test", "uuid", "allowed", "safe", "find", "lookup", "has") &&
		!hasAny(all, "ext", "extension", "type", "mime", "size", "length", "utf", "json", "unicode") && name != "ValidString"
}

// looksUp reports whether a method's name says that it returns what its object has stored, rather than its arguments.
func looksUp(method string) bool {
	all := words(method)
	return len(all) > 0 && hasAny(all[:1], "get", "find", "query", "load", "fetch", "lookup", "select", "read", "create", "insert",
		"list", "search", "filter", "where", "first", "count", "exists", "stat", "open", "save", "update", "delete", "execute",
		"exec", "run", "call", "do", "send", "request", "post", "put", "begin", "start", "connect", "verify", "authenticate",
		"has", "is", "hash", "sum", "digest", "upsert", "retrieve", "generate", "new", "add")
}

// reshapes reports whether a function's name says that its result is its argument in another form.
func reshapes(function string) bool {
	return hasAny(words(function), "parse", "url", "uri", "urlparse", "urlsplit", "decode", "unmarshal", "loads", "load", "json", "validate", "clone", "copy",
		"deepcopy", "assign", "merge", "pick", "omit", "from", "to", "as", "cast", "dict", "object", "path", "args", "arguments", "params", "body", "form",
		"decoder", "reader", "read", "marshal", "stringify", "dumps", "bytes", "buffer", "unquote", "get", "extract",
		"split", "cut", "match", "extend", "defaults", "input", "request", "normalize", "entries", "files")
}

// touchesFiles reports whether the name of a function that cannot be followed says that it opens its argument.
func touchesFiles(name string) bool {
	return hasAny(words(name), "read", "write", "open", "serve", "send", "remove", "delete", "unlink", "copy", "move", "rename",
		"extract", "save", "load", "download", "upload", "mkdir", "rm", "rimraf", "create")
}

// selects reports whether a function's name says that its answer sorts or describes paths, and permits nothing.
func selects(name string) bool {
	all := words(name)
	return hasAny(all, "match", "matches", "ignore", "ignored", "watch", "watched", "label", "display", "sort") &&
		!hasAny(all, "allow", "allowed", "deny", "denied", "safe", "permitted", "root", "roots", "sandbox", "access", "whitelist", "allowlist")
}

// findWord reports whether a text has a whole word, followed by what accept, if not nil, is content with.
func findWord(text, word string, accept func(after string) bool) bool {
	isLetter := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || text[i] >= 0x80 || unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	// A search stops wherever the first byte that it seeks is, so it starts from a rare one.
	rare := rarestByte(word)
	for from := rare; word != "" && from < len(text); {
		i := strings.Index(text[from:], word[rare:])
		if i < 0 {
			break
		}
		start := from + i - rare
		if from += i + 1; !strings.HasPrefix(text[start:], word) {
			continue
		}
		end := start + len(word)
		if from = end + rare; !isLetter(start-1) && !isLetter(end) && (accept == nil || accept(text[end:])) {
			return true
		}
	}
	return false
}

// rarestByte returns the place in a word of the byte that source code is likely to have least of.
func rarestByte(word string) (place int) {
	const rareToCommon = "kwvbyg_hfmupdclasonirte ."
	for i := range len(word) {
		if strings.IndexByte(rareToCommon, word[i]) < strings.IndexByte(rareToCommon, word[place]) {
			place = i
		}
	}
	return place
}

// Stem returns the name by which a file is imported.
func Stem(file string) string {
	name := path.Base(file)
	name, _, _ = strings.Cut(name, ".")
	for dir := path.Dir(file); slices.Contains([]string{"index", "__init__", "src", "lib", "mod"}, name) && dir != "."; dir = path.Dir(dir) {
		name = path.Base(dir)
	}
	return name
}
