package node

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// ParseYarn reads a yarn.lock, from Yarn 1 or from a later one.
func ParseYarn(r *lock.Reader) (*lock.Lockfile, error) {
	if text := r.File.Text; strings.HasPrefix(text, "__metadata:") || strings.Contains(text, "\n__metadata:") {
		return parseBerry(r)
	}
	entries, err := parseClassic(r.File.Text)
	if err != nil {
		return nil, err
	}
	y := classicGraph{yarnGraph: newYarnGraph(r, "yarn install --frozen-lockfile"), members: map[string]*lock.Package{}}
	projects := loadOwnWorkspace(r)
	if y.bun = newBunPrint(r.File.Text, projects); y.bun != nil {
		entries = slices.DeleteFunc(entries, func(e classicEntry) bool { return y.bun.isMember(e.field("resolved").value) })
		y.out.Repair, y.out.Install, y.out.Layout = "bun install --yarn", "bun install --frozen-lockfile", lock.Store
		if err := y.bun.overrides.checkLimit(r); err != nil {
			return nil, err
		}
	}
	packages := make([]*lock.Package, len(entries))
	for i := range entries {
		packages[i] = y.addEntry(&entries[i])
	}
	// npm keeps a yarn.lock up to date too, with peers that nothing in it refers to.
	y.out.Unrooted = len(projects) == 0 || r.Tree.IsFile(r.Path("package-lock.json"))
	if err := y.readResolutions(projects); err != nil {
		return nil, err
	}
	y.linkProjects(projects)
	for i, entry := range entries {
		for _, field := range entry.dependencies {
			need := lock.Need{Key: field.key, MayBeUninstalled: field.optional, MayBeUnlocked: field.optional, At: lock.Place{File: r.File, Span: field.line}}
			y.resolve(packages[i], &need, field.value)
			packages[i].Needs = append(packages[i].Needs, need)
		}
	}
	markArchives(y.out)
	return y.out, nil
}

// yarnGraph holds what both generations of Yarn share: entries are found by the
// descriptors, "name@range", that they were locked for.
type yarnGraph struct {
	*lock.Reader
	out         *lock.Lockfile
	descriptors map[string][]*lock.Package
	// keys holds each entry under the name in its descriptors.
	keys        map[string][]*lock.Package
	resolutions overrides
}

func newYarnGraph(r *lock.Reader, install string) yarnGraph {
	return yarnGraph{
		Reader:      r,
		out:         &lock.Lockfile{Ecosystem: lock.NPM, Repair: "yarn install", Install: install, Layout: lock.Hoisted},
		descriptors: map[string][]*lock.Package{}, keys: map[string][]*lock.Package{}, resolutions: overrides{},
	}
}

func (y *yarnGraph) index(descriptor string, p *lock.Package) {
	y.descriptors[descriptor] = append(y.descriptors[descriptor], p)
	key, _ := manifest.SplitNPM(descriptor)
	if known := y.keys[key]; len(known) == 0 || known[len(known)-1] != p {
		y.keys[key] = append(known, p)
	}
}

// readResolutions runs once every entry is indexed, and also checks the limits.
func (y *yarnGraph) readResolutions(projects []*project) error {
	if len(projects) > 0 {
		y.resolutions.addPaths(projects[0].Root.Get("resolutions"))
	}
	most := 0
	for _, entries := range y.keys {
		most = max(most, len(entries))
	}
	return cmp.Or(lock.CheckSameName(most, y.Start()), y.resolutions.checkLimit(y.Reader))
}

// settle points a need at the first of the entries, and keeps the others with it.
func settle(from *lock.Package, need *lock.Need, entries []*lock.Package) {
	if len(entries) > 0 {
		need.Target = entries[0]
		from.Keeps = append(from.Keeps, entries[1:]...)
	}
}

type classicGraph struct {
	yarnGraph
	members map[string]*lock.Package
	// bun is nil unless Bun printed the file.
	bun *bunPrint
}

func (y *classicGraph) addEntry(entry *classicEntry) *lock.Package {
	field := func(key string) lock.Field {
		return lock.Field{Text: entry.field(key).value, At: lock.Place{File: y.File, Span: entry.field(key).valueSpan}}
	}
	p := y.out.Add(&lock.Package{Version: field("version").Text, At: lock.Place{File: y.File, Span: entry.header}})
	onDisk := false
	for _, pattern := range entry.patterns {
		key, written := manifest.SplitNPM(pattern)
		spec := manifest.NPMSpec(key, written)
		// Yarn merges an alias with the package that it stands for.
		if p.Name == "" || spec.Name != key {
			p.Name = spec.Name
		}
		onDisk = onDisk || spec.Source == manifest.Path
		y.index(pattern, p)
	}
	resolved := field("resolved")
	hashes := lock.Integrity(field("integrity"))
	if _, digest, _ := strings.Cut(resolved.Text, "#"); digest != "" && !manifest.IsGitURL(resolved.Text) {
		hashes = append(hashes, lock.HexHash("sha1", digest, resolved.At))
	}
	// Early versions wrote only a file name for an archive in the offline mirror.
	if !onDisk && !strings.ContainsAny(resolved.Text, ":/") {
		resolved = lock.Field{}
	}
	if setSource(p, resolved, hashes); onDisk && resolved.Text == "" {
		p.Origin = lock.FromDisk
	}
	if p.Kept = p.Origin == lock.FromDisk; y.bun != nil {
		y.bun.adjust(p, entry.patterns, field("resolved"))
	}
	return p
}

func (y *classicGraph) linkProjects(projects []*project) {
	packages := make([]*lock.Package, len(projects))
	for i, p := range projects {
		packages[i] = y.out.Add(&lock.Package{Name: cmp.Or(p.Name, p.folder), Version: p.Version, Folder: p.folder, Origin: lock.Project, At: y.Start()})
		if i > 0 {
			y.members[p.Name] = packages[i]
			continue
		}
		for _, raw := range p.Root.Get("resolutions").Entries() {
			name, _ := manifest.SplitNPM(lastSelector(raw.Name()))
			packages[0].Keeps = append(packages[0].Keeps, y.descriptors[name+"@"+raw.Value.Text()]...)
		}
	}
	for i, p := range projects {
		for _, declarations := range p.declarations(false) {
			y.linkDeclarations(packages[i], p, declarations)
		}
	}
}

// linkDeclarations adds the needs for one name, of whose declarations Yarn locks only one.
func (y *classicGraph) linkDeclarations(from *lock.Package, p *project, declarations []manifest.Dependency) {
	needs := make([]lock.Need, len(declarations))
	for i, d := range declarations {
		needs[i] = p.need(d, from.At)
		y.resolve(from, &needs[i], d.Written)
	}
	unlocked := func(need lock.Need) bool { return need.Target == nil && !need.MayBeUnlocked }
	first, others := needs[0], y.keys[needs[0].Key]
	switch needs = slices.DeleteFunc(needs, unlocked); {
	case len(needs) > 0:
		from.Needs = append(from.Needs, needs...)
	case len(others) > 0:
		// The entry was locked for another range, which its heading still shows.
		_, recorded := manifest.SplitNPM(firstPattern(y.File.Text[others[0].At.Start:others[0].At.End]))
		y.out.Discrepancies = append(y.out.Discrepancies, lock.Discrepancy{
			What: "dependency", Name: first.Key, Recorded: &recorded, Current: &declarations[0].Written, At: others[0].At, Declared: first.Declared,
		})
		from.Keeps = append(from.Keeps, others...)
	default:
		from.Needs = append(from.Needs, first)
	}
}

func firstPattern(heading string) string {
	pattern, _, _ := classicWord(heading)
	return pattern
}

func (y *classicGraph) resolve(from *lock.Package, need *lock.Need, written string) {
	spec := manifest.NPMSpec(need.Key, written)
	need.Accepts = y.resolutions.widen(need.Key, spec)
	entries := y.descriptors[need.Key+"@"+written]
	if y.bun != nil {
		if found := y.bun.find(need, written, y.descriptors); entries == nil {
			entries = found
		}
	}
	switch member := y.members[need.Key]; {
	case len(entries) > 0:
	case member != nil && lock.NPM.Satisfies(spec.Range, member.Version):
		entries = []*lock.Package{member}
	case spec.Source == manifest.Path:
		// Yarn rewrites the path to start at the root.
		entries, need.MayBeUnlocked, need.Accepts = y.keys[need.Key], true, nil
	default:
		for _, resolution := range y.resolutions[need.Key] {
			entries = slices.Concat(entries, y.descriptors[need.Key+"@"+resolution.written])
		}
	}
	settle(from, need, entries)
}
