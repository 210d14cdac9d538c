package taint

import (
	"cmp"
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
		return in.hasKeyOrText(in.eval(n.Arg(1)), needle)
	case ir.Block:
		return in.evalBlock(n.Args)
	case ir.Assign:
		v := in.eval(n.Arg(1))
		if try := in.frame.trying; try != nil && in.facts != try.facts {
			// A handler may see it, without the facts of this path.
			v = settledVariable(v, originFacts(in.facts.since(try.facts)))
		}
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
		in.within(jumps{breaks: &f, label: n.Text}, n.Args)
		in.arrive(&f, nil)
		in.meet(&f)
	case ir.Break, ir.Continue:
		in.jump(n)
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

// evalLoop runs the body once, and again if that put taint where a constant was. What every round
// checks holds afterwards, since a loop that never ran had nothing to check.
func (in *interpreter) evalLoop(n *ir.Node) {
	const deepestRepeated = 2
	body := n.Args
	var entry, exit []fact
	var ends *ir.Node
	tests, unchanged := len(in.run.tests), len(in.undo)
	if first := n.Arg(0); first != nil && first.Op == ir.If && first.Arg(1) != nil && first.Arg(1).Op == ir.Break {
		ends, body = first.Arg(0), body[1:]
		answer := in.eval(ends)
		entry, _ = answer.shows(falsy)
		exit, _ = answer.shows(truthy)
		for _, test := range answer.tests() {
			test.redundant = true // It says how far to walk up, and refuses nothing.
		}
	}
	if in.dead {
		return
	}
	if in.evalRound(body, entry) && in.frame.jumps.depth() < deepestRepeated && in.hasBudget() {
		in.evalRound(body, entry)
	}
	// A loop that mends input until it passes a check leaves its variable checked.
	if slices.ContainsFunc(exit, isCheck) && len(in.run.tests) == tests && !slices.ContainsFunc(body, mayBreak) {
		exit, _ = in.eval(ends).shows(truthy)
		for _, c := range slices.Clone(in.undo[unchanged:]) {
			if v := c.at.value; c.frame == in.frame && v != nil && v.kind != list {
				in.set(c.at, settledVariable(v, originFacts(exit)))
			}
		}
	}
}

func mayBreak(n *ir.Node) bool {
	return n != nil && (n.Op == ir.Break || slices.ContainsFunc(n.Args, mayBreak))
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
	own := &round{start: in.facts}
	in.branch.round = own
	in.assume(entry)
	in.within(jumps{breaks: &f, continues: &f}, body)
	in.arrive(&f, nil)
	var always []fact
	for i, end := range f.ends {
		if always = common(always, end.learnt); i == 0 {
			always = end.learnt
		}
	}
	if !own.isSure || len(f.ends) == 0 {
		// It does not run if there is nothing to go over.
		f.ends = append(f.ends, pathEnd{learnt: safeFacts(&value{taints: own.over}, everything)})
	}
	in.meet(&f)
	for _, c := range in.undo[f.undo:] {
		if c.at.items == nil { // A list stays empty only if no round adds to it.
			c.at.value = ofOneElement(c.at.value, own.over) // A flag that one element has set vouches for no other.
		}
		spreadsTaint = spreadsTaint || c.value != nil && c.at.value != nil && c.at.value.kind == choice &&
			(c.value.kind == constant && isTainted(c.at.value) || c.value.kind == null && isUntrusted(c.at.value))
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

func (in *interpreter) jump(n *ir.Node) {
	for j := in.frame.jumps; j != nil && !in.dead; j = j.outer {
		target := j.breaks
		if n.Op == ir.Continue {
			target = j.continues
		}
		if target != nil && j.label == n.Text {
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
	in.leave(in.leavingLoops(result))
	in.rejected = last.has(failure)
}

// leave ends a path through the current function.
func (in *interpreter) leave(result *value) {
	f := in.frame
	if f.caller == nil && !in.dead {
		in.run.lastFacts = in.facts
	}
	if !in.dead && !f.captured {
		in.arriveWithout(&f.returns, result, f)
	} else {
		in.arrive(&f.returns, result)
	}
	in.dead = true
}

// evalTry lets the handler and the final block start from what the body changed, but not from what it checked.
func (in *interpreter) evalTry(n *ir.Node) {
	f, frame, outer := in.fork(), in.frame, in.frame.trying
	frame.trying = cmp.Or(outer, &f)
	in.eval(n.Arg(0))
	frame.trying = outer
	if n.Arg(1) != nil {
		in.arrive(&f, nil)
		changes := in.changesSince(&f, nil)
		for _, c := range in.undo[f.undo:] {
			if c.frame == frame && c.value != nil && len(changes) < maxItems && isUntrusted(c.value) && !sharesOrigin(c.value, c.at.value) {
				changes = append(changes, c) // The body may have failed before it replaced this.
			}
		}
		in.enter(&f)
		for _, c := range changes {
			in.store(c.at, cell{value: join(c.at.value, c.value), items: joinItems(c.at.items, c.items)})
		}
		in.eval(n.Arg(1))
		in.arrive(&f, nil)
		in.meet(&f)
	}
	if n.Arg(2) == nil {
		return
	}
	dead, rejected, learnt := in.dead, in.rejected, in.facts.since(f.facts)
	in.dead, in.facts = false, f.facts
	in.eval(n.Arg(2))
	in.assume(learnt)
	in.dead, in.rejected = in.dead || dead, rejected
}
