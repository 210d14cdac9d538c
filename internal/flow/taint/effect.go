package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/model"
)

// apply computes an effect.
func (in *interpreter) apply(effect model.Effect, op *operation) *value {
	switch {
	case effect < model.JoinsPath:
		return in.applyToText(effect, op)
	case effect < model.HasPrefix:
		return in.applyToPath(effect, op)
	case effect < model.Pushes:
		return in.applyTest(effect, op)
	case effect < model.Maps:
		return in.applyToCollection(effect, op)
	default:
		return in.applyFunction(effect, op)
	}
}

func (in *interpreter) applyFunction(effect model.Effect, op *operation) *value {
	a, b := in.forcedIfUntrusted(op.operand(0)), op.given(1)
	// ask returns what the callback says of any element.
	ask := func() *value {
		e := in.element(a)
		if b == nil || b.kind == null {
			return e
		}
		return in.perhapsChecking(func() *value { return in.invoke(b, op.with(e, newScalar())) })
	}
	switch effect {
	case model.Maps:
		return in.mapItems(a, op, ask)
	case model.Filters, model.Finds:
		answer := ask()
		shown, _ := answer.shows(truthy)
		kept := func(v *value) *value {
			return ofOneElement(settled(v, originFacts(shown)), sourcedTaints(a))
		}
		ofOthers, _ := answer.shows(falsy)
		if effect == model.Finds {
			return join(kept(in.element(a)), newNull().with(inert).given(originFacts(ofOthers))).proving(func(p *proof) { p.tests = answer.tests() }).each(func(v *value) *value {
				return v.proving(func(p *proof) { p.tests = answer.tests() })
			})
		}
		return newList(in.filtered(kept(newList(in.spread(a))).items(), ofOthers)).with(filtered)
	case model.Some:
		return in.someElement(a, ask())
	case model.Every:
		return everyElement(ask())
	case model.Then:
		if b == nil || b.kind == null {
			return a
		}
		return in.perhapsChecking(func() *value { return in.invoke(b, op.with(in.forced(a))) })
	case model.Promises:
		var result *value
		resolve := newNative(func(k *call) *value {
			if len(k.args) > 0 {
				result = join(result, in.checked(k.args[0].value))
			}
			return newNull()
		})
		in.perhaps(func() *value {
			return in.invoke(a, op.with(resolve, newNative(func(*call) *value { return newNull() })))
		})
		return join(result, nil)
	case model.Invokes:
		return in.invoke(a, &call{at: op.at, node: op.node, name: a.text, args: op.rest(), named: op.named})
	case model.Enters:
		return in.entered(a, op)
	case model.Injects:
		return in.inject(op.operand(0), op)
	case model.Binds:
		return in.partial(a, op)
	case model.Exits:
		in.dead, in.rejected = true, true
	case model.Fails:
		return &value{truth: truthy, marks: failure}
	case model.WritesInput:
		if a.process != nil && b != nil {
			in.checkInput(a.process, b, op.call)
		}
	case model.AssertsTrue:
		in.noteAsserted(a.tests())
		shown, _ := a.shows(truthy)
		in.assume(shown)
	case model.Schema:
		return opaque(op.name)
	case model.Constrains, model.Refines:
		return in.constrained(a, op)
	case model.Refuses:
		in.dead = in.run.isSampling
	case model.Transforms:
		return in.transformed(a, op)
	case model.Accepts:
		return newAnswer(in.vettedBySchema(op.operand(1), in.forced(a)), nil)
	case model.Converts:
		if a.safe == 0 && !a.has(inert) { // It may be a promise.
			return op.operand(0)
		}
		return a.with(converting)
	case model.Verifies:
		token := &value{text: op.name, taints: in.derived(op.name+"()", a)}
		in.callBack(op.call, token)
		return token.with(verdict).proving(func(p *proof) { p.ifTrue = safeFacts(a, everything) })
	case model.Validates:
		if op.discarded {
			in.assume(in.vettedBySchema(op.operand(1), in.forced(a)))
		}
		return in.typed(op.operand(1), in.forced(a), op.at)
	default:
	}
	return newScalar()
}

// perhapsChecking runs a callback of which the checks hold afterwards: it has run on all that there was.
func (in *interpreter) perhapsChecking(run func() *value) *value {
	var learnt []fact
	result := in.perhaps(func() *value {
		before := in.facts
		v := run()
		if !in.dead {
			learnt = in.facts.since(before)
		}
		return v
	})
	in.assume(learnt)
	return result
}

// mapItems keeps the order of a short list, which may be a program's arguments.
func (in *interpreter) mapItems(a *value, op *operation, ask func() *value) *value {
	const short = 12
	if op.given(1) == nil {
		return in.applyToText(model.Same, op)
	}
	if a.kind != list || len(a.items()) > short || len(a.items()) == 0 {
		return listOf(ask())
	}
	var items []*item
	for _, it := range a.items() {
		v := in.perhapsChecking(func() *value { return in.invoke(op.operand(1), op.with(it.value, newScalar())) })
		items = append(items, &item{value: v, many: it.many, branch: it.branch})
	}
	return newList(items)
}

func (in *interpreter) partial(fn *value, op *operation) *value {
	if len(op.rest()) == 0 && op.named == nil {
		return fn
	}
	return newNative(func(k *call) *value {
		whole := *k
		whole.args = slices.Concat(op.rest(), k.args)
		if op.named != nil {
			whole.named = newRecord()
			for _, named := range []*value{op.named, k.named} {
				if named != nil {
					in.copyMembers(whole.named, named, func(at *cell, v *value) { at.value = v })
				}
			}
		}
		return in.invoke(fn, &whole)
	})
}
