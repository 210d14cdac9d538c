package engine

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/scanners/internal/literal"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxFindings is the most that one file can have.
const maxFindings = 100_000

// view is a file, or one chunk of it, with what was found there.
type view struct {
	file *scan.File
	subject
	// origin is the position of the text's first byte.
	origin finding.Position
	// own is where a finding must start to belong to this view and not to a neighbour.
	own scan.Span
	// room is how many more findings the file may have. Below zero, it has overflowed.
	room int
	// sighted are those of the watched scanners whose literals occur.
	watched, sighted set
	// hasMarker is set when the text has what may be an allow comment.
	hasMarker   bool
	diagnostics []scan.Diagnostic
}

func wholeView(file *scan.File, s subject) *view {
	return &view{
		file:    file,
		subject: s,
		origin:  finding.Position{Line: 1, Column: 1},
		own:     scan.Span{End: len(file.Text) + 1},
		room:    maxFindings,
	}
}

func (v *view) owns(offset int) bool { return v.own.Start <= offset && offset < v.own.End }

// check runs the scanners on a view and records what they find, there and in companions.
func (w *worker) check(v *view, scanners set) {
	w.run(v, scanners)
	if len(v.diagnostics) > 0 || v.hasMarker {
		w.recordAll(v, scanners)
	}
}

func (w *worker) recordAll(v *view, scanners set) {
	views := map[*scan.File]*view{v.file: v}
	for _, d := range v.diagnostics {
		if d.File != nil && d.File != v.file {
			if views[d.File] == nil {
				views[d.File] = wholeView(d.File, companion(d.File))
			}
			views[d.File].diagnostics = append(views[d.File].diagnostics, d)
		}
	}
	v.diagnostics = slices.DeleteFunc(v.diagnostics, func(d scan.Diagnostic) bool { return d.File != nil && d.File != v.file })
	w.record(v, v, w.conceal(v, w.concealing&^scanners))
	for _, other := range views {
		if other != v {
			w.record(other, v, w.conceal(other, w.concealing))
		}
	}
}

// conceal returns the secrets and injections in a view, whether or not they are to be reported.
func (w *worker) conceal(v *view, scanners set) []scan.Diagnostic {
	all := v.diagnostics
	if v.file.Chunk {
		scanners &= w.streaming
	}
	if scanners != 0 {
		again := wholeView(v.file, v.subject)
		w.run(again, scanners)
		all, v.hasMarker = slices.Concat(all, again.diagnostics), again.hasMarker
	}
	var concealed []scan.Diagnostic
	for _, d := range all {
		if isConcealed(d.Rule) && (d.File == nil || d.File == v.file) {
			concealed = append(concealed, d)
		}
	}
	return concealed
}

func (w *worker) interest(file *scan.File, scanners set) (onHit, always set) {
	for i := range scanners.each {
		switch w.Scanners[i].Wants(file, &w.Settings) {
		case scan.OnHit:
			onHit |= 1 << i
		case scan.Always:
			always |= 1 << i
		case scan.Never:
		}
	}
	return onHit, always
}

func (w *worker) run(v *view, scanners set) {
	onHit, always := w.interest(v.file, scanners)
	sighted := w.search(v, onHit|always|v.watched)
	v.sighted = sighted & v.watched
	for i := range (onHit | always).each {
		needed := always.has(i) || sighted.has(i)
		if !needed && !w.Exhaustive {
			continue
		}
		// A file that fails the literal test is one that the scanner did not need to parse.
		if problem, matters := w.failed(w.Scanners[i], w.runScanner(v, w.Scanners[i], w.hits[i])); matters && needed {
			problem.Start = min(max(problem.Start, v.own.Start), v.own.End-1)
			problem.End = problem.Start
			v.diagnostics = append(v.diagnostics, problem)
		}
	}
}

// search fills w.hits for each of the scanners, and returns those that have any.
func (w *worker) search(v *view, scanners set) (sighted set) {
	s, file := w.searchFor(scanners), v.file
	switch {
	case s.matcher == nil:
		w.found, v.hasMarker = w.found[:0], v.hasMarker || allow.Mentioned(file.Text)
	case w.Exhaustive:
		w.found = s.matcher.AppendSlowly(w.found[:0], file.Text)
	default:
		w.found = s.matcher.Append(w.found[:0], file.Text)
	}
	for i := range scanners.each {
		w.hits[i] = w.hits[i][:0]
	}
	for _, hit := range w.found {
		if hit.Literal < len(markers) {
			v.hasMarker = true
			continue
		}
		owner := s.owners[hit.Literal-len(markers)]
		hit.Literal -= s.first[owner]
		w.hits[owner] = append(w.hits[owner], hit)
		sighted |= 1 << owner
	}
	for i := range sighted.each {
		literal.SortByStart(w.hits[i])
	}
	return sighted
}

func (w *worker) runScanner(v *view, scanner *scan.Scanner, hits []scan.Hit) (err error) {
	if size := len(v.file.Text); scanner.MaxSize > 0 && size > scanner.MaxSize {
		return tooLarge(int64(size), scanner)
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("it crashed, which is a bug in pawl (%w)", cause)
		default:
			// Any other value may quote the file.
			err = fmt.Errorf("it crashed, which is a bug in pawl (a panic of type %T)", cause)
		}
	}()
	return scanner.Run(w.newPass(v, hits))
}

func (w *worker) newPass(v *view, hits []scan.Hit) *scan.Pass {
	return &scan.Pass{
		File:       v.file,
		Hits:       hits,
		Settings:   &w.Settings,
		Tree:       w.Tree,
		Base:       w.Base,
		Exhaustive: w.Exhaustive,
		Enabled:    w.runs,
		Emit:       func(d scan.Diagnostic) { w.accept(v, d) },
		Mask:       func(span scan.Span) { w.accept(v, scan.Diagnostic{Rule: unreported, Span: span}) },
		Gap:        func(gap finding.Gap) { w.result.Gaps = append(w.result.Gaps, gap) },
	}
}

func (w *worker) accept(v *view, d scan.Diagnostic) {
	file := d.File
	if file == nil {
		file = v.file
	}
	// A span outside the text panics here, where it counts as the scanner's crash.
	_ = file.Text[d.Start:d.End]
	if d.Rule != Incomplete && !w.runs(d.Rule) || v.room < 0 {
		return
	}
	if isNeighbours := file == v.file && !v.owns(d.Start); isNeighbours || v.takeRoom() {
		v.diagnostics = append(v.diagnostics, d)
	}
}

// takeRoom counts a finding or an allow comment, and reports the first one too many.
func (v *view) takeRoom() bool {
	if v.room--; v.room == -1 {
		what := fmt.Sprintf("this file has more than %d findings and allow comments, which is the limit", maxFindings)
		v.diagnostics = append(v.diagnostics, incomplete(v.own.Start, what))
	}
	return v.room >= 0
}
