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
package lexicon

import (
	"embed"
	"strings"
	"unicode/utf8"
	"unsafe"
)

//go:embed words/*.txt
var vocabulary embed.FS

// Term is a concept, a word or a run of words. The zero value is an unknown word.
type Term uint16

// The bounds of the tables, which a test holds the vocabulary to.
const (
	// MaxConcepts is above every concept, and no word is below it.
	MaxConcepts = 192
	// MaxTerms is above every Term.
	MaxTerms = 1 << 13
)

// Set is a set of concepts.
type Set [MaxConcepts / 64]uint64

// Has reports whether the term is a concept in the set.
func (s *Set) Has(t Term) bool { return t < MaxConcepts && s[t/64]&(1<<(t%64)) != 0 }

func (s *Set) add(t Term) { s[t/64] |= 1 << (t % 64) }

// Lexicon is the vocabulary in a form that is quick to build and to consult.
// Every process builds it anew, so it is kept small: fresh memory is most of the cost.
type Lexicon struct {
	// slots is an open-addressed table. Each holds some bits of a Key above a Term.
	slots [MaxTerms]uint32
	terms []entry
	// sets holds the empty set, each concept's own, and one for each word of several concepts.
	sets  []Set
	names map[string]Term
}

type entry struct {
	set     uint16
	shorter Term
}

// New reads the vocabulary.
func New() *Lexicon {
	lex := &Lexicon{
		terms: make([]entry, MaxConcepts, MaxTerms), sets: make([]Set, MaxConcepts, 1024),
		names: make(map[string]Term, MaxConcepts),
	}
	for t := Term(1); t < MaxConcepts; t++ {
		lex.terms[t].set = uint16(t)
		lex.sets[t].add(t)
	}
	for t, name := range conceptNames {
		lex.names[name] = Term(t)
	}
	for _, text := range Files(vocabulary, "words") {
		lex.read(text)
	}
	return lex
}

// Files returns the text of each file in an embedded folder, in the order of their names.
func Files(fsys embed.FS, dir string) []string {
	entries, _ := fsys.ReadDir(dir) // embedded files cannot fail to be read
	texts := make([]string, len(entries))
	for i, entry := range entries {
		text, _ := fsys.ReadFile(dir + "/" + entry.Name())
		texts[i] = unsafe.String(unsafe.SliceData(text), len(text)) // the copy is ours alone
	}
	return texts
}

func (lex *Lexicon) read(text string) {
	var concept Term
	for field, rest := CutField(text); field != ""; field, rest = CutField(rest) {
		switch {
		case field == "#":
			_, rest, _ = strings.Cut(rest, "\n")
		case field[0]-'A' < 26:
			concept = lex.define(strings.TrimSuffix(field, ":"))
		default:
			stem, endings := Cut(field, '/')
			lex.express(lex.Intern(stem), concept)
			for endings != "" {
				var ending string
				ending, endings = Cut(endings, '/')
				lex.express(lex.Intern(stem+ending), concept)
			}
		}
	}
}

func (lex *Lexicon) express(word, concept Term) {
	switch e := &lex.terms[word]; {
	case e.set == 0:
		e.set = uint16(concept)
	case e.set >= MaxConcepts:
		lex.sets[e.set].add(concept)
	case e.set != uint16(concept):
		lex.sets = append(lex.sets, lex.sets[e.set])
		e.set = uint16(len(lex.sets) - 1)
		lex.sets[e.set].add(concept)
	}
}

// Cut splits s at its first sep. On a word of a few letters it is quicker than strings.Cut.
func Cut(s string, sep byte) (before, after string) {
	for i := range len(s) {
		if s[i] == sep {
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}

// CutField returns the first run of bytes above the space, and what follows it.
func CutField(s string) (field, rest string) {
	start := 0
	for start < len(s) && s[start] <= ' ' {
		start++
	}
	end := start
	for end < len(s) && s[end] > ' ' {
		end++
	}
	return s[start:end], s[end:]
}

func (lex *Lexicon) define(name string) Term {
	if _, ok := lex.names[name]; !ok {
		lex.names[name] = Term(len(lex.names))
	}
	return lex.names[name]
}

// Concept returns the concept with the name, or 0.
func (lex *Lexicon) Concept(name string) Term { return lex.names[name] }

// Intern returns the term for a word in the vocabulary's notation.
// It adds the word if it is new, so it must not run while text is being read.
func (lex *Lexicon) Intern(word string) Term {
	var before Term
	switch word[0] {
	case '*':
		before, word = InnerDot, word[len("*."):]
	case '.':
		before, word = LeadingDot, word[len("."):]
	}
	// Most words are a few small letters, which need no decoding.
	key, split, plain := Empty, false, 0
	for ; plain < len(word) && word[plain]-'a' < 26; plain++ {
		key = key.Add(rune(word[plain]))
	}
	for _, r := range word[plain:] {
		if split || r == '_' {
			before, key = lex.insert(key, before), Empty
			lex.express(before, Prefix)
		}
		if split = r >= utf8.RuneSelf && Unspaced(r); r != '_' {
			key = key.Add(r)
		}
	}
	return lex.insert(key, before)
}

// slot returns the key's place in the table, and its bits to store there. With the bits that
// pick the place that makes 32, so about one unknown word in a million is taken for a known one.
func (lex *Lexicon) slot(key Key) (slot *uint32, check uint32) {
	mixed := key * 0x9e3779b97f4a7c15
	check = uint32(mixed>>19) &^ (MaxTerms - 1)
	for i := mixed >> 51; ; i++ {
		if slot = &lex.slots[i%MaxTerms]; *slot == 0 || *slot^check < MaxTerms {
			return slot, check
		}
	}
}

func (lex *Lexicon) insert(key Key, before Term) Term {
	slot, check := lex.slot(key.After(before))
	if *slot == 0 {
		*slot = check | uint32(len(lex.terms))
		if before < MaxConcepts {
			before = 0
		}
		lex.terms = append(lex.terms, entry{shorter: before})
	}
	return Term(*slot % MaxTerms)
}

// Find returns the term with the key, or 0.
func (lex *Lexicon) Find(key Key) Term {
	slot, _ := lex.slot(key)
	return Term(*slot % MaxTerms)
}

// Shorter returns a run of words without its last, and 0 for a single word.
func (lex *Lexicon) Shorter(run Term) Term { return lex.terms[run].shorter }

// Concepts returns what the term expresses. A concept expresses itself.
func (lex *Lexicon) Concepts(t Term) *Set { return &lex.sets[lex.terms[t].set] }

// Is reports whether the word is the term, or expresses it.
func (lex *Lexicon) Is(word, term Term) bool { return word == term || lex.Concepts(word).Has(term) }

// Size returns how many terms and concepts there are.
func (lex *Lexicon) Size() (terms, concepts int) { return len(lex.terms), len(lex.names) }
