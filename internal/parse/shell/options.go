package shell

import "strings"

// among reports whether word is one of the space-separated words in list.
func among(word, list string) bool {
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

// option is "-x" or "--name", with its value if it takes one.
type option struct {
	name  string
	value Word
}

// arguments are a command's words, sorted into options and operands.
type arguments struct {
	options  []option
	operands []Word
}

// grammar describes a program's options.
type grammar struct {
	// short holds the letters, and long the space-separated names, of those that take a value.
	short, long string
	// ordered programs take no options after their first operand.
	ordered bool
}

func (g grammar) parse(words []Word) arguments {
	var a arguments
	for i := 0; i < len(words); i++ {
		word := words[i]
		take := func(name, attached string, hasAttached bool) {
			value := Word{word.Span, attached, word.Static}
			if !hasAttached && i+1 < len(words) {
				i++
				value = words[i]
			}
			a.options = append(a.options, option{name, value})
		}
		switch text := word.Text; {
		case text == "--":
			a.operands = append(a.operands, words[i+1:]...)
			return a
		case strings.HasPrefix(text, "--"):
			name, value, attached := strings.Cut(text, "=")
			take(name, value, attached || !among(name, g.long))
		case len(text) > 1 && text[0] == '-':
			for j := 1; j < len(text); j++ {
				if name := "-" + text[j:j+1]; strings.IndexByte(g.short, text[j]) < 0 {
					take(name, "", true)
				} else {
					take(name, text[j+1:], j+1 < len(text))
					break
				}
			}
		case g.ordered:
			a.operands = words[i:]
			return a
		default:
			a.operands = append(a.operands, word)
		}
	}
	return a
}

// get returns the value of the first option that has one of the space-separated names.
func (a arguments) get(names string) (Word, bool) {
	for _, o := range a.options {
		if among(o.name, names) {
			return o.value, true
		}
	}
	return Word{}, false
}

func (a arguments) has(names string) bool {
	_, ok := a.get(names)
	return ok
}

// hasWord reports whether one of the words is among the space-separated texts.
func hasWord(words []Word, texts string) bool {
	for _, word := range words {
		if among(word.Text, texts) {
			return true
		}
	}
	return false
}
