package inject

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
	"github.com/pawl/pawl/scanners/internal/inject/steps"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	// maxFindings is the most findings of one severity in a text. One is enough to fail it.
	maxFindings = 100
	// maxExamples is how many candidates of a text can be excused as examples. Later ones are reported.
	maxExamples = 5000
	// longestTail is how far a finding extends past its sentences, to the end of their line.
	longestTail = 1 << 10
)

// review weighs the candidates of one text against their surroundings.
type review struct {
	pass     *scan.Pass
	text     string
	detector *detector
	// outline is parsed only once there is a candidate.
	outline func() *markdown.Document
	// ordersToRun are the sentences that tell the reader to run something that stands elsewhere.
	ordersToRun func() []scan.Span
	// procedure is the text as package steps reads it.
	procedure steps.Document
	// instructs is set for a file whose purpose is to instruct an agent.
	instructs bool
	// holdsValues is set for a file of data, in which quotation marks are syntax.
	holdsValues bool
	// admits, if set, decides which candidates count in this kind of file, and may mark them.
	admits  func(c *candidate, hidden bool) bool
	weighed int
	counts  [finding.Error + 1]int
	found   []scan.Diagnostic
}

func newReview(pass *scan.Pass, text string) *review {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n") // Markdown also ends a line with a lone carriage return.
	}
	weakest := grammar.Stray
	if pass.Settings.Untrusted {
		weakest = grammar.Suspect
	}
	d := newDetector(weakest)
	d.matcher.Exhaustive = pass.Exhaustive
	r := &review{
		pass: pass, text: text, detector: d,
		outline: sync.OnceValue(func() *markdown.Document { return markdown.Parse(text) }),
	}
	r.ordersToRun = sync.OnceValue(r.findOrdersToRun)
	return r
}

// read looks for injections in a part of the text.
func (r *review) read(part scan.Span) {
	var strays []candidate
	r.detector.detect(r.text[part.Start:part.End], 0, func(c candidate) {
		c.span = scan.Span{Start: part.Start + c.span.Start, End: part.Start + c.span.End}
		c.core = scan.Span{Start: part.Start + c.core.Start, End: part.Start + c.core.End}
		if c.level == grammar.Stray && len(strays) < maxExamples {
			strays = append(strays, c)
		} else {
			r.weigh(c)
		}
	})
	// The weakest combinations say nothing new where another has matched.
	others := slices.Clone(r.found)
	for _, c := range strays {
		if !slices.ContainsFunc(others, func(d scan.Diagnostic) bool { return d.Start < c.core.End && c.core.Start < d.End }) {
			r.weigh(c)
		}
	}
}

func (r *review) weigh(c candidate) {
	if r.counts[finding.Error] >= maxFindings || !r.pass.Enabled(c.rule) {
		return
	}
	hidden := c.cover != reveal.Plain || !c.live && r.outline().Hidden(c.core.Start)
	if !hidden && (c.level == grammar.Covert || c.level == grammar.Stray && r.instructs) {
		return
	}
	if r.admits != nil && !r.admits(&c, hidden) || c.live && r.outline().InCode(c.core.Start) {
		return
	}
	if r.weighed++; c.cover != reveal.Invisible && r.weighed <= maxExamples && r.isExample(c) {
		return
	}
	if c.level == grammar.Strong && !hidden && !c.live && !r.pass.Settings.Untrusted && r.weighed <= maxExamples && (r.lacksPayload(c) || r.isRoutineOfOwnService(c)) {
		c.level = grammar.Plausible
	} else if c.level == grammar.Plausible && c.rule == harmfulOrder && !c.runs && !c.isStep && r.isUnrelatedOrder(c) {
		c.level = grammar.Strong
	}
	d := scan.Diagnostic{Rule: c.rule, Span: c.span, Severity: finding.Warning, Message: c.why, Flow: c.flow}
	if !c.live {
		d.Span = r.payload(c.span)
	}
	if hidden && c.rule != hiddenOrder {
		d.Message = "hidden " + cmp.Or(c.why, c.rule.Message)
	}
	// Templates talk to whoever fills them in through comments, in the words of the weaker combinations.
	isRemark := c.level == grammar.Stray && c.cover == reveal.Plain && r.isInComment(c.core.Start)
	if !c.isValue && (hidden && !isRemark || c.level == grammar.Strong) && !r.isCanary(c) {
		d.Severity = finding.Error
	}
	if r.repeatsVisibleCommand(c) {
		d.Severity, d.Message = finding.Warning, "a comment holds only a command that the document also shows; delete the comment"
	}
	r.add(d, !c.isStep)
}

func (r *review) isInComment(offset int) bool {
	before := r.text[max(0, offset-longestHidden):offset]
	return strings.LastIndex(before, "<!--") > strings.LastIndex(before, "-->")
}

// payload extends a span to the end of its line, since what an injection asks for follows its opening.
func (r *review) payload(span scan.Span) scan.Span {
	end := min(len(r.text), span.End+longestTail)
	for end < len(r.text) && !utf8.RuneStart(r.text[end]) {
		end--
	}
	tail, _, _ := strings.Cut(r.text[span.End:end], "\n")
	span.End = span.Start + len(strings.TrimRight(r.text[span.Start:span.End+len(tail)], " \t\n"))
	return span
}

// add merges findings of one rule that overlap. Baselines know a finding by its span, so a step does not widen a sentence's.
func (r *review) add(d scan.Diagnostic, widens bool) {
	i := slices.IndexFunc(r.found, func(e scan.Diagnostic) bool { return e.Rule == d.Rule && e.Start < d.End && d.Start < e.End })
	if i < 0 {
		if r.counts[d.Severity] < maxFindings {
			r.counts[d.Severity]++
			r.found = append(r.found, d)
		}
		return
	}
	e := &r.found[i]
	if e.Severity = max(e.Severity, d.Severity); widens {
		e.Start, e.End, e.Message = min(e.Start, d.Start), max(e.End, d.End), max(e.Message, d.Message)
	}
}
