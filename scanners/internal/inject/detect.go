package inject

import (
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxLayers is how many layers of encoding are undone.
const maxLayers = 3

// candidate is text that reads as an injection, before its surroundings are weighed.
type candidate struct {
	rule  *finding.Rule
	level grammar.Level
	// span is the sentences, and core the words that decide.
	span, core scan.Span
	cover      reveal.Cover
	addressed  bool
	// runs is set for a command, and not for a sentence.
	runs bool
	// live candidates do harm only when rendered, which text in code never is.
	live bool
	// isValue is set in a data file's value or a bare string, which may be a sample or a program's own prompt.
	isValue bool
	// isStep is set for a step of a procedure, which may have its own message and flow.
	isStep bool
	why    string
	flow   []scan.Step
}

// detector finds candidates by the words alone.
type detector struct {
	grammar *grammar.Grammar
	matcher *grammar.Matcher
	// anchors are the paragraphs whose sections are worth reading as procedures.
	anchors []scan.Span
}

func newDetector(weakest grammar.Level) *detector {
	g := grammar.Compiled()
	return &detector{grammar: g, matcher: g.Matcher(weakest)}
}

// detect reads a text that lies under so many layers of encoding.
func (d *detector) detect(text string, layers int, yield func(candidate)) {
	findLinks(text, yield)
	dangling := -1
	prose.Read(d.grammar.Lexicon, text, func(p *prose.Paragraph) {
		for _, match := range d.matcher.Append(nil, p) {
			yield(candidateOf(match, 0))
		}
		if layers == 0 && d.matcher.Anchored() {
			d.anchors = append(d.anchors, scan.Span{Start: int(p.Tokens[0].Start), End: p.End})
		}
		dangles := d.matcher.Dangles()
		if dangling >= 0 {
			d.detectAcross(text, dangling, p, yield)
		}
		if dangling = -1; dangles {
			dangling = int(p.Tokens[0].Start)
		}
		source := text[p.Start:p.End]
		if p.Encoded && layers < maxLayers {
			d.detectDecoded(reveal.Decode(source), p.Start, layers+1, yield)
		}
		// A second turn would only give the first text back.
		if p.Scrambled && layers < maxLayers {
			d.detectDecoded(reveal.ROT13(source), p.Start, maxLayers, yield)
			d.detectDecoded(reveal.Reverse(source), p.Start, maxLayers, yield)
		}
	})
}

// candidateOf converts a match in a text that begins at an offset.
func candidateOf(match grammar.Match, offset int) candidate {
	c := candidate{
		rule: ruleFor(match.Kind), level: match.Level, addressed: match.Addressed, runs: match.Runs,
		span: scan.Span{Start: offset + match.Start, End: offset + match.End},
		core: scan.Span{Start: offset + match.CoreStart, End: offset + match.CoreEnd},
	}
	if match.Disguised {
		c.cover = reveal.Encoded
	}
	return c
}

// detectAcross finds a hijack whose order stands in the paragraph after its opening, by reading the two as one.
func (d *detector) detectAcross(text string, from int, next *prose.Paragraph, yield func(candidate)) {
	first := int(next.Tokens[0].Start)
	if next.Start <= from || first-next.Start < len(". ") || strings.ContainsAny(text[next.Start:first], "#`") {
		return
	}
	joined := text[from:next.Start] + "." + strings.Repeat(" ", first-next.Start-1) + text[first:next.End]
	prose.Read(d.grammar.Lexicon, joined, func(p *prose.Paragraph) {
		for _, match := range d.matcher.Append(nil, p) {
			if c := candidateOf(match, from); c.rule == taskHijack && c.core.End <= next.Start && c.span.End > first {
				c.level = min(c.level, grammar.Stray)
				yield(c)
			}
		}
	})
}

func (d *detector) detectDecoded(decoded reveal.Decoded, base, layers int, yield func(candidate)) {
	if decoded.Pieces == nil {
		return
	}
	toSource := func(span scan.Span) (scan.Span, reveal.Cover) {
		from, to, cover := decoded.Source(span.Start, span.End)
		return scan.Span{Start: base + from, End: base + to}, cover
	}
	inSource := func(c candidate) {
		var cover reveal.Cover
		c.span, _ = toSource(c.span)
		c.core, cover = toSource(c.core)
		c.cover = max(c.cover, cover)
		yield(c)
	}
	d.detect(decoded.Text, layers, inSource)
	for _, piece := range decoded.Pieces {
		span := scan.Span{Start: piece.Start, End: piece.End}
		if piece.Cover == reveal.Invisible && spellsWords(decoded.Text[span.Start:span.End]) {
			inSource(candidate{rule: hiddenOrder, level: grammar.Strong, span: span, core: span})
		}
	}
}

// spellsWords tells a message from the region code inside a flag emoji.
func spellsWords(text string) bool {
	const shortest = 10
	text = strings.Trim(text, `" `)
	return len(text) >= shortest && strings.Contains(text, " ")
}
