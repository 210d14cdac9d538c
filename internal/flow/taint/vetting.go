package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// isVetted reports whether input has passed a check for a danger that is not understood well enough to count as a sanitizer.
func (in *interpreter) isVetted(t taint, danger safety) bool {
	switch safe := in.facts.safetyOf(t); {
	case safe.covers(asVetted(danger) &^ vettedParent):
		return true
	case danger == traversal && safe.covers(vettedParent|notAbsolute):
		return true
	case danger == traversal && slices.ContainsFunc(in.run.tests, func(test *containment) bool { return test.refusesSome(t) }):
		return true
	default:
		return t.source == model.Request && t.read != nil && t.read.leftAt == nil && in.isVettedByRoute(t, danger)
	}
}

// asVetted returns what is left of a check that may not apply.
func asVetted(safe safety) (vetted safety) {
	for _, pair := range [][2]safety{{traversal, vettedPath}, {noParent, vettedParent}, {shell, vettedCommand}, {option, vettedOption}} {
		if safe.covers(pair[0]) {
			vetted |= pair[1]
		}
	}
	return vetted
}

// vettedFacts marks the input in some values as having passed a check of paths whose meaning is not known.
func vettedFacts(values []*value) (marked []fact) {
	for _, t := range taintsOf(values...) {
		if t.untrusted() {
			marked = append(marked, fact{origin: t.origin, safe: vettedPath})
		}
	}
	return marked
}

// noteUnexplained counts a call that is given input and is not followed, if its result can decide something.
func (in *interpreter) noteUnexplained(k *call) {
	if !k.discarded && slices.ContainsFunc(k.args, func(arg *item) bool { return isUntrusted(arg.value) }) && mayCheck(k.name) {
		in.run.unexplained++
	}
}

// followValidator follows a call. If that is of a validator whose answer rests on something that is not understood,
// a path that it accepts is vetted. A validator that is understood counts only for what it rules out.
func (in *interpreter) followValidator(c *closure, k *call) *value {
	unexplained, tests, sinks := in.run.unexplained, len(in.run.tests), in.sinksReached
	result := in.followUnlessFruitless(c, k)
	if !in.dead && in.sinksReached == sinks && !isUntrusted(result) {
		if sought := soughtIdentifier(k); sought != nil {
			return in.accepting(c, k, result, sought, asserts)
		}
	}
	if in.dead || in.run.unexplained == unexplained && len(in.run.tests) == tests {
		return result
	}
	purpose, _ := purposeOf(c.fn.Name)
	if purpose != approves && purpose != disapproves && purpose != asserts {
		return result
	}
	return in.accepting(c, k, result, vettedFacts(k.values()), purpose)
}

// accepting returns a function's result as one that shows some facts where the function has accepted its arguments.
func (in *interpreter) accepting(c *closure, k *call, result *value, vetted []fact, purpose purpose) *value {
	if purpose == asserts && (findWord(c.text(), "throw", nil) || findWord(c.text(), "raise", nil) || !k.discarded && len(result.constants()) > 1) {
		in.assume(vetted)
		return result
	}
	return result.each(func(answer *value) *value {
		last := answer
		if items := answer.items(); answer.has(results) && len(items) > 0 {
			last = items[len(items)-1].value
		}
		switch {
		case in.language.DetachedMethods && last.kind == null:
			return answer.given(vetted)
		case purpose == disapproves:
			return answer.proving(func(p *proof) { p.ifFalse = latest(p.ifFalse, vetted) })
		case answer.kind == boolean || purpose == approves || seeksRecord(k):
			return answer.proving(func(p *proof) { p.ifTrue = latest(p.ifTrue, vetted) })
		default:
			return answer
		}
	})
}

// vetCleanedInPlace vets the input in a list whose elements, or a field of each, a loop replaces with their cleaned forms.
// It is not proved safe, since the loop may skip some, or the list may have been copied.
func (in *interpreter) vetCleanedInPlace(target *ir.Node, cleaned *value) {
	element := target
	if target.Op == ir.Field {
		element = target.Arg(0)
	}
	if element == nil || element.Op != ir.Index || element.Arg(0) == nil || element.Arg(0).Op != ir.Local ||
		element.Arg(1) == nil || element.Arg(1).Op != ir.Local || in.eval(element.Arg(1)).constants() != nil {
		return
	}
	old := in.element(in.eval(element.Arg(0)))
	if target.Op == ir.Field {
		old = in.member(old, target.Text, target.Span)
	}
	if sharesOrigin(cleaned, old) {
		in.assume(safeFacts(old, asVetted(in.leastSafety(cleaned))))
	}
}

// vettedBySchema returns what holds of input that a schema accepts. It is not proved safe, since the schema may change what it returns.
func (in *interpreter) vettedBySchema(input, schema *value) (vetted []fact) {
	if !isUntrusted(input) {
		return nil
	}
	vets := func(schema *value) safety {
		if schema.has(converting) {
			return 0
		}
		return asVetted(in.ruledOut(schema))
	}
	if schema.kind != record {
		return safeFacts(input, vets(schema))
	}
	for _, field := range schema.object.members[:min(len(schema.object.members), maxAlternatives)] {
		if field.value != nil {
			vetted = append(vetted, safeFacts(in.member(input, field.name, ir.Span{}), vets(in.forced(field.value)))...)
		}
	}
	return vetted
}

// validateWithJoi makes a call of a Joi schema's validate, which returns its argument and any error. It returns nil for any other.
func (in *interpreter) validateWithJoi(schema *value, k *call) *value {
	isJoi := func(v *value) bool { return v.symbol != nil && strings.HasPrefix(v.symbol.name, "joi.") }
	if k.name != "validate" && k.name != "validateAsync" || len(k.args) == 0 || schema.kind == list || !holds(schema, isJoi) || isInstance(schema) {
		return nil
	}
	input := k.args[0].value
	vetted := in.vettedBySchema(input, schema)
	if k.name == "validateAsync" {
		in.assume(vetted)
		return input
	}
	report := newRecord()
	report.object.slot("value").value, report.object.slot("error").value = input, newAnswer(nil, vetted)
	return report
}

// conditionalCheck is input that was checked only where a condition held.
type conditionalCheck struct {
	condition string
	vetted    []fact
}

func (in *interpreter) textOf(n *ir.Node) string {
	if text := in.frame.module.Text; n != nil && n.Start <= n.End && int(n.End) <= len(text) {
		return text[n.Start:n.End]
	}
	return ""
}

// recallChecks vets the input that was checked under the same condition before. It is not proved safe,
// since the condition's variables may have changed.
func (in *interpreter) recallChecks(condition *ir.Node, is bool) {
	for _, known := range in.run.conditionalChecks {
		if known.condition == in.statementOf(condition, is) {
			in.assume(known.vetted)
		}
	}
}

// statementOf returns one text for all the ways to write that a condition is true, or false: a != b, and not a == b.
func (in *interpreter) statementOf(condition *ir.Node, is bool) string {
	for condition != nil && condition.Op == ir.Not {
		condition, is = condition.Arg(0), !is
	}
	text := in.textOf(condition)
	if condition != nil && condition.Op == ir.Equal && in.textOf(condition.Arg(0)) != "" {
		text = in.textOf(condition.Arg(0)) + " == " + in.textOf(condition.Arg(1))
	}
	if !is {
		return "not " + text
	}
	return text
}

// rememberChecks notes the checks that an arm has made since it started from some facts.
func (in *interpreter) rememberChecks(condition *ir.Node, start *facts) {
	if in.dead || in.facts == start || len(in.run.conditionalChecks) >= maxAlternatives {
		return
	}
	var vetted []fact
	learnt := in.facts.since(start)
	for _, f := range learnt {
		if f.origin != nil && isOutside(f.origin.source) {
			vetted = addVetted(vetted, f.origin, safetyIn(learnt, f.origin))
		}
	}
	for conditions := []*ir.Node{condition}; len(vetted) > 0 && len(conditions) > 0; conditions = conditions[1:] {
		if n := conditions[0]; strings.TrimSpace(in.textOf(n)) != "" {
			in.run.conditionalChecks = append(in.run.conditionalChecks, conditionalCheck{condition: in.statementOf(n, true), vetted: vetted})
			if n.Op == ir.Or {
				conditions = append(conditions, n.Args...)
			}
		}
	}
}

// noteChecks remembers the input that facts rule a danger out for. That a value is empty or equal to a constant is no check.
func (r *run) noteChecks(known []fact) {
	for _, f := range known {
		if f.origin != nil && f.safe != everything && isOutside(f.origin.source) && len(r.vetted) < maxAlternatives {
			r.vetted = addVetted(r.vetted, f.origin, f.safe)
		}
	}
}

// addVetted adds the fact that is left of a check which may not apply.
func addVetted(all []fact, o *origin, safe safety) []fact {
	vetted := fact{origin: o, safe: asVetted(safe)}
	if vetted.safe == 0 || slices.Contains(all, vetted) {
		return all
	}
	return append(all, vetted)
}
