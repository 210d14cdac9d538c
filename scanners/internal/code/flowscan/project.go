package flowscan

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/scanners/internal/literal"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// project is one language's files in one tree. It is the engine's flow.Tree.
type project struct {
	*scanner
	tree       *scan.Tree
	settings   *scan.Settings
	exhaustive bool
	matcher    func() *literal.Matcher
	workspace  func() flow.Workspace
	// ownPaths returns the language's files, sorted. Callers must not change the list.
	ownPaths func() []string
	tests    map[string]bool

	mutex sync.Mutex
	// sighted has an entry for each file that has been searched for triggers.
	sighted    map[string]triggers
	imports    importIndex
	indexedAll bool
	// kept are files that were read, while there is room for so many more bytes. Reading from git is slow.
	kept map[string]*scan.File
	room int
	// sawComment is set once a file with an allow comment for a code rule has been read in the search for what a change affects.
	sawComment bool
}

// triggers are those in one file, and the spans that they make worth analysing.
type triggers struct {
	hits, focus []ir.Span
}

type projectKey struct {
	scanner  *scanner
	settings *scan.Settings
}

func (s *scanner) projectOf(tree *scan.Tree, settings *scan.Settings, exhaustive bool) *project {
	return scan.Shared(tree, projectKey{s, settings}, func() *project {
		p := &project{
			scanner: s, tree: tree, settings: settings, exhaustive: exhaustive, sighted: map[string]triggers{}, tests: map[string]bool{},
			matcher: sync.OnceValue(func() *literal.Matcher { return literal.New(s.literals(settings)) }),
		}
		p.workspace = sync.OnceValue(func() flow.Workspace { return s.language.Open(p) })
		p.ownPaths = sync.OnceValue(func() []string {
			return slices.DeleteFunc(slices.Clone(p.Paths()), func(name string) bool { return !s.language.Owns(name) })
		})
		return p
	})
}

func (p *project) isTest(name string) bool {
	is, known := p.tests[name]
	if !known {
		is = p.workspace().Role(name) == flow.Test
		p.tests[name] = is
	}
	return is
}

// note remembers where a file's triggers are.
func (p *project) note(file *scan.File, hits []scan.Hit) triggers {
	var own, extra []ir.Span
	for _, hit := range hits {
		if hit.Literal < len(p.language.Triggers) {
			own = append(own, ir.At(hit.Start, hit.End))
		} else {
			extra = append(extra, ir.At(hit.Start, hit.End))
		}
	}
	whole := []ir.Span{ir.At(0, len(file.Text))}
	var found triggers
	switch language := p.language; {
	case language.Focus != nil:
		found.focus = inOrder(language.Focus(file.Path, file.Text, own), extra)
		found.hits = found.focus
	case len(hits) > 0:
		found = triggers{focus: whole, hits: inOrder(own, extra)}
	}
	if p.exhaustive {
		found.focus = whole
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.sighted[strings.Clone(file.Path)] = found
	return found
}

// inOrder sorts spans, and joins those that overlap.
func inOrder(a, b []ir.Span) (all []ir.Span) {
	for _, span := range slices.SortedFunc(slices.Values(slices.Concat(a, b)), func(a, b ir.Span) int { return int(a.Start - b.Start) }) {
		if last := len(all) - 1; last >= 0 && span.Start <= all[last].End {
			all[last].End = max(all[last].End, span.End)
		} else {
			all = append(all, span)
		}
	}
	return all
}

// markScanned returns the language's files among those that the engine has searched, sorted.
func (p *project) markScanned(paths []string) (own []string) {
	for _, name := range paths {
		if found, ok := p.sighted[name]; ok || p.language.Owns(name) {
			own, p.sighted[name] = append(own, name), found
		}
	}
	slices.Sort(own)
	return own
}

func (p *project) triggersOf(name string) triggers {
	found, ok := p.sighted[name]
	if !ok {
		if file := p.open(name); file != nil {
			hits := p.matcher().Append(nil, file.Text)
			literal.SortByStart(hits)
			found = p.note(file, hits)
		}
		p.sighted[name] = found
	}
	return found
}

// analyze follows values from the functions that overlap some spans.
func (p *project) analyze(starts map[string][]ir.Span) taint.Result {
	return p.engine.Analyze(taint.Options{
		Tree: p, Starts: starts, Importers: p.allImporters,
		Focus:      func(name string) []ir.Span { return p.triggersOf(name).focus },
		Hits:       func(name string) []ir.Span { return p.triggersOf(name).hits },
		Predicates: p.settings.Predicates,
		Declared:   coderule.Declared(p.settings.Sources, p.settings.Sinks, p.settings.Sanitizers),
	})
}

// open returns a file, also through a link, or nil. One that cannot be read is reported when it is scanned.
func (p *project) open(name string) *scan.File {
	p.mutex.Lock()
	file, ok := p.kept[name]
	p.mutex.Unlock()
	if ok {
		return file
	}
	file, err := p.tree.Open(name)
	if err != nil {
		if target, info := p.tree.Resolve(name); info != nil && target != name {
			file, _ = p.tree.Open(target)
		}
	}
	if file == nil || file.Binary || len(file.Text) > maxSize {
		return nil
	}
	hasComment := p.kept != nil && mayAllow(file.Text)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.sawComment = p.sawComment || hasComment
	if p.room -= len(file.Text); p.room > 0 {
		p.kept[name] = file
	}
	return file
}

// Read implements flow.Tree.
func (p *project) Read(name string) (string, bool) {
	if file := p.open(name); file != nil {
		return file.Text, true
	}
	return "", false
}

// IsFile implements flow.Tree.
func (p *project) IsFile(name string) bool {
	_, found := slices.BinarySearch(p.Paths(), name)
	return found
}

// List implements flow.Tree.
func (p *project) List(dir string) (names []string) {
	entries, _ := p.tree.ReadDir(dir) // A folder that is not there has no files.
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// Paths implements flow.Tree.
func (p *project) Paths() []string {
	paths, _ := p.tree.Paths() // The scan itself reports a tree that cannot be listed.
	return paths
}
