package taint

import (
	"hash/maphash"

	"github.com/pawl/pawl/internal/flow/ir"
)

type memoKey struct {
	fn   *ir.Func
	at   ir.Span
	args uint64
}

// summary is what a function did with one kind of arguments.
type summary struct {
	result *value
	learnt []fact
}

// follow runs a function on a call's arguments, unless it has been run on the like.
func (in *interpreter) follow(c *closure, k *call, idle int) *value {
	const worthRemembering = 300
	recursions := 0
	for f := in.frame; f != nil; f = f.caller {
		if f.fn == c.fn && (f.call == nil || f.call.at == k.at) {
			recursions++
		}
	}
	if recursions > 0 && c.home.outer == nil || recursions > 1 {
		return in.passed(c.fn.Name, k.valuesAndReceiver()...)
	}
	if in.frame.calls >= maxCalls || !in.hasBudget() {
		in.noteDropped(c, k)
		return markAsGuess(in.passed(c.fn.Name, k.valuesAndReceiver()...), k)
	}
	key := memoKey{fn: c.fn, at: k.at}
	remembers := c.home.outer == nil && in.run.costly[c.fn]
	if remembers {
		key.args = in.fingerprint(c, k)
		if known, ok := in.run.summaries[key]; ok {
			in.assume(known.learnt)
			return known.result
		}
	}
	in.noteCall(c, k)
	steps, before, inArm := in.steps, in.facts, in.branch != in.frame.returns.branch
	result := in.execute(c, k, &frame{caller: in.frame, call: k, calls: in.frame.calls + 1, idleCalls: idle})
	if in.dead && !inArm {
		// A method that always throws is one that a subclass replaces.
		in.dead = false
		return in.passed(c.fn.Name, k.valuesAndReceiver()...)
	}
	if remembers && !in.dead {
		in.run.summaries[key] = summary{result: result, learnt: in.facts.since(before)}
	} else if in.steps-steps > worthRemembering {
		in.run.costly[c.fn] = true
	}
	return result
}

// fingerprint tells apart the arguments for which a function may behave differently.
func (in *interpreter) fingerprint(c *closure, k *call) uint64 {
	var h maphash.Hash
	h.SetSeed(in.seed)
	for _, arg := range append(k.values(), c.self) {
		walk(arg, func(v *value) bool {
			maphash.WriteComparable(&h, v.kind)
			maphash.WriteComparable(&h, v.symbol)
			switch v.kind {
			case constant:
				h.WriteString(v.text)
			case function:
				maphash.WriteComparable(&h, v.closure.fn)
			}
			for _, t := range v.taints {
				if t.source != "" {
					maphash.WriteComparable(&h, fact{origin: t.origin, safe: in.facts.safetyOf(t)})
				}
			}
			return true
		})
	}
	return h.Sum64()
}

// execute runs a function's body in a new frame.
func (in *interpreter) execute(c *closure, k *call, f *frame) *value {
	fn := c.fn.Ready()
	c.original().invoked = true
	f.fn, f.module, f.outer, f.closure = fn, c.home.module, c.home, c
	f.slots, f.returns = make([]cell, fn.Slots), in.fork()
	saved, deciding, condition := in.frame, in.run.deciding, in.run.condition
	in.frame, in.run.condition = f, nil
	in.steps += len(f.slots) / 4
	for i := range f.slots {
		f.slots[i].frame = f
	}
	in.bind(c, k)
	in.eval(fn.Body)
	if !in.dead {
		in.leave(newNull())
	}
	shareContainment(f.returns.ends)
	result := in.meet(&f.returns)
	in.release(f)
	// Closures and calls that were put off keep the frame, and need none of its facts.
	f.returns.facts = nil
	in.frame, in.run.deciding, in.run.condition = saved, deciding, condition
	switch {
	case f.yields != nil:
		return listOf(f.yields)
	case result == nil:
		return newNull()
	case result.kind == unknown && result.symbol == nil && result.typ == nil && fn.Result != nil:
		return in.typed(result, in.evalIn(c.home, fn.Result), k.at)
	default:
		return result
	}
}

// bind gives the parameters of the current frame their arguments.
func (in *interpreter) bind(c *closure, k *call) {
	f := in.frame
	f.given = make([]*value, len(f.slots))
	set := func(variable *ir.Node, v *value) {
		if variable != nil && variable.Op == ir.Local && int(variable.Slot) < len(f.slots) {
			f.slots[variable.Slot].value, f.given[variable.Slot] = v, v
		}
	}
	args := k.args
	switch {
	case f.fn.Receiver == nil:
	case c.isBound, c.self != nil && k.receiver == nil:
		set(f.fn.Receiver, c.self)
	case k.receiver != nil:
		set(f.fn.Receiver, k.receiver)
	}
	for _, p := range f.fn.Params {
		var v *value
		switch {
		case p.Rest:
			v, args = newList(args), nil
		case p.Keywords && k.named != nil:
			v = k.named
		case p.Keywords:
			v = newRecord()
		case len(args) > 0 && (!args[0].many || k.named == nil || k.named.object.get(p.Name) == nil):
			if v = args[0].value; !args[0].many {
				f.notePointee(p.Var, args[0].pointee)
				args = args[1:]
			}
		case k.named != nil && !in.member(k.named, p.Name, p.Span).has(absent):
			v = in.member(k.named, p.Name, p.Span)
		case p.Default != nil:
			v = in.eval(p.Default)
		default:
			v = newNull()
		}
		if p.Type != nil && !p.Rest && v.may(func(alt *value) bool { return alt.kind == unknown }) {
			v = in.typedParameter(v, p, c.home)
		}
		set(p.Var, v)
	}
}

// typedParameter makes a parameter a source by its type only if no caller is known to have given it.
func (in *interpreter) typedParameter(v *value, p ir.Param, home *frame) *value {
	typ := in.evalIn(home, p.Type)
	if typ.symbol != nil && typ.symbol.source() != "" && in.frame.caller != nil && in.frame.call.node != nil && typ.symbol.members == nil {
		return v
	}
	if in.frame.caller == nil && isGuessedType(typ.symbol, v.symbol) && v.symbol.Sanitizes == 0 {
		return v
	}
	if in.frame.caller != nil && in.frame.call.node != nil {
		return in.claimedAs(v, typ, p.Span)
	}
	return in.typed(v, typ, p.Span)
}

// isGuessedType reports whether a parameter's type is only a kind of input that its function's form suggests, where its registration gives one.
func isGuessedType(declared, registered *symbol) bool {
	isInput := func(s *symbol) bool { return s != nil && s.Source != "" && s.members == nil }
	return isInput(declared) && isInput(registered)
}
