package secret

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// commandWords returns the arguments that follow a program's name, on a command line that may be continued,
// or in a list of strings. Those of a command line keep their quotes.
func (s *search) commandWords(start int) []scan.Span {
	text := s.text[:min(len(s.text), start+2*maxCommand)]
	if next := s.after(start, 2); next == `",` || next == `',` {
		return listedWords(text, start+len(next))
	}
	var words []scan.Span
	for at := value.Span(text, start, func(c byte) bool { return c == '"' || c == '\'' }); at < len(text) && at-start < maxCommand; {
		switch c := text[at]; {
		case c == ' ' || c == '\t':
			at++
		case strings.IndexByte("\\`^", c) >= 0 && strings.HasPrefix(text[at+1:], "\n"):
			at += 2
		case strings.IndexByte("\n;|&", c) >= 0, len(words) == 0 && text[at-1] != ' ' && text[at-1] != '\t':
			return words
		default:
			word := scan.Span{Start: at, End: endOfWord(text, at)}
			words, at = append(words, word), word.End
		}
	}
	return words
}

func endOfWord(text string, at int) int {
	for start := at; at < len(text) && (at == start || text[at] > ' ' && text[at] != ';'); at++ {
		if quote := text[at]; quote == '"' || quote == '\'' {
			if end := value.Span(text, at+1, func(c byte) bool { return c != quote && c != '\n' }); end < len(text) && text[end] == quote {
				at = end
			}
		}
	}
	return at
}

// listedWords reads the rest of ["program", "-p", "password"]. What is not a string is an empty word.
func listedWords(text string, at int) (words []scan.Span) {
	for at < len(text) {
		at = value.Span(text, at, func(c byte) bool { return c <= ' ' || c == '[' })
		v, ok := assign.StringAt(text, at)
		if ok {
			at = v.End + 1
		} else {
			at = value.Span(text, at, isHostByte)
		}
		if words = append(words, v.Span); !strings.HasPrefix(text[at:], ",") {
			break
		}
		at++
	}
	return words
}

// argument returns a word from the offset on, without its quotes.
func (s *search) argument(word scan.Span, from int) scan.Span {
	if word.Start > 0 && strings.IndexByte(`"'`, s.text[word.Start-1]) >= 0 {
		return scan.Span{Start: from, End: word.End}
	}
	return s.shellWord(from)
}

// shellWord returns the argument at or just after the offset, without its quotes.
func (s *search) shellWord(start int) scan.Span {
	text := s.text[:min(len(s.text), start+maxCommand)]
	if start < len(text) && (text[start] == ' ' || text[start] == '=') {
		start++
	}
	for _, quote := range [...]string{`"`, `'`, `\"`, `\'`} {
		if quoted, ok := strings.CutPrefix(text[start:], quote); ok {
			quoted, _, _ = strings.Cut(quoted, quote)
			quoted, _, _ = strings.Cut(quoted, "\n")
			return scan.Span{Start: start + len(quote), End: start + len(quote) + len(quoted)}
		}
	}
	return scan.Span{Start: start, End: value.Span(text, start, func(c byte) bool { return isURLByte(c) && c != ';' })}
}
