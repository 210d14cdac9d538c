package command

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/packages/registry"
	"github.com/pawl/pawl/internal/parse/shell"
)

// Install is a package that the script asks a registry for by name.
type Install struct {
	registry.Request
	// Dir is where the package manager runs.
	Dir string
	// OwnRegistry is set when the command chooses a registry itself.
	OwnRegistry bool
}

// Installs returns the named packages that the script installs, or fetches and runs.
// Paths, URLs, lockfiles, requirement files and names known only at run time are left out.
func (s *Script) Installs() (installs []Install) {
	seen := map[Install]bool{}
	redirected := map[registry.Ecosystem]bool{}
	for _, ecosystem := range []registry.Ecosystem{registry.NPM, registry.PyPI, registry.Crates} {
		redirected[ecosystem] = setsRegistry(ecosystem, s.parsed.Exports)
	}
	for _, c := range s.parsed.Commands {
		if ecosystem, ok := configuresRegistry(c); ok {
			redirected[ecosystem] = true
		}
		for _, w := range slices.Concat(installedBy(c), launchedBy(c)) {
			ownRegistry := w.ownRegistry || redirected[w.ecosystem] || setsRegistry(w.ecosystem, c.Env)
			for _, spec := range s.parsed.Choices(w.spec) {
				install, ok := parseSpec(w.ecosystem, spec)
				install.Dir, install.OwnRegistry, install.Version = s.folder(c), ownRegistry, cmp.Or(w.version, install.Version)
				if ok && !seen[install] && !isLocal(install, w.launched) {
					seen[install], installs = true, append(installs, install)
				}
			}
		}
	}
	return installs
}

// wanted is a word that stands where a package does.
type wanted struct {
	ecosystem registry.Ecosystem
	// version is set if an option gives it.
	spec, version         string
	ownRegistry, launched bool
}

func setsRegistry(ecosystem registry.Ecosystem, assignments []shell.Word) bool {
	return slices.ContainsFunc(assignments, func(word shell.Word) bool { return choosesRegistry(ecosystem, word.Text) })
}

// configuresRegistry recognises "npm config set registry", which takes effect only after pawl has answered.
func configuresRegistry(c *shell.Command) (registry.Ecosystem, bool) {
	m, a, ok := managerCall(c)
	operands := texts(a.Operands)
	set := slices.Index(operands, "set")
	return registryOf(m.Ecosystem), ok && set >= 0 && set <= 1 && slices.ContainsFunc(operands[set:], isRegistryKey)
}

// managerCall returns the package manager that a command runs, directly or through another program.
func managerCall(c *shell.Command) (m shell.Tool, a shell.Arguments, ok bool) {
	name, words := c.Name, c.Args
	if code, _ := shell.CodeOf(name, words); code.From == shell.Module {
		name, words = code.Text, code.Args
	} else if shell.Among(name, "corepack npx pnpx pnx uvx") {
		if i := slices.IndexFunc(words, func(word shell.Word) bool { return !strings.HasPrefix(word.Text, "-") }); i >= 0 {
			name, _, _ = strings.Cut(words[i].Text, "@")
			words = words[i+1:]
		}
	}
	if m = shell.ToolNamed(name); m.Ecosystem == shell.NPM {
		words = withoutSwitchValues(words)
	}
	return m, m.Parse(words), m.Role == shell.PackageManager
}

// withoutSwitchValues joins "--audit false", which npm and its kin read as one setting.
func withoutSwitchValues(words []shell.Word) (kept []shell.Word) {
	for i, word := range words {
		if i > 0 && shell.Among(word.Text, "true false") && strings.HasPrefix(words[i-1].Text, "--") && words[i-1].Text != "--" {
			kept[len(kept)-1].Text += "=" + word.Text
		} else {
			kept = append(kept, word)
		}
	}
	return kept
}

func installedBy(c *shell.Command) (all []wanted) {
	m, a, ok := managerCall(c)
	if !ok || a.Has(m.Offline+" -h --help") {
		return nil
	}
	w := wanted{ecosystem: registryOf(m.Ecosystem), ownRegistry: a.Has(m.Registry) || choosesScopeRegistry(a)}
	if pinned := a.Values("--version --vers"); m.Ecosystem == shell.Crates && len(pinned) > 0 {
		w.version = pinned[0]
	}
	for _, w.spec = range packagesOf(m, a) {
		all = append(all, w)
	}
	return all
}

func choosesScopeRegistry(a shell.Arguments) bool {
	return slices.ContainsFunc(a.Options, func(o shell.Option) bool { return strings.HasSuffix(o.Name, ":registry") })
}

func packagesOf(m shell.Tool, a shell.Arguments) []string {
	operands := texts(a.Operands)
	switch {
	case len(operands) > 1 && operands[0] == "workspace": // yarn workspace NAME add
		operands = operands[2:]
	case len(operands) > 0 && strings.HasPrefix(operands[0], "+"): // cargo +nightly
		operands = operands[1:]
	}
	for verb := range strings.SplitSeq(m.Installs, ",") {
		words := strings.Fields(verb)
		if len(operands) < len(words) || !slices.Equal(operands[:len(words)], words) {
			continue
		}
		named := operands[len(words):]
		switch from := a.Values("--from"); {
		case len(named) == 0:
		case verb == "create" || verb == "init":
			return []string{initializer(named[0])}
		case verb == "inject": // The first is an environment that exists.
			return named[1:]
		case verb == "tool install" && len(from) > 0:
			return append(from, companions(a)...)
		case verb == "tool install":
			return append(named, companions(a)...)
		}
		return named
	}
	return nil
}

// initializer returns the package that "npm create" runs: create-a for a, @s/create-a for @s/a, and @s/create for @s.
func initializer(spec string) string {
	scoped, isScoped := strings.CutPrefix(spec, "@")
	scope, name, hasName := strings.Cut(scoped, "/")
	switch {
	case isScoped && hasName:
		return "@" + scope + "/create-" + name
	case isScoped:
		scope, version, _ := strings.Cut(scope, "@")
		return strings.TrimSuffix("@"+scope+"/create@"+version, "@")
	case strings.HasPrefix(spec, "."):
		return spec
	}
	return "create-" + spec
}

// companions returns what uv's --with adds. A comma separates packages, but also extras and bounds.
func companions(a shell.Arguments) (specs []string) {
	for _, list := range a.Values("-w --with") {
		open := false
		for i, part := range strings.Split(list, ",") {
			if part = strings.TrimSpace(part); i > 0 && (open || strings.IndexAny(part, "<>=!~") == 0) {
				specs[len(specs)-1] += "," + part
			} else {
				specs = append(specs, part)
			}
			open = strings.Contains(part, "[") && !strings.Contains(part, "]") || open && !strings.Contains(part, "]")
		}
	}
	return specs
}

// launchedBy returns what npx, uvx and their kin fetch.
func launchedBy(c *shell.Command) (all []wanted) {
	packages := c.Packages()
	if len(packages) == 0 || c.Name == "deno" {
		return nil
	}
	// What follows the last package may be its own arguments.
	last := slices.MaxFunc(packages, func(a, b shell.Package) int { return a.Start - b.Start })
	own := slices.DeleteFunc(slices.Clone(c.Args), func(word shell.Word) bool { return word.Start > last.Start })
	w := wanted{ecosystem: registry.NPM, launched: true}
	var specs []string
	switch last.Ecosystem {
	case shell.NPM:
		a := sortWords(own, "")
		w.ownRegistry = a.Has("--registry") || choosesScopeRegistry(a)
	case shell.PyPI:
		a := sortWords(own, "-w --with")
		w.ecosystem, w.ownRegistry, specs = registry.PyPI, a.Has(shell.ToolNamed("uv").Registry), companions(a)
		packages = slices.DeleteFunc(packages, func(p shell.Package) bool { return slices.Contains(a.Values("-w --with"), p.Text) })
	default:
		return nil
	}
	for _, p := range packages {
		specs = append(specs, p.Text)
	}
	for _, w.spec = range specs {
		all = append(all, w)
	}
	return all
}

// isLocal reports whether the project itself supplies an npm package: as a
// workspace member, which is linked, or as a program that npx finds installed.
func isLocal(install Install, launched bool) bool {
	if install.Ecosystem != registry.NPM || install.Version != "" {
		return false
	}
	for dir := range checkout.Upwards(install.Dir) {
		modules := filepath.Join(dir, "node_modules")
		if target, err := os.Readlink(filepath.Join(modules, install.Name)); err == nil && !strings.Contains(target, "node_modules") {
			return true
		}
		for _, name := range []string{filepath.Join(".bin", install.Name), install.Name} {
			if _, err := os.Stat(filepath.Join(modules, name)); err == nil && launched {
				return true
			}
		}
	}
	return false
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@/._-"

// parseSpec reads one operand of a package manager. It is not ok unless that names a registry's package.
func parseSpec(ecosystem registry.Ecosystem, spec string) (install Install, ok bool) {
	if name, _, dynamic := strings.Cut(spec, "${"); dynamic {
		// A version that is chosen at run time still leaves a name to check.
		if spec = strings.TrimRight(name, "@=<>~^"); spec == name {
			return install, false
		}
	}
	if ecosystem == registry.NPM {
		// A registry's prefix may also stand before the name, with no alias.
		spec = strings.TrimPrefix(strings.TrimPrefix(spec, "npmjs:"), "npm:")
	}
	request, err := registry.ParseRequest(ecosystem, spec)
	return Install{Request: request}, err == nil && strings.Trim(request.Name, nameCharacters) == ""
}
