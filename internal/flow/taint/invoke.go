package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/model"
)

// invoke calls a value. The result is never nil.
func (in *interpreter) invoke(callee *value, k *call) *value {
	result := in.callEach(callee, func(callee *value) *value { return in.invokeOne(callee, k) })
	if result == nil {
		return newNull()
	}
	return result
}

func (in *interpreter) invokeOne(callee *value, k *call) *value {
	if v := in.callDeclared(callee, k); v != nil {
		return v
	}
	if callee.later != nil {
		if !in.isWorthLoading(callee, k) {
			return in.skip(callee, k)
		}
		if callee = in.forced(callee); callee.kind == choice {
			return in.invoke(callee, k)
		}
	}
	switch {
	case callee.kind == function:
		return in.callClosure(callee.closure, k)
	case callee.kind == class && in.ruledOut(callee) == everything:
		if !in.language.DetachedMethods { // An enumeration refuses other values, where Go only converts.
			in.assume(safeFacts(tupleOf(k.values()...), everything))
		}
		return newScalar()
	case callee.kind == class:
		return in.instantiate(callee, k)
	case isInstance(callee) && in.classMember(callee.object.class, "__call__", 0) != nil:
		return in.invoke(in.member(callee, "__call__", k.at), k)
	case callee.text == "property" && k.receiver == nil && len(k.args) == 1:
		return k.args[0].value.with(getter)
	case callee.kind == imported:
		return in.invokeOne(in.deferExport(callee.module, "default", k.at), k)
	case callee.symbol != nil && callee.symbol.listed:
		return in.callLibrary(callee.symbol, callee, k)
	}
	// A method of the project is a better guess than a database's or a file's, but not than a text's or a list's.
	s := in.anyMethod(k)
	if s == nil || s.Does == model.Fresh || len(s.Sinks) > 0 {
		if methods := in.methodsNamed(callee, k); methods != nil {
			return in.invoke(methods, k)
		}
	}
	if s != nil {
		return in.callLibrary(s, callee, k)
	}
	in.checkNamedRunner(k)
	return in.callUnknown(callee, k)
}

// anyMethod returns the "?." entry for a method's call, or nil.
func (in *interpreter) anyMethod(k *call) *symbol {
	if k.receiver == nil || k.receiver.has(libraryModule) {
		return nil
	}
	return in.symbols.members[anyValue].members[k.name]
}

// isWorthLoading reports whether a call can lead to a finding, so that the file of its callee must be parsed.
func (in *interpreter) isWorthLoading(callee *value, k *call) bool {
	if in.steps > in.run.idleLimit && !in.mustFollow(k.name, k) && !in.readsRequest(k) && !slices.ContainsFunc(k.valuesAndReceiver(), carriesInput) {
		return false
	}
	return callee.may(func(alt *value) bool {
		d := alt.later
		return d != nil && (d.result != nil || in.readsRequest(k) || !in.language.DetachedMethods && d.module != nil &&
			slices.ContainsFunc(d.module.Files, func(path string) bool { return len(in.options.Focus(path)) > 0 }))
	}) || in.isLive(k) || len(in.run.restrictions) > 0 && slices.ContainsFunc(k.args, isVerdict)
}

// readsRequest reports whether a method is named as those of a web framework's context are. A project's type may embed one.
func (in *interpreter) readsRequest(k *call) bool {
	switch k.name {
	case "Param", "Params", "Query", "QueryParam", "FormValue", "PostForm", "Bind", "BindJSON", "ShouldBind", "ShouldBindJSON":
		return in.language.DetachedMethods && k.receiver != nil
	default:
		return false
	}
}

// isLive reports whether a call is given something that the analysis must follow.
func (in *interpreter) isLive(k *call) bool {
	if in.followsEveryCall || in.mustFollow(k.name, k) ||
		in.run.thorough && in.frame.calls < maxThoroughCalls && slices.ContainsFunc(k.valuesAndReceiver(), isTainted) {
		return true
	}
	isFollowed := func(t taint) bool { return isOutside(t.source) || t.untrusted() && in.frame.calls < maxWeakCalls }
	if k.receiver != nil && holds(k.receiver, func(v *value) bool { return slices.ContainsFunc(v.taints, isFollowed) }) {
		return true
	}
	return slices.ContainsFunc(k.values(), func(arg *value) bool {
		return arg.kind == function && (in.isInFocus(arg.closure) || in.language.DetachedMethods && carriesInput(arg)) || namesProgram(arg) || holds(arg, func(v *value) bool {
			return slices.ContainsFunc(v.taints, isFollowed) || v.symbol != nil && v.symbol.notable && !v.has(libraryModule) ||
				v.kind == function && v == arg && !in.language.DetachedMethods
		})
	})
}

// skip returns the result of a call that is not followed unless the result turns out to matter.
func (in *interpreter) skip(callee *value, k *call) *value {
	v := in.callUnknown(callee, k)
	if v.kind != unknown {
		return v
	}
	run := in.run.lineage
	v.later = &deferred{frame: in.frame, work: func() (result *value) {
		saved := in.run
		in.run = run.forcing(in.steps)
		defer func() { in.run = saved }()
		if callee.later != nil && k.node != nil && k.receiver != nil && k.receiver.later != nil && in.anyMethod(k) != nil {
			// Reading such a member without calling it would already apply it, as for a path's parent.
			loaded := *k
			loaded.receiver = in.forced(k.receiver)
			return in.callMethod(&loaded, k.node.Arg(0))
		}
		forced := in.forced(callee)
		if !forced.may(func(alt *value) bool { return alt.kind >= function || alt.symbol != nil }) && in.anyMethod(k) == nil {
			return nil
		}
		if forced.kind == function && forced.closure.fn != nil {
			return in.follow(forced.closure, k, 0)
		}
		loaded := *k
		if k.receiver != nil {
			loaded.receiver = in.forced(k.receiver)
		}
		return in.invoke(forced, &loaded)
	}}
	if callee.later != nil {
		v.later.module = callee.later.module
	}
	return v
}
