package jstoken

import (
	"encoding/binary"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/pawl/pawl/internal/parse/token"
)

func (t *tokenizer) comment() token.Kind {
	rest := t.src[t.pos:]
	if rest[1] != '*' {
		t.pos += lineLength(rest)
		return token.Comment
	}
	if n := strings.Index(rest[2:], "*/"); n >= 0 {
		rest = rest[:n+len("/**/")]
	}
	t.pos += len(rest)
	t.startsLine = t.startsLine || strings.Contains(rest, "\n")
	return token.Comment
}

// lineLength counts up to any of JavaScript's four line terminators.
func lineLength(s string) int {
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

// stringEnd lets a string that is not closed end with its line.
func stringEnd(src string, start int) int {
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
	inClass := false
	for end = t.pos + 1; end < len(t.src) && t.src[end] != '\n'; end++ {
		switch c := t.src[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			end++
			for end < len(t.src) && token.IsWordByte(t.src[end]) {
				end++
			}
			return end, true
		}
	}
	t.noRegexpBefore = end
	return 0, false
}
