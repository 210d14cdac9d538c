package jscode

import (
	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/code/program"
)

// binder finds a script's scopes, declarations and assignments.
type binder struct{ *program.File }

func bind(f *program.File) {
	b := binder{f}
	for i := range f.Tokens {
		f.Visit(i)
		switch tok := &f.Tokens[i]; {
		case tok.Kind == token.Name && !f.IsMember(i):
			b.name(i)
		case tok.Kind != token.Punct:
		case tok.Text == "{":
			f.Enter(program.Block, i, f.Next(i))
		case tok.Text == "(":
			b.parenthesis(i)
		}
	}
	f.Resolve()
}

func (b binder) name(i int) {
	switch b.Tokens[i].Text {
	case "const", "let", "var":
		b.declarations(i)
	case "import":
		b.imports(i)
	case "function", "class":
		if b.Text(i+1) == "*" {
			i++
		}
		if b.IsName(i + 1) {
			b.Declare(program.Assignment{At: i + 1, Origin: "(function)"}, false)
		}
	default:
		if i+1 < len(b.Tokens) && b.Tokens[i+1].Kind == token.Punct && !b.IsDeclaration(i) {
			b.use(i)
		}
	}
}

// use looks at what follows a variable's name.
func (b binder) use(i int) {
	a := program.Assignment{At: i, From: i + 2}
	switch b.Text(i + 1) {
	case "=>":
		b.Enter(program.Function, i, b.bodyEnd(i+2))
		b.Declare(program.Assignment{At: i, Origin: b.parameterOrigin(i)}, false)
		return
	case "=":
	case "||=", "??=", "&&=":
		a.Conditional = true
	case "+=":
		a.Adds = true
	case ".":
		if method := b.Text(i + 2); b.Text(i+3) == "=" {
			a.Field, a.From = method, i+4
		} else if a.Adds, a.From, a.To = true, i+3, b.Partner(i+3)+1; method != "push" || b.Text(i+3) != "(" {
			return
		}
	case "[":
		if a.Field, _ = b.Inside(i + 1).Literal(); a.Field == "" || b.Text(i+4) != "=" {
			return
		}
		a.From = i + 5
	default:
		return
	}
	// An assignment may be the whole branch of an if, or an operand.
	if before := b.Text(i - 1); before != ";" && before != "{" && before != "}" && !(grammar{}).StartsStatement(b.File, i) {
		a.Conditional = true
	}
	b.Assign(a)
}

func (b binder) bodyEnd(start int) int {
	if b.Text(start) == "{" {
		return b.Next(start)
	}
	return b.Until(start).End
}

// parenthesis opens the scope of a for statement or of a function.
func (b binder) parenthesis(open int) {
	after := b.Next(open)
	if b.IsCondition(open) {
		if b.Text(open-1) == "for" || b.Text(open-1) == "await" {
			b.Enter(program.Block, open, b.bodyEnd(after))
		}
		return
	}
	if b.Text(after) == ":" {
		after = b.typeEnd(after + 1)
	}
	switch {
	case b.Text(after) == "{":
	case b.Text(after) == "=>" && (!b.EndsOperand(open-1) || b.Text(open-1) == "async"):
		after++
	default:
		return
	}
	b.Enter(program.Function, open, b.bodyEnd(after))
	origin := b.parameterOrigin(open)
	for _, parameter := range b.Inside(open).Split(",") {
		start := parameter.Start
		for b.IsName(start) && b.IsName(start+1) { // TypeScript's private, readonly and so on
			start++
		}
		b.element(parameter.From(start), program.Assignment{Origin: origin}, b.declarer("let"))
		origin = program.Parameter
	}
}

// parameterOrigin names the first parameter of the function whose parameters start at i.
// It knows the callbacks of import("module").then and of an archive's on("entry").
func (b binder) parameterOrigin(i int) string {
	switch open := b.Parent(i); b.Text(open - 1) {
	case "then":
		if open >= 6 && b.Text(open-6) == "import" {
			if module, ok := b.Inside(open - 5).Literal(); ok {
				return module
			}
		}
	case "on":
		if event, _ := b.Range(open+1, open+2).Literal(); event == "entry" {
			return archiveEntry
		}
	}
	return program.Parameter
}

// typeEnd returns the token after the type that starts at i.
func (b binder) typeEnd(i int) int {
	for start, angles := i, 0; i < len(b.Tokens) && b.Partner(i) >= i; i = b.Next(i) {
		switch text := b.Text(i); {
		case text == "<":
			angles++
		case text == ">" || text == ">>" || text == ">>>":
			angles -= len(text)
		case text == ";", text == "=", text == ">=", i > start && (grammar{}).StartsStatement(b.File, i):
			return i
		case angles > 0:
		case text == "," || text == "=>" || text == "?",
			text == "{" && i > start && b.Text(i-1) != "|" && b.Text(i-1) != "&":
			return i
		}
	}
	return i
}

// declarer returns the function that declares a name in the manner of the keyword.
func (b binder) declarer(keyword string) func(program.Assignment) {
	return func(a program.Assignment) {
		binding := b.Declare(a, keyword == "var")
		binding.Const = keyword == "const"
		binding.Imported = keyword == "import" || b.Text(a.From) == "require"
	}
}

func (b binder) declarations(keyword int) {
	declare := b.declarer(b.Text(keyword))
	if b.Text(keyword-1) == "as" {
		return
	}
	for target := keyword + 1; b.IsName(target) || b.Text(target) == "{" || b.Text(target) == "["; {
		i := b.Next(target)
		if b.Text(i) == ":" {
			for i = b.typeEnd(i + 1); b.Text(i) == "=>"; {
				i = b.typeEnd(i + 1)
			}
		}
		var a program.Assignment
		switch b.Text(i) {
		case "=", ">=":
			a.From, a.To = i+1, b.Until(i+1).End
			i = a.To
		case "of", "in":
			a.From, a.Path = i+1, "[]"
		}
		b.pattern(target, a, declare)
		if b.Text(i) != "," {
			return
		}
		// The comma of "new Map<K, V>()" starts no declaration.
		if target = i + 1; b.IsName(target) && (b.Text(target+1) == ">" || b.Text(target+1) == "<") {
			return
		}
	}
}

// pattern declares the names of the target at i, each with the path to its part of the value.
func (b binder) pattern(i int, a program.Assignment, declare func(program.Assignment)) {
	if b.IsName(i) {
		a.At = i
		declare(a)
		return
	}
	if b.Text(i) != "{" && b.Text(i) != "[" {
		return
	}
	if a.Origin == program.Parameter {
		a.Origin = "(pattern)"
	}
	for _, entry := range b.Inside(i).Split(",") {
		part := a
		switch key, quoted := entry.To(entry.Start + 1).Literal(); {
		case entry.First() == "...":
		case b.Text(i) == "[":
			part.Path += "[]"
		default:
			if !quoted {
				key = entry.First()
			}
			part.Path += "." + key
			if next := b.Next(entry.Start); b.Text(next) == ":" || b.Text(next) == "as" {
				entry = entry.From(next + 1)
			}
		}
		b.element(entry, part, declare)
	}
}

// element declares a parameter or an entry of a pattern, which may have a default.
func (b binder) element(e program.Expr, a program.Assignment, declare func(program.Assignment)) {
	if e.First() == "..." {
		e = e.From(e.Start + 1)
	}
	if e.Len() == 0 {
		return
	}
	b.pattern(e.Start, a, declare)
	if i := e.Find("="); i > 0 && b.IsName(e.Start) {
		declare(program.Assignment{At: e.Start, From: i + 1, To: e.End, Conditional: true})
	}
}

// imports declares the names of an import statement.
func (b binder) imports(keyword int) {
	const mostClauses = 8
	from := keyword + 1
	if b.IsName(from) && b.Text(from+1) == "=" { // TypeScript's import x = require("x")
		b.declarer("import")(program.Assignment{At: from, From: from + 2})
		return
	}
	for n := 0; b.Text(from) != "from" || b.Token(from+1).Kind != token.String; from = b.Next(from) {
		if n++; n > mostClauses || b.Text(from) == "" || b.Text(from) == "(" || b.Text(from) == "." {
			return
		}
	}
	module, _ := b.Range(from+1, from+2).Literal()
	for _, clause := range b.Range(keyword+1, from).Split(",") {
		if clause.Len() > 0 {
			b.pattern(min(clause.End-1, b.Partner(clause.End-1)), program.Assignment{Origin: module}, b.declarer("import"))
		}
	}
}
