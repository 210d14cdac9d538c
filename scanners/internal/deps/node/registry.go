package node

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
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

// BunRegistries is Registries with those of the bunfig.toml beside the lockfile.
func BunRegistries(r *lock.Reader) []lock.Registry {
	root, file := lock.Load(r, r.Path("bunfig.toml"), document.ParseTOML)
	return append(Registries(r), placed(file, manifest.BunRegistries(root))...)
}

// YarnRegistries counts Bun's settings too, if Bun printed the file.
func YarnRegistries(r *lock.Reader) []lock.Registry {
	if newBunPrint(r.File.Text, nil) != nil {
		return BunRegistries(r)
	}
	return Registries(r)
}

// placed converts the settings of a file, leaving out those that are absent.
func placed(file *scan.File, settings []manifest.ScopeRegistry) []lock.Registry {
	var registries []lock.Registry
	for _, setting := range settings {
		if address := setting.Address; address.Text() != "" {
			registries = append(registries, lock.Registry{Scope: setting.Scope, URL: lock.Field{Text: address.Text(), At: lock.In(file, address.Span())}})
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

// IgnoresLockfile reports whether the .npmrc beside the lockfile tells `npm install` not to read it.
func IgnoresLockfile(r *lock.Reader) (ignores bool) {
	text, _ := lock.Load(r, r.Path(".npmrc"), lock.Verbatim)
	for line := range strings.Lines(text) {
		if words := rcWords(line); len(words) > 1 && words[0] == "package-lock" {
			ignores = words[1] == "false"
		}
	}
	return ignores
}

// rcRegistries reads lines of the form `@scope:registry=URL` or `"@scope:registry" "URL"`.
func rcRegistries(file *scan.File) []lock.Registry {
	var registries []lock.Registry
	offset := 0
	// npm ends a line at a lone carriage return too.
	for line := range strings.Lines(strings.ReplaceAll(file.Text, "\r", "\n")) {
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
	registries := placed(file, manifest.YAMLRegistries(root))
	named := manifest.NamedRegistries(root)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		registries = append(registries, lock.Registry{Extra: true, URL: lock.Field{Text: named[name].Text(), At: lock.In(file, named[name].Span())}})
	}
	return registries
}
