package program

import "github.com/pawl/pawl/internal/parse/token"

// EndsOperand reports whether a dot, an index or an argument list could follow the token at i.
func (f *File) EndsOperand(i int) bool {
	switch tok := f.Token(i); tok.Kind {
	case token.Name:
		return f.IsMember(i) || !f.grammar.IsKeyword(tok.Text)
	case token.String, token.Tail, token.Regexp, token.Number:
		return true
	case token.Punct:
		if tok.Text == "!" { // TypeScript's non-null assertion
			return !tok.StartsLine && f.Text(i-1) != "!" && f.EndsOperand(i-1)
		}
		return tok.Text == "]" || tok.Text == ")" && !f.IsCondition(f.Partner(i))
	default:
		return false
	}
}

// IsCondition reports whether the parenthesis at i belongs to a statement such as if.
func (f *File) IsCondition(i int) bool {
	switch f.Text(i - 1) {
	case "if", "while", "for", "switch", "with":
		return !f.IsMember(i - 1)
	default:
		return f.Text(i-1) == "await" && f.Text(i-2) == "for"
	}
}

// Operand returns the operand, with its chain of members, indexes and calls, whose last token is at i.
func (f *File) Operand(last int) Expr {
	i := last
	for i > 0 && f.Spend() {
		i = min(i, f.Partner(i))
		switch text := f.Text(i); {
		case f.IsMember(i) && i > 1:
			i -= 2
		case (text == "(" || text == "[" || text == "!") && f.EndsOperand(i-1) && !f.grammar.StartsStatement(f, i):
			i--
		default:
			return f.Range(i, last+1)
		}
	}
	return f.Range(max(i, 0), last+1)
}

// Until returns the expression from start to the next comma, semicolon, closing bracket or statement.
func (f *File) Until(start int) Expr {
	i := start
	for ; i < len(f.Tokens); i = f.Next(i) {
		tok := &f.Tokens[i]
		if f.Partner(i) < i || tok.Kind == token.Middle || tok.Text == "," || tok.Text == ";" ||
			i > start && tok.StartsLine && f.grammar.StartsStatement(f, i) {
			break
		}
	}
	return f.Range(start, i)
}

// Inside returns what the bracket at i encloses.
func (f *File) Inside(i int) Expr { return f.Range(i+1, f.Partner(i)) }

// FollowsMarkup reports whether the token at i comes after a part of a JSX element, or after a row of braces that does.
func (f *File) FollowsMarkup(i int) bool {
	for f.Text(i-1) == "}" && f.Text(i) == "{" && f.Spend() {
		i = f.Partner(i - 1)
	}
	return f.Token(i-1).Kind == token.Markup || f.Token(i-1).Kind == token.Text
}
