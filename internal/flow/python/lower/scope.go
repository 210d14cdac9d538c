package lower

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// declareLocals declares the names that a function's body binds, wherever it does so.
func (l *lowerer) declareLocals(body *py.Node) {
	var bound []*py.Node
	outer := map[string]bool{}
	bind := func(n *py.Node) { bound = append(bound, n) }
	py.Walk(body, func(n *py.Node) bool {
		switch n.Kind {
		case py.Def, py.Class:
			bind(n)
			return false
		case py.Lambda:
			return false
		case py.Global, py.Nonlocal:
			for _, name := range n.List {
				outer[name.Text] = true
			}
		case py.Assign:
			for _, target := range n.List {
				targetNames(target, bind)
			}
		case py.AugAssign, py.Walrus:
			targetNames(n.X, bind)
		case py.For:
			targetNames(n.X.X, bind)
		case py.As:
			targetNames(n.Y, bind)
		case py.Alias:
			l.Declare(importedAs(n), span(n))
		case py.Match:
			for _, clause := range n.List {
				capturedNames(clause.X, bind)
			}
		}
		return true
	})
	for _, n := range bound {
		if !outer[n.Text] {
			l.Declare(n.Text, span(n))
		}
	}
}

func targetNames(target *py.Node, bind func(*py.Node)) {
	py.Walk(target, func(n *py.Node) bool {
		if n.Kind == py.Name {
			bind(n)
		}
		return n.Kind == py.Tuple || n.Kind == py.List || n.Kind == py.Star
	})
}

func capturedNames(pattern *py.Node, bind func(*py.Node)) {
	py.Walk(pattern, func(n *py.Node) bool {
		switch n.Kind {
		case py.Name:
			bind(n)
		case py.ClassPattern:
			for _, arg := range n.List {
				capturedNames(arg, bind)
			}
		}
		return n.Kind != py.ClassPattern && n.Kind != py.Attribute
	})
}

// importedAs returns the name that an import binds.
func importedAs(alias *py.Node) string {
	if alias.X != nil {
		return alias.X.Text
	}
	name, _, _ := strings.Cut(alias.Text, ".")
	return name
}

func (l *lowerer) imports(n *py.Node) *ir.Node {
	block := ir.New(ir.Block, span(n))
	for _, alias := range n.List {
		at, name := span(alias), importedAs(alias)
		var value *ir.Node
		switch {
		case alias.Text == "*":
			l.File.Wildcards = append(l.File.Wildcards, n.Text)
			continue
		case n.Kind == py.ImportFrom:
			value = field(at, ir.NewText(ir.Import, at, n.Text), alias.Text)
		case alias.X != nil:
			value = ir.NewText(ir.Import, at, alias.Text)
		default:
			value = ir.NewText(ir.Import, at, name)
		}
		if !l.AtTop() {
			block.Args = append(block.Args, ir.New(ir.Assign, at, l.Name(name, at), value))
		} else if l.File.Bindings[name] == nil { // a later one is a fallback after ImportError
			l.File.Bindings[name] = value
		}
	}
	return block
}

// name returns what a name means where it is read.
func (l *lowerer) name(n *py.Node) *ir.Node {
	switch n.Text {
	case "True":
		return ir.New(ir.True, span(n))
	case "False":
		return ir.New(ir.False, span(n))
	case "None":
		return ir.New(ir.Nil, span(n))
	}
	if member := l.members[n.Text]; member != nil {
		return member
	}
	return l.Name(n.Text, span(n))
}

// isBuiltin reports whether n is that name, and no function or import has bound it.
func (l *lowerer) isBuiltin(n *py.Node, name string) bool {
	return n.Is(py.Name) && n.Text == name && l.Name(name, span(n)).Op == ir.Global && l.File.Bindings[name] == nil
}
