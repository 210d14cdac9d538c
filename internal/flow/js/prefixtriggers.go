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
		return arg != strings.ToUpper(arg) || hasAny(arg, "ROOT", "DIR", "PATH", "BASE", "HOME", "FOLDER", "SEP", "WORK", "CWD", "PREFIX", "+")
	case strings.IndexByte(arg[1:], arg[0]) == len(arg)-2 && !strings.Contains(arg, "${"):
		return false
	default:
		return strings.ContainsAny(arg, "?|") || strings.IndexByte("/\\}\"'`", arg[len(arg)-2]) >= 0
	}
}

// isNameless reports whether a place is in minified code, with no word near it that could name a file or a folder.
// Only a library can then show that a value is a path.
func isNameless(before, after string) bool {
	const line, near = 300, 60
	before, after = tail(before, line), after[:min(len(after), line)]
	return len(before)+len(after) > line && !strings.Contains(before, "\n") && !strings.Contains(after, "\n") &&
		!hasAny(strings.ToLower(tail(before, near)+after[:min(len(after), near)]), "dir", "folder", "file", "root", "dest", "home", "cwd", ".sep", "abs", "work")
}

func importsPaths(text string) bool {
	return find(text, func(before, after string) bool {
		before = strings.TrimSuffix(before, "node:")
		return endsString(before, after) && hasAnySuffix(before, `("`, "('", "(`", `from"`, "from'", `from "`, "from '")
	}, "path", "fs") != nil
}

// mayGuardInTest rules out a comparison in an assertion, and one whose prefix shows no sign of a folder.
func mayGuardInTest(before, after string) bool {
	const reach = 200
	before = tail(before, reach)
	arg, _, _ := strings.Cut(strings.ToLower(after[:min(len(after), reach)]), "\n")
	return !hasAny(before[strings.LastIndexAny(before, ";{}")+1:], "assert", "expect(") && hasAny(arg, "sep", "/", "..", "root", "dir", "base")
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

// testsRemainder accepts a test for a lone slash, soon after a text was cut at another's length.
func testsRemainder(before, after string) bool {
	const reach = 300
	arg, _ := argument(after)
	text := strings.Trim(arg, "\"'`")
	return (text == "/" || text == `\\`) && strings.Contains(tail(before, reach), ".length)")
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
