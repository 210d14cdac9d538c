package shell

import (
	"slices"
	"strings"
)

// Among reports whether word is one of the space-separated words in list.
func Among(word, list string) bool {
	for rest := list; word != ""; {
		i := strings.Index(rest, word)
		if i < 0 {
			break
		}
		start := len(list) - len(rest) + i
		end := start + len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		rest = list[start+1:]
	}
	return false
}

// HasWord reports whether one of the words is among the space-separated texts.
func HasWord(words []Word, texts string) bool {
	return slices.ContainsFunc(words, func(word Word) bool { return Among(word.Text, texts) })
}

// Option is "-x" or "--name", with its value if it takes one.
type Option struct {
	Name  string
	Value Word
}

// Arguments are a command's words, sorted into options and operands.
type Arguments struct {
	Options  []Option
	Operands []Word
}

// Grammar describes a program's options.
type Grammar struct {
	// Short holds the letters, and Long the space-separated names, of those that take a value.
	Short, Long string
	// Ordered programs take no options after their first operand, or after one of the Final options.
	Ordered bool
	Final   string
}

// Parse sorts the words after a program's name. A value that is attached to its option keeps that word's span.
func (g Grammar) Parse(words []Word) Arguments {
	var a Arguments
	var flags [256]bool // Listing each once keeps the list shorter than the words.
	for i, ended := 0, false; i < len(words); i++ {
		word := words[i]
		take := func(name, attached string, hasAttached bool) {
			value := Word{word.Span, attached, word.Static}
			if !hasAttached && i+1 < len(words) {
				i++
				value = words[i]
			}
			a.Options, ended = append(a.Options, Option{name, value}), Among(name, g.Final)
		}
		switch text := word.Text; {
		case ended, g.Ordered && (len(text) < 2 || text[0] != '-'):
			a.Operands = words[i:]
			return a
		case text == "--":
			a.Operands = append(a.Operands, words[i+1:]...)
			return a
		case len(text) < 2 || text[0] != '-':
			a.Operands = append(a.Operands, word)
		case text[1] == '-' || Among(text, g.Long):
			name, value, attached := strings.Cut(text, "=")
			take(name, value, attached || !Among(name, g.Long))
		default:
			for j := 1; j < len(text); j++ {
				name := "-" + text[j:j+1]
				if strings.IndexByte(g.Short, text[j]) >= 0 || Among(name, g.Long) {
					take(name, text[j+1:], j+1 < len(text))
					break
				}
				if !flags[text[j]] {
					flags[text[j]] = true
					take(name, "", true)
				}
			}
		}
	}
	return a
}

// Get returns the value of the first option that has one of the space-separated names.
func (a Arguments) Get(names string) (Word, bool) {
	for _, o := range a.Options {
		if Among(o.Name, names) {
			return o.Value, true
		}
	}
	return Word{}, false
}

// Has reports whether there is an option with one of the space-separated names.
func (a Arguments) Has(names string) bool {
	_, ok := a.Get(names)
	return ok
}

// Values returns the values of all options that have one of the space-separated names.
func (a Arguments) Values(names string) (values []string) {
	for _, o := range a.Options {
		if Among(o.Name, names) {
			values = append(values, o.Value.Text)
		}
	}
	return values
}

// JoinLines puts a space in the place of each backslash and line break that continue a command.
func JoinLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\\\r\n", " "), "\\\n", " ")
}
