package lower

import (
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// eachName calls visit with each name that a pattern or a declaration binds.
func eachName(n js.Node, visit func(name js.Node)) {
	switch n.Kind() {
	case js.Name:
		visit(n)
	case js.Assign, js.Spread, js.Param, js.Function, js.Class, js.Enum, js.Namespace, js.Exported:
		eachName(n.Child(0), visit)
	case js.Property:
		eachName(n.Child(1), visit)
	case js.Object, js.Array, js.Declaration:
		for child := range n.Children() {
			eachName(child, visit)
		}
	}
}

func (l *lowerer) declare(n js.Node) {
	eachName(n, func(name js.Node) {
		if l.AtTop() {
			l.values[name.Source()] = true
		}
		l.Declare(name.Source(), at(name))
	})
}

// hoistVars declares each var among a function's statements.
func (l *lowerer) hoistVars(n js.Node) {
	switch n.Kind() {
	case js.Declaration:
		if n.Has(js.Var) {
			l.declare(n)
		}
	case js.Block, js.If, js.Loop, js.ForIn, js.ForOf, js.Switch, js.Case, js.Try, js.Labeled:
		for child := range n.Children() {
			l.hoistVars(child)
		}
	}
}

// declarationIn returns what a statement declares or exports, and otherwise the statement.
func declarationIn(statement js.Node) js.Node {
	inner := statement.Child(0)
	switch statement.Kind() {
	case js.Exported:
		return inner
	case js.ExportDefault:
		if kind := inner.Kind(); (kind == js.Function || kind == js.Class) && inner.Child(0).Exists() {
			return inner
		}
	}
	return statement
}

// declareBlock declares the names that are local to a list of statements.
func (l *lowerer) declareBlock(list js.Node, first int) {
	for statement := range list.From(first) {
		switch n := declarationIn(statement); n.Kind() {
		case js.Declaration:
			if !n.Has(js.Var) || l.AtTop() {
				l.declare(n)
			}
		case js.Function, js.Class, js.Enum, js.Namespace:
			l.declare(n)
		}
	}
}

// hoist returns the assignments of a block's functions. Those at the top of a file are bound lazily instead.
func (l *lowerer) hoist(list js.Node, first int) []*ir.Node {
	var assignments []*ir.Node
	for statement := range list.From(first) {
		n := declarationIn(statement)
		name := n.Child(0)
		switch {
		case n.Kind() == js.TypeAlias && l.AtTop():
			l.typeAlias(n, statement.Kind() == js.Exported)
		case n.Kind() != js.Function || !name.Exists() || !n.Child(3).Exists():
		case l.AtTop():
			l.File.Bindings[name.Source()] = l.named(name.Source(), n)
		default:
			assignments = append(assignments, assign(at(n), l.Name(name.Source(), at(name)), l.named(name.Source(), n)))
		}
	}
	return assignments
}

// bind stores a value in a variable, a member or each part of a pattern.
func (l *lowerer) bind(span ir.Span, target js.Node, value *ir.Node) *ir.Node {
	switch target = bare(target); target.Kind() {
	case js.Assign:
		return l.bind(span, target.Child(0), ir.New(ir.Or, at(target), value, l.expression(target.Child(1))))
	case js.Object, js.Array:
		whole := l.Temp(at(target))
		steps := []*ir.Node{assign(span, whole, value)}
		for i := range target.Len() {
			steps = append(steps, l.bindPart(target, i, whole))
		}
		return ir.New(ir.Block, span, append(steps, whole)...)
	case js.Name:
		if l.isGlobal(target, "exports") {
			return value // only module.exports can replace the object
		}
		return assign(span, l.Name(target.Source(), at(target)), value)
	case js.Member, js.Index:
		return assign(span, l.expression(target), value)
	default:
		return value
	}
}

func (l *lowerer) bindPart(pattern js.Node, i int, whole *ir.Node) *ir.Node {
	part := pattern.Child(i)
	span := at(part)
	position := ir.NewText(ir.Number, span, strconv.Itoa(i))
	switch {
	case !part.Exists():
		return nil
	case part.Kind() == js.Spread && pattern.Kind() == js.Array:
		return l.bind(span, part.Child(0), ir.New(ir.Slice, span, whole, position, nil))
	case part.Kind() == js.Spread:
		return l.bind(span, part.Child(0), whole)
	case pattern.Kind() == js.Array:
		return l.bind(span, part, ir.New(ir.Index, span, whole, position))
	case keyOf(part) == "":
		return l.bind(span, part.Child(1), ir.New(ir.Index, span, whole, l.expression(part.Child(0))))
	case keyOf(part) == "arguments" && l.answersToolCalls:
		return l.bind(span, part.Child(1), typed(span, field(span, whole, keyOf(part)), library(span, toolArguments)))
	default:
		return l.bind(span, part.Child(1), field(at(part.Child(0)), whole, keyOf(part)))
	}
}

func (l *lowerer) variables(declaration js.Node) *ir.Node {
	block := ir.New(ir.Block, at(declaration))
	for variable := range declaration.Children() {
		pattern, typ, initial := variable.Child(0), l.typ(variable.Child(1)), variable.Child(2)
		var value *ir.Node
		switch {
		case initial.Exists():
			l.typeHandler(initial, variable.Child(1))
			if pattern.Kind() == js.Name && l.isAddress(initial) {
				l.Declare(pattern.Source()+addressMark, at(pattern))
			}
			value = typed(at(initial), l.named(lastName(pattern), initial), typ)
		case declaration.Has(js.Var | js.Const):
			continue // var keeps its value, and a const without one is only declared
		default:
			value = ir.New(ir.Nil, at(pattern))
		}
		if isUnset := !initial.Exists() || initial.Source() == "null" || initial.Source() == "undefined"; isUnset && typ != nil &&
			pattern.Kind() == js.Name && l.Name(pattern.Source(), at(pattern)).Op == ir.Global {
			// A function that is not run first sets it, so only its type says what it will hold.
			span := at(pattern)
			value = ir.New(ir.If, span, ir.New(ir.Scalar, span), ir.New(ir.Nil, span), typed(span, ir.NewText(ir.Unknown, span, pattern.Source()), typ))
		}
		block.Args = append(block.Args, l.bind(at(variable), pattern, value))
	}
	return block
}
