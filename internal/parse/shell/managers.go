package shell

// The options that take a value.
const (
	nodeOptions = "--registry --prefix --tag --cache --loglevel --omit --include --only --also --save-prefix --userconfig --globalconfig " +
		"--before --min-release-age --min-release-age-exclude --otp --os --cpu --libc --install-strategy --location --lockfile-version " +
		"--audit-level --auth-type --scope --proxy --https-proxy --noproxy --ca --cafile --cert --key --maxsockets --fetch-retries " +
		"--fetch-retry-factor --fetch-retry-maxtimeout --fetch-retry-mintimeout --fetch-timeout --script-shell --node-options " +
		"--logs-dir --logs-max --depth --allow-git --allow-remote --allow-file --allow-directory --allow-scripts --cwd --dir -C " +
		"--filter --reporter --network-concurrency --network-timeout"
	pnpmOptions = " -F --filter-prod --store-dir --allow-build --save-catalog-name --global-dir --virtual-store-dir --lockfile-dir " +
		"--modules-dir --package-import-method --child-concurrency --workspace-concurrency"
	yarnOptions = " --mode --modules-folder --cache-folder --global-folder --link-folder --mutex --use-yarnrc"
	bunOptions  = " --backend --cache-dir --linker --concurrent-scripts --minimum-release-age"

	indexOptions  = "-i --index-url --extra-index-url --index --default-index --find-links"
	pythonOptions = indexOptions + " --python --python-version -C --config-settings --config-setting " +
		"--cache-dir --keyring-provider --trusted-host --group --directory --project"
	pipOptions = " -f -r --requirement --requirements -c --constraint --constraints --build-constraint -t --target --prefix --root --src " +
		"--platform --implementation --abi --upgrade-strategy --progress-bar --proxy --timeout --default-timeout --retries " +
		"--resume-retries --cert --client-cert --log --report --root-user-action --exists-action --use-feature --use-deprecated " +
		"--no-binary --only-binary --global-option --build-option --uploaded-prior-to"
	uvOptions = " -p --extra --package --resolution --prerelease " +
		"--index-strategy --fork-strategy --link-mode --exclude-newer --exclude-newer-package --override --overrides --excludes " +
		"-b --build-constraints -P --upgrade-package --upgrade-group --reinstall-package --refresh-package --no-build-package " +
		"--no-binary-package --no-build-isolation-package --no-install-package --python-platform --python-preference " +
		"--torch-backend --color --config-file --allow-insecure-host -w --with --with-editable --with-requirements " +
		"--with-executables-from --from"

	cargoOptions = "--registry --index --git --path --base --branch --tag --rev --version --vers -F --features --rename -p --package " +
		"--manifest-path --lockfile-path --target --targets --target-dir --root --bin --example --profile -j --jobs --color --config " +
		"--message-format -Z --install-path --strategies --disable-strategies --pkg-fmt --pkg-url --bin-dir --log-level"
)

func managerNamed(name string) Tool {
	manager := func(ecosystem Ecosystem, installs, valued, registry, offline string) Tool {
		return Tool{Grammar: Grammar{Long: valued}, Role: PackageManager, Ecosystem: ecosystem, Installs: installs, Registry: registry, Offline: offline}
	}
	switch name {
	case "npm":
		return manager(NPM, "install,i,in,ins,inst,isntall,add,install-test,it,create,init", nodeOptions+" -w --workspace", "--registry", "--offline")
	case "pnpm", "pn":
		return manager(NPM, "add,install,i,create", nodeOptions+pnpmOptions, "--registry", "--offline --workspace")
	case "yarn":
		return manager(NPM, "add,global add,create", nodeOptions+yarnOptions, "--registry", "--offline")
	case "bun":
		return manager(NPM, "add,a,install,i", nodeOptions+bunOptions, "--registry", "")
	case "pip":
		valued := pythonOptions + pipOptions + " -e --editable -d --dest -w --wheel-dir"
		return manager(PyPI, "install,download,wheel", valued, indexOptions+" -f", "--no-index")
	case "pipx":
		return manager(PyPI, "install,inject", pythonOptions+" -r --requirement --pip-args --suffix --preinstall", indexOptions, "")
	case "uv":
		valued := pythonOptions + pipOptions + uvOptions + " -e --optional --script --marker -m --rev --tag --branch --bounds"
		return manager(PyPI, "add,pip install,tool install", valued, indexOptions+" -f", "--no-index --offline --workspace")
	case "poetry":
		return manager(PyPI, "add", pythonOptions+" -G -E --extras -P --optional --platform --markers --source", "--source", "")
	case "pdm":
		return manager(PyPI, "add", pythonOptions+" -G -e --editable -p -L --lockfile -k --skip --venv --override", "", "")
	case "pipenv":
		valued := pythonOptions + " -r --requirements -e --editable --categories --extra-pip-args --pypi-mirror"
		return manager(PyPI, "install", valued, indexOptions+" --pypi-mirror", "")
	case "cargo":
		return manager(Crates, "add,install,binstall", cargoOptions, "--registry --index", "--git --path --offline")
	}
	return Tool{}
}
