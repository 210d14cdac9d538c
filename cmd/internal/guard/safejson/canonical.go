package safejson

import (
	"bytes"
	"maps"
	"slices"
)

// Canonical returns v with sorted keys, no white space and one spelling for each
// string, so that equal bytes mean equal values. Numbers stay as written.
func (v Value) Canonical() Value {
	switch v.Kind() {
	case Object:
		members := maps.Collect(v.Members())
		parts := make([]Value, 0, len(members))
		for _, key := range slices.Sorted(maps.Keys(members)) {
			parts = append(parts, slices.Concat(Quote(key), Value(":"), members[key].Canonical()))
		}
		return join('{', parts, '}')
	case Array:
		var parts []Value
		for element := range v.Elements() {
			parts = append(parts, element.Canonical())
		}
		return List(parts)
	case String:
		// Decoding turns every half of a surrogate pair into U+FFFD, which would equate different strings.
		if text := unquote(v); !bytes.ContainsRune(text, '\ufffd') {
			return Quote(string(text))
		}
	default:
	}
	return v
}
