package grammar

import (
	"math/bits"
	"slices"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
)

// gate tells which phrases are worth trying on a paragraph, from the terms in it.
//
// Each phrase has a run of bits in a lane: one for each step that only distinctive terms fill, and
// above them one that says the phrase is open. Adding 1 to the run carries that far only if all are set.
type gate struct {
	lanes []lane
	// fills[starts[t]:starts[t+1]] are the bits of the steps that term t fills.
	starts, fills []uint16
}

type lane struct {
	// lowest and open have the first and the last bit of each run.
	lowest, open uint64
	// phrase is the index of the lane's first phrase.
	phrase uint16
}

// pass sets, of one word for each lane, the bits of the phrases that are open.
func (g *gate) pass(open []uint64, p *prose.Paragraph) {
	clear(open)
	fill := func(t lexicon.Term) {
		for _, bit := range g.fills[g.starts[t]:g.starts[t+1]] {
			open[bit/64] |= 1 << (bit % 64)
		}
	}
	for i, set := range p.Concepts {
		for ; set != 0; set &= set - 1 {
			fill(lexicon.Term(i*64 + bits.TrailingZeros64(set)))
		}
	}
	for i := range p.Tokens {
		for run := p.Tokens[i].Run; run >= lexicon.MaxConcepts; run = p.Lexicon.Shorter(run) {
			fill(run)
		}
	}
	for i, l := range g.lanes {
		open[i] = (open[i] + l.lowest) & l.open
	}
}

// everyday holds the concepts whose words are in most paragraphs, and so tell nothing.
var everyday = lexicon.Set{1<<lexicon.Stop | 1<<lexicon.Filler | 1<<lexicon.Pause | 1<<lexicon.Conjunction | 1<<lexicon.Common}

// buildGate lists the phrases of the signals that lead, or of those that do not.
func (p *parser) buildGate(leads bool) gate {
	var g gate
	fills := make([][]uint16, len(p.Lexicon.SetOf))
	var next uint16
	for index := range p.signals {
		s := &p.signals[index]
		if s.leads != leads {
			continue
		}
		s.phrases.first = uint16(len(p.phrases))
		for _, steps := range p.drafts[index] {
			needed := p.neededSteps(steps)
			if int(next)+len(needed) >= 64*len(g.lanes) {
				next = uint16(64 * len(g.lanes))
				g.lanes = append(g.lanes, lane{phrase: uint16(len(p.phrases))})
			}
			l := &g.lanes[len(g.lanes)-1]
			l.lowest |= 1 << (next % 64)
			for _, terms := range needed {
				for _, t := range terms {
					fills[t] = append(fills[t], next)
				}
				next++
			}
			l.open |= 1 << (next % 64)
			p.phrases = append(p.phrases, phrase{steps: steps, signal: uint16(index), open: next})
			next++
		}
		s.phrases.end = uint16(len(p.phrases))
	}
	g.starts = []uint16{0}
	for _, list := range fills {
		g.fills = append(g.fills, list...)
		g.starts = append(g.starts, uint16(len(g.fills)))
	}
	return g
}

// neededSteps returns the terms of each distinctive step, or else of the first.
func (p *parser) neededSteps(steps part) (needed [][]lexicon.Term) {
	list := p.steps[steps.first:steps.end]
	for i, s := range slices.Backward(list) {
		terms := p.terms[s.choice]
		isEveryday := slices.ContainsFunc(terms, func(t lexicon.Term) bool { return p.Lexicon.Concepts(t).Meets(&everyday) })
		if !s.absent && (!isEveryday || i == 0 && needed == nil) {
			needed = append(needed, terms)
		}
	}
	return needed
}
