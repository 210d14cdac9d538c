package taint

import (
	"cmp"
	"slices"
)

// join returns a value that is either a or b. Nil is no value at all.
func join(a, b *value) *value {
	u := union{value: a}
	u.add(b)
	return u.value
}

// union joins many values. It grows one choice, where each call of join would copy it.
type union struct {
	value *value
	// own is the choice that it has made, which nothing else has seen yet.
	own *value
}

func (u *union) add(b *value) {
	a := u.value
	if a == nil || b == nil || a == b {
		u.value = cmp.Or(a, b)
		return
	}
	if u.value = merge(a, b); u.value != nil {
		return
	}
	if a != u.own {
		u.own = &value{kind: choice, parts: append(make([]*value, 0, len(a.alternatives())+1), a.alternatives()...)}
	}
	v := u.own
next:
	for _, alt := range b.alternatives() {
		for i, known := range v.parts {
			if merged := merge(known, alt); merged != nil {
				v.parts[i] = merged
				continue next
			}
		}
		v.parts = append(v.parts, alt)
	}
	v.truth, v.size, v.path = v.parts[0].truth, 0, 0
	for _, alt := range v.parts {
		v.size += alt.size + 1
		v.path |= alt.path
		if alt.truth != v.truth {
			v.truth = either
		}
	}
	if u.value = v; len(v.parts) > maxAlternatives || v.size > maxSize {
		u.value = widen(v)
	}
}

// widen keeps of a choice only its taints and, for a table of handlers, its functions and records.
func widen(v *value) *value {
	kept := &value{kind: choice}
	var rest []*value
	for _, alt := range v.parts {
		if (alt.kind == function || alt.kind == record) && len(kept.parts) < maxItems {
			kept.parts = append(kept.parts, alt)
		} else {
			rest = append(rest, alt)
		}
	}
	others := &value{taints: taintsOf(rest...), path: v.path}
	if len(kept.parts) == 0 {
		return others
	}
	if len(rest) > 0 {
		kept.parts = append(kept.parts, others)
	}
	return kept
}

// merge returns one value for two that are alike, or nil.
func merge(a, b *value) *value {
	switch {
	case a == b:
		return a
	case a.kind == concat || b.kind == concat:
		return mergeTexts(a, b)
	case a.kind != b.kind || a.kind == choice:
		return nil
	case a.kind == list && a.object != b.object && a.marks == b.marks && !a.has(results):
		if shared(a.items(), b.items()) == 0 {
			return nil
		}
		return newList(joinItems(a.items(), b.items()))
	case a.truth != b.truth || a.text != b.text || a.marks != b.marks || a.path != b.path || a.safe != b.safe || a.symbol != b.symbol ||
		a.object != b.object || a.closure != b.closure || a.module != b.module || a.typ != b.typ || a.later != b.later ||
		a.from != b.from || a.process != b.process:
		return nil
	case a.truth != either && a.proof == nil && b.proof == nil && len(b.taints) == 0:
		return a
	}
	v := a.clone()
	if all := addTaints(append(make([]taint, 0, maxTaints), a.taints...), b.taints); !slices.Equal(all, a.taints) {
		v.taints = append([]taint(nil), all...)
	}
	v.proof = a.proof.or(b.proof)
	return v
}

// mergeTexts keeps the start that two texts share, so that a command built in many steps stays small.
func mergeTexts(a, b *value) *value {
	partsOf := func(v *value) []*value {
		if v.kind == concat {
			return v.parts
		}
		return []*value{v}
	}
	x, y := partsOf(a), partsOf(b)
	n := shared(x, y)
	if n == 0 || a.path != b.path || a.path != 0 {
		return nil
	}
	return newConcat(append(x[:n:n], join(newConcat(x[n:]...), newConcat(y[n:]...)))...)
}

func shared[T comparable](a, b []T) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// joinItems lists what two branches made of one list. Each item remembers its branch.
func joinItems(a, b []*item) []*item {
	all := slices.Clip(a)
	for _, it := range b[shared(a, b):] {
		if !slices.Contains(a, it) {
			all = append(all, it)
		}
	}
	return all
}
