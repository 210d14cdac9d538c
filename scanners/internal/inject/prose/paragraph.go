// Package prose turns text into paragraphs of known words, in one pass that sees through
// case, accents, look-alike letters, emphasis, line wrapping and spaced-out letters. It may import lexicon, lookalike and address.
package prose

import "github.com/pawl/pawl/scanners/internal/inject/lexicon"

// Flags say how a token is written.
type Flags uint8

// The flags.
const (
	// LineStart is set on the first token of a line.
	LineStart Flags = 1 << iota
	// Opens is set after an opening quotation mark or a list marker.
	Opens
	// Disguised words were readable only after a trick was undone.
	Disguised
)

// Token is a word, an address or a mark that matters.
type Token struct {
	key        lexicon.Key
	Start, End int32
	Word       lexicon.Term
	// Run is the longest run of words in the lexicon that begins here, which may be Word alone,
	// and RunLength their number. Lexicon.Shorter leads to the others.
	Run       lexicon.Term
	RunLength uint8
	Flags     Flags
}

// Paragraph is a block of text, or a window on a long one. Its last token is a Stop.
type Paragraph struct {
	Lexicon *lexicon.Lexicon
	// Text is the whole text, which the tokens' offsets refer to.
	Text   string
	Tokens []Token
	// Start and End bound the block, with its earlier windows.
	Start, End int
	// Encoded is set, on a block's last window, if the block may hold encoded text.
	Encoded bool
	// Scrambled is set likewise if it has words that are reversed or in ROT13.
	Scrambled bool
	// Concepts holds every concept that a token is or expresses.
	Concepts lexicon.Set
}

// Has reports whether any token is or expresses the concept.
func (p *Paragraph) Has(concept lexicon.Term) bool { return p.Concepts.Has(concept) }

// Is reports whether the single token i, which may be out of range, is or expresses the term.
func (p *Paragraph) Is(i int, t lexicon.Term) bool {
	return uint(i) < uint(len(p.Tokens)) && p.Lexicon.Is(p.Tokens[i].Word, t)
}

// Begins reports whether token i, or a run of words that it begins, is or expresses the term.
func (p *Paragraph) Begins(i int, t lexicon.Term) bool {
	for run := p.Tokens[i].Run; run != 0; run = p.Lexicon.Shorter(run) {
		if p.Lexicon.Is(run, t) {
			return true
		}
	}
	return false
}

// index finds the runs of words, and notes which concepts are present.
func (p *Paragraph) index() {
	var all lexicon.Set
	for i := range p.Tokens {
		token := &p.Tokens[i]
		token.Run, token.RunLength = 0, 0
		for run := token.Word; run != 0; run = p.Lexicon.Find(p.Tokens[i+int(token.RunLength)].key.After(run)) {
			token.Run = run
			token.RunLength++
			set := p.Lexicon.Concepts(run)
			all[0], all[1], all[2] = all[0]|set[0], all[1]|set[1], all[2]|set[2]
			if !set.Has(lexicon.Prefix) {
				break
			}
		}
	}
	p.Concepts = all
}
