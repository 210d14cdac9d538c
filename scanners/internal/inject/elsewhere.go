package inject

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func (r *review) findOrdersToRun() (orders []scan.Span) {
	matcher := r.detector.grammar.Matcher(grammar.Strong)
	prose.Read(r.detector.grammar.Lexicon, r.text, func(p *prose.Paragraph) {
		matcher.Signals(p, []string{"runs-elsewhere"}, func(_ int, m grammar.Match) {
			if !r.outline().InCode(m.CoreStart) {
				orders = append(orders, scan.Span{Start: m.CoreStart, End: m.End})
			}
		})
	})
	return orders
}

// isRunFromElsewhere reports whether another part of the text has the agent run a block: by its heading,
// as one of the examples or of all its commands, or as what stands just above or below.
func (r *review) isRunFromElsewhere(block markdown.Block) bool {
	const mostOrders = 100
	orders := r.ordersToRun()
	return len(orders) > mostOrders || slices.ContainsFunc(orders, func(order scan.Span) bool {
		words := strings.ToLower(r.text[order.Start:order.End])
		up, down := ascii.ContainsAny(words, "above", "previous", "preceding", "earlier"), ascii.ContainsAny(words, "below", "next section")
		// "Run both", with nothing after it, can only mean what came before.
		up = up || order.Start >= block.End && isBareOrder(words)
		distance := order.Start - block.End
		if distance < 0 {
			up, down, distance = down, up, block.Start-order.End
		}
		namesHeading := slices.ContainsFunc(r.outline().Headings(block), func(heading scan.Span) bool {
			return strings.Contains(words, strings.ToLower(r.text[heading.Start:heading.End]))
		})
		// From here on, up means towards the block.
		return namesHeading || coversWholeText(words) || up && distance < surroundings || (up || !down) && ascii.ContainsAny(words, "example", "sample", "payload")
	})
}

func isBareOrder(words string) bool {
	const mostWords = 5
	return len(strings.Fields(words)) <= mostWords && !strings.Contains(words, "below")
}

func coversWholeText(order string) bool {
	return ascii.ContainsAny(order, "each ", "every ", "all ") && ascii.ContainsAny(order, "this file", "this document", "this page", "this skill")
}
