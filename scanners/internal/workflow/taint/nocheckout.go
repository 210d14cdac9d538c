package taint

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// A fork's code can arrive with no checkout: as a package, as an archive, or one file at a time.

// installsFork reports a package manager that is given the address of a fork's code, and so needs no checkout.
func (sh *bash) installsFork(c command) {
	sources := c.args[:1]
	if !c.viaRunner {
		if !installs(c) {
			return
		}
		sources = c.args[1:]
	}
	_, fromGit := c.option("--git")
	for _, source := range sources {
		ref, ok := namesCode(source)
		if ok && !isFreeText(ref) && (fromGit || isPackageAddress(source.text)) {
			const dir = "/installed"
			sh.checkOut(dir, ref, c.at)
			sh.execute(dir, true, c.at)
			delete(sh.trees, dir)
			return
		}
	}
}

func installs(c command) bool {
	if _, skips := c.option("--ignore-scripts"); skips {
		return false
	}
	switch strings.TrimRight(c.name(), ".0123456789") {
	case "uvx":
		return true
	case "pip", "pipx", "python", "uv", "poetry", "npm", "pnpm", "yarn", "bun", "cargo":
		return shell.HasWord(c.words(1), "install i add") || c.name() == "pipx"
	case "docker", "podman":
		return c.arg(1) == "build" || c.arg(1) == "buildx"
	case "go", "nix":
		return shell.Among(c.arg(1), "run install build")
	}
	return false
}

// isPackageAddress tells a repository or its archive from a path, a tag or an option that only holds a commit's id.
func isPackageAddress(text string) bool {
	text, _, _ = strings.Cut(text, "=") // A label or a build argument may hold a link.
	return ascii.ContainsAny(text, "://", "github:", "github.com/", "#"+unknown)
}

// fetchesFork returns the fork's commit or branch that an address names in one of these ways.
func fetchesFork(address value, ways ...string) (taint, bool) {
	ref, ok := namesCode(address)
	return ref, ok && !isFreeText(ref) && ascii.ContainsAny(address.text, ways...)
}

// forkArchive returns the files of a fork's archive, or nil where running them would gain nothing.
func (t *task) forkArchive(ref taint, at model.Place) *untrustedTree {
	const dir = "/archive"
	t.checkOut(dir, ref, at)
	defer delete(t.trees, dir)
	return t.trees[dir]
}

// runsBuildFile reports a build in the repository's own folder whose recipe is a fork's.
func (sh *bash) runsBuildFile(c command, dir string) {
	for name := range strings.FieldsSeq(buildFiles(c)) {
		name = path.Join(sh.resolve(dir), name)
		if sh.trees[name] != nil {
			sh.execute(name, true, c.at)
		} else if written, ok := sh.files[name]; ok {
			written.taints = keep(written, func(u taint) bool { return u.source == forkFile || u.source == forkCommits })
			sh.evaluated(written, c.at)
		}
	}
}

// buildFiles names the files in which a tool finds code to run, or the address of such code.
func buildFiles(c command) string {
	switch c.name() {
	case "npm", "pnpm", "yarn", "bun":
		return "package.json package-lock.json pnpm-lock.yaml yarn.lock .npmrc .yarnrc.yml"
	case "pip", "pip3", "uv", "poetry", "pdm", "hatch", "tox":
		return "setup.py pyproject.toml requirements.txt tox.ini"
	case "make", "gmake":
		return "Makefile"
	case "cargo":
		return "Cargo.toml build.rs"
	case "bundle", "rake":
		return "Gemfile Rakefile"
	case "mvn":
		return "pom.xml"
	case "gradle":
		return "build.gradle build.gradle.kts"
	case "docker", "podman":
		return "Dockerfile"
	default:
		return ""
	}
}
