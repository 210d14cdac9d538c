package taint

import (
	"path"
	"slices"
	"strings"
)

// isOthersToFix reports whether a hit is in code that the project replaces and does not edit.
// It is the project's again when its own code hands over the value, or when a bundle that it ships takes outside input.
func (a *analysis) isOthersToFix(h hit) bool {
	if a.isCopied(h.at.Path) {
		return h.kind == HomeMadeTest || a.isCopied(h.root.path)
	}
	return !isOutside(h.source) && h.root.path == h.at.Path && a.isBundled(h.at)
}

// isCopied reports whether a file is a copy of another project's. A folder's name is not enough,
// unless only a package manager uses it: there must be a manifest or the other project's licence.
func (a *analysis) isCopied(file string) bool {
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		switch strings.Trim(strings.ToLower(path.Base(dir)), "_") {
		case ".yarn", "site-packages", "bower_components":
			return true
		case "node_modules":
			if a.tree.IsFile(path.Join(path.Dir(dir), "package.json")) {
				return true
			}
		case "vendor", "vendors", "vendored", "third_party", "third-party", "thirdparty", "3rdparty":
			if a.hasVendorList(dir) || a.hasLicence(file, dir) || a.hasNotice(file) {
				return true
			}
		case "deps", "external", "extern":
			if a.hasVendorList(dir) || a.hasLicence(file, dir) {
				return true
			}
		}
	}
	return false
}

func (a *analysis) hasVendorList(dir string) bool {
	return slices.ContainsFunc([]string{"modules.txt", "vendor.txt", "vendor.json", "autoload.php"}, func(name string) bool {
		return a.tree.IsFile(path.Join(dir, name))
	})
}

// hasLicence looks in a file's folder and those above it, up to and with top.
func (a *analysis) hasLicence(file, top string) bool {
	for dir := path.Dir(file); len(dir) >= len(top) && dir != "."; dir = path.Dir(dir) {
		if slices.ContainsFunc(a.tree.List(dir), func(name string) bool {
			return !a.language.Owns(name) && hasAny(words(path.Base(name)), "license", "licence", "copying")
		}) {
			return true
		}
	}
	return false
}

// hasNotice reports whether a file starts with a notice of copyright, as one that was copied by itself does.
func (a *analysis) hasNotice(file string) bool {
	const head = 1000
	text, _ := a.tree.Read(file)
	return hasAny(words(text[:min(len(text), head)]), "copyright", "license", "licence", "licensed")
}

// isBundled reports whether a place is in a bundler's or a minifier's output, which mixes many projects' code.
func (a *analysis) isBundled(at Place) bool {
	const longestLine = 2000
	if !slices.Contains([]string{".js", ".cjs", ".mjs"}, path.Ext(at.Path)) {
		return false
	}
	text, _ := a.tree.Read(at.Path)
	offset := min(int(at.Start), len(text))
	start := max(offset-longestLine, 0)
	line := text[start+strings.LastIndexByte(text[start:offset], '\n')+1 : min(offset+longestLine, len(text))]
	if line, _, _ = strings.Cut(line, "\n"); len(line) >= longestLine && strings.Count(line, " ") < len(line)/10 {
		return true
	}
	isBundle, known := a.bundles[at.Path]
	if !known {
		isBundle = slices.ContainsFunc([]string{"\tfunction __webpack_require__(", "\tfunction __nccwpck_require__(", "\nvar __commonJS = ", "\nvar __commonJSMin = "},
			func(loader string) bool { return strings.Contains(text, loader) })
		a.bundles[at.Path] = isBundle
	}
	return isBundle
}
