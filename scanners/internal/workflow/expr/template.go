// Package expr finds the ${{ }} expressions in a string, and parses them with actionlint.
// Of pawl it may import only internal/parse.
package expr

import (
	"strings"

	"github.com/rhysd/actionlint"
)

// MaxLength is the length of the longest expression that GitHub accepts. It also bounds
// the depth of a syntax tree.
const MaxLength = 21_000

const opening, closing = "${{", "}}"

// Expr is one expression.
type Expr struct {
	// Start and End are its place in the string, with the braces.
	Start, End int
	Node       actionlint.ExprNode
}

// Find returns the expressions in text, in order.
func Find(text string) []Expr {
	var found []Expr
	for at := 0; ; {
		n := strings.Index(text[at:], opening)
		if n < 0 {
			return found
		}
		start := at + n
		body := text[start+len(opening):]
		length := bodyLength(body)
		if length < 0 {
			return found
		}
		at = start + len(opening) + length + len(closing)
		found = append(found, Expr{Start: start, End: at, Node: parse(body[:length])})
	}
}

// Condition returns the expressions of an "if" key, where the braces are optional.
func Condition(text string) []Expr {
	if strings.Contains(text, opening) || strings.TrimSpace(text) == "" {
		return Find(text)
	}
	return []Expr{{End: len(text), Node: parse(text)}}
}

// bodyLength finds the closing braces as the runner does: those in a string do not count.
func bodyLength(body string) int {
	quoted := false
	for i := range len(body) {
		if body[i] == '\'' {
			quoted = !quoted
		} else if !quoted && strings.HasPrefix(body[i:], closing) {
			return i
		}
	}
	return -1
}

// parse reads syntax that actionlint does not know as a call of an unknown function on every
// context that it names, so that new syntax neither fails a scan nor hides a source.
func parse(body string) actionlint.ExprNode {
	if node := parseStrictly(body); node != nil {
		return node
	}
	call := &actionlint.FuncCallNode{}
	for word := range strings.FieldsFuncSeq(body, endsPath) {
		if node := parseStrictly(word); node != nil {
			call.Args = append(call.Args, node)
		}
	}
	return call
}

func parseStrictly(body string) actionlint.ExprNode {
	if len(body) > MaxLength {
		return nil
	}
	node, err := actionlint.NewExprParser().Parse(actionlint.NewExprLexer(body + closing))
	if err != nil {
		return nil
	}
	return node
}

func endsPath(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-*[]'", r)
}
