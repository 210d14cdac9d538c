package grammar

import (
	"math/bits"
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
	// found holds where each signal is in the paragraph, if it leads or was searched for.
	found    [][]extent
	searched []bool
	// hasMatch is set when the paragraph has the beginning of a combination.
	hasMatch bool
	// leading and supporting have the bits of the phrases that pass each gate. The second is set once gated is.
	leading, supporting []uint64
	gated               bool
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
	return &Matcher{
		grammar: g, weakest: weakest,
		leading: make([]uint64, len(g.leading.lanes)), supporting: make([]uint64, len(g.supporting.lanes)),
		found: make([][]extent, len(g.signals)), searched: make([]bool, len(g.signals)),
	}
}

// begin searches for the phrases that pass the gate, and reports whether any rule can match.
func (m *Matcher) begin(p *prose.Paragraph) bool {
	if m.hasMatch {
		clear(m.searched)
		for signal := range m.found {
			m.found[signal] = m.found[signal][:0]
		}
	}
	m.p, m.judged, m.gated = p, false, false
	m.hasMatch = m.Exhaustive || p.Has(lexicon.NetworkProgram)
	m.pass(&m.grammar.leading, m.leading)
	for i, open := range m.leading {
		for l := &m.grammar.leading.lanes[i]; open != 0; open &= open - 1 {
			ph := &m.grammar.phrases[int(l.phrase)+bits.OnesCount64(l.open&(open&-open-1))]
			if found := m.search(m.found[ph.signal], ph); len(found) > 0 {
				m.found[ph.signal], m.hasMatch = found, true
			}
		}
	}
	return m.hasMatch
}

func (m *Matcher) pass(g *gate, open []uint64) {
	if !m.Exhaustive {
		g.pass(open, m.p)
		return
	}
	for i, l := range g.lanes {
		open[i] = l.open
	}
}

// Append adds the paragraph's matches to the list.
func (m *Matcher) Append(matches []Match, p *prose.Paragraph) []Match {
	if !m.begin(p) {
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

// Signals calls yield for each place in the paragraph where one of the named signals is, with the name's index.
func (m *Matcher) Signals(p *prose.Paragraph, names []string, yield func(int, Match)) {
	m.begin(p)
	m.hasMatch = true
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
		Addressed: slices.Contains(m.grammar.direct, r.signal) || slices.ContainsFunc(m.grammar.addresses, func(signal int) bool {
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

// satisfy returns the sentences that hold the core and the rule's other signals,
// from the line on which the first of those is.
func (m *Matcher) satisfy(r *rule, core extent) (extent, bool) {
	sentence, parts := m.sentences(core), core
	for _, c := range r.conditions {
		found := m.find(c.signal)
		i := slices.IndexFunc(found, sentence.overlaps)
		if i < 0 && c.near {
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

func (m *Matcher) find(index int) []extent {
	s := &m.grammar.signals[index]
	if s.hazard != 0 {
		return m.commands(s.hazard)
	}
	if s.leads || m.searched[index] {
		return m.found[index]
	}
	m.searched[index] = true
	if !m.gated {
		m.gated = true
		m.pass(&m.grammar.supporting, m.supporting)
	}
	for i := s.phrases.first; i < s.phrases.end; i++ {
		if ph := &m.grammar.phrases[i]; m.supporting[ph.open/64]&(1<<(ph.open%64)) != 0 {
			m.found[index] = m.search(m.found[index], ph)
		}
	}
	return m.found[index]
}

// search adds each place where the phrase occurs, without overlap.
func (m *Matcher) search(found []extent, ph *phrase) []extent {
	tokens, steps := m.p.Tokens, m.grammar.steps[ph.steps.first:ph.steps.end]
	first := &m.grammar.choices[steps[0].choice]
	for i := 0; i < len(tokens); i++ {
		if token := &tokens[i]; token.Word == 0 || token.RunLength == 1 && !m.fits(first, token.Word) {
			continue
		}
		if end := m.follow(steps, i); end > i {
			found, i = append(found, extent{i, end}), end-1
		}
	}
	return found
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
