package shell

import "strings"

// respell rewrites a substitution that starts with a subshell, as $((a; b) | c) does, on the line of the offset. Bash reads it as
// commands once it fails as arithmetic, which the parser does not. Backquotes say the same, and move no offset.
func respell(text string, offset int) (string, bool) {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	open := strings.LastIndex(line[:min(len(line), offset-start+len("$(("))], "$((")
	if open < 0 {
		return "", false
	}
	rest := line[open+len("$"):]
	inner, outer := closingParen(rest[1:])+1, closingParen(rest)
	// These mean something else between backquotes, or can hide a parenthesis.
	if outer <= inner+1 || strings.ContainsAny(rest[:outer], "`\\#") || names(rest[:outer], "case") {
		return "", false
	}
	open += start
	return text[:open] + "` " + rest[1:outer] + "`" + text[open+len("$")+outer+1:], true
}

// closingParen returns the index of the parenthesis that closes the one that starts the text, or -1.
func closingParen(text string) int {
	depth, quote := 0, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case quote == '"' && c == '(':
			return -1 // A substitution there has quotes of its own.
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"', c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
