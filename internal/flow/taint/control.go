package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// evalControl evaluates conditions and statements.
func (in *interpreter) evalControl(n *ir.Node) *value {
	switch n.Op {
	case ir.Not:
		return negated(in.eval(n.Arg(0)))
	case ir.And:
		return in.evalShortCircuit(n, truthy, falsy)
	case ir.Or:
		return in.evalShortCircuit(n, falsy, truthy)
	case ir.Equal:
		return in.equal(in.eval(n.Arg(0)), in.eval(n.Arg(1)), n)
	case ir.Less:
		return in.less(in.eval(n.Arg(0)), in.eval(n.Arg(1)))
	case ir.In:
		needle := in.eval(n.Arg(0))
		return in.contains(in.eval(n.Arg(1)), needle)
	case ir.Block:
		return in.evalBlock(n.Args)
	case ir.Assign:
		v := in.eval(n.Arg(1))
		in.assign(n.Arg(0), v)
		return v
	case ir.Append:
		in.push(n.Arg(0), in.eval(n.Arg(0)), in.evalItems(n.Args[1:]))
	case ir.If:
		return in.evalIf(n)
	case ir.Loop:
		in.evalLoop(n)
	case ir.Switch:
		f := in.fork()
		in.within(jumps{breaks: &f}, n.Args)
		in.arrive(&f, nil)
		in.meet(&f)
	case ir.Break, ir.Continue:
		in.jump(n.Op)
	case ir.Return:
		in.evalReturn(n)
	case ir.Yield:
		in.frame.yields = join(in.frame.yields, in.checked(in.eval(n.Arg(0))))
		return opaque("")
	case ir.Throw:
		in.evalAll(n.Args)
		in.dead, in.rejected = true, true
	case ir.Try:
		in.evalTry(n)
	case ir.Discard:
		if arg := n.Arg(0); arg != nil && arg.Op == ir.Call && !in.dead {
			return in.evalCall(arg, true)
		}
		return in.eval(n.Arg(0))
	default:
	}
	return nil
}

func (in *interpreter) evalBlock(nodes []*ir.Node) (last *value) {
	for _, n := range nodes {
		if in.dead {
			break
		}
		last = in.eval(n)
	}
	return last
}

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
		arm := in.fork()
		if shown, possible := condition.shows(truthy); possible || !known {
			in.enter(&arm)
			in.assume(shown)
			in.recallChecks(n.Arg(0))
			ruledOut := in.run.ruledOut
			if !possible && in.isOptionLeftOut(n.Arg(0), condition) {
				in.run.ruledOut++
			}
			before := len(in.run.tests)
			goesOn := in.evalArm(&f, n.Arg(1), n.Arg(0), tests)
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
		in.dead = !possible && known
	}
	in.evalArm(&f, n, nil, tests)
	for _, test := range rejoined {
		test.isElsewhere = false
	}
	return in.meet(&f)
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
		return len(n.Args) == 2 && n.Arg(0) != nil && n.Arg(0).Text == "isArray" && in.isSettled(n.Arg(1))
	case ir.String, ir.Nil, ir.True, ir.False:
		return true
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

// evalLoop runs the body once, and again if that put taint where a constant was. What every round
// checks holds afterwards, since a loop that never ran had nothing to check.
func (in *interpreter) evalLoop(n *ir.Node) {
	const deepestRepeated = 2
	body := n.Args
	var entry []fact
	if first := n.Arg(0); first != nil && first.Op == ir.If && first.Arg(1) != nil && first.Arg(1).Op == ir.Break {
		entry, _ = in.eval(first.Arg(0)).shows(falsy)
		body = body[1:]
	}
	if in.dead {
		return
	}
	if in.evalRound(body, entry) && in.frame.jumps.depth() < deepestRepeated && in.hasBudget() {
		in.evalRound(body, entry)
	}
}

func (j *jumps) depth() int {
	if j == nil {
		return 0
	}
	return j.loops
}

func (in *interpreter) evalRound(body []*ir.Node, entry []fact) (spreadsTaint bool) {
	f := in.fork()
	in.enter(&f)
	in.assume(entry)
	in.within(jumps{breaks: &f, continues: &f}, body)
	in.arrive(&f, nil)
	var always []fact
	for i, end := range f.ends {
		if always = common(always, end.learnt); i == 0 {
			always = end.learnt
		}
	}
	f.ends = append(f.ends, pathEnd{})
	in.meet(&f)
	for _, c := range in.undo[f.undo:] {
		spreadsTaint = spreadsTaint || c.value != nil && c.value.kind == constant && c.at.value.kind == choice && isTainted(c.at.value)
	}
	in.assume(originFacts(always))
	return spreadsTaint
}

func (in *interpreter) within(j jumps, body []*ir.Node) {
	frame := in.frame
	j.outer, j.loops = frame.jumps, frame.jumps.depth()
	if j.continues != nil {
		j.loops++
	}
	frame.jumps = &j
	in.evalBlock(body)
	frame.jumps = j.outer
}

func (in *interpreter) jump(op ir.Op) {
	for j := in.frame.jumps; j != nil && !in.dead; j = j.outer {
		target := j.breaks
		if op == ir.Continue {
			target = j.continues
		}
		if target != nil {
			in.arrive(target, nil)
			in.dead = true
		}
	}
}

func (in *interpreter) evalReturn(n *ir.Node) {
	result := in.evalIfGiven(n.Arg(0))
	if result == nil {
		result = newNull()
	}
	if in.dead {
		return
	}
	last := result
	if items := result.items(); result.has(results) && len(items) > 0 {
		last = items[len(items)-1].value
	}
	if tests := in.run.deciding; len(tests) > 0 && (last.kind == boolean || last.kind == null) && !result.has(results) {
		result = result.proving(func(p *proof) { p.tests = addTests(p.tests, tests) })
	}
	in.leave(result)
	in.rejected = last.has(failure)
}

// leave ends a path through the current function.
func (in *interpreter) leave(result *value) {
	f := in.frame
	if !in.dead && !f.captured {
		in.arriveWithout(&f.returns, result, f)
	} else {
		in.arrive(&f.returns, result)
	}
	in.dead = true
}

// evalTry lets the handler start from what the body changed, but not from what it checked.
func (in *interpreter) evalTry(n *ir.Node) {
	if n.Arg(1) == nil {
		in.eval(n.Arg(0))
	} else {
		f := in.fork()
		in.eval(n.Arg(0))
		in.arrive(&f, nil)
		changes := in.changesSince(&f, nil)
		in.enter(&f)
		for _, c := range changes {
			in.store(c.at, cell{value: join(c.at.value, c.value), items: joinItems(c.at.items, c.items)})
		}
		in.eval(n.Arg(1))
		in.arrive(&f, nil)
		in.meet(&f)
	}
	dead, rejected := in.dead, in.rejected
	in.dead = false
	in.eval(n.Arg(2))
	in.dead, in.rejected = in.dead || dead, rejected
}
