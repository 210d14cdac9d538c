package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// cell is a variable, a member or a list's content. It is changed through state.set, so that a branch can be undone.
type cell struct {
	value *value
	items []*item
	// frame is the call whose variable this is, if it is one.
	frame *frame
}

// object is the changeable part of a list, a record, a class or a function.
type object struct {
	members []*member
	byName  map[string]*member
	// rest is what members with other names may hold, and a list's items.
	rest cell
	// class is what a record is an instance of. It may still have to be forced.
	class *value
	// declaration, bases and home belong to a class.
	declaration *ir.Class
	bases       []*value
	home        *frame
	// specimen is a class's instance whose constructor got unknown arguments.
	specimen *value
}

type member struct {
	name string
	cell
}

// item is an element of a list, or any number of them.
type item struct {
	value *value
	many  bool
	// branch is where it was added. It is in the list only if that branch was taken.
	branch *branch
	// pointee is the variable whose address an argument is.
	pointee *cell
}

func (o *object) find(name string) *member {
	if o.byName != nil {
		return o.byName[name]
	}
	if i := slices.IndexFunc(o.members, func(m *member) bool { return m.name == name }); i >= 0 {
		return o.members[i]
	}
	return nil
}

func (o *object) get(name string) *value {
	if m := o.find(name); m != nil {
		return m.value
	}
	return nil
}

// slot returns a member's cell, adding it if need be.
func (o *object) slot(name string) *cell {
	const fewMembers = 16
	m := o.find(name)
	if m == nil {
		m = &member{name: name}
		o.members = append(o.members, m)
		if o.byName != nil {
			o.byName[name] = m
		} else if len(o.members) > fewMembers {
			o.byName = map[string]*member{}
			for _, known := range o.members {
				o.byName[known.name] = known
			}
		}
	}
	return &m.cell
}

func newRecord() *value { return &value{kind: record, truth: truthy, object: &object{}} }

func newList(items []*item) *value {
	v := &value{kind: list, object: &object{rest: cell{items: bounded(items)}}}
	if len(items) == 0 {
		// This stays on the paths that add nothing, and gathers what they have checked, as for a list of errors.
		v.object.rest.value = newNull()
	}
	return v
}

func listOf(element *value) *value {
	if element == nil {
		return newList(nil)
	}
	return newList([]*item{{value: element, many: true}})
}

func tupleOf(values ...*value) *value { return newList(itemsOf(values)) }

func itemsOf(values []*value) []*item {
	items := make([]*item, len(values))
	for i, v := range values {
		items[i] = &item{value: v}
	}
	return items
}

func bounded(items []*item) []*item {
	if len(items) <= maxItems {
		return items
	}
	const kept = maxItems / 2
	var rest []taint
	for _, it := range items[kept:] {
		rest = addTaints(rest, taintsOf(it.value))
	}
	return append(items[:kept:kept], &item{value: &value{taints: rest}, many: true})
}

func (v *value) items() []*item {
	if v.kind != list {
		return nil
	}
	return v.object.rest.items
}

// spread returns the items that v adds to a list or a call.
func (in *interpreter) spread(v *value) []*item {
	var items []*item
	if in.steps < in.run.idleLimit || isUntrusted(v) {
		v = in.forced(v)
	}
	for _, alt := range v.alternatives() {
		switch {
		case alt.kind == list && v.kind == choice:
			own := &branch{outer: in.branch}
			for _, it := range alt.items() {
				items = append(items, &item{value: it.value, many: it.many, branch: own})
			}
		case alt.kind == list:
			items = append(items, alt.items()...)
		case alt.kind != null && !alt.has(absent):
			items = append(items, &item{value: in.element(alt), many: true, branch: in.branch})
		}
	}
	return items
}

// element returns any element of v. It has v's origins, so a check of every element is one of the whole.
func (in *interpreter) element(v *value) *value {
	return v.each(func(v *value) *value {
		var all union
		switch v.kind {
		case list:
			for _, it := range v.items() {
				all.add(it.value)
			}
		case record:
			all.add(v.object.rest.value)
			for _, m := range v.object.members[:min(len(v.object.members), maxItems)] {
				if m.name != computedKeys {
					all.add(m.value)
				}
			}
		case constant:
			if len(v.text) > maxAlternatives {
				return newScalar()
			}
			for _, char := range v.text {
				all.add(newConstant(string(char)))
			}
		default:
			return in.unknownElement(v)
		}
		if all.value == nil {
			return opaque(v.text).with(absent)
		}
		return all.value
	})
}

func (in *interpreter) unknownElement(v *value) *value {
	e := &value{text: v.text, taints: taintsOf(v), symbol: v.symbol, typ: v.typ, path: v.path, marks: v.marks&(segment|inert) | anElement}
	if v.later != nil {
		e.later = v.later.then(in.element)
	}
	if v.symbol != nil && v.symbol.members["*"] != nil {
		e.symbol = v.symbol.members["*"]
	}
	return e
}

// keys returns any key of v.
func (in *interpreter) keys(v *value) *value {
	return v.each(func(v *value) *value {
		switch v.kind {
		case list:
			return newScalar()
		case record:
			all := v.object.get(computedKeys)
			if rest := v.object.rest.value; all == nil && rest != nil {
				all = &value{text: "key", taints: in.derived("key", rest)}
			}
			for _, m := range v.object.members[:min(len(v.object.members), maxItems)] {
				all = join(all, newConstant(m.name))
			}
			if all == nil {
				return opaque("key")
			}
			return all
		default:
			return &value{text: "key", taints: in.derived("key", v)}
		}
	})
}

// computedKeys is the member that holds a record's keys that are not constant.
const computedKeys = "[key]"
