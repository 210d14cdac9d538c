package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

func hasBase(class *py.Node, suffix string) bool {
	return slices.ContainsFunc(class.List, func(base *py.Node) bool { return strings.HasSuffix(lastName(base), suffix) })
}

func (l *lowerer) classOf(n *py.Node) *ir.Node {
	at := span(n)
	class := &ir.Class{Name: n.Text, Span: at, Constructor: "__init__"}
	for _, base := range n.List {
		if base.Kind == py.Index { // Base[T]
			base = base.X
		}
		if base.Kind != py.Keyword {
			class.Bases = append(class.Bases, l.expr(base))
		}
	}
	body := l.within(func(c *context) { *c = context{class: n, members: map[string]*ir.Node{}} })
	block := ir.New(ir.Block, at)
	py.Walk(n.Y, func(statement *py.Node) bool {
		switch statement.Kind {
		case py.Block, py.If, py.Clause, py.Try:
			return true
		default:
			block.Args = append(block.Args, body.member(class, statement))
			return false
		}
	})
	if run := body.members["run"]; run != nil && body.members["start"] == nil && (hasBase(n, "Thread") || hasBase(n, "Process")) {
		class.Members = append(class.Members, ir.NewText(ir.Named, at, "start", run))
	}
	l.addModelValidators(class, n, body.members)
	class.Members = append(class.Members, l.formMembers(n, body.members)...)
	block.Args = append(block.Args, &ir.Node{Op: ir.ClassOf, Span: at, Class: class})
	return block
}

// member adds what a statement of a class's body defines to the class, and returns what must run before.
func (l *lowerer) member(class *ir.Class, n *py.Node) *ir.Node {
	at := span(n)
	// A later statement can use a member by name, which must not evaluate it again.
	define := func(name string, value *ir.Node) {
		l.members[name] = l.Temp(at)
		class.Members = append(class.Members, ir.NewText(ir.Named, at, name, ir.New(ir.Assign, at, l.members[name], value)))
	}
	switch {
	case n.Kind == py.Def && hasDecorator(n, "overload"):
	case n.Kind == py.Def && hasDecorator(n, "setter"):
		define(n.Text+ir.Setter, l.function(n, true))
	case n.Kind == py.Def && hasDecorator(n, "deleter"):
		define(n.Text+" deleter", l.function(n, true))
	case n.Kind == py.Def:
		define(n.Text, l.function(n, true))
		addValidator(class, n, l.members[n.Text])
	case n.Kind == py.Class:
		define(n.Text, l.decorated(n, l.classOf(n)))
	case n.Kind == py.Assign && n.List[0].Kind == py.Name:
		name, value := n.List[0].Text, n.X
		if n.Y != nil && lastName(n.Y) != "ClassVar" {
			class.Fields = append(class.Fields, ir.Param{Name: name, Span: at, Type: l.fieldType(n.Y, value)})
			value = defaultOf(value)
		}
		if value != nil {
			define(name, l.expr(value))
		}
	default:
		return l.statement(n)
	}
	return nil
}

// namedTuple lowers namedtuple("Name", "a b") to a class.
func namedTuple(n *py.Node) *ir.Node {
	class := &ir.Class{Name: n.List[0].Text, Span: span(n)}
	py.Walk(n.List[1], func(names *py.Node) bool {
		if names.Kind == py.String {
			for name := range strings.FieldsSeq(strings.ReplaceAll(names.Text, ",", " ")) {
				class.Fields = append(class.Fields, ir.Param{Name: name, Span: span(names)})
			}
		}
		return true
	})
	return &ir.Node{Op: ir.ClassOf, Span: span(n), Class: class}
}
