package grammar

import (
	"math/bits"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
)

// gate tells which rules are worth trying on a paragraph, from the terms in it. It knows
// each phrase that begins a rule, and which of its steps each distinctive term can fill.
type gate struct {
	phrases []gatedPhrase
	// distinctive holds the terms that have postings.
	distinctive prose.Terms
	// latest is the index of each term's last posting. Index 0 ends every list.
	latest   [lexicon.MaxTerms]uint16
	postings []posting
}

// everyday has a bit for each concept whose words are in most paragraphs, and so tell nothing.
const everyday = 1<<lexicon.Stop | 1<<lexicon.Filler | 1<<lexicon.Pause | 1<<lexicon.Conjunction | 1<<lexicon.Common

type gatedPhrase struct {
	steps  phrase
	signal int
	// needs has a bit for each step that only distinctive terms fill.
	needs uint16
}

type posting struct {
	phrase, step, previous uint16
}

func (g *gate) add(lex *lexicon.Lexicon, signal int, steps phrase) {
	gated := gatedPhrase{steps: steps, signal: signal}
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		var concepts uint64
		for _, t := range s.terms {
			concepts |= lex.Concepts(t)[0]
		}
		if s.absent || concepts&everyday != 0 && (i > 0 || gated.needs != 0) {
			continue
		}
		gated.needs |= 1 << i
		for _, t := range s.terms {
			g.postings = append(g.postings, posting{phrase: uint16(len(g.phrases)), step: 1 << i, previous: g.latest[t]})
			g.latest[t] = uint16(len(g.postings) - 1)
			g.distinctive.Add(t)
		}
	}
	g.phrases = append(g.phrases, gated)
}

// appendOpen adds the indexes of the phrases that have a term present for every step they need.
// filled is scratch space, with an entry for each phrase.
func (g *gate) appendOpen(open, filled []uint16, present *prose.Terms) []uint16 {
	clear(filled)
	for word := range present {
		for set := present[word] & g.distinctive[word]; set != 0; set &= set - 1 {
			for i := g.latest[word*64+bits.TrailingZeros64(set)]; i != 0; i = g.postings[i].previous {
				p := g.postings[i]
				if before := filled[p.phrase]; before&p.step == 0 {
					if filled[p.phrase] |= p.step; before|p.step == g.phrases[p.phrase].needs {
						open = append(open, p.phrase)
					}
				}
			}
		}
	}
	return open
}

func (g *Grammar) buildGate() {
	g.gate.phrases, g.gate.postings = make([]gatedPhrase, 0, 704), make([]posting, 1, 6144)
	add := func(index int) {
		if s := &g.signals[index]; !s.gated && s.hazard == 0 {
			s.gated = true
			for _, steps := range s.phrases {
				g.gate.add(g.Lexicon, index, steps)
			}
		}
	}
	for _, r := range g.rules {
		add(r.signal)
	}
	for _, index := range g.anchors {
		add(index)
	}
}
