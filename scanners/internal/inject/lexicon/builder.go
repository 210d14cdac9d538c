package lexicon

import (
	"embed"
	"strings"
)

//go:embed words/*.txt
var vocabulary embed.FS

// Builder makes a Lexicon, when grammar's tables are generated.
type Builder struct {
	Lexicon
	names map[string]Term
}

// NewBuilder reads the vocabulary.
func NewBuilder() *Builder {
	lex := &Builder{names: map[string]Term{}}
	lex.Sets, lex.SetOf, lex.ShorterOf = make([]Set, MaxConcepts), make([]uint16, MaxConcepts), make([]Term, MaxConcepts)
	for t := Term(1); t < MaxConcepts; t++ {
		lex.SetOf[t] = uint16(t)
		lex.Sets[t].Add(t)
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
		texts[i] = string(text)
	}
	return texts
}

func (lex *Builder) read(text string) {
	var concept Term
	for line := range strings.Lines(text) {
		for _, field := range strings.Fields(line) {
			if field == "#" {
				break
			}
			if field[0]-'A' < 26 {
				concept = lex.define(strings.TrimSuffix(field, ":"))
				continue
			}
			parts := strings.Split(field, "/")
			lex.express(lex.Intern(parts[0]), concept)
			for _, ending := range parts[1:] {
				lex.express(lex.Intern(parts[0]+ending), concept)
			}
		}
	}
}

func (lex *Builder) express(word, concept Term) {
	switch set := &lex.SetOf[word]; {
	case *set == 0:
		*set = uint16(concept)
	case *set >= MaxConcepts:
		lex.Sets[*set].Add(concept)
	case *set != uint16(concept):
		lex.Sets = append(lex.Sets, lex.Sets[*set])
		*set = uint16(len(lex.Sets) - 1)
		lex.Sets[*set].Add(concept)
	}
}

func (lex *Builder) define(name string) Term {
	if _, ok := lex.names[name]; !ok {
		lex.names[name] = Term(len(lex.names))
	}
	return lex.names[name]
}

// Concept returns the concept with the name, or 0.
func (lex *Builder) Concept(name string) Term { return lex.names[name] }

// Intern returns the term for a word in the vocabulary's notation, and adds the word if it is new.
func (lex *Builder) Intern(word string) Term {
	var before Term
	switch word[0] {
	case '*':
		before, word = InnerDot, word[len("*."):]
	case '.':
		before, word = LeadingDot, word[len("."):]
	}
	key, split := Empty, false
	for _, r := range word {
		if split || r == '_' {
			before, key = lex.insert(key, before), Empty
			lex.express(before, Prefix)
		}
		if split = Unspaced(r); r != '_' {
			key = key.Add(r)
		}
	}
	return lex.insert(key, before)
}

func (lex *Builder) insert(key Key, before Term) Term {
	slot, check := lex.slot(key.After(before))
	if *slot == 0 {
		*slot = check | uint32(len(lex.SetOf))
		if before < MaxConcepts {
			before = 0
		}
		lex.SetOf, lex.ShorterOf = append(lex.SetOf, 0), append(lex.ShorterOf, before)
	}
	return Term(*slot % MaxTerms)
}

// Size returns how many terms and concepts there are.
func (lex *Builder) Size() (terms, concepts int) { return len(lex.SetOf), len(lex.names) }
