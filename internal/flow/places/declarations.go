package places

import (
	"cmp"
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// Functions returns the functions that other code calls by name: those outside any other, and those that a
// function around the whole file declares, as "module.exports = function (User) { User.get = ... }" does.
func Functions(file *ir.File) (all []*ir.Func) {
	for _, fn := range file.Funcs {
		if inner := declaredBy(fn, file); inner != nil {
			all = append(all, inner...)
		} else {
			all = append(all, fn)
		}
	}
	return all
}

// declaredBy returns the named functions in one that stands for its file's top level, and nil for any other.
func declaredBy(fn *ir.Func, file *ir.File) (inner []*ir.Func) {
	if fn.Name != "" && fn.Name != "exports" && fn.Name != "default" || int(fn.End-fn.Start) < len(file.Text)/2 {
		return nil
	}
	attaches := false
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		switch value := n.Arg(1); {
		case n == nil:
		case n.Op == ir.Block, n.Op == ir.Discard:
			for _, statement := range n.Args {
				visit(statement)
			}
		case n.Op == ir.Assign && value != nil && value.Func != nil && value.Func.Name != "":
			inner, attaches = append(inner, value.Func), attaches || n.Arg(0) != nil && n.Arg(0).Op == ir.Field
		}
	}
	if visit(fn.Ready().Body); !attaches {
		return nil
	}
	slices.SortFunc(inner, func(a, b *ir.Func) int { return int(a.Start - b.Start) })
	return inner
}

// Imported is what a name is bound to: a module, or with a Member, one of its names.
type Imported struct{ Module, Member string }

// Imports returns the names that a file's top level binds to imports.
func Imports(file *ir.File) map[string]Imported {
	all, temps := map[string]Imported{}, map[*ir.Node]*ir.Node{}
	bind := func(name string, value *ir.Node) {
		member := ""
		if value != nil && value.Op == ir.Field {
			member, value = value.Text, cmp.Or(temps[value.Arg(0)], value.Arg(0))
		}
		if value != nil && value.Op == ir.Import {
			all[name] = Imported{value.Text, member}
		}
	}
	for name, value := range file.Bindings {
		bind(name, value)
	}
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		switch target := n.Arg(0); {
		case target == nil && (n == nil || n.Op != ir.Block):
		case n.Op == ir.Block:
			for _, statement := range n.Args {
				visit(statement)
			}
		case n.Op == ir.Assign && target.Op == ir.Global:
			bind(target.Text, n.Arg(1))
		case n.Op == ir.Assign && target.Op == ir.Local:
			temps[target] = n.Arg(1)
		}
	}
	visit(file.Top.Body)
	return all
}
