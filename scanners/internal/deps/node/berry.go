package node

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const newestBerryFormat = 10

// berryGraph reads the lockfile of Yarn 2 and later.
type berryGraph struct {
	yarnGraph
	// settings is .yarnrc.yml.
	settings catalogs
	// extensions holds the dependencies that the settings add to packages, by their names.
	extensions map[string][]string
	// cacheKey changes with the way in which Yarn packs archives, and every checksum with it.
	cacheKey string
}

func parseBerry(r *lock.Reader) (*lock.Lockfile, error) {
	root, err := document.ParseYAML(r.File.Text)
	if err != nil {
		return nil, lock.Invalid(err)
	}
	version := root.Get("__metadata", "version")
	if n, ok := version.Int(); !ok || n < 1 || n > newestBerryFormat {
		return nil, lock.UnknownVersion(version, "up to 10")
	}
	y := berryGraph{yarnGraph: newYarnGraph(r, "yarn install --immutable"), cacheKey: root.Get("__metadata", "cacheKey").Text()}
	y.out.ImplicitRegistry = true
	y.readSettings()
	entries := slices.DeleteFunc(slices.Clone(root.Entries()), func(raw document.Entry) bool { return raw.Name() == "__metadata" })
	for _, raw := range entries {
		if raw.Value.Get("resolution").Text() == "" {
			return nil, scan.Unparsable(raw.Key.Span().Start, "an entry has no resolution, as if truncated")
		}
		y.addEntry(raw)
	}
	projects := loadWorkspace(r)
	if err := y.readResolutions(projects); err != nil {
		return nil, err
	}
	members := map[string]berryMember{}
	for i, raw := range entries {
		p := y.out.Packages[i]
		if y.link(p, raw.Value); p.Origin == lock.Project {
			members[p.Folder] = berryMember{p, raw.Value.Get("dependencies")}
		}
	}
	for _, p := range projects {
		y.compare(p, members[p.folder])
	}
	markArchives(y.out)
	return y.out, nil
}

func (y *berryGraph) readSettings() {
	y.settings.root, y.settings.file = lock.Load(y.Reader, y.Path(".yarnrc.yml"), document.ParseYAML)
	switch y.settings.root.Get("nodeLinker").Text() {
	case "node-modules":
	case "pnpm":
		y.out.Layout = lock.Store
	default:
		y.out.Layout = lock.NoFolder
	}
	y.extensions = map[string][]string{}
	for _, extension := range y.settings.root.Get("packageExtensions").Entries() {
		name, _ := manifest.SplitNPM(extension.Name())
		for _, added := range extension.Value.Get("dependencies").Entries() {
			y.extensions[name] = append(y.extensions[name], added.Name())
		}
	}
}

// plainRange drops what Yarn adds to a range as it was declared:
// the default protocol, and the parameters that bind it to its dependent.
func plainRange(written string) string {
	written, _, _ = strings.Cut(written, "::")
	return strings.TrimPrefix(written, "npm:")
}

func descriptor(key, written string) string { return key + "@" + plainRange(written) }

func (y *berryGraph) addEntry(raw document.Entry) {
	resolution := y.Field(raw.Value.Get("resolution"))
	name, reference := manifest.SplitNPM(resolution.Text)
	p := y.out.Add(&lock.Package{Name: name, Version: raw.Value.Get("version").Text(), At: y.At(raw.Key)})
	for each := range strings.SplitSeq(raw.Name(), ", ") {
		y.index(descriptor(manifest.SplitNPM(each)), p)
	}
	// Yarn does not fetch another platform's packages, so it cannot hash them.
	p.HashOptional = raw.Value.Get("conditions") != nil
	var hashes []lock.Hash
	if checksum := raw.Value.Get("checksum"); checksum != nil {
		digest := checksum.Text()[strings.IndexByte(checksum.Text(), '/')+1:]
		hashes = []lock.Hash{lock.HexHash("sha512", digest, y.At(checksum))}
		hashes[0].Variant = y.cacheKey
	}
	reference, parameters, _ := strings.Cut(reference, "::")
	switch protocol, selector, _ := strings.Cut(reference, ":"); {
	case protocol == "npm":
		values, _ := url.ParseQuery(parameters)
		setSource(p, lock.Field{Text: values.Get("__archiveUrl"), At: resolution.At}, hashes)
		if artifact := &p.Artifacts[0]; artifact.Holds == (lock.Identity{}) || !lock.NPM.SameVersion(selector, p.Version) {
			artifact.Holds = lock.Identity{Name: name, Version: selector}
		}
	case protocol == "workspace":
		p.Origin, p.Folder, p.Version = lock.Project, selector, ""
	case protocol == "http", protocol == "https", manifest.IsGitURL(reference):
		setSource(p, lock.Field{Text: reference, At: resolution.At}, hashes)
	default:
		p.Origin = lock.FromDisk
		y.linkPatch(p, raw.Name())
	}
}

// linkPatch notes that a patched package stands for the one that it is made from.
// Yarn patches a few packages unasked, so the two entries keep each other.
func (y *berryGraph) linkPatch(p *lock.Package, descriptors string) {
	for each := range strings.SplitSeq(descriptors, ", ") {
		_, written := manifest.SplitNPM(each)
		if source, ok := patchSource(written); ok {
			key, inner := manifest.SplitNPM(source)
			p.Needs = append(p.Needs, lock.Need{Key: key, At: p.At, Accepts: []manifest.Spec{{Location: inner}}})
		}
	}
}

func patchSource(written string) (string, bool) {
	source, isPatch := strings.CutPrefix(written, "patch:")
	source, _, _ = strings.Cut(source, "#")
	source, err := url.PathUnescape(source)
	return source, isPatch && err == nil
}

func (y *berryGraph) link(p *lock.Package, node *document.Node) {
	for i := range p.Needs {
		source := &p.Needs[i]
		if y.resolve(p, source, source.Accepts[0].Location); source.Target != nil {
			source.Target.Keeps = append(source.Target.Keeps, p)
		}
	}
	for _, raw := range node.Get("dependencies").Entries() {
		need := lock.Need{Key: raw.Name(), At: lock.In(y.File, raw.Span())}
		need.MayBeUninstalled = node.Get("dependenciesMeta", need.Key, "optional").IsTrue()
		y.resolve(p, &need, raw.Value.Text())
		p.Needs = append(p.Needs, need)
	}
	for _, key := range slices.Concat(y.extensions[p.Name], builtInExtensions(p.Name)) {
		p.Keeps = append(p.Keeps, y.keys[key]...)
	}
}

func (y *berryGraph) resolve(from *lock.Package, need *lock.Need, written string) {
	choices := []string{y.settings.expand(need.Key, written)}
	for _, resolution := range y.resolutions[need.Key] {
		choices = append(choices, y.settings.expand(need.Key, resolution.written))
	}
	var entries []*lock.Package
	need.Accepts = nil
	opaque := false
	for _, choice := range choices {
		choice, _, _ = strings.Cut(choice, "::")
		spec := manifest.NPMSpec(need.Key, choice)
		need.Accepts, opaque = append(need.Accepts, spec), opaque || spec.Source != manifest.Registry
		entries = slices.Concat(entries, y.descriptors[descriptor(need.Key, choice)])
	}
	// Plugins and relative paths rewrite descriptors in ways that only they know.
	if len(entries) == 0 && opaque {
		entries = y.keys[need.Key]
		if len(entries) == 0 && need.Accepts[0].Source == manifest.Elsewhere {
			need.MayBeUnlocked = true
		}
	}
	settle(from, need, entries)
}

// berryMember is a workspace's entry, with the dependencies that it records.
type berryMember struct {
	*lock.Package
	recorded *document.Node
}

// compare finds what would make `yarn install --immutable` rewrite a workspace's entry.
func (y *berryGraph) compare(p *project, member berryMember) {
	if member.Package == nil {
		y.out.Add(&lock.Package{Origin: lock.Project, At: y.Start(), Needs: []lock.Need{{Key: cmp.Or(p.Name, p.folder), At: y.Start()}}})
		return
	}
	declared, records := map[string]manifest.Kind{}, map[string]document.Entry{}
	for _, raw := range member.recorded.Entries() {
		records[raw.Name()] = raw
	}
	for _, declarations := range p.declarations(false) {
		last := declarations[len(declarations)-1]
		declared[last.Key] = declarations[0].Kind
		recorded := records[last.Key]
		same := func(d manifest.Dependency) bool {
			was := plainRange(recorded.Value.Text())
			return was == plainRange(d.Written) || was == plainRange(y.settings.expand(d.Key, d.Written))
		}
		if recorded.Value == nil {
			member.Needs = append(member.Needs, p.need(last, member.At))
		} else if !slices.ContainsFunc(declarations, same) {
			y.disagree(recorded, &last.Written, lock.In(p.file, last.Span))
		}
	}
	for _, raw := range member.recorded.Entries() {
		// Yarn adds node-gyp to a package that has something to compile.
		if _, ok := declared[raw.Name()]; !ok && raw.Name() != "node-gyp" {
			y.disagree(raw, nil, lock.Place{})
		}
	}
	for i := range member.Needs {
		member.Needs[i].Development = declared[member.Needs[i].Key] == manifest.Development
	}
}

func (y *berryGraph) disagree(recorded document.Entry, current *string, declared lock.Place) {
	y.out.Discrepancies = append(y.out.Discrepancies, lock.Discrepancy{
		What: "dependency", Name: recorded.Name(), Recorded: new(plainRange(recorded.Value.Text())), Current: current,
		At: lock.In(y.File, recorded.Span()), Declared: declared,
	})
}
