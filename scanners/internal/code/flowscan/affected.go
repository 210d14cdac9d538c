package flowscan

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	// maxLevels is how many callers up from an edit the sources are looked for.
	maxLevels = 5
	// maxCallingFiles is how many files that mention one level's functions are parsed.
	maxCallingFiles = 60
	maxKept         = 24 << 20
)

// affected returns the files that hold the sources and the sinks of the values that pass through an edit.
func (s *scanner) affected(tree, base *scan.Tree, changed []string, settings *scan.Settings) (paths []string) {
	p := s.projectOf(tree, settings, false)
	p.kept, p.room = map[string]*scan.File{}, maxKept
	edits := map[string][]ir.Span{}
	for _, name := range changed {
		if !s.language.Owns(name) {
			continue
		}
		if text, ok := p.Read(name); ok {
			edits[name] = []ir.Span{editIn(text, base, name)}
		}
	}
	if len(edits) == 0 {
		return nil
	}
	c := climb{project: p, workspace: s.language.Open(p), starts: map[string][]ir.Span{}, sought: map[string]bool{}}
	c.indexOnce = sync.OnceFunc(func() { p.indexNeighbours(changed) })
	for level := 0; level <= maxLevels && len(edits) > 0; level++ {
		edits = c.step(edits, level)
	}
	for _, f := range p.analyze(c.starts).Findings {
		paths = append(append(paths, f.Path), f.Starts...)
		if len(f.Steps) > 0 {
			paths = append(paths, f.Steps[0].Path)
		}
	}
	return paths
}

// editIn returns the whole lines of a text that lie between its first and its last difference from the base's.
func editIn(text string, base *scan.Tree, name string) ir.Span {
	var old string
	// An allow comment is unused unless all that reaches its line is seen.
	if base != nil && !strings.Contains(text, "pawl:allow code/") {
		if file, err := base.Open(name); err == nil {
			old = file.Text
		}
	}
	start, end := 0, len(text)
	for start < min(len(old), len(text)) && old[start] == text[start] {
		start++
	}
	for i := len(old); i > start && end > start && old[i-1] == text[end-1]; i-- {
		end--
	}
	rest, _, _ := strings.Cut(text[end:], "\n")
	return ir.At(strings.LastIndexByte(text[:start], '\n')+1, min(end+len(rest)+1, len(text)))
}

// climb goes from edited functions to those that call them, by their names, and notes the ones that hold a trigger.
type climb struct {
	*project
	workspace flow.Workspace
	indexOnce func()
	starts    map[string][]ir.Span
	sought    map[string]bool
}

// step returns the places that mention what some spans declare.
func (c *climb) step(spans map[string][]ir.Span, level int) map[string][]ir.Span {
	next := map[string][]ir.Span{}
	for _, name := range slices.Sorted(maps.Keys(spans)) {
		text, _ := c.Read(name)
		file, err := c.language.Lower(name, text)
		if err != nil || level > 0 && c.workspace.Role(name) == flow.Test {
			continue
		}
		own := inOrder(spans[name], nil)
		names := c.enter(file, own, level == 0)
		if level == 0 {
			c.enterCallees(name, text, own)
		}
		if level == maxLevels || len(names) == 0 {
			continue
		}
		for _, caller := range c.mayCall(name, names) {
			if len(next) >= maxCallingFiles && next[caller] == nil {
				break
			}
			text, _ := c.Read(caller)
			for _, called := range names {
				if found := taint.Mentions(text, called); len(found) > 0 {
					next[caller] = append(next[caller], found...)
				} else if called == "" && caller != name {
					next[caller] = append(next[caller], ir.At(0, len(text)))
				}
			}
		}
	}
	return next
}

// enter notes the functions in some spans that are worth running, and returns the names by which the spans' code is
// reached that have not been sought before. "" stands for code that is reached by importing the file.
func (c *climb) enter(file *ir.File, spans []ir.Span, edited bool) (names []string) {
	focus := c.triggersOf(file.Path).focus
	seek := func(name string) {
		if key := file.Path + " " + name; !c.sought[key] {
			c.sought[key], names = true, append(names, name)
		}
	}
	var functions []ir.Span
	for _, fn := range file.Funcs {
		if functions = append(functions, fn.Span); !ir.Overlaps(spans, fn.Span) {
			continue
		}
		if ir.Overlaps(focus, fn.Span) {
			c.starts[file.Path] = inOrder(c.starts[file.Path], []ir.Span{fn.Span})
		}
		if fn.Name != "constructor" && fn.Name != "__init__" && fn.Name != "default" && (fn.Name != "" || len(file.Funcs) == 1) {
			seek(fn.Name)
		} else if edited {
			seek("")
		}
	}
	functions = inOrder(functions, nil)
	for _, span := range spans {
		for start := int(span.Start); start < int(span.End); {
			line, _, _ := strings.Cut(file.Text[start:], "\n")
			if at := ir.At(start, start+len(line)); !ir.Overlaps(functions, at) {
				if len(focus) > 0 {
					c.starts[file.Path] = append(c.starts[file.Path], at)
				}
				if declared, _, ok := strings.Cut(line, "="); ok && edited {
					declared, _, _ = strings.Cut(declared, ":")
					if words := strings.FieldsFunc(declared, isNotInName); len(words) > 0 {
						seek(words[len(words)-1])
					}
				}
			}
			start += len(line) + 1
		}
	}
	if len(c.starts[file.Path]) > 0 {
		c.starts[file.Path] = inOrder(c.starts[file.Path], nil)
	}
	return names
}

// enterCallees notes the functions with a trigger that edited code calls. A shell's wrapper is judged by its callers.
func (c *climb) enterCallees(name, text string, spans []ir.Span) {
	words := map[string]bool{}
	for _, piece := range append(c.importsIn(text), text[spans[0].Start:spans[0].End]) {
		for word := range strings.FieldsFuncSeq(piece, isNotInName) {
			words[word] = true
		}
	}
	opened := 0
	for _, other := range c.ownPaths() {
		isNear := words[c.importedAs(other)] || other == name || c.language.DetachedMethods && path.Dir(other) == path.Dir(name)
		if !isNear || c.workspace.Role(other) == flow.Test {
			continue
		}
		if opened++; opened > maxCallingFiles {
			return
		}
		focus := c.triggersOf(other).focus
		if len(focus) == 0 {
			continue
		}
		text, _ := c.Read(other)
		if file, err := c.language.Lower(other, text); err == nil {
			for _, fn := range file.Funcs {
				if words[fn.Name] && ir.Overlaps(focus, fn.Span) {
					c.starts[other] = inOrder(c.starts[other], []ir.Span{fn.Span})
				}
			}
		}
	}
}

// mayCall returns the files that can use some names of a file, its own first.
func (c *climb) mayCall(name string, names []string) []string {
	files := append([]string{name}, c.workspace.Resolve(name, flow.Siblings).Files...)
	isShared := slices.ContainsFunc(names, func(name string) bool { return !c.language.Private(name) })
	if isShared && c.workspace.Role(name) != flow.Test {
		c.indexOnce()
		files = append(files, c.reach([]string{name}, c.hops())...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		repeated := seen[file]
		seen[file] = true
		return repeated || file != name && c.workspace.Role(file) == flow.Test
	})
}

// hops is how many imports lie between a function and its caller. Go has no files that only export others again.
func (p *project) hops() int {
	if p.language.DetachedMethods {
		return 1
	}
	return 2
}
