package dynamic

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/code/program"
)

// IsFixed reports whether the file itself decides all that e can say to a shell:
// it is made of literals, numbers and quoted values.
func (c *Checker) IsFixed(e program.Expr) bool {
	return e.Len() > 0 && e.File.Follow(func() bool { return c.isFixed(e.Bare()) })
}

func (c *Checker) allFixed(values []program.Expr) bool {
	return !slices.ContainsFunc(values, func(value program.Expr) bool { return !c.IsFixed(value) })
}

func (c *Checker) isFixed(e program.Expr) bool {
	if e.Len() == 1 {
		return e.File.Token(e.Start).Kind != token.Name || c.isFixedName(e)
	}
	if first := e.First(); first == "..." || first == "*" || first == "-" {
		return c.IsFixed(e.From(e.Start + 1))
	}
	// A comprehension is as fixed as its element, and a keyword argument as its value.
	if i := e.Find("for"); i > e.Start {
		return c.IsFixed(e.To(i))
	}
	if e.Len() > 2 && e.File.Text(e.Start+1) == "=" {
		return c.IsFixed(e.From(e.Start + 2))
	}
	if branches := e.Branches(); branches != nil {
		return c.allFixed(branches)
	}
	if pieces, ok := e.Pieces(); ok {
		return !slices.ContainsFunc(pieces, func(p program.Piece) bool { return !p.IsText() && !c.IsFixed(p.Value) })
	}
	if operands := e.Split("%", "*"); len(operands) > 1 {
		return c.allFixed(operands)
	}
	if elements, ok := e.Elements(); ok {
		return c.allFixed(elements)
	}
	return c.isFixedOperand(e)
}

func (c *Checker) isFixedOperand(e program.Expr) bool {
	if inside, ok := e.Enclosed("{"); ok {
		return !slices.ContainsFunc(inside.Split(","), func(entry program.Expr) bool {
			return !c.IsFixed(entry.From(max(entry.Find(":")+1, entry.Start)))
		})
	}
	if call, ok := e.Call(); ok {
		if call.Callee.Name() == "map" {
			return c.has(call.Arg(0), Defuses)
		}
		if _, ok := c.applied(e, Defuses); ok {
			return true
		}
		if call.Method == "join" || call.Method == "format" || call.Method == "concat" {
			if c.IsFixed(call.Receiver) {
				return c.allFixed(call.Args)
			}
		}
		operands, ok := c.applied(e, Converts|Joins)
		return ok && c.allFixed(operands)
	}
	if object, name, ok := e.Member(); ok {
		if fields := object.Fields(name); len(fields) > 0 {
			return c.allFixed(fields)
		}
		return name == "length" || c.has(e, Defuses|Separates) || isConstantName(name) && isImport(object)
	}
	object, _, ok := e.Index()
	return ok && c.IsFixed(object)
}

func (c *Checker) isFixedName(e program.Expr) bool {
	if isImport(e) {
		return isConstantName(e.Name())
	}
	assignments := e.Assignments()
	return len(assignments) > 0 && !slices.ContainsFunc(assignments, func(a program.Assignment) bool {
		// A declaration with no value says nothing.
		return (a.From > 0 || a.Origin != "" || a.Path != "") && !c.isFixedValue(e.File.Value(a))
	})
}

// isFixedValue judges each assigned value once.
func (c *Checker) isFixedValue(value program.Expr) bool {
	if value.Len() == 0 {
		return false
	}
	fixed, known := c.fixed[value.Span()]
	if !known {
		c.fixed[value.Span()] = true // a value that depends on itself is as fixed as its other parts
		fixed = c.IsFixed(value)
		c.fixed[value.Span()] = fixed
	}
	return fixed
}

func isImport(e program.Expr) bool {
	binding := e.Binding()
	return binding != nil && binding.Imported
}

// isConstantName takes another module's word for it that a name in capitals is a constant.
func isConstantName(name string) bool { return name == strings.ToUpper(name) }
