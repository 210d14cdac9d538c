package jstoken

import (
	"encoding/binary"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/internal/text/ascii"
)

func (t *tokenizer) comment() token.Kind {
	rest := t.src[t.pos:]
	if rest[1] != '*' {
		t.pos += LineLength(rest)
		return token.Comment
	}
	if n := strings.Index(rest[2:], "*/"); n >= 0 {
		rest = rest[:n+len("/**/")]
	}
	t.pos += len(rest)
	t.startsLine = t.startsLine || strings.Contains(rest, "\n")
	return token.Comment
}

// LineLength counts up to any of JavaScript's four line terminators.
func LineLength(s string) int {
	for i := 0; i < len(s); i++ {
		for i+8 < len(s) && isPlain(s[i:i+8]) {
			i += 8
		}
		if c := s[i]; c == '\n' || c == '\r' ||
			c == "\u2028"[0] && (strings.HasPrefix(s[i:], "\u2028") || strings.HasPrefix(s[i:], "\u2029")) {
			return i
		}
	}
	return len(s)
}

// isPlain reports whether eight bytes are all ASCII and none is a control character.
func isPlain(s string) bool {
	const eachByte = 0x0101010101010101
	word := binary.LittleEndian.Uint64([]byte(s))
	return (word|(word-' '*eachByte))&(0x80*eachByte) == 0
}

// StringEnd returns the end of the string that starts at src[start]. One that is not closed ends with its line.
func StringEnd(src string, start int) int {
	for i := start + 1; i < len(src); i++ {
		switch src[i] {
		case src[start]:
			return i + 1
		case '\n':
			return i
		case '\\':
			i++
		}
	}
	return len(src)
}

// template reads from a backtick, or from the brace that ends a substitution.
func (t *tokenizer) template() token.Kind {
	closed, open := token.String, token.Head
	if t.src[t.pos] == '}' {
		closed, open = token.Tail, token.Middle
		t.pop()
	}
	for t.pos++; t.pos < len(t.src); t.pos++ {
		switch t.src[t.pos] {
		case '`':
			return t.operand(closed, t.pos+1)
		case '\\':
			t.pos++
		case '$':
			if t.second() == '{' {
				t.push(substitution)
				t.pos, t.last, t.afterOperand = t.pos+2, js.ErrorToken, false
				return open
			}
		}
	}
	return t.operand(closed, len(t.src))
}

func (t *tokenizer) regexpEnd() (end int, ok bool) {
	if t.pos < t.noRegexpBefore {
		return 0, false
	}
	if end, ok = RegexpEnd(t.src, t.pos); !ok {
		t.noRegexpBefore = end
	}
	return end, ok
}

// RegexpEnd returns the end of the regular expression that starts at src[start], or of its line if it is not closed.
func RegexpEnd(src string, start int) (end int, closed bool) {
	inClass := false
	for end = start + 1; end < len(src) && src[end] != '\n'; end++ {
		switch c := src[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			end++
			for end < len(src) && ascii.IsWord(src[end]) {
				end++
			}
			return end, true
		}
	}
	return end, false
}
