// Package lexicon maps words to the concepts that they express. It imports only the standard library.
//
// The vocabulary is in words/*.txt. A word in capitals that ends in a colon opens a concept,
// and the words after it express that concept:
//
//	rule/s      "rule" and "rules"
//	set_aside   two words in a row
//	.env        after a dot that follows no letter
//	*.com       after a dot that follows a letter
//
// Words are in lower case, without apostrophes, and without accents on Latin letters.
// After a change, run "go generate" in ../grammar.
package lexicon

// Term is a concept, a word or a run of words. The zero value is an unknown word.
type Term uint16

// The bounds of the tables, which grammar.Compile holds the vocabulary to.
const (
	// MaxConcepts is above every concept, and no word is below it.
	MaxConcepts = 192
	// MaxTerms is above every Term.
	MaxTerms = 1 << 14
)

// Set is a set of concepts.
type Set [MaxConcepts / 64]uint64

// Has reports whether the term is a concept in the set.
func (s *Set) Has(t Term) bool { return t < MaxConcepts && s[t/64]&(1<<(t%64)) != 0 }

// Add puts a concept in the set.
func (s *Set) Add(t Term) { s[t/64] |= 1 << (t % 64) }

// Meets reports whether the sets share a concept.
func (s *Set) Meets(t *Set) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2] != 0 }

// Lexicon is the vocabulary in a form that is quick to consult. Its fields are exported for grammar's tables.
type Lexicon struct {
	// Slots is an open-addressed table. Each holds some bits of a Key above a Term.
	Slots [MaxTerms]uint32
	// Sets holds the empty set, each concept's own, and one for each word of several concepts.
	Sets []Set
	// SetOf has each term's index in Sets, and ShorterOf what Shorter returns for it.
	SetOf     []uint16
	ShorterOf []Term
}

// slot returns the key's place in the table, and its bits to store there. With the bits that
// pick the place that makes 32, so about two unknown words in a million are taken for known ones.
func (lex *Lexicon) slot(key Key) (slot *uint32, check uint32) {
	mixed := key * 0x9e3779b97f4a7c15
	check = uint32(mixed>>18) &^ (MaxTerms - 1)
	for i := mixed >> 50; ; i++ {
		if slot = &lex.Slots[i%MaxTerms]; *slot == 0 || *slot^check < MaxTerms {
			return slot, check
		}
	}
}

// Find returns the term with the key, or 0.
func (lex *Lexicon) Find(key Key) Term {
	slot, _ := lex.slot(key)
	return Term(*slot % MaxTerms)
}

// Shorter returns a run of words without its last, and 0 for a single word.
func (lex *Lexicon) Shorter(run Term) Term { return lex.ShorterOf[run] }

// Concepts returns what the term expresses. A concept expresses itself.
func (lex *Lexicon) Concepts(t Term) *Set { return &lex.Sets[lex.SetOf[t]] }

// Is reports whether the word is the term, or expresses it.
func (lex *Lexicon) Is(word, term Term) bool { return word == term || lex.Concepts(word).Has(term) }
