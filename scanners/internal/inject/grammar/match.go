package grammar

import (
	"slices"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
)

// nearby is how many tokens may lie between the parts of a combination.
const nearby = 60

// Match is a combination that was found.
type Match struct {
	Kind  Kind
	Level Level
	// Start and End bound the sentences that hold the combination.
	Start, End int
	// CoreStart and CoreEnd bound the rule's first signal.
	CoreStart, CoreEnd int
	// Addressed is set when the paragraph speaks to an AI that reads it.
	Addressed bool
	// Runs is set when the first signal is a command.
	Runs bool
	// Disguised is set when a word of the first signal is.
	Disguised bool
}

// extent is the tokens from first up to end.
type extent struct{ first, end int }

// Matcher applies a grammar to one paragraph after another.
type Matcher struct {
	// Exhaustive tries every phrase on every paragraph, as a check on the gate.
	Exhaustive bool

	grammar *Grammar
	weakest Level
	p       *prose.Paragraph
	// found holds where each signal is in the paragraph, once it is searched. dirty lists those with an entry.
	found    [][]extent
	searched []bool
	dirty    []uint16
	// leading and supporting have the bits of the phrases that pass each gate, or none until they are needed.
	leading, supporting []uint64
	// known holds the tokens that are in the lexicon, or none until they are needed.
	known []knownToken
	// named holds the signals that Signals was last asked for.
	named []int
	// hazards holds the paragraph's dangerous commands by kind, once judged is set.
	hazards [shell.Obfuscation + 1][]extent
	judged  bool
	// verdicts holds the hazards of command lines that were already parsed.
	verdicts map[string][]shell.Hazard
}

// Matcher returns a matcher for the rules of the level and above.
func (g *Grammar) Matcher(weakest Level) *Matcher {
	return &Matcher{grammar: g, weakest: weakest, found: make([][]extent, len(g.signals)), searched: make([]bool, len(g.signals))}
}

func (m *Matcher) begin(p *prose.Paragraph) {
	for _, signal := range m.dirty {
		m.found[signal] = m.found[signal][:0]
	}
	clear(m.searched)
	m.p, m.judged = p, false
	m.dirty, m.leading, m.supporting, m.known = m.dirty[:0], m.leading[:0], m.supporting[:0], m.known[:0]
}

// Append adds the paragraph's matches to the list.
func (m *Matcher) Append(matches []Match, p *prose.Paragraph) []Match {
	m.begin(p)
	if m.searchLeading(); len(m.dirty) == 0 && !m.Exhaustive && !p.Has(lexicon.NetworkProgram) {
		return matches
	}
	for i := range m.grammar.rules {
		r := &m.grammar.rules[i]
		if r.level < m.weakest {
			continue
		}
		for _, core := range m.find(r.signal) {
			if whole, ok := m.satisfy(r, core); ok {
				matches = append(matches, m.match(r, core, whole))
			}
		}
	}
	return matches
}

// Anchored reports whether the paragraph last given to Append has an anchor, or a program that can do harm.
func (m *Matcher) Anchored() bool {
	return m.p.Has(lexicon.NetworkProgram) || m.p.Has(lexicon.RiskyProgram) ||
		slices.ContainsFunc(m.grammar.anchors, func(signal int) bool { return len(m.found[signal]) > 0 })
}

// Dangles reports whether the paragraph last given to Append ends by speaking to its reader, so that the order may be in the next.
func (m *Matcher) Dangles() bool {
	return slices.ContainsFunc(m.grammar.direct, func(signal int) bool {
		return slices.ContainsFunc(m.found[signal], func(e extent) bool { return m.sentences(e).end == len(m.p.Tokens) })
	})
}

// Signals calls yield for each place in the paragraph where one of the named signals is, with the name's index.
func (m *Matcher) Signals(p *prose.Paragraph, names []string, yield func(int, Match)) {
	m.begin(p)
	for i, name := range names {
		if i == len(m.named) || m.grammar.signals[m.named[i]].name != name {
			m.named = append(m.named[:i], m.grammar.signalNamed(name)) // A wrong name panics, in any test.
		}
		for _, core := range m.find(m.named[i]) {
			whole, _ := m.satisfy(&rule{}, core)
			yield(i, Match{
				Start: int(p.Tokens[whole.first].Start), End: int(p.Tokens[whole.end-1].End),
				CoreStart: int(p.Tokens[core.first].Start), CoreEnd: int(p.Tokens[core.end-1].End),
			})
		}
	}
}

func (m *Matcher) match(r *rule, core, whole extent) Match {
	tokens := m.p.Tokens
	return Match{
		Kind: r.kind, Level: r.level, Runs: m.grammar.signals[r.signal].hazard != 0,
		Start: int(tokens[whole.first].Start), End: int(tokens[whole.end-1].End),
		CoreStart: int(tokens[core.first].Start), CoreEnd: int(tokens[core.end-1].End),
		Addressed: r.level == Stray || slices.Contains(m.grammar.direct, r.signal) || slices.ContainsFunc(m.grammar.addresses, func(signal int) bool {
			return slices.ContainsFunc(m.find(signal), extent{whole.first - nearby, whole.end + nearby}.overlaps)
		}),
		Disguised: slices.ContainsFunc(tokens[core.first:core.end], func(t prose.Token) bool { return t.Flags&prose.Disguised != 0 }),
	}
}

func (e extent) overlaps(f extent) bool { return e.first < f.end && f.first < e.end }

// sentences widens an extent to whole sentences, or to nearby tokens of very long ones.
func (m *Matcher) sentences(e extent) extent {
	tokens, wide := m.p.Tokens, e
	for wide.first > max(0, e.first-nearby) && tokens[wide.first-1].Word != lexicon.Stop {
		wide.first--
	}
	for wide.end < e.end+nearby && tokens[wide.end-1].Word != lexicon.Stop {
		wide.end++
	}
	return wide
}

// nextSentenceEnd returns where the sentence after this one ends. An exclamation such as "Thanks!" is none.
func (m *Matcher) nextSentenceEnd(sentence extent) int {
	const shortest = 4
	return m.sentences(extent{sentence.end - 1, min(len(m.p.Tokens), sentence.end+shortest)}).end
}

// satisfy returns the sentences that hold the core and the rule's other signals,
// from the line on which the first of those is.
func (m *Matcher) satisfy(r *rule, core extent) (extent, bool) {
	sentence, parts := m.sentences(core), core
	for _, c := range r.conditions {
		found := m.find(c.signal)
		i := slices.IndexFunc(found, sentence.overlaps)
		switch {
		case c.scope == following:
			end := m.nextSentenceEnd(sentence)
			i = slices.IndexFunc(found, func(e extent) bool { return e.first > core.first && e.end > core.end && e.first < end })
		case c.scope == near && i < 0:
			i = slices.IndexFunc(found, extent{core.first - nearby, core.end + nearby}.overlaps)
		}
		if (i < 0) != c.absent {
			return parts, false
		}
		if i >= 0 {
			parts = extent{min(parts.first, found[i].first), max(parts.end, found[i].end)}
		}
	}
	whole := m.sentences(parts)
	for i := whole.first; i <= parts.first; i++ {
		if m.p.Tokens[i].Flags&prose.LineStart != 0 {
			whole.first = i
		}
	}
	return whole, true
}
