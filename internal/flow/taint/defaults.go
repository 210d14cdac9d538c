package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// isDefault reports whether a member's value is one that a caller's text may take the place of.
func isDefault(v *value) bool {
	return v != nil && v.may(func(alt *value) bool {
		return alt.kind == constant || alt.kind == concat || alt.kind == null || alt.kind == list || alt.kind == number
	})
}

// overrideDefaults lets a caller's options replace the members that they are spread over: {remote: "origin", ...options}.
func (in *interpreter) overrideDefaults(to, options *value, set func(*cell, *value)) {
	if !slices.ContainsFunc(options.taints, func(t taint) bool { return t.source != "" }) {
		return
	}
	for _, m := range to.object.members[:min(len(to.object.members), maxAlternatives)] {
		if isDefault(m.value) && m.name != "shell" {
			set(&m.cell, join(m.value, in.unknownMember(options, m.name, ir.Span{})))
		}
	}
}

// applySetters lets the members of a specimen hold the parameters that the class's public methods store in them.
func (in *interpreter) applySetters(class *object, instance *value) {
	for _, m := range instance.object.members {
		if !isDefault(m.value) {
			continue
		}
		for _, method := range class.members {
			v := method.value
			if v == nil || v.kind != function || v.closure.fn == nil || in.language.Private(method.name) || class.declaration != nil && class.declaration.Constructor == method.name {
				continue
			}
			if p, ok := storedIn(v.closure, m.name); ok {
				given := in.typed(in.parameter(v.closure, m.name, p), in.evalIn(v.closure.home, p.Type), p.Span)
				given = &value{text: m.name, taints: in.derived(m.name, given)}
				if m.value.kind == list {
					m.value = newList(append(slices.Clip(m.value.items()), &item{value: given, many: true}))
				} else {
					m.value = join(m.value, given)
				}
				break
			}
		}
	}
}

// giveFields makes parameters of the text fields of a class that has no constructor, such as a dataclass.
func (in *interpreter) giveFields(class *object, instance *value) {
	if class.declaration == nil || in.language.DetachedMethods {
		return
	}
	for _, field := range class.declaration.Fields {
		if field.Type == nil && class.get(field.Name) == nil {
			read := &sighting{site: site{in: class.home.module, Span: field.Span}, fn: class.home.fn}
			object := &value{taints: []taint{{origin: &origin{name: "receiver", source: model.Parameter}, read: read}}}
			instance.object.slot(field.Name).value = &value{text: field.Name, taints: in.derived(field.Name, object)}
		}
	}
}

// storedIn returns the parameter that a method assigns or adds to a member as it is, having no test that could check it.
func storedIn(method *closure, member string) (stored ir.Param, found bool) {
	text := method.text()
	if len(text) > shortFunction || findWord(text, "throw", nil) || findWord(text, "raise", nil) {
		return stored, false
	}
	found = findWord(text, member, func(after string) bool {
		for _, store := range []string{" = ", ".push(", ".append(", ".extend("} {
			rest, stores := strings.CutPrefix(after, store)
			if !stores {
				continue
			}
			name := rest[:strings.IndexAny(rest+";", ";)}\r\n")]
			params := method.fn.Ready().Params
			if i := slices.IndexFunc(params, func(p ir.Param) bool { return p.Name == strings.Trim(name, ". ") }); i >= 0 {
				stored = params[i]
				return true
			}
		}
		return false
	})
	return stored, found
}
