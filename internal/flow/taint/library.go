package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// callLibrary makes a call as the tables describe it.
func (in *interpreter) callLibrary(s *symbol, callee *value, k *call) *value {
	if observed := in.observe(s, k); observed != nil {
		return observed
	}
	if off := in.one(k, s.Unless); off != nil && (off.kind != boolean || off.truth != truthy) {
		if other := in.anyMethod(k); other != nil && other != s {
			return in.callLibrary(other, callee, k)
		}
		return in.passThrough(callee, k)
	}
	if handled := in.register(s, k); handled != nil {
		return handled
	}
	if (len(s.Sinks) > 0 || s.Process != nil) && slices.ContainsFunc(k.valuesAndReceiver(), isUntrusted) {
		if in.sinksReached++; s.Process != nil {
			in.processesReached++
		}
		if at := in.site(k.at); !slices.Contains(in.run.reached, at) && len(in.run.reached) < maxItems {
			in.run.reached, in.run.progress = append(in.run.reached, at), in.steps
		}
	}
	for _, sink := range s.Sinks {
		in.checkSink(sink, s.name, k)
	}
	if k.discarded && (s.Checks == model.Traversal && s.Does == model.Passes || s.Does == model.Within) {
		in.reportDiscarded(k, k.name)
	}
	op := in.operation(s, k)
	var v *value
	switch source := s.source(); {
	case s.Process != nil:
		v = opaque(k.name)
		v.process = in.startProcess(s, k)
		in.callBack(k, v)
	case s.Fills != "":
		v = in.fill(s, callee, k)
	case s.Does != model.Passes && s.Does != model.Fresh:
		v = in.apply(s.Does, op)
		if v != nil && isOutsideInput(v) && hasAny(words(k.name), "dict", "copy", "deepcopy", "clone") {
			v = v.clone() // What is stored in a copy does not change the original.
		}
	case source != "":
		v = in.sourceResult(s, callee, k)
		in.callBack(k, v)
	case s.Does == model.Fresh, len(s.Sinks) > 0:
		v = opaque(k.name)
		in.callBack(k, v)
	case s.Sanitizes == model.Everything:
		v = newScalar()
	case s.Sanitizes != 0:
		v = &value{text: k.name, taints: in.derived(k.name, op.values...), safe: safeFrom(s.Sanitizes)}
	case s.Checks != 0:
		v = &value{text: k.name, taints: sanitized(&value{taints: taintsOf(op.values...)}, safeFrom(s.Checks)).taints}
	default:
		v = in.passThrough(callee, k)
	}
	if v == nil {
		return newNull()
	}
	return in.lookedUp(in.describe(sanitized(v, safeFrom(s.Sanitizes)), s, op), k)
}

// describe adds to a call's result what its entry says beyond the effect.
func (in *interpreter) describe(v *value, s *symbol, op *operation) *value {
	if s.Asserts != 0 {
		in.assume(safeFacts(tupleOf(op.values...), safeFrom(s.Asserts)))
	}
	if v.kind == function || v.kind == class {
		return v
	}
	if keepsName := s.returns != nil || v.symbol == nil && (s.Does == model.Passes || s.Does == model.Fresh || len(s.members) > 0); keepsName || s.Path != 0 {
		v = v.each(func(alt *value) *value {
			if alt = alt.clone(); keepsName && alt.kind != function {
				alt.symbol = s
				if s.returns != nil {
					alt.symbol = s.returns
				}
			}
			alt.path |= s.Path &^ model.Restarts
			return alt
		})
	}
	if s.Checks != 0 {
		safe := safeFrom(s.Checks)
		v = v.proving(func(p *proof) {
			p.ifTrue = append(safeFacts(tupleOf(op.values...), safe), numberFacts(op.operand(0), safe)...)
		})
		v.marks |= verdict
	}
	return v
}

// sourceResult names the result after its constant argument, so that two reads of one parameter are one origin.
func (in *interpreter) sourceResult(s *symbol, callee *value, k *call) *value {
	v := &value{text: k.name, taints: slices.DeleteFunc(slices.Clone(callee.taints), func(t taint) bool { return t.source != s.source() })}
	if len(v.taints) == 0 {
		v.taints = in.sourced(s.source(), s.name, k.at)
	}
	if i := slices.IndexFunc(k.args, func(arg *item) bool { return arg.value.kind == constant }); i >= 0 && s.source() != model.Reply {
		v.text = k.args[i].value.text
		v.taints = asMembers(in.rename(slices.Clone(v.taints), v.text))
	}
	if s.source() == model.Listing && hasAny(words(k.name), "glob", "iglob", "globby") && len(k.args) > 0 {
		// Each match starts as its pattern does.
		v.taints = addTaints(v.taints, slices.DeleteFunc(in.unsafe(k.args[0].value, traversal), func(t taint) bool { return !isOutside(t.source) || t.joined == nil }))
	}
	for i, t := range v.taints {
		if t.read != nil && t.read.in == in.frame.module && t.read.Start == k.at.Start {
			v.taints[i].read = in.sighting(k.at)
		}
	}
	return v
}

// fill makes a decoder's target hold what was decoded.
func (in *interpreter) fill(s *symbol, callee *value, k *call) *value {
	for _, target := range in.pick(k, s.Fills) {
		var content []taint
		if s.Source != "" {
			content = in.sourced(s.Source, s.name, k.at)
		} else {
			others := slices.DeleteFunc(k.valuesAndReceiver(), func(v *value) bool { return v == target.value })
			content = in.passed(k.name, append(others, callee)...).taints
		}
		in.fillWith(k.nodeOf(s.Fills), target.value, content)
	}
	return opaque(k.name)
}

func (in *interpreter) fillWith(variable *ir.Node, target *value, content []taint) {
	if target.kind == number || target.kind == boolean || target.has(inert) {
		return
	}
	switch target.kind {
	case record:
		in.set(&target.object.rest, &value{marks: spreadOut, taints: content})
		for _, m := range target.object.members {
			in.set(&m.cell, nil)
		}
	case list:
		in.push(nil, target, []*item{{value: &value{taints: content}, many: true}})
	default:
		filled := &value{taints: content, typ: target.typ}
		if variable != nil && variable.Op == ir.Local {
			in.writeThrough(variable, filled)
		}
		in.assign(variable, filled)
	}
}

// callBack calls the functions among a library's arguments with a value.
func (in *interpreter) callBack(k *call, with *value) (results *value) {
	for _, arg := range k.args {
		if arg.value.kind == function {
			results = join(results, in.perhaps(func() *value {
				return in.invoke(arg.value, &call{at: k.at, args: []*item{{value: with, many: true}}})
			}))
		}
	}
	return results
}
