package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/model"
)

func (in *interpreter) callClosure(c *closure, k *call) *value {
	if c.native != nil {
		return c.native(k)
	}
	idle := in.frame.idleCalls
	if in.mustFollow(c.fn.Name, k) || c.holdsUntrusted() || in.actsOnVerdict(c, k) || slices.ContainsFunc(k.valuesAndReceiver(), carriesInput) && in.isLive(k) {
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

// actsOnVerdict reports whether a short function is given the outcome of a check of input, such as a validator's error.
func (in *interpreter) actsOnVerdict(c *closure, k *call) bool {
	return len(in.run.restrictions) > 0 && c.fn.End-c.fn.Start < shortFunction && slices.ContainsFunc(k.args, isVerdict)
}

func isVerdict(arg *item) bool {
	return arg.value.may(func(alt *value) bool {
		return (alt.kind == null || alt.kind == boolean) && alt.proof != nil &&
			slices.ContainsFunc(slices.Concat(alt.proof.given, alt.proof.ifTrue, alt.proof.ifFalse), func(f fact) bool { return isCheck(f) && isOutside(f.origin.source) })
	})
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
