package golang

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// declaration is a top-level declaration that has not been parsed.
type declaration struct {
	ir.Span
	keyword string
	lowered bool
}

// outline cuts a file into its declarations, the package clause among them.
func outline(text string) (all []declaration) {
	depth, last := 0, -1 // last is the offset of the latest byte that is code
	startsStatement := true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case ' ', '\t', '\r':
			continue
		case '\n':
			startsStatement = last < 0 || !strings.ContainsRune("=,(|&:*", rune(text[last])) || strings.HasSuffix(text[:last+1], "chan")
			continue
		case ';':
			startsStatement = true
			continue
		case '/':
			if end := commentEnd(text, i); end > i {
				i = end - 1
				continue
			}
		case '"', '\'', '`':
			i = literalEnd(text, i) - 1
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth = max(depth-1, 0)
		default:
			end := wordEnd(text, i)
			// A named function at the margin is a new declaration even if a bracket was left open.
			if word := text[i:end]; startsStatement && isKeyword(word) && (depth == 0 || text[i-1] == '\n' && startsNamedFunction(text[i:])) {
				if len(all) > 0 {
					all[len(all)-1].End = int32(last + 1)
				}
				all, depth = append(all, declaration{Span: ir.At(i, len(text)), keyword: word}), 0
			}
			i = max(i, end-1)
		}
		last, startsStatement = i, false
	}
	if len(all) > 0 {
		all[len(all)-1].End = int32(last + 1)
	}
	return all
}

func isKeyword(word string) bool {
	return word == "func" || word == "var" || word == "const" || word == "type" || word == "import" || word == "package"
}

func startsNamedFunction(text string) bool {
	return strings.HasPrefix(text, "func ") && wordEnd(text, len("func ")) > len("func ")
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func wordEnd(text string, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

// commentEnd returns the offset after the comment that starts at i, or i if none does.
func commentEnd(text string, i int) int {
	closing, kept := "\n", 0
	if strings.HasPrefix(text[i:], "/*") {
		closing, kept = "*/", 2
	} else if !strings.HasPrefix(text[i:], "//") {
		return i
	}
	if n := strings.Index(text[i+2:], closing); n >= 0 {
		return i + 2 + n + kept
	}
	return len(text)
}

func literalEnd(text string, start int) int {
	quote := text[start]
	if quote == '`' {
		if n := strings.IndexByte(text[start+1:], quote); n >= 0 {
			return start + n + 2
		}
		return len(text)
	}
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}

// functionName returns the names of a function and of its receiver's type, from the text of its declaration.
func functionName(text string) (receiver, name string) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "func"))
	if strings.HasPrefix(text, "(") {
		receiver, text, _ = strings.Cut(text[1:], ")")
		receiver, _, _ = strings.Cut(receiver, "[")
		receiver = strings.TrimSpace(receiver)
		receiver = receiver[strings.LastIndexAny(receiver, " *\t")+1:]
		text = strings.TrimSpace(text)
	}
	return receiver, text[:wordEnd(text, 0)]
}

// mayDeclare reports whether a text has the name where a declaration would put it. A method's is "T.M", or ".M" for any type.
func mayDeclare(text, name string) bool {
	receiver, method, isMethod := strings.Cut(name, ".")
	if isMethod {
		name = method
	}
	for start := 0; name != ""; {
		i := strings.Index(text[start:], name)
		if i < 0 {
			break
		}
		i += start
		if start = i + len(name); wordEnd(text, start) > start || i > 0 && isWordByte(text[i-1]) {
			continue
		}
		const reach = 200
		before := strings.TrimRight(text[max(0, i-reach):i], " ")
		line := before[strings.LastIndexAny(before, "\n;")+1:]
		after := strings.TrimLeft(text[start:min(len(text), start+reach)], " \t")
		switch {
		case isMethod:
			if strings.HasSuffix(line, ")") && strings.Contains(line, "func") && strings.Contains(line, receiver) {
				return true
			}
		case isKeyword(strings.Trim(line, " \t(")), strings.HasPrefix(line, "var "), strings.HasPrefix(line, "const "):
			return true
		case strings.HasPrefix(after, "(") || strings.HasPrefix(after, "."), strings.HasPrefix(line, "\t\t"):
		case strings.TrimSpace(line) == "" || strings.HasSuffix(line, ",") && !strings.ContainsAny(line, "(={"):
			return true
		}
	}
	return false
}
