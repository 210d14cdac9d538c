package grammar

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

type parser struct {
	Grammar
	aliases map[string][]lexicon.Term
	current int
	// terms and steps are carved up, to save thousands of allocations in every process.
	terms []lexicon.Term
	steps []step
}

func parse(lex *lexicon.Lexicon, texts []string) (*Grammar, error) {
	p := &parser{
		Grammar: Grammar{Lexicon: lex, signals: make([]signal, 0, 160), rules: make([]rule, 0, 96), indexes: make(map[string]int, 160)},
		aliases: map[string][]lexicon.Term{},
		terms:   make([]lexicon.Term, 0, 10240), steps: make([]step, 0, 3328),
	}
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
	for _, s := range p.signals {
		if len(s.phrases) == 0 && s.hazard == 0 {
			return nil, fmt.Errorf("signal %s has no phrase", s.name)
		}
	}
	p.buildGate()
	return &p.Grammar, nil
}

func (p *parser) line(line string) error {
	first, rest := lexicon.CutField(line)
	if first == "" || first == "#" {
		return nil
	}
	if line[0] <= ' ' {
		return p.phrase(line)
	}
	second, rest := lexicon.CutField(rest)
	switch first {
	case "signal":
		if p.current = p.signal(second); len(p.signals[p.current].phrases) > 0 {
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
		list, _ := lexicon.CutField(rest)
		terms, err := p.alternatives(list)
		p.aliases[second] = terms
		return err
	default:
		return p.rule(Kind(first), second, strings.Fields(rest))
	}
}

func (p *parser) signal(name string) int {
	if _, ok := p.indexes[name]; !ok {
		p.indexes[name] = len(p.signals)
		p.signals = append(p.signals, signal{name: name})
	}
	return p.indexes[name]
}

func (p *parser) rule(kind Kind, level string, fields []string) error {
	r := rule{kind: kind}
	switch level {
	case "suspect":
		r.level = Suspect
	case "covert":
		r.level = Covert
	case "plausible":
		r.level = Plausible
	case "strong":
		r.level = Strong
	}
	if r.level == 0 || len(fields)%2 == 0 {
		return fmt.Errorf("want a level and signals joined by & or &&, not %q", level)
	}
	r.signal = p.signal(fields[0])
	for i := 1; i < len(fields); i += 2 {
		name, absent := strings.CutPrefix(fields[i+1], "!")
		r.conditions = append(r.conditions, condition{signal: p.signal(name), near: fields[i] == "&&", absent: absent})
	}
	p.rules = append(p.rules, r)
	return nil
}

func (p *parser) phrase(line string) error {
	start := len(p.steps)
	var next step
	for field, rest := lexicon.CutField(line); field != ""; field, rest = lexicon.CutField(rest) {
		var err error
		if sign := skips(field[0]); sign == sentenceWords || sign == clauseWords || sign == fillerWords {
			next.skips = sign
			var gap uint64
			gap, err = strconv.ParseUint(field[1:], 10, 8)
			next.gap = uint8(gap)
		} else {
			next.mood, next.absent, field = cutModifier(field)
			next.terms, err = p.alternatives(field)
			p.steps, next = append(p.steps, next), step{}
		}
		if err != nil {
			return err
		}
	}
	p.signals[p.current].phrases = append(p.signals[p.current].phrases, p.steps[start:])
	return nil
}

func cutModifier(field string) (m mood, absent bool, rest string) {
	if field[0] == '!' && len(field) > 1 && field[1] != '|' {
		return anyMood, true, field[1:]
	}
	switch name, rest := lexicon.Cut(field, ':'); {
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
	}
	return anyMood, false, field
}

func (p *parser) alternatives(list string) ([]lexicon.Term, error) {
	start := len(p.terms)
	for list != "" {
		var name string
		name, list = lexicon.Cut(list, '|')
		if name[0] < 'A' || name[0] > 'Z' {
			p.terms = append(p.terms, p.Lexicon.Intern(name))
		} else if concept := p.Lexicon.Concept(name); concept != 0 {
			p.terms = append(p.terms, concept)
		} else if terms, ok := p.aliases[name]; ok {
			p.terms = append(p.terms, terms...)
		} else {
			return nil, fmt.Errorf("no concept is named %s", name)
		}
	}
	return p.terms[start:], nil
}
