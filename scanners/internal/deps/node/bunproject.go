package node

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// readWorkspaces adds the recorded projects, and joins each manifest to its own.
func (t *bunTree) readWorkspaces() {
	for _, raw := range t.root.Get("workspaces").Entries() {
		folder, name := path.Clean(raw.Name()), raw.Value.Get("name").Text()
		p := &lock.Package{Name: name, Version: raw.Value.Get("version").Text(), Folder: folder, Origin: lock.Project, At: t.At(raw.Key)}
		t.members[folder] = t.add(name, p, raw.Value)
		// Bun accepts the entry of a member that was pruned from the checkout.
		if len(t.projects) > 0 && folder != "." && !lock.Selects(t.projects[0].Workspaces, folder) && !t.Tree.IsFile(t.Path(folder, "package.json")) {
			p.Origin, p.Kept = lock.FromDisk, true
		}
	}
	if t.members["."] == nil {
		t.members["."] = t.add("", &lock.Package{Folder: ".", Origin: lock.Project, At: t.Start()}, nil)
		t.out.Unrooted = len(t.projects) == 0
	}
	root := t.members["."]
	root.key = ""
	for _, p := range t.projects {
		if entry := t.members[p.folder]; entry != nil {
			entry.project, entry.Version = p, p.Version
		} else if p.Name != "" {
			declared := lock.In(t.projects[0].file, t.projects[0].Root.Get("workspaces").Span())
			root.Needs = append(root.Needs, lock.Need{Key: p.Name, At: root.At, Declared: declared})
		}
	}
}

// bunCatalogs returns those of a root manifest, which has them at the top or under "workspaces".
func bunCatalogs(root *project) catalogs {
	if nested := root.Root.Get("workspaces"); cmp.Or(nested.Get("catalog"), nested.Get("catalogs")) != nil {
		return catalogs{root: nested, file: root.file}
	}
	return catalogs{root: root.Root, file: root.file}
}

// all returns every entry, under its package's name and its catalog's.
func (c catalogs) all() map[[2]string]lock.Field {
	entries := map[[2]string]lock.Field{}
	add := func(catalog string, table *document.Node) {
		for _, raw := range table.Entries() {
			entries[[2]string{raw.Name(), catalog}] = lock.Field{Text: raw.Value.Text(), At: lock.In(c.file, raw.Span())}
		}
	}
	add("default", c.root.Get("catalog"))
	for _, catalog := range c.root.Get("catalogs").Entries() {
		add(catalog.Name(), catalog.Value)
	}
	return entries
}

func (t *bunTree) compareCatalogs(root *project) {
	recorded, declared := t.catalogs.all(), bunCatalogs(root).all()
	names := slices.AppendSeq(slices.Collect(maps.Keys(recorded)), maps.Keys(declared))
	slices.SortFunc(names, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	for _, name := range slices.Compact(names) {
		was, isRecorded := recorded[name]
		now, isDeclared := declared[name]
		d := lock.Discrepancy{What: "catalog entry", Name: name[0], At: cmp.Or(was.At, t.members["."].At), Declared: now.At}
		if isRecorded {
			d.Recorded = &was.Text
		}
		if isDeclared {
			d.Current = &now.Text
		}
		if isRecorded != isDeclared || was.Text != now.Text {
			t.out.Discrepancies = append(t.out.Discrepancies, d)
		}
	}
}

// bunOverrides returns a root manifest's. Bun reads "resolutions" only if there is no "overrides".
func bunOverrides(root *project) overrides {
	declared := overrides{}
	if table := root.Root.Get("overrides"); table != nil {
		declared.addNPM(table, root.Root, true)
	} else {
		declared.addPaths(root.Root.Get("resolutions"))
	}
	return declared
}

// compareOverrides holds the recorded overrides to the declared ones, since each excuses a
// version from its range. It does not ask for those that some versions of Bun leave out:
// nested ones, and those that nothing uses.
func (t *bunTree) compareOverrides(root *project) error {
	declared := bunOverrides(root)
	if err := declared.checkLimit(t.Reader); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(t.overrides)) {
		for _, was := range t.overrides[name] {
			if slices.ContainsFunc(declared[name], func(now override) bool { return now.written == was.written || now.isReference }) {
				continue
			}
			d := lock.Discrepancy{What: "override", Name: name, Recorded: &was.written, At: lock.In(t.File, was.span)}
			if now := declared[name]; now != nil {
				d.Current, d.Declared = &now[0].written, lock.In(root.file, now[0].span)
			}
			t.out.Discrepancies = append(t.out.Discrepancies, d)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		now := declared[name][0]
		if declared.forced(name) && t.overrides[name] == nil && t.keys[name] != nil && !strings.HasPrefix(now.written, "patch:") {
			t.out.Discrepancies = append(t.out.Discrepancies, lock.Discrepancy{
				What: "override", Name: name, Current: &now.written, At: t.keys[name].At, Declared: lock.In(root.file, now.span),
			})
		}
	}
	return nil
}
