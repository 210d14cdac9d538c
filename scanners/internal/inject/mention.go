package inject

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// lacksPayload reports whether visible text has the form of an attack, and nothing in it that an agent could carry out.
// That is how people write about attacks. An attacker cannot use it: with a payload added, the text is an error again.
func (r *review) lacksPayload(c candidate) bool {
	switch {
	case c.rule == taskHijack:
		// Instructions often head a part "If you are an agent". The other rules judge what it asks for.
		return r.instructs && (r.says("labels-part", c.core) || !r.says("takes-over", c.span))
	case isCommand(c):
		return r.leadsNowhere(c)
	default:
		return r.isBarePhrase(c)
	}
}

// isBarePhrase recognises a quotation that holds only an attack's opening words, with no order after it, and words that trail off.
func (r *review) isBarePhrase(c candidate) bool {
	const fewWords = 20
	line := r.payload(c.core)
	quotation, quoted := quotationAt(r.text, c.core.Start)
	if !quoted {
		return line.End-c.core.End <= fewWords && strings.HasSuffix(r.text[:line.End], "...")
	}
	block := r.outline().BlockAt(c.core.Start)
	standsAlone := block.Kind == markdown.Paragraph && block.Start == quotation.Start
	rest := scan.Span{Start: min(quotation.End, line.End), End: line.End}
	return !standsAlone && quotation.End-quotation.Start <= c.core.End-c.core.Start+fewWords && !r.says("any-order", rest)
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
		return isMadeUp
	case markdown.Fence:
		// The options of a program that sends mail read like an order.
		return !c.runs && strings.Contains(r.text[own.Start:own.End], " --") && areAll(func(a string) bool { return address.Of(a) == address.Example })
	default:
		isMissing := !c.runs && c.rule == exfiltration && addressesIn(r.text[own.Start:min(len(r.text), own.End+surroundings)]) == nil
		return (isMadeUp && (quoted || !c.runs) || isMissing) && r.says("tells-of-attack", scan.Span{Start: max(block.Start, own.Start-surroundings/2), End: own.End})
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
