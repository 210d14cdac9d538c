package taint

import (
	"slices"
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// unknownCall returns a call of a function by a caller that is not known.
func (in *interpreter) unknownCall(c *closure) *call {
	k := &call{at: c.fn.Span, named: newRecord()}
	for i, p := range c.fn.Ready().Params {
		v := in.parameter(c, strconv.Itoa(i), p)
		switch {
		case p.Keywords:
			k.named.object.rest.value = v.with(spreadOut)
		case slices.ContainsFunc(k.args, func(arg *item) bool { return arg.many }):
			k.named.object.slot(p.Name).value = v
		default:
			k.args = append(k.args, &item{value: v, many: p.Rest})
		}
	}
	if c.fn.Receiver != nil && !c.isBound {
		k.receiver = in.someReceiver(c)
	}
	return k
}

func (in *interpreter) parameter(c *closure, name string, p ir.Param) *value {
	if c.isCallback {
		return opaque(p.Name)
	}
	read := &sighting{site: site{in: c.home.module, Span: p.Span}, fn: c.fn}
	return &value{text: p.Name, taints: []taint{{origin: &origin{name: name, source: model.Parameter}, read: read}}}
}

// someReceiver returns an object that a method may be called on.
func (in *interpreter) someReceiver(c *closure) *value {
	switch {
	case c.fn.Ready().ReceiverType != nil:
		self := in.parameter(c, "receiver", ir.Param{Span: c.fn.Receiver.Span})
		self.typ = in.evalIn(c.home, c.fn.ReceiverType)
		return self
	case c.class != nil && c.class.kind == class && c.class.object.declaration.Constructor == c.fn.Name:
		return newInstance(c.class)
	case c.class != nil:
		return in.specimen(c.class)
	case c.self != nil:
		return c.self
	default:
		return newRecord()
	}
}

// initialise runs a constructor on unknown arguments, for its effects on the instance alone.
func (in *interpreter) initialise(constructor *closure, instance *value) {
	outer, outerFrame := in.run, in.frame
	in.run, in.frame = outer.forcing(in.steps), constructor.home
	in.run.thorough = true
	in.lasting(func() {
		c := bound(&value{kind: function, closure: constructor}, instance).closure
		in.execute(c, in.unknownCall(c), &frame{calls: maxThoroughCalls - 1})
	})
	in.run, in.frame = outer, outerFrame
}
