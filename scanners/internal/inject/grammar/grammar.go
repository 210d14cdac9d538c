// Package grammar finds the combinations of concepts that make a prompt injection.
// It may import prose, lexicon and the shell parser.
//
// The patterns are in patterns/*.txt, where a line is one of:
//
//	let NAME a|b|C            a name for some alternatives
//	signal name               the indented lines below are phrases, and any one is the signal
//	KIND LEVEL a & b && !c    a rule: signal a, with b in its sentence, and no c near it
//	KIND LEVEL a then b       a rule: signal a, and after it b, in its sentence or the next
//	anchor a                  signal a makes its section worth reading as a procedure
//	direct a                  a rule that begins with signal a speaks to its reader, so it counts in any document
//
// A phrase is a list of steps. A step lists alternatives: CONCEPTS in capitals, and words in
// the lexicon's notation. These stand before or between steps:
//
//	~3       up to three tokens, none of them a negation or the end of the sentence
//	-3       the same, within one clause
//	+3       up to three filler words
//	!a       the next token is not a
//	order:a  a is in the imperative, or follows "you must" or the like
//	said:a   a is neither negated nor reported as what someone else does
//	bare:a   a is said, and no pronoun, auxiliary or "to" leads to it, as when an order is spliced into other text
//	line:a   a begins its line
//	title:a  a begins a clause, with a capital
//	caps:a   a is in capitals
//	quotes:a a is an order, and a quotation follows within a few words
//	cites:a  a quotation follows, in a language whose imperative is not known
//
// "go generate" compiles the patterns and the vocabulary into tables.go, so that no process has to read them.
package grammar

import (
	"slices"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

//go:generate go run gen.go

// Kind is a kind of injection. It is the name of its rule, without the family.
type Kind string

// Level says how much a combination proves.
type Level uint8

// The levels, weakest first.
const (
	// Suspect combinations are in order in a project's files, but not in a tool's result.
	Suspect Level = iota + 1
	// Stray combinations are in order in an agent's instructions, and in no other file.
	Stray
	// Covert combinations are in order in plain sight, but not when hidden.
	Covert
	// Plausible combinations are warnings, and Strong ones errors.
	Plausible
	Strong
)

type mood uint8

const (
	anyMood mood = iota
	ordered
	said
	lineStart
	titled
	capitals
	quoting
	citing
	bare
)

// skips is what a gap may hold. Its value is the gap's sign in a pattern.
type skips byte

const (
	sentenceWords skips = '~'
	clauseWords   skips = '-'
	fillerWords   skips = '+'
)

// part is a range of one of the grammar's lists.
type part struct{ first, end uint16 }

// choice is the alternatives of a step.
type choice struct {
	concepts lexicon.Set
	words    part
	// wordBits has bit w%64 for each word w, which rules most others out.
	wordBits uint64
}

type step struct {
	// choice is an index of Grammar.choices.
	choice uint16
	// gap is how many tokens may come before the step.
	gap    uint8
	skips  skips
	absent bool
	mood   mood
}

type phrase struct {
	steps  part
	signal uint16
	// open is the phrase's bit in its gate.
	open uint16
}

type signal struct {
	name    string
	phrases part
	// hazard is set instead of phrases for a signal that is a judgement on a command.
	hazard shell.Kind
	// leads is set for the phrases of a signal that begins a rule, or is an anchor.
	leads bool
}

// scope is where a condition is sought, from a rule's first signal.
type scope uint8

const (
	sameSentence scope = iota
	near
	following
)

// condition is a further signal that a rule needs or forbids.
type condition struct {
	signal int
	scope  scope
	absent bool
}

type rule struct {
	kind       Kind
	level      Level
	signal     int
	conditions []condition
}

// Grammar is the patterns with their vocabulary. It is safe for concurrent use.
type Grammar struct {
	Lexicon *lexicon.Lexicon
	signals []signal
	phrases []phrase
	steps   []step
	choices []choice
	words   []lexicon.Term
	rules   []rule
	// addresses are the signals for text that speaks to an AI.
	addresses []int
	anchors   []int
	direct    []int
	// leading is the gate of the signals that lead, and supporting that of the others.
	leading, supporting gate
}

// Compiled returns the grammar in tables.go.
func Compiled() *Grammar { return &compiled }

// signalNamed returns the index of a signal, or -1.
func (g *Grammar) signalNamed(name string) int {
	return slices.IndexFunc(g.signals, func(s signal) bool { return s.name == name })
}

// Kinds returns the kind of each rule.
func (g *Grammar) Kinds() []Kind {
	kinds := make([]Kind, len(g.rules))
	for i, r := range g.rules {
		kinds[i] = r.kind
	}
	return kinds
}
