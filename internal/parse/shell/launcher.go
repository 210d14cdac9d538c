package shell

import (
	"strings"

	"golang.org/x/mod/semver"
)

// Ecosystem is where a package comes from.
type Ecosystem uint8

// The ecosystems.
const (
	NPM Ecosystem = iota + 1
	PyPI
	Go
	Image
	Crates
)

// Package is a package that a command fetches and runs, as npx, uvx and "docker run" do.
type Package struct {
	// Word is the name with any version, as it is written.
	Word
	Ecosystem Ecosystem
	// Unasked is set when the command says to install the package without a prompt.
	Unasked bool
}

// Packages returns the packages that the command fetches and runs.
func (c *Command) Packages() []Package {
	switch c.Name {
	case "npx", "bunx", "pnpx", "pnx":
		return npmPackages(c.Args)
	case "uvx":
		return pythonPackages(c.Args, true)
	case "npm", "bun":
		if args, ok := c.subcommand("exec x"); ok {
			return npmPackages(args)
		}
	case "pnpm", "pn", "yarn":
		if args, ok := c.subcommand("dlx"); ok {
			return npmPackages(args)
		}
	case "uv", "pipx":
		if args, ok := c.subcommand("run"); ok {
			return pythonPackages(args, c.Name == "pipx" || HasWord(c.Args[:len(c.Args)-len(args)], "tool"))
		}
	case "docker", "podman":
		if args, ok := c.subcommand("run"); ok {
			return firstOperand(ToolNamed("docker run").Grammar, args, Image)
		}
	case "go":
		if args, ok := c.subcommand("run"); ok {
			return firstOperand(Grammar{Ordered: true}, args, Go)
		}
	case "deno":
		for _, arg := range c.Args {
			if scheme, name, _ := strings.Cut(arg.Text, ":"); scheme == "npm" || scheme == "jsr" {
				return []Package{{Word: Word{arg.Span, name, arg.Static}, Ecosystem: NPM}}
			}
		}
	}
	return nil
}

// subcommand returns the arguments after the subcommand, if that has one of the space-separated names.
func (c *Command) subcommand(names string) ([]Word, bool) {
	g := ToolNamed(c.Name).Grammar
	g.Ordered, g.Short = true, g.Short+"C"
	words := g.Parse(c.Args).Operands
	if len(words) > 0 && Among(words[0].Text, "tool container") {
		words = words[1:]
	}
	if len(words) == 0 || !Among(words[0].Text, names) {
		return nil, false
	}
	return words[1:], true
}

func firstOperand(g Grammar, args []Word, ecosystem Ecosystem) []Package {
	if operands := g.Parse(args).Operands; len(operands) > 0 {
		return []Package{{Word: operands[0], Ecosystem: ecosystem}}
	}
	return nil
}

func npmPackages(args []Word) (packages []Package) {
	a := ToolNamed("npx").Parse(args)
	if a.Has("--no --no-install --offline") {
		return nil
	}
	for _, o := range a.Options {
		if Among(o.Name, "-p --package") {
			packages = append(packages, Package{o.Value, NPM, a.Has("-y --yes")})
		}
	}
	if len(packages) == 0 && len(a.Operands) > 0 {
		return []Package{{a.Operands[0], NPM, a.Has("-y --yes")}}
	}
	return packages
}

func pythonPackages(args []Word, operandIsPackage bool) (packages []Package) {
	a := ToolNamed("uvx").Parse(args)
	for _, o := range a.Options {
		if Among(o.Name, "--from --spec") || !operandIsPackage && Among(o.Name, "-w --with") {
			packages = append(packages, Package{Word: o.Value, Ecosystem: PyPI})
		}
	}
	if len(packages) == 0 && operandIsPackage && len(a.Operands) > 0 {
		return []Package{{Word: a.Operands[0], Ecosystem: PyPI}}
	}
	return packages
}

// Split returns the package's name, and whatever follows it to choose a version.
func (p Package) Split() (name, version string) {
	separators, from := "@", 1
	switch p.Ecosystem {
	case PyPI:
		separators = "@=<>~! "
	case Image:
		separators, from = ":@", strings.LastIndexByte(p.Text, '/')+1
	}
	from = min(from, len(p.Text))
	if i := strings.IndexAny(p.Text[from:], separators); i >= 0 {
		return p.Text[:from+i], strings.TrimLeft(p.Text[from+i:], "@: ")
	}
	return p.Text, ""
}

// Floats reports whether the package can be different code tomorrow. A local one,
// or one whose version is chosen at run time, is not known to.
func (p Package) Floats() bool {
	name, version := p.Split()
	switch {
	case p.Text == "" || strings.ContainsAny(p.Text[:1], "./~$") || strings.HasPrefix(p.Text, "file:") || strings.Contains(version, "${"):
		return false
	case endsInDigest(p.Text):
		return false
	case strings.Contains(p.Text, "://"):
		return true
	}
	switch p.Ecosystem {
	case Image:
		// An image with no registry or owner is usually built on the spot.
		return strings.Contains(name, "/") && !IsLoopback(Host(name)) && !strings.ContainsAny(version, "0123456789")
	case PyPI:
		version = strings.TrimLeft(version, "= v")
		return version == "" || version[0] < '0' || version[0] > '9' || strings.ContainsAny(version, "*,")
	case Go:
		if version == "" {
			return false
		}
	}
	version, _, _ = strings.Cut("v"+strings.TrimLeft(version, "=v"), "+")
	return semver.Canonical(version) != version
}

// endsInDigest reports whether a reference ends in a commit id or a content digest.
func endsInDigest(reference string) bool {
	const shortestDigest = 40
	reference, _, _ = strings.Cut(reference, "#subdirectory")
	reference, _, _ = strings.Cut(reference, "#egg")
	return len(reference)-len(strings.TrimRight(reference, "0123456789abcdef")) >= shortestDigest
}
