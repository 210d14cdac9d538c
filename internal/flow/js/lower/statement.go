package lower

import (
	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// statements lowers the children of a node, from the given one on, in the current scope.
func (l *lowerer) statements(list js.Node, first int) []*ir.Node {
	l.declareBlock(list, first)
	lowered := l.hoist(list, first)
	for statement := range list.From(first) {
		if node := l.statement(statement); node != nil {
			lowered = append(lowered, node)
		}
	}
	return lowered
}

func (l *lowerer) statement(n js.Node) *ir.Node {
	span := at(n)
	switch n.Kind() {
	case js.Expression:
		return ir.New(ir.Discard, span, l.expression(n.Child(0)))
	case js.Declaration:
		return l.variables(n)
	case js.Block:
		l.Open()
		defer l.Close()
		return ir.New(ir.Block, span, l.statements(n, 0)...)
	case js.If:
		return ir.New(ir.If, span, l.expression(n.Child(0)), l.statement(n.Child(1)), l.statement(n.Child(2)))
	case js.Loop, js.ForIn, js.ForOf:
		return l.loop(n)
	case js.Switch:
		return l.switchStatement(n)
	case js.Try:
		return ir.New(ir.Try, span, l.statement(n.Child(0)), l.catch(n.Child(1), n.Child(2)), l.statement(n.Child(3)))
	case js.Labeled:
		return ir.Labelled(n.Child(0).Source(), l.statement(n.Child(1)))
	case js.Break:
		return ir.BreakLabel(span, n.Child(0).Source())
	case js.Continue:
		if label := n.Child(0); label.Exists() {
			return ir.ContinueLabel(span, label.Source())
		}
		return ir.New(ir.Continue, span)
	case js.Return:
		if !n.Child(0).Exists() {
			return ir.New(ir.Return, span)
		}
		return ir.New(ir.Return, span, l.expression(n.Child(0)))
	case js.Throw:
		return ir.New(ir.Throw, span, l.expression(n.Child(0)))
	case js.Class:
		return l.bind(span, n.Child(0), l.class("", n))
	case js.Enum:
		return l.bind(span, n.Child(0), l.enum(n))
	case js.Namespace:
		return l.bind(span, n.Child(0), l.namespace(n.Child(1)))
	case js.Import, js.Export, js.Exported, js.ExportDefault:
		return l.moduleStatement(n)
	case js.Function, js.TypeAlias, js.None: // hoisted
		return nil
	default:
		return l.expression(n)
	}
}

func (l *lowerer) loop(n js.Node) *ir.Node {
	span, first := at(n), n.Child(0)
	if first.Kind() == js.Declaration && !first.Has(js.Var) {
		l.Open()
		defer l.Close()
		l.declare(first)
	}
	if n.Kind() != js.Loop {
		op, collection := ir.Element, l.Temp(at(n.Child(1)))
		if n.Kind() == js.ForIn {
			op = ir.Key
		}
		if first.Kind() == js.Declaration {
			first = first.Child(0).Child(0)
		}
		all := l.expression(n.Child(1))
		if name := n.Child(1).Source(); name == "req" || name == "request" {
			all = field(all.Span, all, "body") // a request is a stream of its body
		}
		return ir.New(ir.Block, span, assign(span, collection, all),
			ir.New(ir.Loop, span, l.bind(at(first), first, ir.New(op, at(first), collection)), l.statement(n.Child(2))))
	}
	var leave *ir.Node
	if test := n.Child(1); test.Exists() {
		leave = ir.New(ir.If, span, not(l.expression(test), at(test)), ir.New(ir.Break, span))
	}
	if n.Has(js.BodyFirst) {
		return ir.New(ir.Loop, span, l.statement(n.Child(3)), leave)
	}
	return ir.New(ir.Block, span, l.statement(first), ir.New(ir.Loop, span, leave, l.statement(n.Child(3)), l.expression(n.Child(2))))
}

// switchStatement makes an If of each run of labels, and puts the default last.
func (l *lowerer) switchStatement(n js.Node) *ir.Node {
	span, subject := at(n), l.expression(n.Child(0))
	lowered := ir.New(ir.Switch, span)
	// A variable is compared as it is, so that each arm knows its value.
	if !isPlace(n.Child(0)) && n.Child(0).Kind() != js.Constant {
		temp := l.Temp(span)
		lowered.Args, subject = append(lowered.Args, assign(span, temp, subject)), temp
	}
	l.Open()
	defer l.Close()
	for label := range n.From(1) {
		l.declareBlock(label, 1)
	}
	var tests []*ir.Node
	var fallback, open *ir.Node
	isDefault := false
	for i := 1; i < n.Len(); i++ {
		label := n.Child(i)
		switch test := label.Child(0); {
		case label.Kind() != js.Case:
			lowered.Args = append(lowered.Args, l.statement(label))
			continue
		case !test.Exists():
			isDefault = true
		case n.Child(0).Source() == "true":
			tests = append(tests, l.expression(test))
		default:
			tests = append(tests, ir.New(ir.Equal, at(test), subject, l.expression(test)))
		}
		if label.Len() < 2 && i+1 < n.Len() {
			continue
		}
		own := ir.New(ir.Block, at(label), l.statements(label, 1)...)
		// Control falls through into one further arm, which bounds the cost of a long run.
		if open != nil {
			open.Args[1] = own
		}
		body := ir.New(ir.Block, at(label), own, nil, ir.New(ir.Break, span))
		if open = body; isDefault {
			fallback = body
		} else {
			lowered.Args = append(lowered.Args, ir.New(ir.If, at(label), balanced(ir.Or, at(label), tests), body))
		}
		if endsInJump(label) {
			open = nil
		}
		tests, isDefault = nil, false
	}
	lowered.Args = append(lowered.Args, fallback)
	return lowered
}

// isPlace reports whether n is a name, or a member of one, which can be read twice.
func isPlace(n js.Node) bool {
	for n.Kind() == js.Member {
		n = n.Child(0)
	}
	return n.Kind() == js.Name
}

func endsInJump(n js.Node) bool {
	for n.Kind() == js.Case || n.Kind() == js.Block {
		n = n.Child(n.Len() - 1)
	}
	switch n.Kind() {
	case js.Break, js.Continue, js.Return, js.Throw, js.Try, js.Switch:
		return true
	default:
		return false
	}
}

func (l *lowerer) catch(pattern, body js.Node) *ir.Node {
	if !body.Exists() {
		return nil
	}
	l.Open()
	defer l.Close()
	l.declare(pattern)
	return ir.New(ir.Block, at(body), l.bind(at(pattern), pattern, ir.New(ir.Unknown, at(pattern))), l.statement(body))
}
