package taint

import (
	"slices"
	"strings"
)

// callShape is what decides, roughly, where input goes within a function.
type callShape struct {
	callee *closure
	// args has a letter for each argument that holds input, and the text of each constant.
	args string
}

// followUnlessFruitless follows a call that is given input. Most of an application's routes pass their requests to the
// same large functions, so one that took such input to no sink, and checked nothing, is put off from then on.
// So are the deeper calls of one that has long gone on without reaching a sink.
func (in *interpreter) followUnlessFruitless(c *closure, k *call) *value {
	const large, shallow, patience = 600, 2, 4_000
	if in.frame.calls < shallow {
		in.run.progress = in.steps
	}
	if in.steps-in.run.progress > patience && !in.wanted[c.fn.Name] {
		return in.skip(&value{kind: function, text: c.fn.Name, closure: c}, k)
	}
	if c.home.outer != nil && c.home.outermost() == in.frame.outermost() || in.wanted[c.fn.Name] || slices.ContainsFunc(k.args, func(arg *item) bool { return arg.value.kind == function }) {
		return in.follow(c, k, in.frame.idleCalls)
	}
	shape := shapeOf(c, k)
	if in.fruitless[shape] {
		return in.skip(&value{kind: function, text: c.fn.Name, closure: c}, k)
	}
	steps, reached, before := in.steps, in.sinksReached, in.facts
	result := in.follow(c, k, in.frame.idleCalls)
	if in.steps-steps > large && in.sinksReached == reached && (in.hasBudget() || in.steps-steps > stepsPerRun/2) {
		ifTrue, _ := result.shows(truthy)
		ifFalse, _ := result.shows(falsy)
		in.fruitless[shape] = !slices.ContainsFunc(slices.Concat(in.facts.since(before), ifTrue, ifFalse), func(f fact) bool {
			return f.safe != 0 && f.safe != everything
		})
	}
	return result
}

func shapeOf(c *closure, k *call) callShape {
	var args strings.Builder
	for _, arg := range append(k.values(), c.self) {
		switch {
		case arg == nil:
		case arg.kind == constant:
			args.WriteString(arg.text)
		case arg.kind == record:
			for _, m := range arg.object.members[:min(len(arg.object.members), maxAlternatives)] {
				if m.value != nil && m.value.isInput() {
					args.WriteString(m.name + " ")
				}
			}
		case holds(arg, (*value).isInput):
			args.WriteByte('!')
		}
		args.WriteByte(',')
	}
	return callShape{callee: c.original(), args: args.String()}
}
