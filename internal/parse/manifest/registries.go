package manifest

import (
	"cmp"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
)

// ScopeRegistry is a setting that sends npm packages to a registry.
type ScopeRegistry struct {
	// Scope is "@name", or "" for every package that no other setting takes.
	Scope string
	// Address is nil where the setting is absent.
	Address *document.Node
}

// YAMLRegistries reads those of a .yarnrc.yml or pnpm-workspace.yaml.
func YAMLRegistries(root *document.Node) []ScopeRegistry {
	registries := []ScopeRegistry{{"", root.Get("npmRegistryServer")}, {"", root.Get("registry")}}
	for _, scope := range root.Get("npmScopes").Entries() {
		registries = append(registries, ScopeRegistry{"@" + scope.Name(), scope.Value.Get("npmRegistryServer")})
	}
	// An entry is "SCOPE: URL" or "URL: {scopes: [...]}", where a lone "@" is the default.
	for _, entry := range root.Get("registries").Entries() {
		if entry.Value.Kind() == document.String {
			registries = append(registries, ScopeRegistry{strings.TrimPrefix(entry.Name(), "default"), entry.Value})
		}
		for _, scope := range entry.Value.Get("scopes").Strings() {
			registries = append(registries, ScopeRegistry{strings.TrimSuffix(scope, "@"), entry.Key})
		}
	}
	return registries
}

// NamedRegistries returns the address for each prefix that a pnpm-workspace.yaml defines.
func NamedRegistries(root *document.Node) map[string]*document.Node {
	named := map[string]*document.Node{}
	for _, entry := range root.Get("namedRegistries").Entries() {
		named[entry.Name()] = entry.Value
	}
	for _, entry := range root.Get("registries").Entries() {
		if prefix := entry.Value.Get("prefix").Text(); prefix != "" {
			named[prefix] = entry.Key
		}
	}
	return named
}

// BunRegistries reads those of a bunfig.toml.
func BunRegistries(root *document.Node) []ScopeRegistry {
	// A setting is an address, or a table that has one beside its login.
	address := func(setting *document.Node) *document.Node { return cmp.Or(setting.Get("url"), setting) }
	registries := []ScopeRegistry{{"", address(root.Get("install", "registry"))}}
	for _, scope := range root.Get("install", "scopes").Entries() {
		registries = append(registries, ScopeRegistry{"@" + strings.TrimPrefix(scope.Name(), "@"), address(scope.Value)})
	}
	return registries
}
