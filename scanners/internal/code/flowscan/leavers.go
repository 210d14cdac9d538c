package flowscan

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

// maxLeavers is how many files, nearest first, are searched for the code that leaves a value which another takes.
const maxLeavers = 400

// addLeavers adds the places that leave a value under the names by which the functions in some spans take one, as from a
// channel or a request's context, or leave one.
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
		for name, part := range c.handedOverIn(file.text, ir.At(start-len(before)+strings.LastIndexByte(before, '\n')+1, int(piece.End))) {
			if key := "left " + path.Dir(file.path) + " " + name; !c.sought[key] {
				c.sought[key], names, isFar = true, append(names, name), isFar || part != flow.TakesNearby
			}
		}
	}
	if len(names) == 0 {
		return
	}
	others := c.nearest([]string{file.path})
	for _, name := range others[:min(len(others), maxLeavers)] {
		if !isFar && path.Dir(name) != path.Dir(file.path) || c.isTest(name) {
			continue
		}
		other := c.outlineOf(name)
		for _, at := range other.appendMentions(nil, names) {
			if c.language.Handover(other.text[:at.Start], textAt(other.text, at), other.text[at.End:]) == flow.Leaves {
				next[name] = append(next[name], at)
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
		if !slices.ContainsFunc(c.language.Getters, func(sign string) bool { return strings.Contains(other.text, sign) }) {
			continue
		}
		for _, fn := range other.parts().functions {
			if called[fn.name] && fn.End-fn.Start < short {
				c.addLeavers(next, other, []ir.Span{fn.Span})
			}
		}
	}
}

// handedOverIn returns the names under which a span of a text may take or leave a value.
func (c *climb) handedOverIn(text string, span ir.Span) map[string]flow.Handover {
	taken := map[string]flow.Handover{}
	for start, last := int(span.Start), min(int(span.End), len(text)); start < last; start++ {
		ends := isNotInWord
		if start > 0 && slices.Contains([]byte(`"'`), text[start-1]) {
			ends = func(r rune) bool { return isNotInName(r) && r != ':' && r != '.' }
		}
		end := start + strings.IndexFunc(text[start:min(start+100, last)]+" ", ends)
		if name := text[start:end]; name != "" {
			if part := c.language.Handover(text[:start], name, text[end:]); part != 0 {
				taken[name] = part
			}
		}
		start = end
	}
	return taken
}
