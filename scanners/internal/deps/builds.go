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
const npmCleanInstall = `\bnpm\b.*[ -](ci|cit|clean-install|install-ci-test)\b`

var installers = [...]installer{
	// Most projects use npm to install another manager, globally.
	{"npm", "package-lock.json", lock.NPM, `\bnpm (ci|clean-install|install *($|&))`, npmCleanInstall + `|\bnpm\b.*[ -](install|i|it)\b( *$| *[^ -]| +-[^g-]| +--[^g])|package-lock`},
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
			runs := f.isImage || slices.Contains([]string{".yml", ".yaml", ".sh", ".mk", ".ps1", ".nix"}, path.Ext(base)) ||
				slices.Contains([]string{"makefile", "justfile", "jenkinsfile", "package.json", "netlify.toml", "vercel.json", "tox.ini", "devcontainer.json"}, base)
			if !runs || base == "pnpm-lock.yaml" || lock.IsInstalled(name) {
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

// firstWith returns the path of the first file whose commands match, or "".
func firstWith(files []buildFile, pattern string) string {
	re := regexp.MustCompile("(?m)" + pattern)
	if i := slices.IndexFunc(files, func(f buildFile) bool { return re.MatchString(f.commands) }); i >= 0 {
		return files[i].path
	}
	return ""
}
