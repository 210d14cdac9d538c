package cargo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// member is a crate of the workspace, with what it inherits filled in.
type member struct {
	manifest.Cargo
	file    *scan.File
	version string
}

// loadWorkspace returns the members, and notes which crates are patched.
func (g *graph) loadWorkspace() []member {
	root, file := lock.Load(g.Reader, g.Path("Cargo.toml"), manifest.ParseCargo)
	workspace := root.Root.Get("workspace")
	if file == nil || workspace == nil && g.belongsAbove() {
		g.out.Unrooted = true
		for name := range g.named {
			g.patched[name] = true
		}
		return nil
	}
	g.notePatches(root.Root, nil)
	eachConfig(g.Reader, g.notePatches)
	shared := map[string]manifest.Spec{}
	for _, d := range root.Dependencies {
		if d.Kind == manifest.Shared {
			shared[d.Key] = d.Spec
		}
	}
	exclusions := workspace.Get("exclude").Strings()
	listed := workspace.Get("members").Strings()
	queue := append([]string{"."}, g.Members("Cargo.toml", lock.Excluding(listed, exclusions))...)
	seen := map[string]bool{}
	var members []member
	for i := 0; i < len(queue); i++ {
		folder := queue[i]
		if seen[folder] {
			continue
		}
		seen[folder] = true
		m, onDisk := g.loadMember(folder, shared, workspace)
		if m.Name != "" {
			members = append(members, m)
		}
		// A path dependency inside a workspace is a member, listed or not.
		for _, other := range onDisk {
			if workspace != nil && !strings.HasPrefix(other, "../") && lock.Selects(lock.Excluding([]string{"**"}, exclusions), other) {
				queue = append(queue, other)
			}
		}
		if i == 0 {
			// A member that is listed by name is one even below an excluded folder.
			for _, name := range listed {
				queue = append(queue, path.Clean(name))
			}
		}
	}
	return members
}

// belongsAbove reports whether the folder is a member of a workspace further up,
// in which case Cargo never reads this lockfile.
func (g *graph) belongsAbove() bool {
	for dir := range lock.Upward(g.File.Dir()) {
		above, _ := lock.Load(g.Reader, path.Join(dir, "Cargo.toml"), manifest.ParseCargo)
		if workspace := above.Root.Get("workspace"); workspace != nil {
			folder, _ := lock.Relative(dir, g.File.Dir())
			return lock.Selects(lock.Excluding(workspace.Get("members").Strings(), workspace.Get("exclude").Strings()), folder)
		}
	}
	return false
}

func (g *graph) notePatches(root *document.Node, _ *scan.File) {
	for _, registry := range root.Get("patch").Entries() {
		for _, patch := range registry.Value.Entries() {
			name := cmp.Or(patch.Value.Get("package").Text(), patch.Name())
			g.patched[name] = true
			if repository := patch.Value.Get("git"); repository != nil {
				g.forks[name] = append(g.forks[name], manifest.Spec{Source: manifest.Git, Name: name, Location: repository.Text()})
			}
		}
	}
}

// loadMember also returns the folders of the member's path dependencies.
func (g *graph) loadMember(folder string, shared map[string]manifest.Spec, workspace *document.Node) (m member, onDisk []string) {
	m.Cargo, m.file = lock.Load(g.Reader, g.Path(folder, "Cargo.toml"), manifest.ParseCargo)
	version := m.Root.Get("package", "version")
	if version.Kind() == document.Mapping {
		version = workspace.Get("package", "version")
	}
	m.version = cmp.Or(version.Text(), "0.0.0")
	m.Dependencies = slices.DeleteFunc(m.Dependencies, func(d manifest.Dependency) bool { return d.Kind == manifest.Shared })
	for i := range m.Dependencies {
		d, base := &m.Dependencies[i], folder
		if spec, ok := shared[d.Key]; ok && d.Source == manifest.Elsewhere {
			d.Spec, base = spec, "."
		}
		if d.Source == manifest.Path {
			onDisk = append(onDisk, path.Join(base, d.Location))
		}
	}
	return m, onDisk
}

// compare finds what would make `cargo --locked` refuse the lockfile.
func (g *graph) compare(members []member) {
	for _, m := range members {
		i := slices.IndexFunc(g.named[m.Name], func(c crate) bool { return c.Origin == lock.FromDisk && c.Version == m.version })
		if i < 0 {
			i = slices.IndexFunc(g.named[m.Name], func(c crate) bool { return c.Origin == lock.FromDisk })
		}
		if i < 0 {
			declared := lock.In(m.file, m.Root.Get("package", "name").Span())
			g.out.Add(&lock.Package{Origin: lock.Project, At: g.Start(), Needs: []lock.Need{{Key: m.Name, At: g.Start(), Declared: declared}}})
			continue
		}
		p := g.named[m.Name][i].Package
		if p.Origin = lock.Project; p.Version != m.version {
			g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{
				What: lock.OwnVersion, Name: m.Name, Recorded: &p.Version, Current: &m.version,
				At: p.At, Declared: lock.In(m.file, m.Root.Get("package", "version").Span()),
			})
		}
		g.compareDependencies(p, m)
	}
}

func (g *graph) compareDependencies(p *lock.Package, m member) {
	recorded := map[string][]lock.Need{}
	for _, need := range p.Needs {
		recorded[need.Key] = append(recorded[need.Key], need)
	}
	edges := p.Needs
	p.Needs = nil
	used := map[lock.Place]bool{}
	for _, d := range m.Dependencies {
		need := lock.Need{Key: d.Name, At: p.At}
		if candidates := recorded[d.Name]; len(candidates) > 0 {
			need = slices.MaxFunc(candidates, func(a, b lock.Need) int { return fit(a, d, used) - fit(b, d, used) })
			used[need.At] = true
		}
		if forks := g.forks[d.Name]; forks != nil && isFromGit(need.Target) {
			// This need holds the crate to a repository, and the one below to its range.
			fromFork := need
			if fromFork.Accepts = forks; d.Source == manifest.Git {
				fromFork.Accepts = append(slices.Clip(forks), d.Spec)
			}
			p.Needs = append(p.Needs, fromFork)
		}
		if g.patched[d.Name] {
			d.Source = manifest.Elsewhere
		}
		if change, differs := sourceChange(need.Target, d); differs {
			change.Name, change.At, change.Declared = d.Name, need.Target.At, lock.In(m.file, d.Span)
			g.out.Discrepancies = append(g.out.Discrepancies, change)
		}
		need.Accepts, need.Declared = []manifest.Spec{d.Spec}, lock.In(m.file, d.Span)
		p.Needs = append(p.Needs, need)
	}
	for _, edge := range edges {
		if !used[edge.At] {
			p.Needs = append(p.Needs, edge)
			g.out.Discrepancies = append(g.out.Discrepancies, lock.Discrepancy{What: "dependency", Name: edge.Key, Recorded: new(""), At: edge.At})
		}
	}
}

// fit scores how well one of several recorded versions of a crate suits a declaration.
func fit(edge lock.Need, d manifest.Dependency, used map[lock.Place]bool) int {
	score := 0
	if locked := edge.Target; locked != nil {
		if lock.Crates.Satisfies(d.Range, locked.Version) {
			score += 8
		}
		if (locked.Origin == lock.FromRegistry) == (d.Source == manifest.Registry) {
			score += 4
		}
		if _, differs := sourceChange(locked, d); !differs {
			score += 2
		}
	}
	if !used[edge.At] {
		score++
	}
	return score
}
