package flowscan

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/text/ascii"
)

// maxLeavingFiles is how many files, nearest first, are searched for the code that leaves a value which another takes.
const maxLeavingFiles = 400

// addLeavers adds the places that leave a value under the names by which the functions in some spans take one, as from a
// channel or a request's context.
func (c *climb) addLeavers(next map[string][]ir.Span, file *outline, spans []ir.Span) {
	var names []string
	isFar := false
	pieces := slices.Clone(spans)
	for _, fn := range file.parts().functions {
		if ir.Overlaps(spans, fn.Span) {
			pieces = append(pieces, fn.Span)
		}
	}
	for _, piece := range inOrder(pieces, nil) {
		// A listener's event is named just before it.
		const reach = 200
		start := min(int(piece.Start), len(file.text))
		before := file.text[max(0, start-reach):start]
		for name, part := range c.takenIn(file.text, ir.At(start-len(before)+strings.LastIndexByte(before, '\n')+1, int(piece.End))) {
			if key := "left " + path.Dir(file.path) + " " + name; !c.sought[key] {
				c.sought[key], names, isFar = true, append(names, name), isFar || part != flow.TakesNearby
			}
		}
	}
	if len(names) == 0 {
		return
	}
	type place struct {
		file string
		ir.Span
	}
	leavers := map[string][]place{}
	others := c.nearest([]string{file.path})
	for _, name := range others[:min(len(others), maxLeavingFiles)] {
		if !isFar && path.Dir(name) != path.Dir(file.path) || c.isTest(name) {
			continue
		}
		other := c.outlineOf(name)
		for _, at := range other.appendMentions(nil, names) {
			if key := textAt(other.text, at); c.language.Handover(other.text[:at.Start], key, other.text[at.End:]) == flow.Leaves {
				leavers[key] = append(leavers[key], place{name, at})
			}
		}
	}
	for _, places := range leavers {
		// The engine does not follow a member that so many set.
		if len(places) <= taint.MaxLeavers || !strings.HasPrefix(c.outlineOf(places[0].file).text[places[0].End:], " = ") {
			for _, at := range places {
				next[at.file] = append(next[at.file], at.Span)
			}
		}
	}
}

// addGetters adds the same for the short functions of other files that some spans call, which may return what they take.
func (c *climb) addGetters(next map[string][]ir.Span, file *outline, spans []ir.Span) {
	const short = 600
	called := map[string]bool{}
	for _, fn := range file.parts().functions {
		if ir.Overlaps(spans, fn.Span) {
			for word := range strings.FieldsFuncSeq(textAt(file.text, fn.Span), isNotInWord) {
				called[word] = true
			}
		}
	}
	opened := 0
	for _, name := range c.ownPaths() {
		if len(called) == 0 || opened == maxCallingFiles {
			return
		}
		if !called[c.importedAs(name)] && path.Dir(name) != path.Dir(file.path) || c.isTest(name) {
			continue
		}
		opened++
		other := c.outlineOf(name)
		if !ascii.ContainsAny(other.text, c.language.Getters...) {
			continue
		}
		for _, fn := range other.parts().functions {
			if called[fn.name] && fn.End-fn.Start < short {
				c.addLeavers(next, other, []ir.Span{fn.Span})
			}
		}
	}
}

// takenIn returns the names under which a span of a text may take a value.
func (c *climb) takenIn(text string, span ir.Span) map[string]flow.Handover {
	taken := map[string]flow.Handover{}
	for start, last := int(span.Start), min(int(span.End), len(text)); start < last; start++ {
		ends := isNotInWord
		if start > 0 && slices.Contains([]byte(`"'`), text[start-1]) {
			ends = func(r rune) bool { return isNotInName(r) && r != ':' && r != '.' }
		}
		end := start + strings.IndexFunc(text[start:min(start+100, last)]+" ", ends)
		if name := text[start:end]; name != "" {
			if part := c.language.Handover(text[:start], name, text[end:]); part > flow.Leaves {
				taken[name] = part
			}
		}
		start = end
	}
	return taken
}
