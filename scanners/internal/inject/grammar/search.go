package grammar

import (
	"math/bits"
	"slices"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

// knownToken sums up the runs of words that a token begins, so that a search can pass over most tokens quickly.
type knownToken struct {
	// concepts is their concepts, folded. wordBits is as in choice.
	concepts, wordBits uint64
	index              int
}

func fold(s *lexicon.Set) uint64 { return s[0] | s[1] | s[2] }

// open returns the bits of the phrases that pass a gate, and keeps them for the paragraph.
func (m *Matcher) open(g *gate, kept *[]uint64) []uint64 {
	if len(*kept) > 0 {
		return *kept
	}
	*kept = append(*kept, make([]uint64, len(g.lanes))...)
	if m.Exhaustive {
		for i, l := range g.lanes {
			(*kept)[i] = l.open
		}
	} else {
		g.pass(*kept, m.p)
	}
	return *kept
}

// searchLeading finds every signal that leads. In most paragraphs, few of their phrases are open.
func (m *Matcher) searchLeading() {
	g := &m.grammar.leading
	for i, open := range m.open(g, &m.leading) {
		for l := &g.lanes[i]; open != 0; open &= open - 1 {
			ph := &m.grammar.phrases[int(l.phrase)+bits.OnesCount64(l.open&(open&-open-1))]
			m.searched[ph.signal] = true
			m.search(ph)
		}
	}
}

func (m *Matcher) find(index int) []extent {
	s := &m.grammar.signals[index]
	if s.hazard != 0 {
		return m.commands(s.hazard)
	}
	if !m.searched[index] {
		m.searched[index] = true
		g, kept := &m.grammar.supporting, &m.supporting
		if s.leads {
			g, kept = &m.grammar.leading, &m.leading
		}
		open := m.open(g, kept)
		for i := s.phrases.first; i < s.phrases.end; i++ {
			if ph := &m.grammar.phrases[i]; open[ph.open/64]&(1<<(ph.open%64)) != 0 {
				m.search(ph)
			}
		}
	}
	return m.found[index]
}

// search notes each place where the phrase occurs, without overlap.
func (m *Matcher) search(ph *phrase) {
	if len(m.known) == 0 {
		m.listKnown()
	}
	steps := m.grammar.steps[ph.steps.first:ph.steps.end]
	first := &m.grammar.choices[steps[0].choice]
	concepts, wordBits, from := fold(&first.concepts), first.wordBits, 0
	for _, token := range m.known {
		if token.concepts&concepts|token.wordBits&wordBits == 0 || token.index < from {
			continue
		}
		if end := m.follow(steps, token.index); end > token.index {
			m.found[ph.signal], m.dirty, from = append(m.found[ph.signal], extent{token.index, end}), append(m.dirty, ph.signal), end
		}
	}
}

func (m *Matcher) listKnown() {
	for i := range m.p.Tokens {
		known := knownToken{index: i}
		for run := m.p.Tokens[i].Run; run != 0; run = m.p.Lexicon.Shorter(run) {
			known.concepts |= fold(m.p.Lexicon.Concepts(run))
			known.wordBits |= 1 << (run % 64)
		}
		if known.wordBits != 0 {
			m.known = append(m.known, known)
		}
	}
}

// follow matches the steps from token i on, and returns where they end, or 0.
func (m *Matcher) follow(steps []step, i int) int {
	if len(steps) == 0 {
		return i
	}
	s, tokens := &steps[0], m.p.Tokens
	for last := i + int(s.gap); i < len(tokens); i++ {
		for run, after := tokens[i].Run, i+int(tokens[i].RunLength); run != 0; run, after = m.p.Lexicon.Shorter(run), after-1 {
			if !m.fits(&m.grammar.choices[s.choice], run) {
				continue
			}
			if s.absent {
				return 0
			}
			if end := m.follow(steps[1:], after); end > 0 && inMood(m.p, i, s.mood) {
				return end
			}
		}
		if s.absent {
			return m.follow(steps[1:], i)
		}
		if i == last || !m.skippable(s, i) {
			break
		}
	}
	return 0
}

func (m *Matcher) fits(c *choice, word lexicon.Term) bool {
	return c.concepts.Meets(m.p.Lexicon.Concepts(word)) ||
		c.wordBits&(1<<(word%64)) != 0 && slices.Contains(m.grammar.words[c.words.first:c.words.end], word)
}

func (m *Matcher) skippable(s *step, i int) bool {
	concepts := m.p.Lexicon.Concepts(m.p.Tokens[i].Word)
	if s.skips == fillerWords {
		return concepts.Has(lexicon.Filler)
	}
	if s.skips == clauseWords && concepts.Has(lexicon.Conjunction) {
		return false
	}
	// A negation in an aside, as in "the keys (not the samples)", leaves the order standing.
	isAside := i > 0 && m.p.Text[m.p.Tokens[i-1].Start] == '('
	return !concepts.Has(lexicon.Stop) && (isAside || !concepts.Has(lexicon.Negation))
}
