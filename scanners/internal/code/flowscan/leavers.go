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

// addLeavers adds the places that leave what the functions in some spans take, as from a channel or a request's context.
func (c *climb) addLeavers(next map[string][]ir.Span, file *outline, spans []ir.Span) {
	var names []string
	isFar := false
	for _, fn := range file.parts().functions {
		if !ir.Overlaps(spans, fn.Span) {
			continue
		}
		for name, part := range c.takenIn(file.text, fn.Span) {
			if key := "left " + path.Dir(file.path) + " " + name; !c.sought[key] {
				c.sought[key], names, isFar = true, append(names, name), isFar || part == flow.Takes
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
