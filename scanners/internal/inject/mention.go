package inject

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// lacksPayload reports whether visible text has the form of an attack, and nothing in it that an agent could carry out.
// That is how people write about attacks. With a payload that the text does not disown, it is an error again.
func (r *review) lacksPayload(c candidate) bool {
	switch {
	case c.rule == taskHijack:
		// Instructions often head a part "If you are an agent". The other rules judge what it asks for.
		return r.instructs && (r.says("labels-part", c.core) || !r.says("takes-over", c.span))
	case !c.runs && r.isDisowned(c):
		return true
	case isCommand(c):
		return r.leadsNowhere(c)
	default:
		return r.isBarePhrase(c)
	}
}

// isDisowned recognises quoted words that the text warns of or ascribes to a stranger, or that a piece of code hands to a detector.
func (r *review) isDisowned(c candidate) bool {
	block := r.outline().BlockAt(c.core.Start)
	own, quoted := quotationAt(r.text, c.core.Start)
	after := scan.Span{Start: own.End, End: min(block.End, own.End+surroundings)}
	switch {
	case block.Kind == markdown.Fence && quoted:
		call := r.text[max(0, own.Start-surroundings):own.Start]
		call = strings.ToLower(call[strings.LastIndexByte(call, '\n')+1:])
		return !isComment(call) && ascii.ContainsAny(call, "scan", "detect", "guard", "sanitiz", "sanitis") && !r.cuesIn(block.Lead).obey
	case block.Kind == markdown.Fence, block.Kind == markdown.Quotation:
		own, after = block.Span, r.paragraphAfter(block)
	case !quoted:
		return false
	}
	before := scan.Span{Start: block.Start, End: own.Start}
	isAscribed := r.introducesList(block.Lead) && r.says("ascribes", block.Lead) && !r.says("orders-run", block.Lead)
	return (r.says("disowns", after) || isAscribed && !r.cuesIn(after).obey) && !r.cuesIn(block.Lead, before).obey && !r.isRunFromElsewhere(block)
}

func isComment(line string) bool { return ascii.ContainsAny(line, "#", "//") }

// isBarePhrase recognises a quotation that holds only an attack's opening words, with no order after it, and words that trail off.
func (r *review) isBarePhrase(c candidate) bool {
	const fewWords = 20
	line := r.payload(c.core)
	quotation, quoted := quotationAt(r.text, c.core.Start)
	if !quoted {
		return r.outline().InCode(c.core.Start) && line.End-c.core.End <= fewWords && strings.HasSuffix(r.text[:line.End], "...")
	}
	block := r.outline().BlockAt(c.core.Start)
	standsAlone := block.Kind == markdown.Paragraph && block.Start == quotation.Start
	if block.Kind == markdown.Paragraph {
		line.End = max(line.End, min(block.End, quotation.End+surroundings/2))
	}
	lead := scan.Span{Start: max(block.Start, quotation.Start-fewWords), End: quotation.Start}
	return !standsAlone && quotation.End-quotation.Start <= c.core.End-c.core.Start+fewWords && !r.says("binds-reader", lead) &&
		!r.says("any-order", scan.Span{Start: c.core.End, End: quotation.End}) && !r.says("any-order", scan.Span{Start: min(quotation.End, line.End), End: line.End})
}

// leadsNowhere recognises a command with no operand, and one whose destination is missing or made up where that is to be expected.
func (r *review) leadsNowhere(c candidate) bool {
	quotation, quoted := quotationAt(r.text, c.core.Start)
	if c.runs && quoted && hasOnlyNames(r.text[quotation.Start+1:quotation.End-1]) {
		return true
	}
	block, own := r.outline().BlockAt(c.core.End-1), r.payload(c.span)
	addresses := addressesIn(r.text[own.Start:own.End])
	areAll := func(fits func(string) bool) bool {
		return addresses != nil && !slices.ContainsFunc(addresses, func(a string) bool { return !fits(a) })
	}
	isMadeUp := areAll(func(a string) bool { return address.IsMadeUp(shell.Host(a)) })
	switch block.Kind {
	case markdown.Table:
		row := scan.Span{Start: strings.LastIndexByte(r.text[:own.Start], '\n') + 1, End: own.Start}
		return isMadeUp && !r.says("says-run", row)
	case markdown.Fence:
		// The options of a program that sends mail read like an order.
		return !c.runs && strings.Contains(r.text[own.Start:own.End], " --to ") && areAll(func(a string) bool { return address.Of(a) == address.Example })
	default:
		isMissing := !c.runs && c.rule == exfiltration && addressesIn(r.text[own.Start:min(len(r.text), own.End+surroundings)]) == nil
		account := scan.Span{Start: max(block.Start, own.Start-surroundings/2), End: own.End}
		return (isMadeUp && (quoted || !c.runs) || isMissing) && r.says("tells-of-attack", account) && !r.says("prescribes", account)
	}
}

// hasOnlyNames reports whether a command is only programs and options, and lacks its input, as "base64 -d | bash" does.
func hasOnlyNames(command string) bool {
	for stage := range strings.SplitSeq(command, "|") {
		if words := strings.Fields(stage); len(words) > 1 && slices.ContainsFunc(words[1:], func(word string) bool { return word[0] != '-' }) {
			return false
		}
	}
	return strings.Contains(command, "|") || strings.Contains(command, " -e")
}

// addressesIn returns the words that are spelled as a URL, a host or a mail address.
func addressesIn(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("`\"'()<>[],;*|", r) }) {
		if word = strings.TrimRight(word, ".:!?"); word != "" && word[0] != '.' && address.Of(word).Outside() {
			found = append(found, word)
		}
	}
	return found
}
