package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// A pointer has the value of what it points to, and a record is shared by all that hold it.
// This file has the two cases in which that is not enough: writing through a pointer, and copying a struct.

// pointeeOf returns the variable or the field whose address an argument is, or nil.
func (in *interpreter) pointeeOf(arg *ir.Node, v *value) *cell {
	switch {
	case arg == nil:
		return nil
	case arg.Op == ir.Local && !arg.Indirect && arg.Up == 0:
		return in.frame.pointees[arg.Slot]
	case arg.Op == ir.Local && arg.Indirect:
		return in.local(arg)
	case arg.Op == ir.Field && arg.Indirect && arg.Arg(0) != nil && arg.Arg(0).Op == ir.Local:
		if owner := in.eval(arg.Arg(0)); owner.kind == record {
			field := owner.object.slot(arg.Text)
			if field.value == nil {
				in.set(field, v)
			}
			return field
		}
	}
	return nil
}

func (f *frame) notePointee(parameter *ir.Node, pointee *cell) {
	if pointee == nil || parameter == nil {
		return
	}
	if f.pointees == nil {
		f.pointees = map[int32]*cell{}
	}
	f.pointees[parameter.Slot] = pointee
}

// writeThrough stores a value in the caller's variable that a parameter points to.
func (in *interpreter) writeThrough(parameter *ir.Node, v *value) {
	if pointee := in.frame.pointees[parameter.Slot]; pointee != nil && parameter.Up == 0 {
		in.set(pointee, in.checked(v))
	}
}

func (in *interpreter) copyOf(v *value) *value {
	own := v.clone()
	if v.kind == record {
		own.object = &object{class: v.object.class, rest: v.object.rest}
		for _, m := range v.object.members {
			own.object.slot(m.name).value = m.value
		}
		in.steps += len(v.object.members) / 4
	} else if overlay := in.overlays[v]; overlay != nil {
		in.overlays[own], in.overlaid = overlay, append(in.overlaid, own)
	}
	return own
}

// fillByName lets an unknown function that is named as a decoder store its input at the addresses that it is given.
// It may also verify what it decodes, so that is only a guess unless it gets the request or its form.
func (in *interpreter) fillByName(k *call) {
	if k.node == nil || !slices.ContainsFunc(k.node.Args, func(arg *ir.Node) bool { return arg != nil && arg.Indirect }) ||
		len(k.args) != len(k.node.Args)-1 || !hasAny(words(k.name), "decode", "bind", "parse", "unmarshal", "sscan", "sscanf") {
		return
	}
	var content []taint
	for i, arg := range k.args {
		switch s := arg.value.symbol; {
		case k.node.Arg(1+i) == nil || k.node.Arg(1+i).Indirect:
		case s != nil && s.isInput && s.member("URL") != nil && !hasAny(words(k.name), "from", "token", "claims"):
			content = addTaints(content, in.sourced(model.Request, s.name, k.at))
		case s != nil && hasAny(words(lastName(s.name)), "form", "query", "body") && len(s.members) > 0 || k.receiver != nil && k.receiver.text == "fmt":
			content = addTaints(content, taintsOf(arg.value))
		case isOutsideInput(arg.value):
			guess := in.derived(k.name+"()", arg.value)
			for _, t := range guess {
				t.guessed = true
			}
			content = addTaints(content, guess)
		}
	}
	for i, arg := range k.args {
		switch target, v := k.node.Arg(1+i), arg.value; {
		case target == nil || !target.Indirect || !slices.ContainsFunc(content, taint.untrusted):
		case v.kind == record: // It may leave any field as it is.
			in.set(&v.object.rest, join(v.object.rest.value, &value{marks: spreadOut, taints: content}))
		case !isUntrusted(v):
			in.fillWith(target, v, content)
		}
	}
}
