package flowscan

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	// maxLevels is how many callers up from an edit the sources are looked for.
	maxLevels = 5
	// maxCallingFiles is how many files that mention one level's functions are parsed.
	maxCallingFiles = 60
	// maxKept is how many bytes of the files that were read for their imports stay in memory.
	maxKept = 8 << 20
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
	c := climb{project: p, starts: map[string][]ir.Span{}, sought: map[string]bool{}, outlined: map[string]*outline{}}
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
	indexOnce func()
	starts    map[string][]ir.Span
	sought    map[string]bool
	outlined  map[string]*outline
}

// step returns the places that mention what some spans declare.
func (c *climb) step(spans map[string][]ir.Span, level int) map[string][]ir.Span {
	next := map[string][]ir.Span{}
	for _, name := range slices.Sorted(maps.Keys(spans)) {
		if level > 0 && c.isTest(name) || level == maxLevels && len(c.triggersOf(name).focus) == 0 {
			continue
		}
		file := c.outlineOf(name)
		if _, parsed := file.functions(); !parsed {
			continue
		}
		own := inOrder(spans[name], nil)
		names := c.enter(file, own, level == 0)
		if level == 0 {
			c.enterCallees(name, file.text, own)
		}
		if level == maxLevels || len(names) == 0 {
			continue
		}
		byImport := slices.Contains(names, "")
		for _, caller := range c.mayCall(name, names) {
			if len(next) >= maxCallingFiles && next[caller] == nil {
				break
			}
			other := c.outlineOf(caller)
			if byImport && caller != name {
				next[caller] = append(next[caller], ir.At(0, len(other.text)))
			} else if found := other.appendMentions(next[caller], names); found != nil {
				next[caller] = found
			}
		}
	}
	return next
}

func (c *climb) outlineOf(name string) *outline {
	if c.outlined[name] == nil {
		text, _ := c.Read(name)
		c.outlined[name] = c.outlines.of(c.language, name, text)
	}
	return c.outlined[name]
}

// enter notes the functions in some spans that are worth running, and returns the names by which the spans' code is
// reached that have not been sought before. "" stands for code that is reached by importing the file.
func (c *climb) enter(file *outline, spans []ir.Span, edited bool) (names []string) {
	focus := c.triggersOf(file.path).focus
	seek := func(name string) {
		if key := file.path + " " + name; !c.sought[key] {
			c.sought[key], names = true, append(names, name)
		}
	}
	declared, _ := file.functions()
	var functions []ir.Span
	for _, fn := range declared {
		if functions = append(functions, fn.Span); !ir.Overlaps(spans, fn.Span) {
			continue
		}
		if ir.Overlaps(focus, fn.Span) {
			c.starts[file.path] = append(c.starts[file.path], fn.Span)
		}
		if fn.name != "constructor" && fn.name != "__init__" && fn.name != "default" && (fn.name != "" || len(declared) == 1) {
			seek(fn.name)
		} else if edited {
			seek("")
		}
	}
	functions = inOrder(functions, nil)
	for _, span := range spans {
		if len(focus) == 0 && !edited {
			break
		}
		for start := int(span.Start); start < int(span.End); {
			line, _, _ := strings.Cut(file.text[start:], "\n")
			if at := ir.At(start, start+len(line)); !ir.Overlaps(functions, at) {
				if len(focus) > 0 {
					c.starts[file.path] = append(c.starts[file.path], at)
				}
				if target, _, ok := strings.Cut(line, "="); ok && edited {
					target, _, _ = strings.Cut(target, ":")
					if words := strings.FieldsFunc(target, isNotInName); len(words) > 0 {
						seek(words[len(words)-1])
					}
				}
			}
			start += len(line) + 1
		}
	}
	if len(c.starts[file.path]) > 0 {
		c.starts[file.path] = inOrder(c.starts[file.path], nil)
	}
	return names
}

// enterCallees notes the functions with a trigger that edited code calls. A shell's wrapper is judged by its callers.
func (c *climb) enterCallees(name, text string, spans []ir.Span) {
	words := map[string]bool{}
	for _, piece := range []string{c.importsIn(text), text[spans[0].Start:spans[0].End]} {
		for word := range strings.FieldsFuncSeq(piece, isNotInName) {
			words[word] = true
		}
	}
	opened := 0
	for _, other := range c.ownPaths() {
		isNear := words[c.importedAs(other)] || other == name || c.language.DetachedMethods && path.Dir(other) == path.Dir(name)
		if !isNear || c.isTest(other) {
			continue
		}
		if opened++; opened > maxCallingFiles {
			return
		}
		focus := c.triggersOf(other).focus
		if len(focus) == 0 {
			continue
		}
		functions, _ := c.outlineOf(other).functions()
		for _, fn := range functions {
			if words[fn.name] && ir.Overlaps(focus, fn.Span) {
				c.starts[other] = inOrder(c.starts[other], []ir.Span{fn.Span})
			}
		}
	}
}

// mayCall returns the files that can use some names of a file, its own first.
func (c *climb) mayCall(name string, names []string) []string {
	files := append([]string{name}, c.workspace().Resolve(name, flow.Siblings).Files...)
	isShared := slices.ContainsFunc(names, func(name string) bool { return !c.language.Private(name) })
	if isShared && !c.isTest(name) {
		c.indexOnce()
		files = append(files, c.reach([]string{name}, c.hops())...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		repeated := seen[file]
		seen[file] = true
		return repeated || file != name && c.isTest(file)
	})
}

// hops is how many imports lie between a function and its caller. Go has no files that only export others again.
func (p *project) hops() int {
	if p.language.DetachedMethods {
		return 1
	}
	return 2
}
