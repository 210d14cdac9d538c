package taint

import (
	"github.com/pawl/pawl/internal/flow/model"
)

// A schema's own functions are run on a sample, to see what they rule out.

// sampleName is that of the sample's origin.
const sampleName = "(sample)"

func isSample(t taint) bool { return t.source == "" && rootOf(t.origin).name == sampleName }

// constrained returns a schema that is narrowed by a pattern or a predicate.
func (in *interpreter) constrained(schema *value, op *operation) *value {
	sample, rule := opaque(sampleName), in.forced(op.operand(1))
	run, thorough := in.run, in.run.thorough
	run.thorough = true
	defer func() { run.thorough = thorough }()
	var shown []fact
	switch {
	case op.entry.Does == model.Refines:
		shown = in.withoutIssue(rule, sample, op)
	case rule.kind == function:
		shown, _ = in.perhaps(func() *value { return in.invoke(rule, op.with(sample)) }).shows(truthy)
	default:
		shown, _ = in.matches(rule, sample, model.Matches, op).shows(truthy)
	}
	if schema = in.copyOf(schema); schema.kind != record {
		schema.safe |= safetyIn(shown, sample.taints[0].origin)
		return schema
	}
	for _, field := range schema.object.members[:min(len(schema.object.members), maxAlternatives)] {
		if safe := safetyIn(shown, in.derived(field.name, sample)[0].origin); safe != 0 && field.value != nil {
			field.value = in.forced(field.value).clone()
			field.value.safe |= safe
		}
	}
	return schema
}

// withoutIssue returns what holds of a value for which a refinement adds no issue.
func (in *interpreter) withoutIssue(rule, sample *value, op *operation) (shown []fact) {
	context := newRecord()
	context.object.slot("addIssue").value = newNative(func(*call) *value {
		in.dead = true
		return newNull()
	})
	defer func(vetted []fact) { in.run.vetted = vetted }(in.run.vetted)
	in.perhaps(func() *value {
		before := in.facts
		if in.invoke(rule, op.with(sample, context)); !in.dead {
			shown = in.facts.since(before)
		}
		return nil
	})
	if rule.kind == function {
		rule.closure.original().invoked = false // It really goes on after an issue, so it still needs a run of its own.
	}
	return shown
}

// soughtSample returns what holds if a schema's function finds a record that has its value.
func (in *interpreter) soughtSample(k *call) (found []fact) {
	if !in.run.isSampling || k.receiver == nil || !hasAny(words(k.receiver.text), "objects", "query") || hasAny(words(k.name), "create", "exclude") {
		return nil
	}
	for _, t := range taintsOf(k.values()...) {
		if isSample(t) {
			found = append(found, fact{origin: t.origin, safe: vettedPath})
		}
	}
	return found
}

// noteSampleMatched vets a value that a schema's function hands to a library's validator of patterns.
func (in *interpreter) noteSampleMatched(k *call) {
	if in.run.isSampling && k.discarded && k.node != nil && hasAny(words(nameOf(k.node)), "regex") {
		in.assume(safeFacts(tupleOf(k.values()...), asVetted(everything)))
	}
}

// transformed returns a schema that is safe from what a function checks or removes. Its second argument stands for the other fields.
func (in *interpreter) transformed(schema *value, op *operation) *value {
	run, thorough, sampling := in.run, in.run.thorough, in.run.isSampling
	run.thorough, run.isSampling = true, true
	defer func() { run.thorough, run.isSampling = thorough, sampling }()
	result := in.perhaps(func() *value {
		return in.checked(in.forced(in.invoke(in.forced(op.operand(1)), op.with(opaque(sampleName), opaque(sampleName)))))
	})
	safe := everything
	for _, t := range taintsOf(result) {
		if isOutside(t.source) || isSample(t) {
			safe &= t.safe.closure()
		}
	}
	schema = schema.clone()
	if safe&^in.ruledOut(schema).closure()&(traversal|shell|option) != 0 {
		schema.marks |= converting
	}
	schema.safe |= safe
	return schema
}
