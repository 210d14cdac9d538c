package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxChoices is the most words that a list in braces, or a loop's variable, is turned into.
const maxChoices = 256

// Choices returns the texts that a word takes as the loops around it go through their lists.
func (s *Script) Choices(text string) []string {
	return multiply(text, func(text string) (start, end int, items []string) {
		for end < len(text) {
			i := strings.Index(text[end:], "${_")
			if i < 0 {
				break
			}
			start = end + i
			end = start + len("${_") + max(0, strings.IndexByte(text[start+len("${_"):], '}')+1)
			if items = s.choices[text[start:end]]; items != nil {
				return start, end, items
			}
		}
		return 0, 0, nil
	})
}

// hasBraces reports whether a word may hold a list such as {a,b} outside quotes.
func hasBraces(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		literal, ok := part.(*syntax.Lit)
		return ok && strings.Contains(literal.Value, "{") && !strings.Contains(literal.Value, `\{`)
	})
}

// findBraces returns the first list that has no braces within it.
func findBraces(text string) (start, end int, items []string) {
	start = -1
	for i := range len(text) {
		switch {
		case text[i] == '{' && (i == 0 || text[i-1] != '$'):
			start = i
		case text[i] == '}' && start >= 0 && strings.Contains(text[start:i], ",") && !strings.Contains(text[start:i], "${"):
			return start, i + 1, strings.Split(text[start+1:i], ",")
		case text[i] == '}':
			start = -1
		}
	}
	return 0, 0, nil
}

// multiply replaces each span that find returns with each of its items. Past a limit it returns the text as it is.
func multiply(text string, find func(string) (start, end int, items []string)) []string {
	var done []string
	pending := []string{text}
	for made := 0; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		start, end, items := find(next)
		if items == nil {
			done = append(done, next)
		} else if made += len(items); made > maxChoices || len(next) > maxPath {
			return []string{text}
		}
		for _, item := range slices.Backward(items) {
			pending = append(pending, next[:start]+item+next[end:])
		}
	}
	return done
}
