package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// runsFiles reports a command that runs an outsider's text or files. It returns what
// the command prints, if that is a shell's code.
func (sh *bash) runsFiles(c command) []value {
	name, program := c.name(), c.args[0].text
	sh.installsFork(c)
	switch {
	case name == "eval":
		sh.evaluated(concat(c.args[1:]...), c.at)
	case strings.Trim(program, unknown) == "" && sh.parsed.tree != nil && slices.ContainsFunc(c.args[0].taints, isUntrustedText):
		sh.evaluated(c.args[0], c.at)
	case strings.ContainsAny(program, `/\`) && !c.viaRunner && !strings.HasPrefix(program, "/usr/") && !strings.HasPrefix(program, "/bin/"):
		return sh.runFile(c.args, c)
	case isSource(name) && len(c.args) > 1:
		return sh.runFile(c.args[1:], c)
	case name != "deno" && shell.ToolNamed(name).Role == shell.Interpreter:
		return sh.interpret(c)
	case c.viaRunner, buildsWith(c):
		dir, _ := c.option("-C", "--prefix", "--cwd", "--dir", "--directory", "--manifest-path", "--project")
		sh.execute(dir.text, true, c.at)
		sh.runsBuildFile(c, dir.text)
		for _, operand := range c.operands() {
			if strings.Contains(operand.text, "/") && (c.arg(1) == "install" || c.arg(1) == "build" || c.arg(1) == "run") {
				sh.execute(operand.text, true, c.at)
			}
		}
	case !isPassive(name):
		// An artifact holds data to publish far more often than a tool's configuration.
		if tree := sh.treeAt(sh.cwd); tree != nil && tree.kind == ForkCode {
			sh.execute(".", false, c.at)
		}
	}
	return nil
}

// runFile takes the file's name and its arguments.
func (sh *bash) runFile(arguments []value, c command) []value {
	name := arguments[0].text
	sh.execute(name, true, c.at)
	// The program may not be read, and may put what the step gives it in any output.
	given, own := concat(c.args...), sh.overlays[len(sh.overlays)-1]
	for _, variable := range sortedKeys(own) {
		given = concat(given.withoutText(), own[variable].withoutText())
	}
	sh.work.Spend(len(own))
	sh.outputs.taints = sh.outputs.taints.union(keep(given.with(maybeSanitized).via(c.at, "the program may put it in an output"), isText))
	if written, ok := sh.files[sh.resolve(name)]; ok {
		sh.evaluated(written, c.at)
		return nil
	}
	return sh.runOwnScript(name, arguments, c)
}

func isSource(name string) bool { return name == "source" || name == "." }

// buildsWith reports whether the command runs scripts, plugins or configuration that it finds
// in its working directory.
func buildsWith(c command) bool {
	if _, asksVersion := c.option("--version"); asksVersion {
		return false
	}
	verb := c.arg(1)
	switch c.name() {
	case "npm", "pnpm", "bun":
		_, skips := c.option("--ignore-scripts", "-g", "--global")
		return !skips && !slices.Contains([]string{"-v", "view", "config", "whoami", "audit", "store", "cache"}, verb)
	case "pip", "pip3":
		return verb == "wheel" || verb == "install" && slices.ContainsFunc(c.args[2:], func(arg value) bool {
			return arg.text == "-r" || arg.text == "-e" || arg.text == "--requirement" || strings.HasPrefix(arg.text, ".") ||
				strings.Contains(arg.text, "/") && !strings.Contains(arg.text, "://")
		})
	case "go":
		return verb == "run" || verb == "test" || verb == "generate" || verb == "tool"
	case "docker", "podman":
		return verb == "build" || verb == "buildx" && c.arg(2) != "create" || verb == "compose"
	case "make", "gmake", "cmake", "ctest", "ninja", "meson", "bazel", "bazelisk", "just", "task", "mage", "mise", "nix", "nix-build",
		"nix-shell", "yarn", "deno", "lerna", "nx", "turbo", "gulp", "grunt", "jest", "vitest", "eslint", "prettier", "webpack", "vite",
		"poetry", "pipenv", "pdm", "hatch", "uv", "pixi", "tox", "nox", "pytest", "pylint", "mypy", "pre-commit", "mkdocs", "sphinx-build",
		"cargo", "mvn", "gradle", "sbt", "ant", "dotnet", "msbuild", "bundle", "rake", "rspec", "rubocop", "jekyll", "fastlane", "pod",
		"composer", "phpunit", "mix", "swift", "xcodebuild", "flutter", "dart", "stack", "cabal", "zig", "goreleaser",
		"terraform", "tofu", "terragrunt", "pulumi", "cdk", "serverless", "ansible-playbook", "docker-compose":
		return true
	}
	return false
}

// isPassive reports whether a program only ever treats the files around it as data.
func isPassive(name string) bool {
	switch name {
	case ":", "[", "true", "false", "set", "unset", "shift", "shopt", "trap", "wait", "exit", "return", "break", "continue", "test",
		"cd", "pushd", "popd", "pwd", "read", "mapfile", "readarray", "echo", "printf", "printenv", "env", "command", "type", "which",
		"cat", "tee", "head", "tail", "sort", "uniq", "tac", "nl", "cut", "tr", "rev", "paste", "comm", "wc", "fold", "fmt", "column",
		"grep", "egrep", "rg", "sed", "awk", "jq", "yq", "diff", "cmp", "xargs", "base64", "envsubst", "iconv", "expr", "bc", "seq",
		"ls", "find", "tree", "file", "stat", "du", "df", "basename", "dirname", "realpath", "readlink", "mktemp", "date", "sleep",
		"cp", "mv", "rm", "ln", "mkdir", "rmdir", "touch", "chmod", "chown", "rsync", "tar", "zip", "unzip", "gzip", "gunzip",
		"md5sum", "sha1sum", "sha256sum", "shasum", "openssl", "uuidgen", "uname", "whoami", "id", "nproc",
		"git", "gh", "curl", "wget", "apt", "apt-get", "brew", "aws", "gcloud", "az", "pip", "pip3", "rustup",
		"shellcheck", "actionlint", "zizmor", "gofmt", "ruff", "black", "codespell", "typos", "yamllint", "pawl":
		return true
	}
	return false
}
