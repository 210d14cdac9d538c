package effect

import (
	"slices"
	"strings"
	"unicode"
)

// words splits snake_case, kebab-case, dotted.names, camelCase, HTTPPost and prose into lower-case words.
func words(name string) []string {
	var out []string
	for _, field := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(field), 0
		for i := 1; i < len(letters); i++ {
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1]) && string(letters[i+1:]) != "s" // Not "URLs".
			if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || beforeLower) {
				out, start = append(out, strings.ToLower(string(letters[start:i]))), i
			}
		}
		out = append(out, strings.ToLower(string(letters[start:])))
	}
	return out
}

// plainWords splits only at what is no letter or digit, and so keeps "GitHub" and "s3" whole.
func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// clauses splits a phrase such as "fetch and send".
func clauses(phrase []string) [][]string {
	if i := slices.IndexFunc(phrase, conjunctions.has); i > 0 && i < len(phrase)-1 {
		return append([][]string{phrase[:i]}, clauses(phrase[i+1:])...)
	}
	return [][]string{phrase}
}

// A wordList is words with white space between them, which costs nothing at start-up.
type wordList string

func (l wordList) any(match func(entry string) bool) bool {
	for entry := range strings.FieldsSeq(string(l)) {
		if match(entry) {
			return true
		}
	}
	return false
}

func (l wordList) has(word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(string(l[from:]), word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || l[start-1] <= ' ') && (end == len(l) || l[end] <= ' ') {
			return true
		}
		from = start + 1
	}
	return false
}

// hasForm also accepts a plural, or a verb's third person.
func (l wordList) hasForm(word string) bool {
	stem, inflected := strings.CutSuffix(word, "s")
	return l.has(word) || inflected && (l.has(stem) || l.has(strings.TrimSuffix(stem, "e")) || l.has(strings.TrimSuffix(stem, "ie")+"y"))
}

// in reports whether a phrase has some form of one of the words.
func (l wordList) in(phrase []string) bool { return slices.ContainsFunc(phrase, l.hasForm) }

// exactlyIn is for verbs in a name, where "posts" and "updates" are nouns.
func (l wordList) exactlyIn(phrase []string) bool { return slices.ContainsFunc(phrase, l.has) }

func (l wordList) startsWord(word string) bool {
	return l.any(func(entry string) bool { return strings.HasPrefix(word, entry) })
}

func (l wordList) occursIn(text string) bool {
	return l.any(func(entry string) bool { return strings.Contains(text, entry) })
}
