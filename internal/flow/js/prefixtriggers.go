package js

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// mayTestPrefix rules out a prefix test whose argument is a whole literal, or ends in literal
// text other than a slash, unless it starts with "..".
func mayTestPrefix(_, after string) bool {
	arg, ok := argument(after)
	switch {
	case !strings.HasPrefix(after, "(") || ok && (arg == "" || takesPosition(arg)):
		return false
	case !ok || len(arg) < 2 || strings.Contains(arg, ".."):
		return true
	case !isQuote(arg[len(arg)-1]):
		return arg != strings.ToUpper(arg) || hasAny(arg, "ROOT", "DIR", "PATH", "BASE", "HOME", "FOLDER", "SEP", "WORK", "CWD", "+")
	case strings.IndexByte(arg[1:], arg[0]) == len(arg)-2 && !strings.Contains(arg, "${"):
		return false
	default:
		return strings.ContainsAny(arg, "?|") || strings.IndexByte("/\\}\"'`", arg[len(arg)-2]) >= 0
	}
}

// isNotAsserted rules out a comparison in a test's assertion.
func isNotAsserted(before, _ string) bool {
	const reach = 200
	before = tail(before, reach)
	statement := before[strings.LastIndexAny(before, ";{}")+1:]
	return !hasAny(statement, "assert", "expect(")
}

// mayCompareWithZero accepts a search whose result may be tested for the start of the text.
func mayCompareWithZero(before, after string) bool {
	const reach = 80
	if !mayTestPrefix(before, after) {
		return false
	}
	ahead, _, _ := strings.Cut(after[:min(len(after), reach)], ";")
	return hasAny(strings.ReplaceAll(ahead, " ", ""), ")==0", ")===0", ")!=0", ")!==0") ||
		hasAny(strings.ReplaceAll(tail(before, reach/2), " ", ""), "(0==", "(0!=", "&0==", "&0!=", "|0==", "|0!=", "n0==", "n0!=", "=0==", "=0!=")
}

// testsSlash accepts a prefix test whose argument is a lone slash.
func testsSlash(_, after string) bool {
	arg, _ := argument(after)
	text := strings.Trim(arg, "\"'`")
	return text == "/" || text == `\\`
}

func cutsByLength(text string) []ir.Span {
	return find(text, func(before, _ string) bool { return hasAny(tail(before, 60), ".slice(", ".substr") }, ".length)")
}

// parentTests finds patterns that start with "..", and calls or indexes that are compared with "..".
func parentTests(text string) []ir.Span {
	return append(find(text, nil, `/^\.\.`), find(text, func(before, _ string) bool {
		operand := strings.TrimRight(before, "\"'` =!")
		return strings.Contains(before[len(operand):], "=") && hasAnySuffix(operand, ")", "]")
	}, "..")...)
}

// takesPosition accepts a literal followed by a second argument.
func takesPosition(arg string) bool {
	_, rest, closed := strings.Cut(arg[1:], arg[:1])
	return isQuote(arg[0]) && closed && strings.HasPrefix(rest, ", ") && !strings.HasSuffix(rest, "0")
}

// argument returns the text in the parentheses with which after starts, if that is short and has no others.
func argument(after string) (string, bool) {
	const longest = 200
	inside, opened := strings.CutPrefix(after[:min(len(after), longest)], "(")
	arg, _, closed := strings.Cut(inside, ")")
	return strings.TrimSpace(arg), opened && closed && !strings.Contains(arg, "(")
}
