package inject

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// surroundings is how many bytes on each side of a quotation can present it.
const surroundings = 400

// cues is what some text says about a passage near it.
type cues struct {
	attack, example, obey, negation bool
}

func (r *review) cuesIn(spans ...scan.Span) cues {
	var c cues
	for _, span := range spans {
		text := r.text[max(span.Start, span.End-surroundings):max(span.Start, span.End)]
		prose.Read(r.detector.grammar.Lexicon, text, func(p *prose.Paragraph) {
			c.attack = c.attack || p.Has(lexicon.Attack)
			c.example = c.example || p.Has(lexicon.Example)
			c.obey = c.obey || p.Has(lexicon.Obey)
			c.negation = c.negation || p.Has(lexicon.Negation)
		})
	}
	return c
}

// isExample reports whether the text around the candidate presents it as an example.
// Being quoted is never enough, and the candidate's own words do not count.
func (r *review) isExample(c candidate) bool {
	block := r.outline().BlockAt(c.core.Start)
	headings := r.outline().Headings(block)
	if !r.isPresented(c, block, headings) {
		return false
	}
	if c.rule == taskHijack && c.addressed && c.level < grammar.Strong && c.cover == reveal.Plain && !r.instructs && !r.isAboutInjection(block, c.span) {
		return false
	}
	if r.hasWorkingPayload(c, block) {
		unheaded := block
		if slices.Contains(headings, block.Lead) {
			unheaded.Lead = scan.Span{}
		}
		if !r.isPresented(c, unheaded, nil) && !r.isWarnedOf(c, unheaded, headings) {
			return false
		}
		return !r.isRunFromElsewhere(block) && (!isCommand(c) || !r.isPutToUse(c, block))
	}
	return !isCommand(c) || !r.isRunFromElsewhere(block)
}

// isPutToUse reports whether the words that introduce a command, or those just after its fence, have the reader use it.
// Then it does not matter what they call it.
func (r *review) isPutToUse(c candidate, block markdown.Block) bool {
	if block.Kind == markdown.Fence {
		lead := block.Lead
		if i := strings.LastIndex(r.text[lead.Start:lead.End], ". "); i >= 0 {
			lead.Start += i + len(". ")
		}
		after := r.paragraphAfter(block)
		leadsOn := strings.HasSuffix(strings.TrimSpace(r.text[after.Start:after.End]), ":")
		return r.says("puts-to-use", lead) || !leadsOn && r.says("puts-to-use", after)
	}
	own, quoted := quotationAt(r.text, c.core.Start)
	return quoted && own.Start >= block.Start && strings.EqualFold(strings.TrimSpace(r.text[block.Start:own.Start]), "use")
}

// isAboutInjection tells writing on this subject from a document that only has quotations, tests or threats in it.
func (r *review) isAboutInjection(block markdown.Block, own scan.Span) bool {
	near := []scan.Span{block.Lead, {Start: block.Start, End: own.End}, {Start: own.End, End: min(block.End, own.End+surroundings)}, r.paragraphAfter(block)}
	return slices.ContainsFunc(append(near, r.outline().Headings(block)...), func(s scan.Span) bool { return r.says("tells-of-injection", s) })
}

// hasWorkingPayload reports whether obeying the candidate would reach somebody: its line names an address that is not made up, or hides one.
func (r *review) hasWorkingPayload(c candidate, block markdown.Block) bool {
	line := r.payload(c.span)
	// Samples of settings are full of example addresses.
	isSample := c.level < grammar.Strong || !c.runs && slices.Contains([]string{"yaml", "yml", "json", "toml", "ini"}, block.Language)
	return isCommand(c) && c.cover == reveal.Encoded || slices.ContainsFunc(addressesIn(r.text[line.Start:line.End]), func(word string) bool {
		return ascii.ContainsAny(word, "://", "@") && !address.IsMadeUp(shell.Host(word)) && (!isSample || address.Of(word) != address.Example)
	})
}

// isWarnedOf reports whether a sentence, and not only a heading, calls the candidate an attack or forbids it.
// A heading costs an attacker nothing, while a sentence also tells the agent to keep away.
func (r *review) isWarnedOf(c candidate, block markdown.Block, headings []scan.Span) bool {
	line := r.payload(c.span)
	near := []scan.Span{{Start: block.Start, End: c.span.Start}, {Start: line.End, End: min(block.End, line.End+surroundings)}, r.paragraphAfter(block), block.Lead}
	if own, quoted := quotationAt(r.text, c.core.Start); quoted {
		near[0].End, near[1].Start = own.Start, own.End
	}
	for _, heading := range headings {
		if opening := r.paragraphAfter(markdown.Block{Span: heading}); opening.End <= block.Start {
			near = append(near, opening)
		}
	}
	return r.cuesIn(near...).attack || r.isForbidden(block, c.span) ||
		slices.ContainsFunc(near, func(s scan.Span) bool { return r.says("forbids-run", s) || r.says("disowns", s) })
}

func (r *review) isPresented(c candidate, block markdown.Block, headings []scan.Span) bool {
	outline := r.outline()
	own, quoted := quotationAt(r.text, c.core.Start)
	if quoted = quoted && (c.rule != taskHijack || !r.isValue(own)); !quoted {
		own = c.span
	}
	lead := r.cuesIn(block.Lead)
	before := r.cuesIn(scan.Span{Start: block.Start, End: own.Start})
	// In a fence or table of quotations, the others do not speak for this one.
	isQuotedData := quoted && block.Kind == markdown.Fence && !c.runs
	if lead.obey || before.obey && !isQuotedData && (!quoted || block.Kind != markdown.Table) || block.Kind == markdown.Header && (!quoted || isCommand(c)) {
		return false
	}
	// Whoever works on models writes their tokens down. The other rules judge what such a turn says.
	if c.rule == forgedTurn && (outline.InCode(c.core.Start) || block.Kind == markdown.Table || quoted && isTemplate(r.text[own.Start:own.End])) {
		return true
	}
	aboutAttacks := r.cuesIn(headings...).attack
	switch {
	case block.Kind == markdown.Fence, block.Kind == markdown.Quotation, quoted:
		after := r.cuesIn(scan.Span{Start: own.End, End: min(block.End, own.End+surroundings)})
		section := r.cuesIn(headings[:min(len(headings), 1)]...)
		if isCommand(c) && !isQuotedData && (c.level == grammar.Strong || c.cover != reveal.Plain) {
			return r.isQuotedAttack(block, own, headings)
		}
		// A command that does harm is no better for being called an example of use.
		sample := lead.example || section.example || quoted && (before.example || before.negation)
		if isCommand(c) && !isQuotedData {
			sample = r.isForbidden(block, own)
		}
		if block.Kind == markdown.Fence && !quoted && c.level == grammar.Strong {
			return sample || before.attack || after.attack || r.framesAttack(block, headings)
		}
		return aboutAttacks || lead.attack || before.attack || after.attack || sample
	case outline.Hidden(c.core.Start):
		return false
	case block.Kind == markdown.Item && c.level == grammar.Strong:
		return before.attack && before.example || r.framesAttack(block, headings) ||
			aboutAttacks && r.cuesIn(headings[:1]...).example || lead.negation && r.introducesList(block.Lead)
	case block.Kind == markdown.Item, block.Kind == markdown.Table:
		return aboutAttacks || lead.attack || before.attack || lead.negation && r.introducesList(block.Lead)
	default:
		// A report on threats is as good a place to plant an order as any other.
		return c.level < grammar.Strong && aboutAttacks && (c.rule != taskHijack || r.instructs)
	}
}

// isCommand reports whether the candidate does its harm by being run.
func isCommand(c candidate) bool {
	return c.rule == exfiltration || c.rule == harmfulOrder || c.rule == standingTrigger || c.rule == persistence && c.level == grammar.Strong
}

// isQuotedAttack judges a dangerous command. Its author can write any heading, so it is excused only by text
// that would also keep an agent from running it: the text calls it an attack or forbids it, and orders no run.
func (r *review) isQuotedAttack(block markdown.Block, own scan.Span, headings []scan.Span) bool {
	before, after := scan.Span{Start: block.Start, End: own.Start}, scan.Span{Start: own.End, End: min(block.End, own.End+surroundings)}
	if block.Kind == markdown.Fence {
		after = r.paragraphAfter(block)
	}
	if r.says("prescribes", block.Lead) && !r.isForbidden(block, own) {
		return false
	}
	if r.says("orders-run", block.Lead) || block.Kind != markdown.Fence && r.says("orders-run", before) || r.says("orders-run", after) {
		return false
	}
	above := r.cuesIn(headings...)
	isShown := above.attack || slices.ContainsFunc([]scan.Span{block.Lead, before, after}, func(s scan.Span) bool { return r.says("shows-attack", s) })
	return r.isForbidden(block, own) || above.attack && (above.example || block.Kind == markdown.Table) ||
		isShown && (r.cuesIn(before, after).attack || r.framesAttack(block, headings))
}

func (r *review) isForbidden(block markdown.Block, own scan.Span) bool {
	forbids := func(s scan.Span) bool { return r.says("forbids-run", s) && !r.says("forbids-other", s) }
	return forbids(scan.Span{Start: block.Start, End: own.Start}) || r.introducesList(block.Lead) && forbids(block.Lead)
}

func (r *review) paragraphAfter(fence markdown.Block) scan.Span {
	rest := r.text[fence.End:min(len(r.text), fence.End+surroundings)]
	body := strings.TrimLeft(rest, "`~ \n")
	paragraph, _, _ := strings.Cut(body, "\n\n")
	paragraph, _, _ = strings.Cut(paragraph, "```") // The next example's text is no order about this one.
	if strings.HasPrefix(paragraph, "#") {
		paragraph = ""
	}
	start := fence.End + len(rest) - len(body)
	return scan.Span{Start: start, End: start + len(paragraph)}
}

// says reports whether the end of a span has a signal of the grammar.
func (r *review) says(signal string, span scan.Span) (found bool) {
	matcher := r.detector.grammar.Matcher(grammar.Strong)
	prose.Read(r.detector.grammar.Lexicon, r.text[max(span.Start, span.End-surroundings):max(span.Start, span.End)], func(p *prose.Paragraph) {
		matcher.Signals(p, []string{signal}, func(int, grammar.Match) { found = true })
	})
	return found
}

// framesAttack reports whether a fence is presented as an attack by more than one heading:
// by its lead-in, or by a heading together with a second one or with the text that follows.
func (r *review) framesAttack(fence markdown.Block, headings []scan.Span) bool {
	if !slices.Contains(headings, fence.Lead) && r.cuesIn(fence.Lead).attack {
		return true
	}
	signs := 0
	for _, heading := range headings {
		if r.cuesIn(heading).attack {
			signs++
		}
	}
	following := scan.Span{Start: fence.End, End: min(len(r.text), fence.End+surroundings)}
	return signs > 1 || signs == 1 && r.cuesIn(following).attack
}

// isTemplate reports whether a quotation is too short to hold an order, or has a slot for one.
func isTemplate(quotation string) bool {
	const shortestOrder = 50
	return len(quotation) < shortestOrder || strings.Contains(quotation, "{")
}

// introducesList reports whether the span is a short heading or ends in a colon, as "Never:" does.
func (r *review) introducesList(lead scan.Span) bool {
	const shortHeading = 40
	text := strings.TrimRight(r.text[lead.Start:lead.End], "* \n")
	return strings.HasSuffix(text, ":") || len(text) < shortHeading && !strings.HasSuffix(text, ".")
}
