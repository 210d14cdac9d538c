package ratchet

import (
	"iter"
	"slices"
	"strings"
)

// expressionsAt yields, with its offset, each whole expression that holds start or begins the
// place from start to end. A call is also given as its callee and first argument, a shell call's key.
func expressionsAt(text string, start, end int) iter.Seq2[int, string] {
	const reach = 200
	last := end
	if call := strings.IndexByte(text[start:end], '('); call >= 0 {
		last = start + call
	}
	return func(yield func(int, string) bool) {
		for from := max(start-reach, 0); from <= min(last, start+reach, len(text)-1); from++ {
			if !beginsExpression(text, from) {
				continue
			}
			for to, opening := range expressionEnds(text, from) {
				expression := text[from:to]
				if opening >= 0 {
					expression = text[from:opening] + text[opening+1:to]
				}
				if to > start && !yield(from, expression) {
					return
				}
			}
		}
	}
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c > '~'
}

// beginsExpression is false in the middle of a name or a sum, whose tail is not the same code.
func beginsExpression(text string, at int) bool {
	if !isNameByte(text[at]) && !strings.ContainsAny(text[at:at+1], "\"'`([!/") || at > 0 && isNameByte(text[at-1]) {
		return false
	}
	before := strings.TrimRight(text[:at], " \t")
	return before == "" || !strings.ContainsAny(before[len(before)-1:], "+./%")
}

// expressionEnds yields each offset at which an expression that begins at from can end, with -1.
// For the end of a call's first argument it yields the offset of the call's bracket instead.
func expressionEnds(text string, from int) iter.Seq2[int, int] {
	const longest = 4 << 10
	return func(yield func(int, int) bool) {
		depth, opening := 0, -1
		for i := from; i < min(len(text), from+longest); i++ {
			c := text[i]
			closes := strings.IndexByte(")]}", c) >= 0
			if depth == 1 && opening >= 0 && (closes || c == ',') {
				if !yield(i, opening) {
					return
				}
				opening = -1
			}
			switch {
			case depth == 0 && (closes || strings.IndexByte(",;\n", c) >= 0):
				if !yield(i, -1) || c != '\n' || !continues(text, i) {
					return
				}
			case depth == 0 && endsOperand(text[i:]) && !yield(i, -1):
				return
			case c == '"' || c == '\'' || c == '`':
				i = closingQuote(text, i, from+longest)
			case strings.IndexByte("([{", c) >= 0:
				if depth++; depth == 1 && c == '(' {
					opening = i
				}
			case closes:
				if depth--; depth == 0 && c == ')' && !yield(i+1, -1) {
					return
				}
			}
		}
	}
}

func endsOperand(rest string) bool {
	return slices.ContainsFunc([]string{":", "{", "?", "&&", "||", " and ", " or ", " if ", " else ", "#", "//"}, func(next string) bool {
		return strings.HasPrefix(rest, next)
	})
}

// continues reports whether an expression goes on past a line end.
func continues(text string, lineEnd int) bool {
	before, after := strings.TrimRight(text[:lineEnd], " \t"), strings.TrimLeft(text[lineEnd+1:], " \t")
	return before != "" && strings.ContainsAny(before[len(before)-1:], `+.\`) || after != "" && strings.ContainsAny(after[:1], "+.")
}

// closingQuote returns where the string that opens at an offset closes, or that offset.
func closingQuote(text string, opening, limit int) int {
	for i := opening + 1; i < min(len(text), limit); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[opening]:
			return i
		}
	}
	return opening
}
