package command

import (
	"strings"

	"github.com/pawl/pawl/cmd/internal/packages/registry"
)

// manager describes a package manager's command line.
type manager struct {
	ecosystem registry.Ecosystem
	// verbs are the subcommands whose operands are packages, separated by commas.
	verbs string
	// valued options take the next word, which is then no package. Of them, chooser options pick a registry.
	valued, chooser string
	// elsewhere options mean that no registry is asked.
	elsewhere string
}

const (
	nodeValued = "--registry --prefix --tag --cache --loglevel --omit --include --only --also --save-prefix --userconfig --globalconfig " +
		"--before --min-release-age --min-release-age-exclude --otp --os --cpu --libc --install-strategy --location --lockfile-version " +
		"--audit-level --auth-type --scope --proxy --https-proxy --noproxy --ca --cafile --cert --key --maxsockets --fetch-retries " +
		"--fetch-retry-factor --fetch-retry-maxtimeout --fetch-retry-mintimeout --fetch-timeout --script-shell --node-options " +
		"--logs-dir --logs-max --depth --allow-git --allow-remote --allow-file --allow-directory --allow-scripts --cwd --dir -C " +
		"--filter --reporter --network-concurrency --network-timeout"
	pnpmValued = " -F --filter-prod --store-dir --allow-build --save-catalog-name --global-dir --virtual-store-dir --lockfile-dir " +
		"--modules-dir --package-import-method --child-concurrency --workspace-concurrency"
	yarnValued = " --mode --modules-folder --cache-folder --global-folder --link-folder --mutex --use-yarnrc"
	bunValued  = " --backend --cache-dir --linker --concurrent-scripts --minimum-release-age"

	indexOptions = "-i --index-url --extra-index-url --index --default-index --find-links"
	pythonValued = indexOptions + " --python --python-version --no-binary --only-binary -C --config-settings --config-setting " +
		"--cache-dir --keyring-provider --trusted-host --group --directory --project"
	pipValued = " -f -r --requirement --requirements -c --constraint --constraints --build-constraint -t --target --prefix --root --src " +
		"--platform --implementation --abi --upgrade-strategy --progress-bar --proxy --timeout --default-timeout --retries " +
		"--resume-retries --cert --client-cert --log --report --root-user-action --exists-action --use-feature --use-deprecated " +
		"--global-option --build-option --uploaded-prior-to"
	uvValued = " -p --optional --extra --package --script --marker -m --rev --tag --branch --bounds --resolution --prerelease " +
		"--index-strategy --fork-strategy --link-mode --exclude-newer --exclude-newer-package --override --overrides --excludes " +
		"-b --build-constraints -P --upgrade-package --upgrade-group --reinstall-package --refresh-package --no-build-package " +
		"--no-binary-package --no-build-isolation-package --no-install-package --python-platform --python-preference " +
		"--torch-backend --color --config-file --allow-insecure-host -w --with --with-editable --with-requirements " +
		"--with-executables-from --from"

	cargoValued = "--registry --index --git --path --base --branch --tag --rev --version --vers -F --features --rename -p --package " +
		"--manifest-path --lockfile-path --target --targets --target-dir --root --bin --example --profile -j --jobs --color --config " +
		"--message-format -Z --install-path --strategies --disable-strategies --pkg-fmt --pkg-url --bin-dir --log-level"
)

func managerNamed(name string) (manager, bool) {
	switch strings.TrimRight(name, "0123456789.") {
	case "npm":
		return manager{registry.NPM, "install,i,in,ins,inst,isntall,add,install-test,it,create,init", nodeValued + " -w --workspace", "--registry", "--offline"}, true
	case "pnpm":
		return manager{registry.NPM, "add,install,i,create", nodeValued + pnpmValued, "--registry", "--offline --workspace"}, true
	case "yarn":
		return manager{registry.NPM, "add,global add,create", nodeValued + yarnValued, "--registry", "--offline"}, true
	case "bun":
		return manager{registry.NPM, "add,a,install,i", nodeValued + bunValued, "--registry", ""}, true
	case "pip":
		valued := pythonValued + pipValued + " -e --editable -d --dest -w --wheel-dir"
		return manager{registry.PyPI, "install,download,wheel", valued, indexOptions + " -f", "--no-index"}, true
	case "pipx":
		return manager{registry.PyPI, "install,inject", pythonValued + " -r --requirement --pip-args --suffix --preinstall", indexOptions, ""}, true
	case "uv":
		valued := pythonValued + pipValued + uvValued + " -e"
		return manager{registry.PyPI, "add,pip install,tool install", valued, indexOptions + " -f", "--no-index --offline --workspace"}, true
	case "poetry":
		return manager{registry.PyPI, "add", pythonValued + " -G -E --extras -P --optional --platform --markers --source", "--source", ""}, true
	case "pdm":
		return manager{registry.PyPI, "add", pythonValued + " -G -e --editable -p -L --lockfile -k --skip --venv --override", "", ""}, true
	case "pipenv":
		valued := pythonValued + " -r --requirements -e --editable --categories --extra-pip-args --pypi-mirror"
		return manager{registry.PyPI, "install", valued, indexOptions + " --pypi-mirror", ""}, true
	case "cargo":
		return manager{registry.Crates, "add,install,binstall", cargoValued, "--registry --index", "--git --path --offline"}, true
	}
	return manager{}, false
}

// choosesRegistry reports whether a NAME=value word of the environment picks a registry of the ecosystem.
func choosesRegistry(ecosystem registry.Ecosystem, assignment string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(assignment), "=")
	switch ecosystem {
	case registry.NPM:
		return among(name, "NPM_CONFIG_REGISTRY PNPM_CONFIG_REGISTRY BUN_CONFIG_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER")
	case registry.PyPI:
		return among(name, "PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIPENV_PYPI_MIRROR PDM_PYPI_URL "+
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
