package flowscan

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
)

const (
	// maxLevels is how many callers up from an edit the sources are looked for.
	maxLevels = 5
	// maxCallingFiles is how many files that mention one level's functions are parsed.
	maxCallingFiles = 60
)

// startsAround returns the places from which a value can come to the edits, and the sinks that they call.
func (p *project) startsAround(edits map[string]edit, changed []string, seeksLeavers bool) map[string][]ir.Span {
	c := climb{project: p, edits: edits, seeksLeavers: seeksLeavers, starts: map[string][]ir.Span{}, sought: map[string]bool{}, outlined: map[string]*outline{}, leading: map[string]map[string]bool{}}
	c.indexOnce = sync.OnceFunc(func() { p.indexNeighbours(changed) })
	spans := map[string][]ir.Span{}
	for name, e := range edits {
		spans[name] = e.spans
	}
	for level := 0; level <= maxLevels && len(spans) > 0; level++ {
		spans = c.step(spans, level)
	}
	return c.starts
}

// climb goes from edited functions to those that call them, by their names, and notes the ones that hold a trigger.
type climb struct {
	*project
	edits map[string]edit
	// seeksLeavers is set if it also goes from the functions that take a value to those that leave it.
	seeksLeavers bool
	indexOnce    func()
	starts       map[string][]ir.Span
	sought       map[string]bool
	outlined     map[string]*outline
	leading      map[string]map[string]bool
}

// step returns the places that mention what some spans declare.
func (c *climb) step(spans map[string][]ir.Span, level int) map[string][]ir.Span {
	next := map[string][]ir.Span{}
	for _, name := range slices.Sorted(maps.Keys(spans)) {
		if level > 0 && c.isTest(name) || level == maxLevels && len(c.triggersOf(name).focus) == 0 {
			continue
		}
		file := c.outlineOf(name)
		own := inOrder(spans[name], nil)
		names := c.enter(file, own, level == 0)
		if level == 0 {
			c.enterCallees(name, file.text, own)
		}
		if c.seeksLeavers && level < maxLevels && !c.isTest(name) {
			c.addLeavers(next, file, own)
			c.addGetters(next, file, own)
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
			} else if found := c.usesIn(other, name, names); len(found) > 0 {
				next[caller] = append(next[caller], found...)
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
	if edited {
		for _, name := range c.edits[file.path].names {
			if name = coderule.FunctionName(name); isCalledByImport(name) {
				name = ""
			}
			seek(name)
		}
	}
	declared := file.parts().functions
	var functions []ir.Span
	for _, fn := range declared {
		if functions = append(functions, fn.Span); !ir.Overlaps(spans, fn.Span) {
			continue
		}
		if ir.Overlaps(focus, fn.Span) {
			c.starts[file.path] = append(c.starts[file.path], fn.Span)
		}
		if !isCalledByImport(fn.name) && (fn.name != "" || len(declared) == 1) {
			seek(fn.name)
		} else if edited {
			seek("")
		}
	}
	functions = inOrder(functions, nil)
	for i := 0; i < len(spans) && len(focus) > 0; i++ {
		for start := int(spans[i].Start); start < min(int(spans[i].End), len(file.text)); {
			line, _, _ := strings.Cut(file.text[start:], "\n")
			if at := ir.At(start, start+len(line)); !ir.Overlaps(functions, at) {
				c.starts[file.path] = append(c.starts[file.path], at)
			}
			start += len(line) + 1
		}
	}
	if len(c.starts[file.path]) > 0 {
		c.starts[file.path] = inOrder(c.starts[file.path], nil)
	}
	return names
}

func isCalledByImport(name string) bool {
	return name == "constructor" || name == "__init__" || name == "default"
}

// enterCallees notes the functions with a trigger that edited code calls, or called. A shell's wrapper is judged by its callers.
func (c *climb) enterCallees(name, text string, spans []ir.Span) {
	words := map[string]bool{}
	var pieces []string
	for _, span := range c.edits[name].removed {
		pieces = append(pieces, textAt(c.edits[name].before, span))
	}
	for _, span := range spans {
		pieces = append(pieces, textAt(text, span))
	}
	for _, piece := range append(pieces, c.importsIn(text)) {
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
		for _, fn := range c.outlineOf(other).parts().functions {
			if words[fn.name] && ir.Overlaps(focus, fn.Span) {
				c.starts[other] = append(c.starts[other], fn.Span)
			}
		}
		if len(c.starts[other]) > 0 {
			c.starts[other] = inOrder(c.starts[other], nil)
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
