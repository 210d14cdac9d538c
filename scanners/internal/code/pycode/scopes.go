package pycode

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/code/program"
)

// binder finds a module's scopes, declarations and assignments.
type binder struct {
	*program.File
	// ends holds, for the first token of each line, the end of that line and of those indented under it.
	ends map[int]int
	// line is the first token of the current line, and decorators that of the decorators above it.
	line, decorators int
}

func bind(f *program.File, text string) {
	b := &binder{File: f, ends: blockEnds(f, text)}
	for i, tok := range f.Tokens {
		f.Visit(i)
		if tok.StartsLine {
			if f.Text(b.line) != "@" {
				b.decorators = i
			}
			b.line = i
		}
		if startsStatement(f, i) {
			b.statement(i)
		}
		if tok.Kind == token.Name && !f.IsMember(i) {
			b.name(i)
		}
	}
	f.Resolve()
}

func blockEnds(f *program.File, text string) map[int]int {
	type line struct{ first, indent int }
	ends := map[int]int{}
	var open []line
	for i, tok := range f.Tokens {
		if !tok.StartsLine {
			continue
		}
		indent := tok.Start - len(strings.TrimRight(text[:tok.Start], " \t"))
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			ends[open[len(open)-1].first], open = i, open[:len(open)-1]
		}
		open = append(open, line{first: i, indent: indent})
	}
	for _, l := range open {
		ends[l.first] = len(f.Tokens)
	}
	return ends
}

// startsStatement also accepts what follows a semicolon, or the colon of an if on the same line.
func startsStatement(f *program.File, i int) bool {
	if f.Token(i).StartsLine || f.Text(i-1) == ";" {
		return true
	}
	if f.Text(i-1) != ":" || f.Parent(i) >= 0 {
		return false
	}
	first := i - 1
	for first > 0 && !f.Token(first).StartsLine && f.Spend() {
		first--
	}
	return isCompound(f.Text(first))
}

func isCompound(keyword string) bool {
	switch keyword {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "case", "async", "def", "class":
		return true
	default:
		return false
	}
}

func (b *binder) declare(a program.Assignment) *program.Binding {
	binding := b.Declare(a, true)
	// A variable that is assigned once is as near as Python comes to a constant.
	binding.Const = a.From > 0 && !a.Adds
	return binding
}

func (b *binder) statement(i int) {
	keyword := i
	if b.Text(i) == "async" {
		keyword++
	}
	switch text := b.Text(keyword); {
	case (text == "def" || text == "class") && b.IsName(keyword+1):
		b.declare(program.Assignment{At: keyword + 1, Origin: "(function)"})
		if text == "class" {
			b.Enter(program.Class, i, b.ends[b.line])
		} else {
			b.function(i, keyword+2)
		}
	case isCompound(text) && b.Text(keyword+1) != "=":
		b.Enter(program.Block, i, b.ends[b.line])
	case text == "import", text == "from":
		b.imports(b.rest(i))
	case text == "global", text == "nonlocal":
		for _, name := range b.rest(i + 1).Split(",") {
			if name.Name() != "" {
				b.Share(i, name.Name())
			}
		}
	default:
		b.assignment(b.rest(i))
	}
}

// rest returns the tokens from i to the end of the statement.
func (b *binder) rest(i int) program.Expr {
	end := b.Until(i).End
	for b.Text(end) == "," && !b.Token(end+1).StartsLine && b.Spend() {
		end = b.Until(end + 1).End
	}
	return b.Range(i, end)
}

func (b *binder) function(start, open int) {
	b.Enter(program.Function, start, b.ends[b.line])
	if b.Text(open) == "[" { // type parameters
		open = b.Next(open)
	}
	route, isHandler := routeOf(b.Range(b.decorators, b.line))
	for _, parameter := range b.Inside(open).Split(",") {
		if first := parameter.First(); first == "*" || first == "**" {
			parameter = parameter.From(parameter.Start + 1)
		}
		if parameter.Len() == 0 || !b.IsName(parameter.Start) {
			continue
		}
		a := program.Assignment{At: parameter.Start, Origin: program.Parameter}
		if isHandler {
			a.Origin = handlerOrigin(route, parameter)
		}
		b.Declare(a, true)
	}
}

func (b *binder) assignment(e program.Expr) {
	i := e.Find("=", "+=", "|=", "/=", "lambda")
	if i <= e.Start || b.Text(i) == "lambda" {
		return
	}
	a := program.Assignment{At: e.Start, From: i + 1, To: e.End, Adds: b.Text(i) != "="}
	target := e.To(i)
	if colon := target.Find(":"); colon > 0 {
		target = target.To(colon)
	}
	if object, key, ok := target.Member(); ok && object.Name() != "" {
		a.Field = key
		b.Assign(a)
		return
	}
	b.targets(target, a)
}

// targets declares a name, or the names into which a value is unpacked.
func (b *binder) targets(e program.Expr, a program.Assignment) {
	if e.Name() != "" {
		a.At = e.Start
		b.declare(a)
		return
	}
	parts, ok := e.Elements()
	if !ok {
		if parts = e.Split(","); e.Find(",") < 0 {
			return
		}
	}
	a.Path += "[]"
	for _, part := range parts {
		b.targets(part, a)
	}
}

// name handles what can declare or change a variable in the middle of a statement.
func (b *binder) name(i int) {
	switch text, next := b.Text(i), b.Text(i+1); {
	case text == "for":
		if in := b.rest(i).Find("in"); in > 0 {
			values := b.Until(in + 1)
			if end := values.Find(":", "if", "for"); end > 0 {
				values = values.To(end)
			}
			b.targets(b.Range(i+1, in), program.Assignment{From: in + 1, To: values.End, Path: "[]"})
		}
	case text == "as" && i > 0 && b.IsName(i+1) && !b.IsDeclaration(i+1):
		b.declare(program.Assignment{At: i + 1, From: b.Operand(i - 1).Start, To: i})
	case text == "lambda":
		b.lambda(i)
	case next == ":=":
		b.declare(program.Assignment{At: i, From: i + 2, Conditional: true})
	case next == "." && b.Text(i+3) == "(" && (b.Text(i+2) == "append" || b.Text(i+2) == "extend"):
		b.Assign(program.Assignment{At: i, From: i + 4, To: b.Partner(i + 3), Adds: true})
	}
}

func (b *binder) lambda(i int) {
	colon := b.rest(i).Find(":")
	if colon < 0 {
		return
	}
	b.Enter(program.Function, i, b.Until(colon).End)
	for _, parameter := range b.Range(i+1, colon).Split(",") {
		if parameter.Len() > 0 && b.IsName(parameter.Start) {
			b.Declare(program.Assignment{At: parameter.Start, Origin: program.Parameter}, true)
		}
	}
}

func (b *binder) imports(e program.Expr) {
	keyword := e.Start
	for keyword < e.End && b.Text(keyword) != "import" {
		keyword++
	}
	module := b.Range(e.Start+1, keyword).String()
	names := e.From(keyword + 1)
	if inside, ok := names.Enclosed("("); ok {
		names = inside
	}
	for _, name := range names.Split(",") {
		a := program.Assignment{At: name.Start, Origin: name.First()}
		if as := name.Find("as"); as > 0 {
			a.At, a.Origin = as+1, name.To(as).String()
		}
		if module != "" {
			a.Origin = module + "." + a.Origin
		}
		if name.First() == "*" {
			b.ImportAll(module)
		} else if b.IsName(a.At) {
			b.declare(a).Imported = true
		}
	}
}
