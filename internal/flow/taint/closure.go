package taint

import "github.com/pawl/pawl/internal/flow/ir"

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
	// keepsInput is set for middleware that stores input on the request.
	keepsInput bool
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
