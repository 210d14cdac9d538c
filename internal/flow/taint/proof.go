package taint

import (
	"cmp"
	"slices"
)

// proof is what a value shows about others. It is how a predicate's or a validator's result guards its argument.
type proof struct {
	// given holds wherever the value is this one, and not another of a choice.
	given           []fact
	ifTrue, ifFalse []fact
	// tests are the containment tests whose answer the value is.
	tests []*containment
}

func (p *proof) or(q *proof) *proof {
	switch {
	case p == q:
		return p
	case p == nil || q == nil:
		if tests := cmp.Or(p, q).tests; tests != nil {
			return &proof{tests: tests}
		}
		return nil
	}
	both := &proof{given: common(p.given, q.given), tests: addTests(p.tests, q.tests)}
	if len(p.ifTrue)+len(q.ifTrue) > 0 {
		both.ifTrue = common(latest(p.given, p.ifTrue), latest(q.given, q.ifTrue))
	}
	if len(p.ifFalse)+len(q.ifFalse) > 0 {
		both.ifFalse = common(latest(p.given, p.ifFalse), latest(q.given, q.ifFalse))
	}
	return both
}

func (v *value) proving(change func(*proof)) *value {
	c, p := v.clone(), proof{}
	if v.proof != nil {
		p = *v.proof
	}
	change(&p)
	c.proof = &p
	return c
}

// given returns v as a value that only occurs where the facts hold.
func (v *value) given(known []fact) *value {
	if len(known) == 0 {
		return v
	}
	if v.kind == choice {
		c := v.clone()
		c.parts = slices.Clone(v.parts)
		for i, alt := range c.parts {
			c.parts[i] = alt.given(known)
		}
		return c
	}
	return v.proving(func(p *proof) { p.given = latest(p.given, known) })
}

func latest(a, b []fact) []fact {
	const most = 24
	all := append(make([]fact, 0, 2*most), a...)
	for _, f := range b {
		if !slices.Contains(all, f) {
			all = append(all, f)
		}
	}
	start := max(0, len(all)-most)
	if len(all) == len(a) {
		return slices.Clip(a[start:])
	}
	return append([]fact(nil), all[start:]...)
}

// settled returns v for use outside the branch in which the facts were learnt.
func settled(v *value, learnt []fact) *value {
	if v == nil || len(learnt) == 0 {
		return v
	}
	checks, was := originFacts(learnt), v
	for _, f := range learnt {
		if f.origin == nil && f.value == was && v.truth == either {
			v = v.assuming(f.truth)
		}
	}
	if len(checks) == 0 {
		return v
	}
	v = retaint(v, func(t taint) taint {
		t.safe |= safetyIn(checks, t.origin)
		return t
	})
	if v.kind == concat {
		return v
	}
	return v.given(checks)
}

// settledVariable is like settled, and saves work: of a variable, only a flag or an error can vouch for others.
func settledVariable(v *value, checks []fact) *value {
	if v == nil || len(checks) == 0 {
		return v
	}
	if v.may(func(alt *value) bool {
		return alt.kind == boolean || alt.kind == null || alt.has(failure) || alt.isText("")
	}) {
		return settled(v, checks)
	}
	return retaint(v, func(t taint) taint {
		t.safe |= safetyIn(checks, t.origin)
		return t
	})
}

// assuming returns v where it is known to be true or false, or nil if it cannot be.
func (v *value) assuming(is truth) *value {
	narrowed := v.each(func(alt *value) *value {
		switch alt.truth {
		case is:
			return alt
		case either:
			c := alt.clone()
			c.truth = is
			return c
		default:
			return nil
		}
	})
	if narrowed == nil {
		return v
	}
	return narrowed
}

// shows returns what holds if v is true, or false, and whether it can be.
func (v *value) shows(is truth) (shown []fact, possible bool) {
	for _, alt := range v.alternatives() {
		switch {
		case alt.truth != either && alt.truth != is:
		case !possible:
			shown, possible = alt.showsAlone(is), true
		case len(shown) > 0:
			shown = common(shown, alt.showsAlone(is))
		}
	}
	if v.truth == either {
		shown = append(shown, fact{value: v, truth: is})
	}
	return shown, possible
}

// showsAlone is shows for one alternative. The list may be the value's own, and is clipped.
func (v *value) showsAlone(is truth) (shown []fact) {
	if p := v.proof; p != nil {
		if shown = p.ifFalse; is == truthy {
			shown = p.ifTrue
		}
		if shown = slices.Clip(shown); len(p.given) > 0 {
			shown = append(slices.Clip(p.given), shown...)
		}
	}
	if is == falsy && v.kind == list && v.object.rest.value != nil {
		whileEmpty, _ := v.object.rest.value.shows(falsy)
		return append(shown, whileEmpty...)
	}
	if is == falsy && v.kind == unknown && !v.has(verdict) {
		for _, t := range v.taints {
			if t.source != "" || isSample(t) {
				shown = append(shown, fact{origin: t.origin, safe: everything}) // It is empty.
				shown = append(shown, wholeFacts(t.origin, everything)...)
			}
		}
	}
	return shown
}

func (v *value) tests() []*containment {
	var all []*containment
	for _, alt := range v.alternatives() {
		if alt.proof != nil {
			all = addTests(all, alt.proof.tests)
		}
	}
	return all
}

func addTests(all, more []*containment) []*containment {
	for _, test := range more {
		if !slices.Contains(all, test) && len(all) < maxTaints {
			all = append(slices.Clip(all), test)
		}
	}
	return all
}

// newAnswer returns a boolean that shows something either way.
func newAnswer(ifTrue, ifFalse []fact) *value {
	return &value{kind: boolean, proof: &proof{ifTrue: ifTrue, ifFalse: ifFalse}}
}

// answerOf returns a boolean that is true when v is.
func answerOf(v *value) *value { return negated(negated(v)) }

func negated(v *value) *value {
	ifTrue, mayBeTrue := v.shows(falsy)
	ifFalse, mayBeFalse := v.shows(truthy)
	answer := newAnswer(ifTrue, ifFalse)
	answer.proof.tests = v.tests()
	if mayBeTrue != mayBeFalse {
		answer.truth = truthOf(mayBeTrue)
	}
	return answer
}
