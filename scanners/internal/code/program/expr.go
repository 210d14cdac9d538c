package program

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Expr is the tokens from Start up to End. An empty one stands for a value that is not known.
type Expr struct {
	File       *File
	Start, End int
}

// Range returns the tokens from start up to end, as far as the file has them.
func (f *File) Range(start, end int) Expr {
	start = min(start, len(f.Tokens))
	return Expr{File: f, Start: start, End: max(start, min(end, len(f.Tokens)))}
}

// Len returns the count of tokens.
func (e Expr) Len() int { return e.End - e.Start }

// From returns the tokens from i on.
func (e Expr) From(i int) Expr { return e.File.Range(i, e.End) }

// To returns the tokens before i.
func (e Expr) To(i int) Expr { return e.File.Range(e.Start, i) }

// First returns the name or operator with which the expression starts.
func (e Expr) First() string {
	if e.Len() == 0 {
		return ""
	}
	return e.File.Text(e.Start)
}

// Span returns the place in the file of an expression that is not empty.
func (e Expr) Span() scan.Span {
	f := e.File
	return scan.Span{Start: f.base + f.Tokens[e.Start].Start, End: f.base + f.Tokens[e.End-1].End()}
}

// String returns the tokens with nothing between them.
func (e Expr) String() string {
	var text strings.Builder
	for i := e.Start; i < e.End && e.File.Spend(); i++ {
		text.WriteString(e.File.Tokens[i].Text)
	}
	return text.String()
}

// Find returns the first of the names or operators that is outside brackets, or -1.
func (e Expr) Find(texts ...string) int {
	for i := e.Start; i < e.End; i = e.File.Next(i) {
		if slices.Contains(texts, e.File.Text(i)) && !e.File.IsMember(i) {
			return i
		}
	}
	return -1
}

// Split cuts the expression at those operators outside brackets, and drops an empty last part.
func (e Expr) Split(operators ...string) []Expr {
	var parts []Expr
	for i := e.Find(operators...); i >= 0; i = e.Find(operators...) {
		parts, e = append(parts, e.To(i)), e.From(i+1)
	}
	if e.Len() > 0 {
		parts = append(parts, e)
	}
	return parts
}

// Enclosed returns what is inside, if the expression is one pair of that bracket.
func (e Expr) Enclosed(open string) (Expr, bool) {
	if e.Len() < 2 || e.First() != open || e.File.Partner(e.Start) != e.End-1 {
		return Expr{}, false
	}
	return e.File.Inside(e.Start), true
}

// Bare removes parentheses and whatever else leaves the value as it is.
func (e Expr) Bare() Expr {
	for e.Len() > 1 && e.File.Spend() {
		inner, ok := e.Enclosed("(")
		if !ok || inner.Find(",") >= 0 {
			if inner = e.File.grammar.Trim(e); inner == e {
				break
			}
		}
		e = inner
	}
	return e
}

// Name returns the name that the expression is, or "".
func (e Expr) Name() string {
	if e.Len() == 1 && e.File.IsName(e.Start) {
		return e.First()
	}
	return ""
}

// isOperand reports whether the expression has no operator outside brackets.
func (e Expr) isOperand() bool { return e.Len() > 0 && e.File.Operand(e.End-1).Start == e.Start }

// Member takes apart object.name and object["name"].
func (e Expr) Member() (object Expr, name string, ok bool) {
	if e.Len() > 2 && e.File.IsMember(e.End-1) && e.isOperand() {
		return e.To(e.End - 2).Bare(), e.File.Text(e.End - 1), true
	}
	if object, index, ok := e.Index(); ok {
		name, ok = index.Literal()
		return object, name, ok
	}
	return Expr{}, "", false
}

// Index takes apart object[index].
func (e Expr) Index() (object, index Expr, ok bool) { return e.suffixed("]") }

func (e Expr) suffixed(closer string) (head, inside Expr, ok bool) {
	if e.Len() < 3 || e.File.Text(e.End-1) != closer {
		return Expr{}, Expr{}, false
	}
	open := e.File.Partner(e.End - 1)
	if open <= e.Start || open == e.End-1 || !e.isOperand() {
		return Expr{}, Expr{}, false
	}
	if head = e.To(open); e.File.Text(open-1) == "?." {
		head = e.To(open - 1)
	}
	return head.Bare(), e.File.Inside(open), true
}

// Call is a call, taken apart.
type Call struct {
	Expr
	Callee Expr
	Args   []Expr
	// Receiver and Method are set when the callee is a member.
	Receiver Expr
	Method   string
}

// Call takes apart callee(args).
func (e Expr) Call() (Call, bool) {
	callee, args, ok := e.suffixed(")")
	if !ok {
		return Call{}, false
	}
	call := Call{Expr: e, Callee: callee, Args: args.Split(",")}
	call.Receiver, call.Method, _ = callee.Member()
	return call, true
}

// CallAt returns the call whose opening parenthesis is at i.
func (f *File) CallAt(i int) (Call, bool) { return f.Operand(f.Partner(i)).Call() }

// Arg returns the argument at that position or with one of those keywords, or an empty expression.
func (c Call) Arg(position int, keywords ...string) Expr {
	for i, arg := range c.Args {
		if !c.File.Spend() {
			break
		}
		if c.File.Text(arg.Start+1) != "=" {
			if i == position {
				return arg.Bare()
			}
		} else if slices.Contains(keywords, arg.First()) {
			return arg.From(arg.Start + 2).Bare()
		}
	}
	return c.To(c.Start)
}

// Elements takes apart a list or a tuple.
func (e Expr) Elements() ([]Expr, bool) {
	inside, ok := e.Enclosed("[")
	if !ok {
		inside, ok = e.Enclosed("(")
	}
	return inside.Split(","), ok
}

// Literal returns the text of a string with no interpolation. Of its escapes, only a doubled backslash is read.
func (e Expr) Literal() (string, bool) {
	if e.Len() != 1 || e.File.Tokens[e.Start].Kind != token.String {
		return "", false
	}
	return content(e.File.Tokens[e.Start]), true
}

func content(tok token.Token) string {
	const quotes = "\"'`"
	text := tok.Text
	if tok.Kind == token.String || tok.Kind == token.Head {
		text = strings.TrimLeft(strings.TrimLeft(text, "rRbBuUfFtT"), quotes)
	} else {
		text = text[1:]
	}
	if tok.Kind == token.String || tok.Kind == token.Tail {
		text = strings.TrimRight(text, quotes)
	} else {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "{"), "$")
	}
	return strings.ReplaceAll(text, `\\`, `\`)
}

// Piece is a part of a built string: literal Text if Value is empty.
type Piece struct {
	Text  string
	Value Expr
}

// IsText reports whether the piece is written out.
func (p Piece) IsText() bool { return p.Value.Len() == 0 }

// Pieces takes apart a sum, a template or a row of strings. It leaves out empty texts.
func (e Expr) Pieces() ([]Piece, bool) {
	var pieces []Piece
	terms := e.Split("+")
	for _, term := range terms {
		term = term.Bare()
		if more, ok := term.stringPieces(); ok {
			pieces = append(pieces, more...)
		} else if len(terms) == 1 {
			return nil, false
		} else {
			pieces = append(pieces, Piece{Value: term})
		}
	}
	return pieces, len(terms) > 0
}

func (e Expr) stringPieces() ([]Piece, bool) {
	var pieces []Piece
	f := e.File
	for i := e.Start; i < e.End; i = f.Next(i) {
		if kind := f.Tokens[i].Kind; kind != token.String && kind != token.Head {
			return nil, false
		}
		for part, last := i, f.Partner(i); part <= last; {
			if text := content(f.Tokens[part]); text != "" {
				pieces = append(pieces, Piece{Text: text})
			}
			next := part + 1
			for next < last && f.Tokens[next].Kind != token.Middle {
				next = f.Next(next)
			}
			if value := f.Range(part+1, next); value.Len() > 0 {
				pieces = append(pieces, Piece{Value: value.Bare()})
			}
			part = next
		}
	}
	return pieces, true
}
