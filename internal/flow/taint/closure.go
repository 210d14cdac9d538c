package taint

import (
	"hash/maphash"
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// The limits on following calls.
const (
	// maxCalls is how many calls deep an untrusted value is followed.
	maxCalls = 16
	// maxWeakCalls is the same for a reply or a listing.
	maxWeakCalls = 3
	// maxThoroughCalls is the same for a function's own parameters.
	maxThoroughCalls = 6
	// maxIdleCalls is the same for calls that are given nothing of interest, and may only return a source.
	maxIdleCalls = 3
	// shortFunction is the length in bytes below which a helper is followed for its result.
	shortFunction = 600
)

// closure is a function with the variables that it can see.
type closure struct {
	fn   *ir.Func
	home *frame
	// self is the receiver. Unless isBound, it is only the object that the function was written in.
	self    *value
	isBound bool
	class   *value
	// props are the members that were assigned to the function.
	props *object
	// unbound is the closure that this one is a bound copy of.
	unbound *closure
	// invoked is set once it has been run, and handles once that was for a framework.
	invoked, handles bool
	// isCallback is set when a library calls it, so that its parameters are no caller's.
	isCallback bool
	// native stands in for fn in a function that the engine supplies.
	native func(*call) *value
}

func (in *interpreter) newClosure(fn *ir.Func) *value {
	c := &closure{fn: fn, home: in.frame}
	in.frame.captured = true
	if m := in.frame.module; in.frame == m.frame {
		m.closures[fn] = c
	}
	in.run.closures = append(in.run.closures, c)
	return &value{kind: function, text: fn.Name, truth: truthy, closure: c}
}

func newNative(native func(*call) *value) *value {
	return &value{kind: function, truth: truthy, closure: &closure{native: native}}
}

func (c *closure) original() *closure {
	if c.unbound != nil {
		return c.unbound
	}
	return c
}

// bound returns a member as a method of self.
func bound(member, self *value) *value {
	return member.each(func(v *value) *value {
		if v.kind != function || v.closure.fn == nil || v.closure.isBound {
			return v
		}
		c := *v.closure
		c.self, c.isBound, c.unbound = self, true, v.closure
		v = v.clone()
		v.closure = &c
		return v
	})
}

func (c *closure) properties() *object {
	if c = c.original(); c.props == nil {
		c.props = &object{}
	}
	return c.props
}

func functionMember(f *value, name string) *value {
	if v := f.closure.properties().get(name); v != nil {
		return v
	}
	return missing(name)
}

func (c *closure) text() string { return c.home.module.Text[c.fn.Start:c.fn.End] }

func (in *interpreter) callClosure(c *closure, k *call) *value {
	if c.native != nil {
		return c.native(k)
	}
	idle := in.frame.idleCalls
	if in.wanted[c.fn.Name] || c.holdsUntrusted() || slices.ContainsFunc(k.valuesAndReceiver(), carriesInput) && in.isLive(k) {
		steps, limit := in.steps, in.run.idleLimit
		defer func() { in.run.idleLimit = limit + (in.steps-steps)/2 }()
		return in.followValidator(c, k)
	}
	switch isOwn := c.home.outer != nil && c.home.outermost() == in.frame.outermost(); {
	case in.steps > in.run.idleLimit:
	case isOwn && (in.isInFocus(c) || len(c.text()) < shortFunction || in.run.thorough), in.isLive(k):
		return in.follow(c, k, idle)
	case idle < maxIdleCalls && (in.isInFocus(c) || in.isHelper(c, k)) && (!in.language.DetachedMethods || in.mayReturnSource(c, k)):
		return in.follow(c, k, idle+1)
	}
	c.original().isCallback = k.node == nil
	return in.skip(&value{kind: function, text: c.fn.Name, closure: c}, k)
}

// carriesInput reports whether an argument holds input, or is a closure over some.
func carriesInput(arg *value) bool {
	return arg.kind == function && arg.closure.fn != nil && arg.closure.holdsUntrusted() || holds(arg, (*value).isInput)
}

// mayReturnSource reports whether a Go function can get at input that it is not given. Most input arrives as a parameter.
func (in *interpreter) mayReturnSource(c *closure, k *call) bool {
	return !k.discarded && in.isInFocus(c) &&
		slices.ContainsFunc([]string{"Body", "Next", "File", "Request"}, func(word string) bool { return findWord(c.text(), word, nil) })
}

// isHelper reports whether a function is near enough to be followed for what it returns or stores.
func (in *interpreter) isHelper(c *closure, k *call) bool {
	m := c.home.module
	return c.class != nil && c.isBound && c.self.kind == record && len(c.self.object.members) == 0 ||
		m == in.frame.module && len(in.options.Focus(m.Path)) > 0 && (!k.discarded || in.frame.fn == m.Top) && len(c.text()) < shortFunction
}

// holdsUntrusted looks at the receiver and the captured variables, but not at those of a function that wraps a whole file.
func (c *closure) holdsUntrusted() bool {
	const wholeFile = 200
	for f := c.home; f.outer != nil; f = f.outer {
		if len(f.slots) < wholeFile && slices.ContainsFunc(f.slots, func(c cell) bool { return holds(c.value, (*value).isInput) }) {
			return true
		}
	}
	return c.isBound && holds(c.self, (*value).isInput)
}

// isInput reports whether a value comes from another party, or has members that do. A folder's names are too common to count.
func (v *value) isInput() bool {
	return v.symbol != nil && v.symbol.isInput || slices.ContainsFunc(v.taints, func(t taint) bool { return t.untrusted() && t.source != model.Listing })
}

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
		return in.passed(c.fn.Name, k.valuesAndReceiver()...)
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
	return in.typed(v, typ, p.Span)
}
