package node

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Registries returns the ones that the npm, Yarn and pnpm settings name,
// in the lockfile's folder and in those above it.
func Registries(r *lock.Reader) []lock.Registry {
	// JSR's packages come from its own registry with no setting at all.
	registries := []lock.Registry{{Scope: "@jsr", URL: lock.Field{Text: "https://npm.jsr.io"}}}
	for dir := range lock.Upward(r.File.Dir()) {
		for _, name := range [...]string{".npmrc", ".yarnrc"} {
			if _, file := lock.Load(r, path.Join(dir, name), lock.Verbatim); file != nil {
				registries = append(registries, rcRegistries(file)...)
			}
		}
		for _, name := range [...]string{".yarnrc.yml", "pnpm-workspace.yaml"} {
			root, file := lock.Load(r, path.Join(dir, name), document.ParseYAML)
			registries = append(registries, yamlRegistries(root, file)...)
		}
	}
	return registries
}

func rcWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("= \t\n\"'", r) })
}

// npmrcEnables reports whether the .npmrc beside the lockfile turns on one of the settings.
func npmrcEnables(r *lock.Reader, settings ...string) bool {
	text, _ := lock.Load(r, r.Path(".npmrc"), lock.Verbatim)
	for line := range strings.Lines(text) {
		if words := rcWords(line); len(words) > 0 && slices.Contains(settings, words[0]) && !slices.Contains(words, "false") {
			return true
		}
	}
	return false
}

// rcRegistries reads lines of the form `@scope:registry=URL` or `"@scope:registry" "URL"`.
func rcRegistries(file *scan.File) []lock.Registry {
	var registries []lock.Registry
	offset := 0
	for line := range strings.Lines(file.Text) {
		words := rcWords(line)
		if len(words) >= 2 && (words[0] == "registry" || strings.HasPrefix(words[0], "@") && strings.HasSuffix(words[0], ":registry")) {
			start := offset + strings.Index(line, words[1])
			at := lock.Place{File: file, Span: scan.Span{Start: start, End: start + len(words[1])}}
			scope := strings.TrimSuffix(strings.TrimSuffix(words[0], "registry"), ":")
			registries = append(registries, lock.Registry{Scope: scope, URL: lock.Field{Text: words[1], At: at}})
		}
		offset += len(line)
	}
	return registries
}

func yamlRegistries(root *document.Node, file *scan.File) []lock.Registry {
	var registries []lock.Registry
	add := func(scope string, address *document.Node) {
		if address.Text() != "" {
			registries = append(registries, lock.Registry{Scope: scope, URL: lock.Field{Text: address.Text(), At: lock.In(file, address.Span())}})
		}
	}
	add("", root.Get("npmRegistryServer"))
	add("", root.Get("registry"))
	for _, scope := range root.Get("npmScopes").Entries() {
		add("@"+scope.Name(), scope.Value.Get("npmRegistryServer"))
	}
	for _, scope := range root.Get("registries").Entries() {
		add(strings.TrimPrefix(scope.Name(), "default"), scope.Value)
	}
	return registries
}
