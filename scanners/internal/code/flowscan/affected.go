package flowscan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxKept is how many bytes of the files that were read for their imports stay in memory.
const maxKept = 8 << 20

// affected returns the files that hold the sources and the sinks of the findings that a change alters.
// Without a base, those are all whose values pass through the named files.
func (s *scanner) affected(tree, base *scan.Tree, changed []string, settings *scan.Settings) (paths []string) {
	p := s.projectOf(tree, settings, false)
	p.kept, p.room = map[string]*scan.File{}, maxKept
	var old *project
	if base != nil && settings.Change != nil {
		old = s.projectOf(base, settings, false)
		old.kept, old.room = map[string]*scan.File{}, maxKept
	}
	edits, isComparable := p.editsSince(old, changed)
	if len(edits) == 0 {
		return nil
	}
	// An editor asks about a whole file at each keystroke. What that takes from others matters there only if it can have a finding.
	seeksLeavers := old != nil || slices.ContainsFunc(changed, func(name string) bool {
		text, _ := p.Read(name)
		return edits[name].spans != nil && (taint.MayHaveSink(text) || mayAllow(text))
	})
	starts := p.startsAround(edits, changed, seeksLeavers)
	findings := p.analyze(starts).Findings
	if isComparable {
		findings = p.altered(findings, starts, edits, old)
	}
	for _, f := range findings {
		paths = append(append(paths, f.Path), f.Starts...)
		for _, source := range f.Sources {
			paths = append(paths, source.Path)
		}
	}
	return paths
}

// editsSince returns the edits that can alter a flow. They are comparable unless a finding that stays as it
// is may matter too, because there is no base, or an exception for it has come or gone.
func (p *project) editsSince(old *project, changed []string) (edits map[string]edit, isComparable bool) {
	edits, isComparable = map[string]edit{}, old != nil
	for _, name := range changed {
		if !p.language.Owns(name) {
			continue
		}
		text, _ := p.Read(name)
		var before string
		if old != nil {
			before, _ = old.Read(name)
		}
		var e edit
		if old != nil && before != text {
			e = p.editBetween(name, before, text)
		}
		if text != "" && (old == nil || sorted.Has(p.settings.Change.Reviewed, name) || !slices.Equal(allowComments(before), allowComments(text))) {
			e.spans, e.names, isComparable = []ir.Span{ir.At(0, len(text))}, append(e.names, p.editBetween(name, "", text).names...), false
		}
		if len(e.spans)+len(e.names)+len(e.removed) > 0 {
			edits[name] = e
		}
	}
	return edits, isComparable
}

// allowMarkers start the comments that excuse a code finding.
var allowMarkers = [...]string{"pawl:allow code/", "allow-handrolled-containment"}

func mayAllow(text string) bool {
	return strings.Contains(text, allowMarkers[0]) || strings.Contains(text, allowMarkers[1])
}

// allowComments returns each line that may excuse a code finding, with the lines around it.
func allowComments(text string) (comments []string) {
	if !mayAllow(text) {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if mayAllow(line) {
			comments = append(comments, lines[max(i-1, 0):min(i+2, len(lines))]...)
		}
	}
	return comments
}

// altered returns the findings that only one side has, from the same starts. One that has gone matters only
// to an exception, so where there are none, the base is run only from the files that gave findings.
func (p *project) altered(findings []taint.Finding, starts map[string][]ir.Span, edits map[string]edit, old *project) (altered []taint.Finding) {
	change := p.settings.Change
	mayBeExcused := change.HasExceptions || p.sawComment || old.sawComment
	if len(findings) == 0 && !mayBeExcused {
		return nil
	}
	oldStarts := map[string][]ir.Span{}
	for _, f := range findings {
		for _, name := range f.Starts {
			oldStarts[name] = starts[name]
		}
	}
	if mayBeExcused {
		maps.Copy(oldStarts, starts)
	}
	for _, name := range change.Paths {
		if p.language.Owns(name) {
			oldStarts[name] = p.formerSpans(name, starts[name], edits[name], old)
		}
	}
	maps.DeleteFunc(oldStarts, func(_ string, spans []ir.Span) bool { return len(spans) == 0 })
	former := old.analyze(oldStarts).Findings
	balance := map[string]int{}
	for _, f := range former {
		balance[describe(f, change.Paths)]--
	}
	for _, f := range findings {
		balance[describe(f, change.Paths)]++
	}
	for _, f := range findings {
		if balance[describe(f, change.Paths)] > 0 {
			altered = append(altered, f)
		}
	}
	for _, f := range former {
		if mayBeExcused && balance[describe(f, change.Paths)] < 0 {
			altered = append(altered, f)
		}
	}
	return altered
}

// formerSpans returns where the base's version of a changed file has the starts, or what they replace.
func (p *project) formerSpans(name string, starts []ir.Span, e edit, old *project) []ir.Span {
	text, _ := p.Read(name)
	before, _ := old.Read(name)
	spans, from, misses := slices.Clone(e.removed), 0, 0
	for _, start := range starts {
		// The starts are in order, and most are in the base too. One that is not found leaves its findings to the full scans.
		const mostMisses = 64
		piece := textAt(text, start)
		if i := strings.Index(before[from:], piece); i >= 0 {
			spans, from = append(spans, ir.At(from+i, from+i+len(piece))), from+i+len(piece)
		} else if misses++; misses == mostMisses {
			break
		}
	}
	focus := old.triggersOf(name).focus
	return inOrder(slices.DeleteFunc(spans, func(span ir.Span) bool { return !ir.Overlaps(focus, span) }), nil)
}

// describe gives all of a finding but its offsets in the changed files, which are scanned in any case.
func describe(f taint.Finding, changed []string) string {
	var text strings.Builder
	fmt.Fprint(&text, f.Kind, f.Fails, f.Detail, len(f.Sources))
	for _, end := range slices.Concat([]taint.End{{Place: f.Place}}, f.Sources, f.Sinks) {
		if sorted.Has(changed, end.Path) {
			end.Span = ir.Span{}
		}
		fmt.Fprint(&text, end)
	}
	return text.String()
}
