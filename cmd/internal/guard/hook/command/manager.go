package command

import (
	"strings"

	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/internal/parse/shell"
)

// registryOf returns the registry of an ecosystem that has one.
func registryOf(ecosystem shell.Ecosystem) registry.Ecosystem {
	switch ecosystem {
	case shell.NPM:
		return registry.NPM
	case shell.PyPI:
		return registry.PyPI
	default:
		return registry.Crates
	}
}

// choosesRegistry reports whether a NAME=value word of the environment picks a registry of the ecosystem.
func choosesRegistry(ecosystem registry.Ecosystem, assignment string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(assignment), "=")
	switch ecosystem {
	case registry.NPM:
		return shell.Among(name, "NPM_CONFIG_REGISTRY PNPM_CONFIG_REGISTRY BUN_CONFIG_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER")
	case registry.PyPI:
		return shell.Among(name, "PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIPENV_PYPI_MIRROR PDM_PYPI_URL "+
			"UV_INDEX UV_DEFAULT_INDEX UV_INDEX_URL UV_EXTRA_INDEX_URL UV_FIND_LINKS")
	default:
		return name == "CARGO_REGISTRY_DEFAULT"
	}
}

// isRegistryKey recognises a registry among the keys of "npm config set" and its kin.
func isRegistryKey(word string) bool {
	key, _, _ := strings.Cut(word, "=")
	return key == "registry" || key == "npmRegistryServer" || strings.HasSuffix(key, ":registry") || strings.HasSuffix(key, "index-url")
}
