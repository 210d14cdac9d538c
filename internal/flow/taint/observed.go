package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/model"
)

// Call is a call that an Observer sees. It is valid only until the Observer returns.
type Call struct {
	// Name is the callee's in the tables.
	Name string
	Place

	in *interpreter
	s  *symbol
	k  *call
}

// Value is what is known of some arguments. The zero value stands for none.
type Value struct {
	in *interpreter
	v  *value
}

// Origin is a source that a value derives from.
type Origin struct {
	Source model.Source
	Name   string
	// Members are the fields and calls that lead from the source to the value. A call's name ends in "()".
	Members []string
	Read    Place
}

// Arg returns the arguments that a table's notation picks.
func (c Call) Arg(arg model.Arg) Value { return Value{c.in, c.in.one(c.k, arg)} }

// Command returns what a call starts: a line for a shell, or else each list of words that it may be given.
func (c Call) Command() (line Value, words [][]Value) {
	spec := c.s.Process
	if spec == nil {
		return Value{}, nil
	}
	if line = c.Arg(spec.Line); spec.Template && !line.Given() {
		line = c.Arg("0")
	}
	if line.Given() {
		return line, nil
	}
	option := c.in.one(c.k, spec.Shell)
	for _, vector := range c.in.vectors(spec, c.k) {
		if option != nil && option.truth != falsy {
			return Value{c.in, spaced(vector)}, nil
		}
		var list []Value
		for _, word := range vector {
			list = append(list, Value{c.in, word.value})
		}
		words = append(words, list)
	}
	return Value{}, words
}

// Given reports whether there is such an argument.
func (v Value) Given() bool { return v.v != nil && v.v.kind != null }

// Origins returns the sources of the value and of all within it.
func (v Value) Origins() (all []Origin) {
	if v.v == nil {
		return nil
	}
	for _, t := range taintsOf(v.in.forced(v.v)) {
		if !t.untrusted() || t.read == nil {
			continue
		}
		o, root := Origin{Source: t.source, Read: t.read.place()}, t.origin
		for ; root.parent != nil; root = root.parent {
			if root.name != partName {
				o.Members = append(o.Members, root.name)
			}
		}
		slices.Reverse(o.Members)
		o.Name = root.name
		all = append(all, o)
	}
	return all
}

// Texts returns the texts that the value may be, up to a limit. spell gives the text for a part that is not constant.
func (v Value) Texts(spell func(Value) string) []string {
	if !v.Given() {
		return nil
	}
	var texts []string
	switch forced := v.in.forced(v.v); forced.kind {
	case constant, number:
		return []string{forced.text}
	case choice:
		for _, alt := range forced.parts {
			texts = append(texts, Value{v.in, alt}.Texts(spell)...)
		}
	case concat:
		texts = []string{""}
		for _, part := range forced.parts {
			var longer []string
			for _, tail := range (Value{v.in, part}).Texts(spell) {
				for _, head := range texts {
					longer = append(longer, head+tail)
				}
			}
			if longer != nil {
				texts = longer[:min(len(longer), maxAlternatives)]
			}
		}
	default:
		return []string{spell(Value{v.in, forced})}
	}
	return texts[:min(len(texts), maxAlternatives)]
}

// First returns the first element of a list, and any other value as it is.
func (v Value) First() Value {
	if v.v != nil && v.v.kind == list && len(v.v.items()) > 0 {
		return Value{v.in, v.v.items()[0].value}
	}
	return v
}
