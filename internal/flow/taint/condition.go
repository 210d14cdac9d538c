package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// evalShortCircuit evaluates the right side only where the left is goesOn.
func (in *interpreter) evalShortCircuit(n *ir.Node, goesOn, stops truth) *value {
	if run := in.run; run.condition == nil {
		run.condition = n
		defer func() { run.condition = nil }()
	}
	left := in.eval(n.Arg(0))
	if in.dead {
		return left
	}
	f := in.fork()
	if shown, possible := left.shows(stops); possible {
		in.assume(shown)
		in.arrive(&f, left)
	}
	in.enter(&f)
	shown, possible := left.shows(goesOn)
	in.assume(shown)
	right := in.eval(n.Arg(1))
	if possible || !in.isSettled(n.Arg(0)) {
		in.arrive(&f, right)
	}
	result := in.meet(&f)
	if tests := addTests(left.tests(), right.tests()); result != nil && len(tests) > 0 {
		return result.each(func(alt *value) *value { return alt.proving(func(p *proof) { p.tests = tests }) })
	}
	return result
}

func (in *interpreter) evalIf(n *ir.Node) *value {
	f := in.fork()
	var tests, rejoined []*containment
	// A chain of "else if" is one fork, however long it is.
	for ; n != nil && n.Op == ir.If && !in.dead; n = n.Arg(2) {
		condition := in.eval(n.Arg(0))
		if in.dead {
			break
		}
		tests = addTests(tests, condition.tests())
		known := in.isSettled(n.Arg(0))
		var otherwise []fact
		arm := in.fork()
		if shown, possible := condition.shows(truthy); possible || !known {
			in.enter(&arm)
			in.assume(shown)
			in.recallChecks(n.Arg(0), true)
			ruledOut := in.run.ruledOut
			if !possible && in.isOptionLeftOut(n.Arg(0), condition) {
				in.run.ruledOut++
			}
			before := len(in.run.tests)
			in.noteRefusal(n.Arg(1), condition)
			goesOn := in.evalArm(&f, n.Arg(1), n.Arg(0), tests)
			otherwise = in.weighCollected(n, condition, goesOn)
			for _, test := range in.run.tests[before:] {
				if goesOn && !test.isElsewhere {
					rejoined = append(rejoined, test)
				}
				test.isElsewhere = true
			}
			in.run.ruledOut = ruledOut
		}
		in.enter(&arm)
		shown, possible := condition.shows(falsy)
		in.assume(shown)
		in.assume(otherwise)
		in.recallChecks(n.Arg(0), false)
		in.dead = !possible && known
	}
	in.evalArm(&f, n, nil, tests)
	for _, test := range rejoined {
		test.isElsewhere = false
	}
	return in.meet(&f)
}

// noteRefusal notes the call that ends an arm for input which has failed a check. It is followed, since it may always throw.
func (in *interpreter) noteRefusal(arm *ir.Node, condition *value) {
	if arm = lastStatement(arm); arm == nil || arm.Op != ir.Call || arm.Arg(0) == nil {
		return
	}
	passed, _ := condition.shows(falsy)
	if slices.ContainsFunc(passed, func(f fact) bool { return f.origin != nil && isOutside(f.origin.source) }) &&
		!hasAny(words(arm.Arg(0).Text), "log", "warn", "warning", "info", "debug", "print", "set", "add", "push", "append") {
		in.run.refusal = arm
	}
}

// evalArm reports whether the arm leads to the code after it.
func (in *interpreter) evalArm(f *fork, arm, condition *ir.Node, tests []*containment) bool {
	outer, start := in.run.deciding, in.facts
	in.run.deciding = addTests(outer, tests)
	var result *value
	if arm != nil {
		result = in.eval(arm)
	}
	in.run.deciding = outer
	if condition != nil {
		in.rememberChecks(condition, start)
	}
	for _, test := range tests {
		test.leaves = test.leaves || in.dead && in.frame.caller == nil && len(in.unsafe(test.subject, traversal)) > 0
	}
	if in.rejected {
		for _, test := range tests {
			// Refusing a path because it is inside a folder confines nothing.
			if len(in.unsafe(test.subject, traversal)) > 0 || !isTainted(test.subject) {
				test.use, test.refuses = max(test.use, rejects), true
			} else {
				test.excludes = true
			}
		}
	}
	if arm != nil && arm.Op == ir.Block && len(arm.Args) > 0 && arm.Args[len(arm.Args)-1] != nil && arm.Args[len(arm.Args)-1].Op > ir.Block {
		result = nil // A statement's value is of no use.
	}
	goesOn := !in.dead
	in.arrive(f, result)
	return goesOn
}

// isSettled reports whether a condition depends only on the arguments of this call, so that an arm that they rule
// out can be skipped. A variable may change in a later round of a loop, or in code that was not followed.
func (in *interpreter) isSettled(n *ir.Node) bool {
	if n == nil {
		return false
	}
	switch n.Op {
	case ir.Not, ir.Equal, ir.And, ir.Or:
		return !slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return !in.isSettled(arg) })
	case ir.Call:
		return n.Arg(0) != nil && (n.Arg(0).Text == "isArray" || n.Arg(0).Text == "isinstance") && in.isSettled(n.Arg(1))
	case ir.String, ir.Nil, ir.True, ir.False:
		return true
	case ir.Take:
		return len(n.Args) == 0
	case ir.Local:
		given := in.frame.given
		return n.Up == 0 && int(n.Slot) < len(given) && given[n.Slot] != nil && given[n.Slot] == in.local(n).value &&
			in.frame.jumps == nil
	default:
		return false
	}
}

// isOptionLeftOut reports whether a condition reads a member that is missing from the options that the caller wrote out.
func (in *interpreter) isOptionLeftOut(n *ir.Node, condition *value) bool {
	return n.Op == ir.Field && in.frame.caller != nil && n.Arg(0) != nil && n.Arg(0).Op == ir.Local && in.isSettled(n.Arg(0)) &&
		!condition.may(func(alt *value) bool { return !alt.has(absent) })
}
