package node

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// cutRegistry splits "work:1.0.0", where the prefix names a registry and not one of pnpm's protocols.
func cutRegistry(text string) (registry, rest string) {
	prefix, rest, found := strings.Cut(text, ":")
	switch prefix {
	case "bitbucket", "catalog", "custom", "file", "gist", "git", "github", "gitlab", "http", "https", "jsr", "link", "npm", "runtime", "ssh", "workspace":
		return "", text
	}
	if !found || prefix == "" || strings.ContainsAny(prefix, "@/+") {
		return "", text
	}
	return prefix, rest
}

// pnpmSpec reads a specifier, which for pnpm may name a registry.
func pnpmSpec(key, written string) manifest.Spec {
	registry, rest := cutRegistry(written)
	if registry == "" {
		return manifest.NPMSpec(key, written)
	}
	spec := manifest.NPMSpec(key, "npm:"+rest)
	// For a scoped key, a bare word is a tag and not another package.
	if strings.HasPrefix(key, "@") && !strings.HasPrefix(rest, "@") {
		spec.Name, spec.Range = key, rest
	}
	spec.Index = registry
	return spec
}

// sameSpecifier compares as pnpm does, for which the public spellings of a git repository are one.
func sameSpecifier(a, b string) bool {
	return a == b || publicRepository(a) != "" && publicRepository(a) == publicRepository(b)
}

// publicRepository returns "HOST/PATH#REF", or "" for anything but git without ssh, a login or a query.
func publicRepository(written string) string {
	spec := manifest.NPMSpec("", written)
	address := lock.ParseAddress(spec.Location)
	repository, _, _ := strings.Cut(spec.Location, "#")
	if spec.Source != manifest.Git || address.Scheme != "https" && address.Scheme != "git" || strings.ContainsAny(repository, "@?") {
		return ""
	}
	return address.Host + strings.TrimSuffix(address.Path, ".git") + "#" + address.Fragment
}

// matchesName applies pnpm's patterns for package names. A star matches any text, and the
// last pattern that matches decides. Exclusions alone select everything else.
func matchesName(patterns []string, name string) bool {
	matched := len(patterns) > 0 && !slices.ContainsFunc(patterns, func(p string) bool { return !strings.HasPrefix(p, "!") })
	flat := func(text string) string { return strings.ReplaceAll(text, "/", " ") }
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		if ok, _ := path.Match(flat(pattern), flat(name)); ok { // A malformed pattern matches nothing.
			matched = !excludes
		}
	}
	return matched
}

// ignoredOptional returns the patterns of the optional dependencies that pnpm leaves out,
// and reports a lockfile that records others.
func (d *pnpmDocument) ignoredOptional(w pnpmWorkspace) []string {
	const setting = "ignoredOptionalDependencies"
	recorded := d.root.Entry(setting)
	root := loadProject(d.Reader, ".")
	if root == nil || w.above || w.rewritten {
		return recorded.Value.Strings()
	}
	declared := cmp.Or(w.root.Get(setting), root.Root.Get("pnpm", setting)).Strings()
	sorted := func(patterns []string) []string { return slices.Sorted(slices.Values(patterns)) }
	if !slices.Equal(sorted(declared), sorted(recorded.Value.Strings())) {
		at := d.Start()
		if recorded.Key != nil {
			at = d.At(recorded.Key)
		}
		d.out.Discrepancies = append(d.out.Discrepancies, lock.Discrepancy{What: "list of ignored optional dependencies", At: at})
	}
	return declared
}
