package node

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

// ParseNPM reads a package-lock.json or npm-shrinkwrap.json.
func ParseNPM(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseJSON(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	if root.Kind() != document.Mapping {
		return nil, scan.Unparsable(0, "it is empty or not a JSON object")
	}
	// Shrinkwraps from before npm 5 have no version, and the shape of version 1.
	if version := root.Get("lockfileVersion"); version != nil && !slices.Contains([]string{"1", "2", "3", "4"}, version.Text()) {
		return nil, lock.UnknownVersion(version, "1 to 4")
	}
	t := npmTree{
		Reader:    r,
		out:       &lock.Lockfile{Ecosystem: lock.NPM, Repair: "npm install", Install: "npm ci", Layout: lock.Located, SharesAliases: true},
		projects:  loadOwnWorkspace(r),
		folders:   make(map[string]*npmEntry, len(root.Get("packages").Entries())),
		overrides: overrides{},
	}
	t.ignoresPeers = npmrcEnables(r, "legacy-peer-deps", "force")
	if len(t.projects) > 0 {
		top := t.projects[0].Root
		t.overrides.addNPM(top.Get("overrides"), top, true)
	}
	if err := t.overrides.checkLimit(r); err != nil {
		return nil, err
	}
	if packages := root.Get("packages"); packages != nil {
		if err := t.readPackages(packages); err != nil {
			return nil, err
		}
		t.compareLegacy(root.Get("dependencies"), "")
	} else {
		t.readLegacy(root.Get("dependencies"), "")
	}
	t.link(root.Get("packages", "") != nil)
	t.checkLinks()
	// In older formats, these keys of package.json are another package manager's.
	if len(t.projects) > 0 && root.Get("lockfileVersion").Text() == "4" {
		t.comparePatches(t.projects[0])
	}
	markArchives(t.out)
	return t.out, nil
}

// npmTree is the node_modules tree that an npm lockfile describes.
type npmTree struct {
	*lock.Reader
	out       *lock.Lockfile
	projects  []*project
	entries   []*npmEntry
	folders   map[string]*npmEntry
	overrides overrides
	// ignoresPeers is set when .npmrc tells npm not to insist on peer dependencies.
	ignoresPeers bool
}

type npmEntry struct {
	*lock.Package
	node *document.Node
	// linksTo is the folder that a link stands for.
	linksTo string
	legacy  bool
	project *project
}

// isFormerMember reports whether npm has marked the entry of a folder that left the workspace.
// A member whose manifest is there is a project whatever its entry says.
func (e *npmEntry) isFormerMember() bool { return e.node.Get("extraneous").IsTrue() }

// isStub reports whether the entry only keeps the place of an optional package that npm could not resolve.
func (e *npmEntry) isStub() bool {
	return e.Version == "" && e.node.Get("resolved").Text() == "" && e.node.Get("optional").IsTrue()
}

// holdsOnlyFlags reports whether the entry names no package that could be installed in its place or for its sake.
func (e *npmEntry) holdsOnlyFlags() bool {
	return !slices.ContainsFunc(e.node.Entries(), func(member document.Entry) bool { return !member.Value.IsTrue() })
}

const (
	modulesFolder = "node_modules/"
	longestFolder = 4096
)

// splitFolder splits "a/node_modules/b" into the dependent's folder and the package's key.
// The key is "" for a folder that is not in a node_modules.
func splitFolder(folder string) (parent, key string) {
	at := strings.LastIndex(folder, modulesFolder)
	if at < 0 || at > 0 && folder[at-1] != '/' {
		return "", ""
	}
	return folder[:max(at-1, 0)], folder[at+len(modulesFolder):]
}

func (t *npmTree) add(folder string, p *lock.Package, node *document.Node) *npmEntry {
	p.Folder = folder
	entry := &npmEntry{Package: t.out.Add(p), node: node}
	t.entries, t.folders[folder] = append(t.entries, entry), entry
	return entry
}

func (t *npmTree) readPackages(packages *document.Node) error {
	for _, raw := range packages.Entries() {
		folder, node := raw.Name(), raw.Value
		if len(folder) > longestFolder {
			return scan.OverLimit(raw.Key.Span().Start, "bytes in a folder's path", longestFolder)
		}
		_, key := splitFolder(folder)
		p := &lock.Package{Name: cmp.Or(node.Get("name").Text(), key, path.Base(folder)), Version: node.Get("version").Text(), At: t.At(raw.Key)}
		entry := t.add(folder, p, node)
		resolved := t.Field(node.Get("resolved"))
		switch {
		case node.Get("link").IsTrue():
			p.Origin, p.Kept, entry.linksTo = lock.FromDisk, true, path.Clean(resolved.Text)
		case key == "", entry.isStub():
			// npm leaves behind the folders of former members, and stubs of optional packages.
			p.Origin, p.Kept = lock.FromDisk, true
		default:
			setSource(p, resolved, lock.Integrity(t.Field(node.Get("integrity"))))
			// npm records what it finds installed in a linked folder outside the project, but installs nothing there.
			p.HashOptional = p.HashOptional || resolved.Text == "" && strings.HasPrefix(folder, "../")
		}
	}
	for _, entry := range t.entries {
		t.noteShipped(entry)
	}
	return nil
}

// noteShipped marks what comes as part of another package: in its archive, or by its
// shrinkwrap. An entry's own claim to be bundled is not enough to excuse it from a hash.
func (t *npmTree) noteShipped(entry *npmEntry) {
	for folder, _ := splitFolder(entry.Folder); folder != ""; folder, _ = splitFolder(folder) {
		parent := t.folders[folder]
		if parent == nil {
			return
		}
		if parent.node.Get("hasShrinkwrap").IsTrue() {
			entry.Kept = true
		}
		if entry.node.Get("inBundle").IsTrue() && parent.node.Get("bundleDependencies") != nil {
			markBundled(entry.Package)
		}
	}
}

func markBundled(p *lock.Package) {
	p.Kept = true
	if p.Origin == lock.FromRegistry && p.Artifacts[0].URL.Text == "" {
		p.Origin = lock.Bundled
	}
}

// lookUp resolves a key from a folder as Node does.
func (t *npmTree) lookUp(from, key string) *npmEntry {
	for {
		if entry := t.folders[strings.TrimPrefix(from+"/", "/")+modulesFolder+key]; entry != nil || from == "" {
			return entry
		}
		from = from[:max(strings.LastIndexByte(from, '/'), 0)]
	}
}

// find is lookUp, but follows a link.
func (t *npmTree) find(from, key string) *npmEntry {
	switch entry := t.lookUp(from, key); {
	case entry == nil || entry.linksTo == "":
		return entry
	case entry.linksTo == ".":
		return cmp.Or(t.folders[""], entry)
	default:
		return cmp.Or(t.folders[entry.linksTo], entry)
	}
}

// link marks the projects and resolves every entry's needs.
func (t *npmTree) link(rootIsRecorded bool) {
	t.out.Unrooted = len(t.projects) == 0 && !rootIsRecorded
	if t.folders[""] == nil {
		t.add("", &lock.Package{At: t.Start()}, nil)
	}
	root := t.folders[""]
	root.Origin = lock.Project
	globs := manifest.NewPackageJSON(root.node).Workspaces
	for _, entry := range t.entries {
		if entry.Origin == lock.FromDisk && !strings.Contains(entry.Folder, modulesFolder) && lock.Selects(globs, entry.Folder) && !entry.isFormerMember() {
			entry.Origin = lock.Project
		}
	}
	for _, p := range t.projects {
		t.attach(p, root)
	}
	for _, entry := range t.entries {
		switch {
		case entry.project != nil:
			t.linkProject(entry)
		case entry.legacy:
			t.linkSection(entry, entry.node.Get("requires"), manifest.Runtime)
		default:
			t.linkSection(entry, entry.node.Get("peerDependencies"), manifest.Peer)
			t.linkSection(entry, entry.node.Get("dependencies"), manifest.Runtime)
			t.linkSection(entry, entry.node.Get("optionalDependencies"), manifest.Optional)
			t.linkSection(entry, entry.node.Get("devDependencies"), manifest.Development)
		}
	}
}

// attach joins a manifest to its entry. The root needs each member.
func (t *npmTree) attach(p *project, root *npmEntry) {
	entry := root
	if p.folder != "." {
		entry = t.folders[p.folder]
	}
	if entry == nil {
		declared := lock.In(t.projects[0].file, t.projects[0].Root.Get("workspaces").Span())
		root.Needs = append(root.Needs, lock.Need{Key: cmp.Or(p.Name, p.folder), At: root.At, Declared: declared})
		return
	}
	entry.Origin, entry.Name, entry.Version, entry.project = lock.Project, cmp.Or(p.Name, entry.Name), p.Version, p
}

func (t *npmTree) linkProject(entry *npmEntry) {
	// npm 6 counts a bundled name as a dependency, declared or not.
	for _, key := range cmp.Or(entry.project.Root.Get("bundleDependencies"), entry.project.Root.Get("bundledDependencies")).Strings() {
		if bundled := t.find(entry.Folder, key); bundled != nil && bundled.legacy {
			entry.Keeps = append(entry.Keeps, bundled.Package)
		}
	}
	for _, declarations := range entry.project.declarations(true) {
		d := declarations[len(declarations)-1]
		need := entry.project.need(d, entry.At)
		t.resolve(entry, &need, d.Kind)
		// npm records even the optional and peer dependencies for which it locks nothing.
		if need.Target == nil && need.MayBeUnlocked && entry.node != nil && !entry.legacy && entry.node.Get(sectionName(d.Kind), d.Key) == nil {
			need.MayBeUnlocked = entry.project.Root.Get("peerDependenciesMeta", d.Key, "optional").IsTrue()
		}
		entry.Needs = append(entry.Needs, need)
	}
}

func sectionName(kind manifest.Kind) string {
	switch kind {
	case manifest.Peer:
		return "peerDependencies"
	case manifest.Optional:
		return "optionalDependencies"
	case manifest.Development:
		return "devDependencies"
	default:
		return "dependencies"
	}
}

func (t *npmTree) linkSection(entry *npmEntry, section *document.Node, kind manifest.Kind) {
	entry.Needs = slices.Grow(entry.Needs, len(section.Entries()))
	// What a package brings along, or has beside the project, npm does not resolve.
	unmanaged := entry.Kept && entry.Origin != lock.Project && (entry.Origin != lock.FromDisk || kind == manifest.Development || strings.HasPrefix(entry.Folder, "../") || entry.isFormerMember())
	bundles := entry.node.Get("bundleDependencies")
	for _, raw := range section.Entries() {
		need := lock.Need{
			Key: raw.Name(), Accepts: []manifest.Spec{manifest.NPMSpec(raw.Name(), raw.Value.Text())}, At: lock.In(t.File, raw.Span()),
			Development: kind == manifest.Development, MayBeUninstalled: kind == manifest.Optional || kind == manifest.Peer,
		}
		t.resolve(entry, &need, kind)
		if kind == manifest.Peer && need.Target == nil && !t.ignoresPeers {
			need.MayBeUnlocked = entry.node.Get("peerDependenciesMeta", need.Key, "optional").IsTrue() || entry.Origin == lock.FromDisk
		}
		if unmanaged || bundles != nil && entry.Origin != lock.Project && (bundles.IsTrue() || slices.Contains(bundles.Strings(), need.Key)) {
			need.MayBeUnlocked, need.Accepts = true, nil
		}
		// npm marks all that only a former member needs, so such a member vouches for nothing else.
		if entry.Origin == lock.FromDisk && entry.isFormerMember() && need.Target != nil && !t.find(entry.Folder, need.Key).node.Get("extraneous").IsTrue() {
			continue
		}
		entry.Needs = append(entry.Needs, need)
	}
}

func (t *npmTree) resolve(from *npmEntry, need *lock.Need, kind manifest.Kind) {
	need.MayBeUnlocked = need.MayBeUninstalled
	target := t.find(from.Folder, need.Key)
	if target == nil {
		return
	}
	need.Target = target.Package
	switch {
	case kind == manifest.Optional && target.isStub() && target.holdsOnlyFlags():
		need.Accepts = nil
		return
	case kind == manifest.Peer:
		// With --legacy-peer-deps, which a lockfile does not record, any version will do.
		need.Accepts[0].Range = ""
	case t.overrides.forced(need.Key) && len(t.projects) == 1 && from.Origin == lock.FromRegistry && !target.Kept:
		// npm does not always carry overrides through links, so only here must one hold.
		need.Accepts = nil
	}
	need.Accepts = t.overrides.widen(need.Key, need.Accepts...)
}
