package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// callLibrary makes a call as the tables describe it.
func (in *interpreter) callLibrary(s *symbol, callee *value, k *call) *value {
	if observed := in.observe(s, k); observed != nil {
		return observed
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
	if k.discarded && (s.Checks == model.Traversal || s.Does == model.Within) {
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
		content := &value{marks: spreadOut}
		if s.Source != "" {
			content.taints = in.sourced(s.Source, s.name, k.at)
		} else {
			others := slices.DeleteFunc(k.valuesAndReceiver(), func(v *value) bool { return v == target.value })
			content.taints = in.passed(k.name, append(others, callee)...).taints
		}
		switch v := target.value; v.kind {
		case record:
			in.set(&v.object.rest, content)
			for _, m := range v.object.members {
				in.set(&m.cell, nil)
			}
		case list:
			in.push(nil, v, []*item{{value: &value{taints: content.taints}, many: true}})
		default:
			in.assign(k.nodeOf(s.Fills), &value{taints: content.taints, typ: v.typ, marks: v.marks & inert})
		}
	}
	return opaque(k.name)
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

// passThrough is what a call does of which nothing is known.
func (in *interpreter) passThrough(callee *value, k *call) *value {
	operands := slices.DeleteFunc(k.values(), func(v *value) bool { return v.kind == function })
	receiver := k.receiver
	if k.name == "group" && receiver != nil && receiver.from != nil && len(operands) == 1 && operands[0].kind == number {
		return in.index(receiver, operands[0], k.at) // A group of a match in Python.
	}
	if receiver != nil && receiver.kind != imported && !receiver.has(libraryModule) {
		if looksUp(k.name) && !isUntrusted(receiver) {
			operands = nil
		}
		operands = append(operands, receiver)
	} else if isUntrusted(callee) {
		operands = append(operands, callee)
	}
	name := k.name
	if len(k.args) == 1 && k.args[0].value.kind == constant {
		name += " " + k.args[0].value.text
	}
	v := in.passed(name, operands...)
	if isUntrusted(v) && !isUntrusted(callee) && (receiver == nil || !isUntrusted(receiver)) && !reshapes(k.name) {
		for _, t := range v.taints {
			t.guessed = true
		}
	}
	if receiver != nil && receiver.has(inert) && !slices.ContainsFunc(operands, isTainted) {
		v = newScalar()
	}
	v.text, v.symbol, v.process = k.name, callee.symbol, callee.process
	if receiver != nil {
		v.safe = receiver.safe
	}
	functions := slices.DeleteFunc(k.values(), func(v *value) bool { return v.kind != function && v.kind != class })
	if len(functions) == 0 {
		return v
	}
	if wrapped := functions[0]; len(k.args) == 1 && (wrapped.kind == class || wrapped.text != "") && !isUntrusted(v) && !k.discarded {
		return wrapped // A decorator.
	}
	if results := in.callBack(k, v); results != nil && isUntrusted(results) {
		v = join(v, results)
	}
	if len(functions) == 1 && functions[0].kind == function && !isUntrusted(v) {
		return join(functions[0], v)
	}
	return v
}

// callUnknown is for a function that is in no table and is not followed. Its name may say that it checks or cleans.
func (in *interpreter) callUnknown(callee *value, k *call) *value {
	if observed := in.observeUnknown(k); observed != nil {
		return observed
	}
	in.noteUse(k)
	in.noteUnexplained(k)
	v := in.lookedUp(in.passThrough(callee, k), k)
	if v.kind != unknown || len(k.args) == 0 {
		return v
	}
	switch purpose, safe := purposeOf(k.name); purpose {
	case cleans:
		return sanitized(v, safe).clone()
	case asserts:
		if k.discarded {
			in.assume(safeFacts(tupleOf(k.values()...), safe))
		}
		fallthrough
	case approves:
		v = sanitized(v, safe).proving(func(p *proof) { p.ifTrue = safeFacts(tupleOf(k.values()...), safe) })
		v.marks |= verdict
	case disapproves:
		v = v.proving(func(p *proof) { p.ifFalse = safeFacts(tupleOf(k.values()...), safe) })
	case asksForText:
		v = v.proving(func(p *proof) { p.ifFalse = safeFacts(k.args[0].value, everything) })
		if typ := k.args[len(k.args)-1].value; typ.text != "str" && k.name == "isinstance" {
			v = newAnswer(safeFacts(k.args[0].value, in.ruledOut(typ)), nil)
		}
	case other:
		if sortsPaths(k.name) {
			v = v.proving(func(p *proof) { p.ifTrue = vettedFacts(k.values()) })
		}
	}
	return v
}

// methodsNamed returns the methods of the loaded classes that a call on a value of unknown type may mean, if they are few.
func (in *interpreter) methodsNamed(callee *value, k *call) *value {
	const most = 5
	if k.receiver == nil || callee.symbol != nil || k.receiver.symbol != nil || k.receiver.has(libraryModule) || isUntrusted(k.receiver) ||
		!k.receiver.may(func(alt *value) bool { return alt.kind == unknown || alt.kind == record }) ||
		!in.wanted[k.name] && !slices.ContainsFunc(k.values(), isUntrusted) {
		return nil
	}
	var methods *value
	count := 0
	for _, c := range in.implementations(k) {
		if params := c.fn.Ready().Params; len(params) == len(k.args) || !in.language.DetachedMethods && len(params) >= len(k.args) {
			methods = join(methods, bound(&value{kind: function, text: k.name, closure: c}, in.someReceiver(c)))
			count++
		}
	}
	if count > most {
		return nil
	}
	return methods
}

// register notes the functions that a call hands to a framework, and returns the first. It is nil if there is none.
func (in *interpreter) register(s *symbol, k *call) (first *value) {
	for _, h := range s.handlers {
		if h.When != "" && (len(k.args) == 0 || !k.args[0].value.may(func(v *value) bool {
			return v.isText(h.When) || v.symbol != nil && v.symbol.name == h.When || v.kind == unknown && strings.HasSuffix(h.When, "."+v.text)
		})) {
			continue
		}
		before := in.mountedBefore(k)
		for _, arg := range in.pick(k, h.Func) {
			for _, fn := range in.functionsIn(arg.value, h, k) {
				in.run.handlers = append(in.run.handlers, handler{Handler: h, closure: fn.closure, schema: in.one(k, h.Schema), types: in.one(k, h.Types), at: in.site(k.at), before: before})
				if len(h.Methods) == 0 && arg.value.kind != choice {
					before = append(slices.Clip(before), fn)
				}
				in.noteMounted(k, fn)
				if first == nil {
					first = arg.value
				}
			}
		}
	}
	if first == nil && len(s.handlers) > 0 && s.Source == "" && s.Does == model.Passes && s.returns == nil && len(s.Sinks) == 0 &&
		!slices.ContainsFunc(k.values(), isUntrusted) && !strings.HasPrefix(s.name, anyValue) {
		return &value{text: k.name, symbol: s, taints: opaque(k.name).taints}
	}
	if first != nil && len(k.args) > 1 && k.receiver != nil && s.returns == nil {
		return k.receiver // Registrations are chained.
	}
	return first
}

func (in *interpreter) functionsIn(v *value, h *model.Handler, k *call) (found []*value) {
	for _, alt := range in.forced(v).alternatives() {
		switch alt.kind {
		case function:
			if alt.closure.fn != nil {
				found = append(found, alt)
			}
		case list:
			for _, it := range alt.items() {
				if it.value.kind != list {
					found = append(found, in.functionsIn(it.value, h, k)...)
				}
			}
		case imported:
			if whole := in.wholeExport(alt.module); whole != nil && whole.kind == function {
				found = append(found, whole)
			}
		case class, record:
			if alt.kind == class {
				alt = in.specimen(alt)
			}
			for _, name := range h.Methods {
				if method := in.member(alt, name, k.at); method.kind != record && method.kind != class {
					found = append(found, in.functionsIn(method, h, k)...)
				}
			}
		default:
		}
	}
	return found
}
