package manifest

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
)

// PackageJSON is a package.json.
type PackageJSON struct {
	Name, Version string
	// Workspaces are globs for the members' folders. One that starts with "!" takes some out.
	Workspaces   []string
	Dependencies []Dependency
	// Root is the whole file, for the settings of particular package managers.
	Root *document.Node
}

// ParsePackageJSON reads a package.json.
func ParsePackageJSON(text string) (PackageJSON, error) {
	root, err := document.ParseJSON(text)
	if err != nil {
		return PackageJSON{}, err
	}
	if root.Kind() != document.Mapping {
		return PackageJSON{}, &document.Error{Offset: root.Span().Start, Cause: "it is not a JSON object"}
	}
	return NewPackageJSON(root), nil
}

// NewPackageJSON reads an object of that shape, which npm's lockfiles also hold.
// Dependencies are in the order in which npm lets a later one of the same name win.
func NewPackageJSON(root *document.Node) PackageJSON {
	p := PackageJSON{Name: root.Get("name").Text(), Version: root.Get("version").Text(), Root: root}
	workspaces := root.Get("workspaces")
	p.Workspaces = append(workspaces.Strings(), workspaces.Get("packages").Strings()...)
	p.add(root.Get("peerDependencies"), Peer)
	p.add(root.Get("dependencies"), Runtime)
	p.add(root.Get("optionalDependencies"), Optional)
	p.add(root.Get("devDependencies"), Development)
	for _, holder := range [...]*document.Node{root, workspaces} {
		p.add(holder.Get("catalog"), Shared)
		for _, catalog := range holder.Get("catalogs").Entries() {
			p.add(catalog.Value, Shared)
		}
	}
	return p
}

func (p *PackageJSON) add(section *document.Node, kind Kind) {
	for _, entry := range section.Entries() {
		// A key of "//" is the customary comment.
		if key, written := entry.Name(), entry.Value.Text(); entry.Value.Kind() == document.String && !strings.HasPrefix(key, "//") {
			p.Dependencies = append(p.Dependencies, Dependency{
				Ecosystem: NPM, Spec: NPMSpec(key, written), Key: key, Written: written, Kind: kind, Span: entry.Span(),
			})
		}
	}
}

// NPMSpec reads the specifier of the dependency with that key.
func NPMSpec(key, written string) Spec {
	spec := Spec{Name: key, Location: written}
	protocol, rest, hasProtocol := strings.Cut(written, ":")
	switch {
	case !hasProtocol:
		return bareNPMSpec(key, written)
	case protocol == "npm", protocol == "npmjs": // The second is pnpm's name for the public registry.
		return aliasedNPMSpec(key, rest)
	case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace":
		spec.Source, spec.Location = Path, rest
	case IsGitURL(written):
		spec.Source = Git
	case strings.EqualFold(protocol, "http"), strings.EqualFold(protocol, "https"):
		spec.Source = URL
	}
	return spec
}

func bareNPMSpec(key, written string) Spec {
	isArchive := strings.HasSuffix(written, ".tgz") || strings.HasSuffix(written, ".tar.gz") || strings.HasSuffix(written, ".tar")
	switch {
	case isArchive, strings.HasPrefix(written, "."), strings.HasPrefix(written, "/"), strings.HasPrefix(written, "~/"):
		return Spec{Source: Path, Name: key, Location: written}
	case strings.Contains(written, "/"):
		return Spec{Source: Git, Name: key, Location: "github:" + written}
	default:
		return Spec{Source: Registry, Name: key, Range: written}
	}
}

// aliasedNPMSpec reads what follows "npm:". Yarn also writes a plain range or tag there.
func aliasedNPMSpec(key, rest string) Spec {
	name, versions := SplitNPM(rest)
	if name == rest && isRangeOrTag(rest) {
		name, versions = key, rest
	}
	return Spec{Source: Registry, Name: name, Range: strings.TrimPrefix(versions, "npm:")}
}

func isRangeOrTag(text string) bool {
	switch text {
	case "", "x", "latest", "next", "beta", "alpha", "canary", "rc", "nightly", "experimental":
		return true
	}
	digits := strings.TrimLeft(text, "v0123456789")
	return strings.ContainsAny(text[:1], "^~<>=*") || digits == "" || digits != text && strings.ContainsAny(digits[:1], ". |")
}

// SplitNPM splits "name@rest", where the name may have a scope.
func SplitNPM(descriptor string) (name, rest string) {
	if at := strings.IndexByte(descriptor[min(1, len(descriptor)):], '@'); at >= 0 {
		return descriptor[:at+1], descriptor[at+2:]
	}
	return descriptor, ""
}

// IsGitURL reports whether npm would take the address for a git repository.
func IsGitURL(address string) bool {
	protocol, rest, _ := strings.Cut(address, ":")
	switch protocol {
	case "git", "ssh", "github", "gitlab", "bitbucket", "gist":
		return true
	case "http", "https":
		rest, _, _ = strings.Cut(rest, "#")
		host, repository, _ := strings.Cut(strings.Trim(rest, "/"), "/")
		isForge := host == "github.com" || host == "gitlab.com" || host == "bitbucket.org"
		return strings.HasSuffix(rest, ".git") || isForge && (strings.Count(repository, "/") == 1 || strings.Contains(repository, "/tree/"))
	default:
		return strings.HasPrefix(protocol, "git+") || strings.HasPrefix(protocol, "git@")
	}
}
