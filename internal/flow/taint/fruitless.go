package taint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// callShape is what decides, roughly, where input goes within a function.
type callShape struct {
	callee *closure
	// args says what the input in each argument is safe from, and has the text of each constant.
	args string
}

// followUnlessFruitless follows a call that is given input. Most of an application's routes pass their requests to the
// same large functions, so one that took such input to no sink, or a few times to no finding, and checked
// nothing, is put off from then on.
// So are the deeper calls of one that has long gone on without reaching a sink.
func (in *interpreter) followUnlessFruitless(c *closure, k *call) *value {
	const large, shallow, patience, tries = 600, 2, 4_000, 4
	if in.frame.calls < shallow {
		in.run.progress = in.steps
	}
	if in.steps-in.run.progress > patience && !in.wanted[c.fn.Name] && !slices.ContainsFunc(k.values(), holdsToolArgument) {
		in.noteDropped(c, k)
		return in.skip(&value{kind: function, text: c.fn.Name, closure: c}, k)
	}
	if c.home.outer != nil && c.home.outermost() == in.frame.outermost() || in.wanted[c.fn.Name] || slices.ContainsFunc(k.args, func(arg *item) bool { return arg.value.kind == function }) {
		return in.follow(c, k, in.frame.idleCalls)
	}
	shape := in.shapeOf(c, k)
	if in.fruitless[shape] >= tries {
		return in.skip(&value{kind: function, text: c.fn.Name, closure: c}, k)
	}
	steps, reached, started, hits, before := in.steps, in.sinksReached, in.processesReached, len(in.run.hits), in.facts
	result := in.follow(c, k, in.frame.idleCalls)
	if in.steps-steps < large || !in.hasBudget() && in.steps-steps < stepsPerRun/2 ||
		slices.ContainsFunc(in.run.hits[hits:], func(h hit) bool { return h.source != "" }) {
		return result
	}
	ifTrue, _ := result.shows(truthy)
	ifFalse, _ := result.shows(falsy)
	switch {
	case in.processesReached > started: // What a program makes of its arguments depends on their order.
	case slices.ContainsFunc(slices.Concat(in.facts.since(before), ifTrue, ifFalse), isCheck):
	case slices.ContainsFunc(taintsOf(result), isCleaned) && !slices.ContainsFunc(taintsOf(k.values()...), isCleaned):
	case in.sinksReached == reached:
		in.fruitless[shape] = tries
	default:
		in.fruitless[shape]++
	}
	return result
}

// holdsToolArgument picks the input that is followed further: one handler often dispatches all of a server's tools.
func holdsToolArgument(v *value) bool {
	return slices.ContainsFunc(taintsOf(v), func(t taint) bool { return t.source == model.ToolArgument })
}

// noteDropped notes the file of a function that was given outside input, and that a limit kept from being followed.
func (in *interpreter) noteDropped(c *closure, k *call) {
	path := c.home.module.Path
	if in.dropped[path] || in.run.forcedUntil != 0 || in.run.root == nil || in.workspace.Role(in.run.root.path) == flow.Test {
		return
	}
	in.dropped[path] = slices.ContainsFunc(taintsOf(k.values()...), func(t taint) bool {
		return isOutside(t.source) && !in.facts.safetyOf(t).covers(traversal|shell|option)
	})
}

// isCheck tells what a validator shows from what any test for an empty or a constant value does.
func isCheck(f fact) bool {
	return f.safe != everything && f.safe.closure()&(traversal|shell|option|noParent) != 0
}

func isCleaned(t taint) bool { return t.untrusted() && isCheck(fact{safe: t.safe}) }

func (in *interpreter) shapeOf(c *closure, k *call) callShape {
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
			for _, need := range [...]safety{traversal, shell, option} {
				args.WriteString(strconv.FormatBool(slices.ContainsFunc(in.unsafe(arg, need), taint.untrusted)))
			}
		}
		args.WriteByte(',')
	}
	return callShape{callee: c.original(), args: args.String()}
}
