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

// importer is a project as a pnpm lockfile records it.
type importer struct {
	*lock.Package
	specifiers map[string]lock.Field
}

// pnpmWorkspace is what bears on a project's specifiers besides its package.json.
type pnpmWorkspace struct {
	catalogs
	// above is set when pnpm-workspace.yaml is in a folder above the lockfile's.
	above bool
	// rewritten is set when hooks or extensions may change manifests as pnpm reads them.
	rewritten bool
	// ignored has the patterns of the optional dependencies that are left out.
	ignored []string
}

func (d *pnpmDocument) readImporters(isProject bool) {
	importers := map[string]importer{}
	var folders []string
	for _, raw := range d.root.Get("importers").Entries() {
		importers[raw.Name()], folders = d.newImporter(raw.Name(), raw.Value, d.At(raw.Key)), append(folders, raw.Name())
	}
	if d.root.Get("importers") == nil {
		importers["."], folders = d.newImporter(".", d.root, d.Start()), []string{"."}
	}
	if !isProject || d.root.Get("importers", ".", "configDependencies") != nil || d.isSuperseded() {
		return
	}
	workspace := d.workspace
	workspace.ignored = d.ignoredOptional(workspace)
	if !workspace.above {
		for _, folder := range d.Members("package.json", workspace.root.Get("packages").Strings()) {
			if _, locked := importers[folder]; !locked && !d.Tree.IsFile(d.Path(folder, "pnpm-lock.yaml")) {
				importers[folder], folders = d.newImporter(folder, nil, d.Start()), append(folders, folder)
			}
		}
	}
	for _, folder := range folders {
		if p := loadProject(d.Reader, folder); p != nil {
			d.compareImporter(importers[folder], p, workspace)
			if folder == "." && !workspace.above && !workspace.rewritten {
				d.compareOverrides(p, workspace)
			}
		}
	}
	d.compareCatalogs(workspace)
}

// isSuperseded reports whether the workspace's own lockfile records this folder. pnpm then never reads the one here.
func (d *pnpmDocument) isSuperseded() bool {
	if !d.workspace.above {
		return false
	}
	top := d.workspace.file.Dir()
	shared, _ := lock.Load(d.Reader, path.Join(top, "pnpm-lock.yaml"), lock.Verbatim)
	return strings.Contains(shared, "\n  "+strings.TrimPrefix(d.File.Dir(), top+"/")+":")
}

func (d *pnpmDocument) loadWorkspace() (w pnpmWorkspace) {
	for dir := range lock.Upward(d.File.Dir()) {
		if w.root, w.file = lock.Load(d.Reader, path.Join(dir, "pnpm-workspace.yaml"), document.ParseYAML); w.file != nil {
			w.above = dir != d.File.Dir()
			break
		}
	}
	w.rewritten = d.root.Get("pnpmfileChecksum") != nil || d.Tree.IsFile(d.Path(".pnpmfile.cjs")) || d.Tree.IsFile(d.Path(".pnpmfile.mjs"))
	return w
}

func (d *pnpmDocument) newImporter(folder string, node *document.Node, at lock.Place) importer {
	imp := importer{Package: d.out.Add(&lock.Package{Name: folder, Folder: folder, Origin: lock.Project, At: at}), specifiers: map[string]lock.Field{}}
	for _, section := range node.Entries() {
		if section.Name() != "dependencies" && !strings.HasSuffix(section.Name(), "Dependencies") {
			continue
		}
		for _, raw := range section.Value.Entries() {
			key := raw.Name()
			specifier := cmp.Or(raw.Value.Get("specifier"), node.Get("specifiers", key))
			need := lock.Need{Key: key, At: d.At(raw.Key), Development: section.Name() == "devDependencies"}
			need.MayBeUninstalled = section.Name() != "dependencies" && !need.Development
			d.resolve(&need, cmp.Or(raw.Value.Get("version"), raw.Value).Text())
			need.Accepts = []manifest.Spec{pnpmSpec(key, d.recordedCatalogEntry(key, specifier.Text()))}
			for _, each := range d.overrides[key] {
				need.Accepts = append(need.Accepts, pnpmSpec(key, each.written))
			}
			imp.Needs, imp.specifiers[key] = append(imp.Needs, need), lock.Field{Text: specifier.Text(), At: need.At}
		}
	}
	return imp
}

func (d *pnpmDocument) recordedCatalogEntry(key, written string) string {
	name, isReference := strings.CutPrefix(written, "catalog:")
	if specifier := d.root.Get("catalogs", cmp.Or(name, "default"), key, "specifier"); isReference && specifier != nil {
		return specifier.Text()
	}
	return written
}

// compareImporter makes the comparison that pnpm does with --frozen-lockfile.
func (d *pnpmDocument) compareImporter(imp importer, p *project, w pnpmWorkspace) {
	imp.Name = cmp.Or(p.Name, imp.Name)
	if w.rewritten {
		return
	}
	declared := map[string]bool{}
	for _, declarations := range p.declarations(true) {
		isOptional := func(each manifest.Dependency) bool { return each.Kind == manifest.Optional }
		if slices.ContainsFunc(declarations, isOptional) && matchesName(w.ignored, declarations[0].Key) {
			declarations = slices.DeleteFunc(declarations, func(each manifest.Dependency) bool { return isOptional(each) || each.Kind == manifest.Runtime })
		}
		if len(declarations) == 0 {
			continue
		}
		last := declarations[len(declarations)-1]
		declared[last.Key] = true
		recorded, isRecorded := imp.specifiers[last.Key]
		same := func(each manifest.Dependency) bool { return sameSpecifier(each.Written, recorded.Text) }
		switch {
		case len(d.overrides[last.Key]) > 0, last.Kind == manifest.Peer && !isRecorded:
		case !isRecorded && !strings.HasPrefix(last.Written, "link:"):
			imp.Needs = append(imp.Needs, p.need(last, imp.At))
		case isRecorded && last.Kind != manifest.Peer && !slices.ContainsFunc(declarations, same):
			d.disagree("dependency", last.Key, recorded, &last.Written, lock.In(p.file, last.Span))
		}
	}
	extended := d.root.Get("packageExtensionsChecksum") != nil
	for _, need := range imp.Needs {
		// Runtimes are declared among the engines.
		if recorded := imp.specifiers[need.Key]; !declared[need.Key] && !extended && !strings.HasPrefix(recorded.Text, "runtime:") {
			d.disagree("dependency", need.Key, recorded, nil, lock.Place{})
		}
	}
}

func (d *pnpmDocument) disagree(what, name string, recorded lock.Field, current *string, declared lock.Place) {
	d.out.Discrepancies = append(d.out.Discrepancies, lock.Discrepancy{
		What: what, Name: name, Recorded: &recorded.Text, Current: current, At: recorded.At, Declared: declared,
	})
}

func (d *pnpmDocument) compareCatalogs(w pnpmWorkspace) {
	for _, catalog := range d.root.Get("catalogs").Entries() {
		for _, raw := range catalog.Value.Entries() {
			recorded := lock.Field{Text: raw.Value.Get("specifier").Text(), At: d.At(raw.Key)}
			switch current := w.entry(raw.Name(), "catalog:"+catalog.Name()); {
			case w.file == nil, w.rewritten:
			case current.Value == nil:
				d.disagree("catalog entry", raw.Name(), recorded, nil, lock.Place{})
			case !sameSpecifier(current.Value.Text(), recorded.Text):
				d.disagree("catalog entry", raw.Name(), recorded, new(current.Value.Text()), lock.In(w.file, current.Span()))
			}
		}
	}
}

// compareOverrides accepts an override from any place where some version of pnpm reads
// them, and asks for those in the place that takes precedence.
func (d *pnpmDocument) compareOverrides(root *project, w pnpmWorkspace) {
	recorded := d.root.Get("overrides")
	tables := []struct {
		node *document.Node
		file *scan.File
	}{{root.Root.Get("resolutions"), root.file}, {root.Root.Get("pnpm", "overrides"), root.file}, {w.root.Get("overrides"), w.file}}
	current, accepted := map[string]lock.Field{}, map[[2]string]bool{}
	var inForce []document.Entry
	for _, table := range tables {
		for _, raw := range table.node.Entries() {
			name, _ := manifest.SplitNPM(lastSelector(raw.Name()))
			value := w.expand(name, dereference(raw.Value.Text(), root.Root))
			accepted[[2]string{raw.Name(), value}], accepted[[2]string{raw.Name(), raw.Value.Text()}] = true, true
			current[raw.Name()], inForce = lock.Field{Text: value, At: lock.In(table.file, raw.Span())}, table.node.Entries()
		}
	}
	isRecorded := map[string]bool{}
	for _, raw := range recorded.Entries() {
		isRecorded[raw.Name()] = true
		was := lock.Field{Text: raw.Value.Text(), At: d.At(raw.Key)}
		if now, declared := current[raw.Name()]; !declared {
			d.disagree("override", raw.Name(), was, nil, lock.Place{})
		} else if !accepted[[2]string{raw.Name(), was.Text}] {
			d.disagree("override", raw.Name(), was, &now.Text, now.At)
		}
	}
	for _, raw := range inForce {
		if now := current[raw.Name()]; !isRecorded[raw.Name()] {
			d.out.Discrepancies = append(d.out.Discrepancies, lock.Discrepancy{
				What: "override", Name: raw.Name(), Current: &now.Text, At: d.Start(), Declared: now.At,
			})
		}
	}
}
