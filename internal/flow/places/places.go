// Package places names the functions of a file, so that a finding's places can be told again after an edit.
// It may import internal/flow/ir.
package places

import (
	"maps"
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// Place is a function, or the top level of a file.
type Place struct {
	ir.Span
	// Name is the function's own, or that of the call that registers it, as "get /users" is. Any
	// other function goes by the name of the one around it, and the top level by "".
	Name string
	// Uses are the names that occur in it, and those of the functions in it.
	Uses map[string]bool
	// borrowed is set when the name is not its own.
	borrowed bool
}

// Index is the places of one file, each before those inside it. A file that is not there has none.
type Index []*Place

// Of lowers all of a file, and returns its places.
func Of(file *ir.File) Index {
	if file.Pending != nil {
		file.Pending.Within(func(ir.Span) bool { return true })
	}
	top := &Place{Span: ir.At(0, len(file.Text)), Uses: map[string]bool{}}
	w := walker{index: Index{top}, seen: map[*ir.Node]bool{}, entered: map[*ir.Func]bool{}}
	w.walk(file.Top.Body, top, "")
	for _, nodes := range []map[string]*ir.Node{file.Bindings, file.Exports} {
		for _, name := range slices.Sorted(maps.Keys(nodes)) {
			w.walk(nodes[name], top, "")
		}
	}
	for _, fn := range file.Funcs {
		w.enter(fn, top, "")
	}
	slices.SortStableFunc(w.index, func(a, b *Place) int { return int(a.Start - b.Start) })
	return w.index
}

// At returns the innermost place that holds an offset.
func (all Index) At(offset int) *Place {
	after, _ := slices.BinarySearchFunc(all, offset+1, func(p *Place, start int) int { return int(p.Start) - start })
	for _, p := range slices.Backward(all[:after]) {
		if offset < int(p.End) {
			return p
		}
	}
	return &Place{}
}

// Declared yields the places that have a name of their own.
func (all Index) Declared(yield func(*Place) bool) {
	for _, p := range all {
		if !p.borrowed && !yield(p) {
			return
		}
	}
}

type walker struct {
	index   Index
	seen    map[*ir.Node]bool
	entered map[*ir.Func]bool
}

// walk visits the nodes in a place. The route names an anonymous function that is among a call's arguments.
func (w *walker) walk(n *ir.Node, in *Place, route string) {
	if n == nil || w.seen[n] {
		return
	}
	switch n.Op {
	case ir.Global, ir.Local, ir.Field:
		in.Uses[n.Text] = true
	case ir.Call:
		if callee, first := n.Arg(0), n.Arg(1); callee != nil && first != nil && first.Op == ir.String {
			w.seen[n] = true
			w.walk(callee, in, "")
			for _, arg := range n.Args[1:] {
				w.walk(arg, in, callee.Text+" "+first.Text)
			}
			return
		}
	}
	if n.Func != nil {
		w.enter(n.Func, in, route)
	}
	if n.Class != nil {
		for _, member := range n.Class.Members {
			w.walk(member, in, "")
		}
	}
	// A node can be in several others, as the subject of a switch is.
	if len(n.Args) > 0 {
		w.seen[n] = true
	}
	for _, arg := range n.Args {
		w.walk(arg, in, route)
	}
}

func (w *walker) enter(fn *ir.Func, outer *Place, route string) {
	if w.entered[fn] {
		return
	}
	p := &Place{Span: fn.Span, Name: fn.Name, Uses: map[string]bool{}}
	if p.Name == "" {
		p.Name = route
	}
	if p.Name == "" {
		p.Name, p.Uses, p.borrowed = outer.Name, outer.Uses, true
	} else if outer.Name != "" {
		outer.Uses[p.Name] = true
	}
	w.index, w.entered[fn] = append(w.index, p), true
	w.walk(fn.Ready().Body, p, "")
}
