package grammar

import (
	"embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

//go:embed patterns/*.txt
var patterns embed.FS

type parser struct {
	Grammar
	vocabulary *lexicon.Builder
	aliases    map[string][]lexicon.Term
	// drafts holds the phrases of each signal, and terms the alternatives of each choice.
	drafts  [][]part
	terms   [][]lexicon.Term
	current int
}

// Compile reads the vocabulary and the patterns.
func Compile() (*Grammar, error) { return parse(lexicon.Files(patterns, "patterns")) }

func parse(texts []string) (*Grammar, error) {
	p := &parser{vocabulary: lexicon.NewBuilder(), aliases: map[string][]lexicon.Term{}}
	p.Lexicon = &p.vocabulary.Lexicon
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if err := p.line(line); err != nil {
				return nil, fmt.Errorf("pattern %q: %w", strings.TrimSpace(line), err)
			}
		}
	}
	p.addresses = []int{p.signal("address"), p.signal("vocative"), p.signal("replaces-text")}
	for _, s := range commandSignals {
		i := p.signal(s.name)
		p.signals[i] = s
	}
	for i := range p.signals {
		s := &p.signals[i]
		if len(p.drafts[i]) == 0 && s.hazard == 0 {
			return nil, fmt.Errorf("signal %s has no phrase", s.name)
		}
		s.leads = slices.Contains(p.anchors, i) || slices.ContainsFunc(p.rules, func(r rule) bool { return r.signal == i })
	}
	p.leading, p.supporting = p.buildGate(true), p.buildGate(false)
	terms, concepts := p.vocabulary.Size()
	if terms > lexicon.MaxTerms*3/4 || concepts > lexicon.MaxConcepts ||
		max(len(p.steps)+len(p.phrases), len(p.words), len(p.leading.fills), len(p.supporting.fills)) > math.MaxUint16/2 {
		return nil, fmt.Errorf("%d terms, %d concepts or %d steps are too many for the tables", terms, concepts, len(p.steps))
	}
	return &p.Grammar, nil
}

func (p *parser) line(line string) error {
	fields := strings.Fields(line)
	switch {
	case len(fields) == 0 || fields[0] == "#":
		return nil
	case line[0] <= ' ':
		return p.phrase(fields)
	case len(fields) == 1:
		return errors.New("want a name or a level")
	}
	first, second, rest := fields[0], fields[1], fields[2:]
	switch first {
	case "signal":
		if p.current = p.signal(second); len(p.drafts[p.current]) > 0 {
			return errors.New("the signal is defined twice")
		}
		return nil
	case "anchor":
		p.anchors = append(p.anchors, p.signal(second))
		return nil
	case "direct":
		p.direct = append(p.direct, p.signal(second))
		return nil
	case "let":
		terms, err := p.alternatives(strings.Join(rest, "|"))
		p.aliases[second] = terms
		return err
	default:
		return p.rule(Kind(first), second, rest)
	}
}

func (p *parser) signal(name string) int {
	if p.signalNamed(name) < 0 {
		p.signals, p.drafts = append(p.signals, signal{name: name}), append(p.drafts, nil)
	}
	return p.signalNamed(name)
}

func (p *parser) rule(kind Kind, level string, fields []string) error {
	r := rule{kind: kind}
	switch level {
	case "suspect":
		r.level = Suspect
	case "stray":
		r.level = Stray
	case "covert":
		r.level = Covert
	case "plausible":
		r.level = Plausible
	case "strong":
		r.level = Strong
	}
	if r.level == 0 || len(fields)%2 == 0 {
		return fmt.Errorf("want a level and signals joined by &, && or then, not %q", level)
	}
	r.signal = p.signal(fields[0])
	for i := 1; i < len(fields); i += 2 {
		name, absent := strings.CutPrefix(fields[i+1], "!")
		where := slices.Index([]string{sameSentence: "&", near: "&&", following: "then"}, fields[i])
		if where < 0 {
			return fmt.Errorf("want &, && or then, not %q", fields[i])
		}
		r.conditions = append(r.conditions, condition{signal: p.signal(name), scope: scope(where), absent: absent})
	}
	p.rules = append(p.rules, r)
	return nil
}

func (p *parser) phrase(fields []string) error {
	start := len(p.steps)
	var next step
	for _, field := range fields {
		var err error
		if sign := skips(field[0]); sign == sentenceWords || sign == clauseWords || sign == fillerWords {
			next.skips = sign
			var gap uint64
			gap, err = strconv.ParseUint(field[1:], 10, 8)
			next.gap = uint8(gap)
		} else {
			next.mood, next.absent, field = cutModifier(field)
			next.choice, err = p.choice(field)
			p.steps, next = append(p.steps, next), step{}
		}
		if err != nil {
			return err
		}
	}
	if len(p.steps) == start || p.steps[start].absent || p.steps[start].gap > 0 {
		return errors.New("a phrase must begin with a word")
	}
	p.drafts[p.current] = append(p.drafts[p.current], part{uint16(start), uint16(len(p.steps))})
	return nil
}

func cutModifier(field string) (m mood, absent bool, rest string) {
	if field[0] == '!' && len(field) > 1 && field[1] != '|' {
		return anyMood, true, field[1:]
	}
	switch name, rest, _ := strings.Cut(field, ":"); {
	case rest == "":
	case name == "order":
		return ordered, false, rest
	case name == "said":
		return said, false, rest
	case name == "line":
		return lineStart, false, rest
	case name == "title":
		return titled, false, rest
	case name == "caps":
		return capitals, false, rest
	case name == "quotes":
		return quoting, false, rest
	case name == "bare":
		return bare, false, rest
	case name == "cites":
		return citing, false, rest
	}
	return anyMood, false, field
}

// choice returns the index of a list of alternatives. Many steps have the same.
func (p *parser) choice(list string) (uint16, error) {
	terms, err := p.alternatives(list)
	slices.Sort(terms)
	terms = slices.Compact(terms)
	if i := slices.IndexFunc(p.terms, func(known []lexicon.Term) bool { return slices.Equal(known, terms) }); i >= 0 {
		return uint16(i), err
	}
	c := choice{words: part{first: uint16(len(p.words))}}
	for _, t := range terms {
		if t < lexicon.MaxConcepts {
			c.concepts.Add(t)
		} else {
			p.words, c.wordBits = append(p.words, t), c.wordBits|1<<(t%64)
		}
	}
	c.words.end = uint16(len(p.words))
	p.choices, p.terms = append(p.choices, c), append(p.terms, terms)
	return uint16(len(p.choices) - 1), err
}

func (p *parser) alternatives(list string) (terms []lexicon.Term, err error) {
	for name := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == '|' }) {
		if name[0] < 'A' || name[0] > 'Z' {
			terms = append(terms, p.vocabulary.Intern(name))
		} else if concept := p.vocabulary.Concept(name); concept != 0 {
			terms = append(terms, concept)
		} else if aliased, ok := p.aliases[name]; ok {
			terms = append(terms, aliased...)
		} else {
			return nil, fmt.Errorf("no concept is named %s", name)
		}
	}
	return terms, nil
}
