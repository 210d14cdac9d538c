package taint

import (
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// unknown stands in a value's text for a part that is only known at run time.
const unknown = "\x00"

// maxText bounds what is remembered of a value's text, which a script can double on every line.
const maxText = 64 << 10

// role is what is known about a value that says who is acting.
type role uint8

const (
	noRole role = iota
	// outsider is an outsider's login or fork, which equals no name that the workflow holds.
	outsider
	// outsideActor is an outsider too, but one who can get a bot to act in their place.
	outsideActor
	// association is an outsider's author_association.
	association
	// refusal is what an access check answers about an outsider.
	refusal
)

// credential ranks the secrets that a value can hold.
type credential uint8

const (
	noCredential credential = iota
	jobToken
	storedSecret
)

// value is what is known about a string or an object. The zero value is the empty string.
type value struct {
	text string
	// typed is set for booleans and numbers, where "false" and "0" are falsy.
	typed bool
	// conditional is set when a script may not have made the assignment, so that the text settles no test.
	conditional bool
	// oneOf lists what an unknown text can be, if the scenario limits it.
	oneOf      []string
	taints     taints
	role       role
	credential credential
	// fields are an object's known members. Any other member has the object's own taints.
	fields map[string]value
	// context is the path of a context that is looked up one member at a time.
	context string
}

func literal(text string) value { return value{text: text} }

func opaque() value { return value{text: unknown} }

func tainted(t taint) value { return value{text: unknown, taints: taints{t}} }

func object(fields map[string]value) value { return value{text: unknown, fields: fields} }

func (v value) known() bool { return !strings.Contains(v.text, unknown) }

// withoutText returns what is left of the value after an edit that is not understood.
func (v value) withoutText() value {
	return value{text: unknown, taints: v.taints, credential: v.credential}
}

// with returns the value with each of its taints changed.
func (v value) with(change func(taint) taint) value {
	var changed taints
	for _, t := range v.taints {
		changed = changed.union(taints{change(t)})
	}
	v.taints = changed
	return v
}

// via adds a hop to the value's flows.
func (v value) via(at model.Place, note string) value {
	return v.with(func(t taint) taint { return t.via(at, note) })
}

// concat joins strings end to end.
func concat(parts ...value) value {
	var whole value
	var text strings.Builder
	for _, part := range parts {
		switch {
		case part.text == "":
		case text.Len() == 0:
			whole.role, whole.oneOf = part.role, part.oneOf
		default:
			whole.text = text.String()
			whole.role, whole.oneOf = noRole, joinChoices(whole, part)
		}
		whole.conditional = whole.conditional || part.conditional
		if text.Len()+len(part.text) > maxText {
			part.text = unknown
		}
		text.WriteString(part.text)
		whole.taints = whole.taints.union(part.taints)
		whole.credential = max(whole.credential, part.credential)
	}
	whole.text = text.String()
	return whole
}

// joinChoices lists what a followed by b can be, if one is known and the other is limited.
func joinChoices(a, b value) []string {
	const longestChoice = 64
	if a.oneOf == nil == (b.oneOf == nil) || len(a.text)+len(b.text) > longestChoice || !a.known() && !b.known() {
		return nil
	}
	var choices []string
	for _, choice := range a.oneOf {
		choices = append(choices, choice+strings.ToLower(b.text))
	}
	for _, choice := range b.oneOf {
		choices = append(choices, strings.ToLower(a.text)+choice)
	}
	return choices
}

// either returns a value that can be a or b.
func either(a, b value) value {
	v := value{text: unknown, taints: a.taints.union(b.taints), credential: max(a.credential, b.credential)}
	v.conditional = a.conditional || b.conditional
	switch {
	case a.text == b.text && a.typed == b.typed:
		v.text, v.typed = a.text, a.typed
	case len(b.taints) > 0 && len(a.taints) == 0:
		// The text around a taint says what it is used for, as in refs/pull/N/head.
		v.text = concat(b, opaque()).text
	case len(a.taints) > 0:
		v.text = concat(a, opaque()).text
	}
	if a.role == b.role {
		v.role = a.role
	}
	if a.oneOf != nil && slices.Equal(a.oneOf, b.oneOf) {
		v.oneOf = a.oneOf
	}
	// An object that is one of two contexts keeps the members of the first.
	if v.context = a.context; v.context == "" {
		v.context = b.context
	}
	if v.fields = a.fields; v.fields == nil {
		v.fields = b.fields
	} else if b.fields != nil {
		v.fields = maps.Clone(a.fields)
		for name, member := range b.fields {
			merge(v.fields, name, member)
		}
	}
	return v
}

// merge adds one more thing that a member can be.
func merge(fields map[string]value, name string, v value) {
	if old, ok := fields[name]; ok {
		v = either(old, v)
	}
	fields[name] = v
}

// sortedKeys keeps the choice among equal flows the same from run to run.
func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
