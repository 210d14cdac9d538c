// Package program reads the tokens of a JavaScript or Python file as expressions, scopes and
// bindings. It builds no tree: an expression is a range of tokens, taken apart when asked.
package program

import (
	"iter"
	"slices"
	"sync"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// The limits of the analysis.
const (
	// MaxNesting is how deep brackets may go.
	MaxNesting = 2000
	// MaxTokens bounds the memory for a file.
	MaxTokens = 6_000_000
	// stepsPerToken bounds the work on a file. Real code takes under ten.
	stepsPerToken = 200
	// maxSteps is still over ten for each of MaxTokens.
	maxSteps = 80_000_000
	// maxHops is how many assignments and operators a value is followed through.
	maxHops = 16
)

// Grammar is what differs between the languages.
type Grammar interface {
	// IsKeyword reports whether the name can never be an operand.
	IsKeyword(name string) bool
	// StartsStatement reports whether the token at i begins a statement because it begins a line.
	StartsStatement(f *File, i int) bool
	// Trim removes one layer that leaves the value as it is, such as await or a type assertion.
	Trim(e Expr) Expr
	// Branches returns the possible results of a conditional or of a logical operator, or nil.
	Branches(e Expr) []Expr
	// Imported returns the origins of what a call returns, if it loads a module or wraps a function.
	Imported(callee string, args []Expr) []string
	// Canonical returns the one name of something that has several, as node:path has.
	Canonical(origin string) string
}

// File is the tokens of one script, without comments.
type File struct {
	grammar Grammar
	// Tokens must not be changed.
	Tokens []token.Token
	links  []link
	// base is the offset of the script in its file.
	base     int
	scopes   []scope
	current  int32
	bindings map[bindingKey]*Binding
	// store is where bindings are allocated.
	store  []Binding
	writes []write
	// wildcards are the modules from which every name is imported.
	wildcards []string
	// origins holds those of assigned values, by their first token.
	origins map[int][]string
	steps   int
	hops    int
}

// link ties a token to the structure around it.
type link struct {
	// partner is the matching bracket, or the token itself.
	partner int32
	// parent is the bracket that encloses the token, or -1.
	parent int32
	scope  int32
	// declared is set on a name where it is declared.
	declared bool
}

var files = sync.Pool{New: func() any { return &File{bindings: map[bindingKey]*Binding{}} }}

// Analyze calls check with the script whose tokens are given, and which has that place in its
// file. The File is valid only during the call. The error is for a script over a limit.
func Analyze(grammar Grammar, tokens iter.Seq[token.Token], script scan.Span, check func(*File)) error {
	const bytesPerToken = 8
	base, expected := script.Start, min((script.End-script.Start)/bytesPerToken, MaxTokens)
	f := files.Get().(*File)
	defer files.Put(f)
	clear(f.bindings)
	*f = File{
		grammar: grammar, base: base, bindings: f.bindings, origins: map[int][]string{},
		Tokens: slices.Grow(f.Tokens[:0], expected), links: slices.Grow(f.links[:0], expected),
		scopes: f.scopes[:0], store: f.store[:0], writes: f.writes[:0],
	}
	if err := f.read(tokens, script.End-script.Start); err != nil {
		return err
	}
	const allowance = 5000 // tokens' worth of steps that any file gets
	f.steps = min((len(f.Tokens)+allowance)*stepsPerToken, maxSteps)
	limit := f.steps
	f.scopes = append(f.scopes, scope{kind: Function, end: len(f.Tokens), parent: -1})
	if check(f); f.steps < 0 {
		return scan.OverLimit(base, "steps of analysis", limit)
	}
	return nil
}

// read pairs the brackets. One that has no partner is an ordinary token.
func (f *File) read(tokens iter.Seq[token.Token], size int) error {
	parent, depth := int32(-1), 0
	for tok := range tokens {
		if tok.Kind == token.Comment {
			continue
		}
		i := int32(len(f.Tokens))
		if i == MaxTokens {
			return scan.OverLimit(f.base+tok.Start, "tokens", MaxTokens)
		}
		if len(f.Tokens) == cap(f.Tokens) {
			// Minified code is far denser than expected, and append would copy it a dozen times.
			more := min(int(int64(i)*int64(size-tok.Start)/int64(tok.Start+1))+int(i)/8, MaxTokens-int(i))
			f.Tokens, f.links = slices.Grow(f.Tokens, more), slices.Grow(f.links, more)
		}
		f.Tokens = append(f.Tokens, tok)
		f.links = append(f.links, link{partner: i, parent: parent})
		switch bracket(tok) {
		case '(', '[', '{', '<':
			parent = i
			if depth++; depth > MaxNesting {
				return scan.OverLimit(f.base+tok.Start, "levels of brackets", MaxNesting)
			}
		case ')', ']', '}', '>':
			if parent >= 0 {
				f.links[i].partner, f.links[parent].partner = parent, i
				parent = f.links[parent].parent
				f.links[i].parent = parent
				depth--
			}
		}
	}
	return nil
}

// bracket returns the bracket that the token is, with angle brackets for the ends of a template.
func bracket(tok token.Token) byte {
	switch {
	case tok.Kind == token.Head:
		return '<'
	case tok.Kind == token.Tail:
		return '>'
	case tok.Kind == token.Punct && tok.Text[0] != '<' && tok.Text[0] != '>':
		return tok.Text[0]
	default:
		return 0
	}
}

// Spend counts a step, and reports whether any are left.
func (f *File) Spend() bool {
	f.steps--
	return f.steps >= 0
}

// Token returns the token at i, or the zero Token outside the file.
func (f *File) Token(i int) token.Token {
	if uint(i) < uint(len(f.Tokens)) {
		return f.Tokens[i]
	}
	return token.Token{}
}

// Text returns the name or operator at i, and "" for any other token.
func (f *File) Text(i int) string {
	if uint(i) < uint(len(f.Tokens)) && (f.Tokens[i].Kind == token.Name || f.Tokens[i].Kind == token.Punct) {
		return f.Tokens[i].Text
	}
	return ""
}

// IsName reports whether the token at i is a name or a keyword.
func (f *File) IsName(i int) bool { return f.Token(i).Kind == token.Name }

// IsMember reports whether the token at i follows a dot.
func (f *File) IsMember(i int) bool { return f.Text(i-1) == "." || f.Text(i-1) == "?." }

// Partner returns the bracket that matches the one at i, and i for any other token.
func (f *File) Partner(i int) int {
	if uint(i) < uint(len(f.links)) {
		return int(f.links[i].partner)
	}
	return i
}

// Parent returns the bracket that encloses the token at i, or -1.
func (f *File) Parent(i int) int { return int(f.links[i].parent) }

// Next returns the token after the one at i, or after its partner if it opens a bracket.
// When the file is out of steps it returns the end of the file, which ends every loop.
func (f *File) Next(i int) int {
	if !f.Spend() {
		return max(len(f.Tokens), i+1)
	}
	return max(i, f.Partner(i)) + 1
}
