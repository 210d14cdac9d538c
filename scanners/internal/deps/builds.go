package deps

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// installer is a package manager, as the files that build a project show it.
type installer struct {
	name, lockfile string
	ecosystem      lock.Ecosystem
	// installs matches a command that surely installs from the lockfile, and mayInstall all that could.
	installs, mayInstall string
}

// npmCleanInstall matches the one command that reads package-lock.json in spite of package-lock=false.
const npmCleanInstall = `\bnpm\b.*[ "'-](ci|cit|clean-install|install-ci-test)\b`

var installers = [...]installer{
	// Most projects use npm to install another manager, globally.
	{"npm", "package-lock.json", lock.NPM, `\bnpm (ci|clean-install|install *($|&))`, npmCleanInstall + `|\bnpm\b.*[ "'-](install|i|it)\b( *$| *[^ -]| +-[^g-]| +--[^g])|package-lock`},
	{"pnpm", "pnpm-lock.yaml", lock.NPM, `\bpnpm (install|i)( *$| *&| --frozen)`, `(?i)\bpnpm`},
	{"yarn", "yarn.lock", lock.NPM, `\byarn (install|--frozen|--immutable)`, `(?i)\byarn`},
	{"bun", "bun.lock", lock.NPM, `\bbun (ci|install( *$| *&| --frozen))`, `(?i)\bbun\b`},
	{"uv", "uv.lock", lock.PyPI, `\buv (sync|run)\b`, `(?i)\buv\b`},
	{"poetry", "poetry.lock", lock.PyPI, `\bpoetry (install|sync)\b`, `(?i)\bpoetry`},
}

// buildFile is a file that may run a package manager.
type buildFile struct {
	path string
	// commands is the text without its comment lines.
	commands      string
	isImage, isCI bool
}

// mayBuild reports whether the folder is the root or the file's own, or the file names it.
func (f buildFile) mayBuild(folder string) bool {
	return folder == "." || folder == path.Dir(f.path) || strings.Contains(f.commands, path.Base(folder))
}

type buildFilesKey struct{}

func buildFiles(tree *scan.Tree) []buildFile {
	return scan.Shared(tree, buildFilesKey{}, func() (found []buildFile) {
		paths, _ := tree.Paths() // The engine reports a tree that cannot be listed.
		for _, name := range paths {
			base := strings.ToLower(path.Base(name))
			f := buildFile{
				path: name, isImage: ascii.ContainsAny(base, "dockerfile", "containerfile"),
				isCI: ascii.HasAnyPrefix(name, ".github/workflows/", ".github/actions/", ".gitlab-ci", ".circleci/"),
			}
			runs := f.isImage || slices.Contains([]string{".yml", ".yaml", ".sh", ".mk", ".ps1", ".cmd", ".bat", ".nix", ".toml", ".tf", ".gradle", ".csproj"}, path.Ext(base)) ||
				slices.Contains([]string{"makefile", "justfile", "jenkinsfile", "procfile", "package.json", "vercel.json", "firebase.json", "tox.ini", "devcontainer.json", "pom.xml"}, base) ||
				path.Ext(base) == "" && slices.Contains([]string{"bin", "script", "scripts"}, path.Base(path.Dir(name)))
			if !runs || base == "pnpm-lock.yaml" || base == "pyproject.toml" || lock.IsInstalled(name) {
				continue
			}
			if file, err := tree.Open(name); err == nil {
				lines := slices.DeleteFunc(strings.Split(file.Text, "\n"), func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") })
				f.commands = strings.Join(lines, "\n")
				found = append(found, f)
			}
		}
		return found
	})
}

type patternKey string

// buildFilesWith returns those whose commands match. Each pattern is searched for once, however many lockfiles ask.
func buildFilesWith(tree *scan.Tree, pattern string) []buildFile {
	all := buildFiles(tree)
	return scan.Shared(tree, patternKey(pattern), func() []buildFile {
		re := regexp.MustCompile("(?m)" + pattern)
		return slices.DeleteFunc(slices.Clone(all), func(f buildFile) bool { return !re.MatchString(f.commands) })
	})
}
