package safejson

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// A Value is valid JSON with no white space around it. It comes from [Parse],
// from another Value or from a constructor here. The nil Value means "absent",
// and every method accepts it, so look-ups can be chained.
type Value []byte

// A Kind is a JSON type.
type Kind int

// The kinds of Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if len(v) == 0 {
		return Absent
	}
	switch v[0] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// Text returns the string that v holds, or "" if v is not a string.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return string(unquote(v))
}

// IsTrue reports whether v is the literal true.
func (v Value) IsTrue() bool { return string(v) == "true" }

// Get returns the member of an object with exactly this key, or nil.
func (v Value) Get(key string) Value {
	for m := range v.spans() {
		if string(m.key) == key {
			return v[m.start:m.end:m.end]
		}
	}
	return nil
}

// HasLookalike reports whether an object has a key that differs from one of keys
// only in case. Some parsers, Go's among them, take such a key for the real one.
func (v Value) HasLookalike(keys ...string) bool {
	for m := range v.spans() {
		have := string(m.key)
		if !slices.Contains(keys, have) && slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, have) }) {
			return true
		}
	}
	return false
}

// Members yields an object's keys and values in order, and nothing for other kinds.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for m := range v.spans() {
			if !yield(string(m.key), v[m.start:m.end:m.end]) {
				return
			}
		}
	}
}

// Elements yields an array's values in order, and nothing for other kinds.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i := skipSpace(v, 1); i < len(v)-1; {
			end := valueEnd(v, i)
			if !yield(v[i:end:end]) {
				return
			}
			i = pastSeparator(v, end)
		}
	}
}

// Strings yields every string in v at any depth, keys included.
func (v Value) Strings() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := v; ; {
			start := bytes.IndexByte(rest, '"')
			if start < 0 {
				return
			}
			end := stringEnd(rest, start)
			if !yield(rest[start:end].Text()) {
				return
			}
			rest = rest[end:]
		}
	}
}

// With returns a copy of an object in which key has the given value and every
// other byte is kept. Anything but an object counts as the empty object.
func (v Value) With(key string, value Value) Value {
	separator := ""
	for m := range v.spans() {
		if string(m.key) == key {
			return slices.Concat(v[:m.start], value, v[m.end:])
		}
		separator = ","
	}
	if separator == "" {
		v = Value("{}")
	}
	return slices.Concat(v[:len(v)-1], Value(separator), Quote(key), Value(":"), value, Value("}"))
}

// Without returns an object that lacks the keys for which drop is true.
func (v Value) Without(drop func(key string) bool) Value {
	var kept []Value
	for m := range v.spans() {
		if !drop(string(m.key)) {
			kept = append(kept, v[m.keyStart:m.end])
		}
	}
	return join('{', kept, '}')
}

// MarshalJSON lets a Value stand in a struct that encoding/json writes.
func (v Value) MarshalJSON() ([]byte, error) {
	if len(v) == 0 {
		return []byte("null"), nil
	}
	return v, nil
}

// UnmarshalJSON keeps a copy of data.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = bytes.Clone(data)
	return nil
}

// Quote returns s as a JSON string.
func Quote(s string) Value {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return Value(`"` + s + `"`)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // A string always encodes, and a buffer takes every write.
	return bytes.TrimSpace(out.Bytes())
}

// List returns the array of values.
func List(values []Value) Value { return join('[', values, ']') }

func join(opening byte, parts []Value, closing byte) Value {
	out := Value{opening}
	for i, part := range parts {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, part...)
	}
	return append(out, closing)
}

// A span locates one member of an object.
type span struct {
	key        []byte
	keyStart   int
	start, end int // of the value
}

func (v Value) spans() iter.Seq[span] {
	return func(yield func(span) bool) {
		if v.Kind() != Object {
			return
		}
		for i := skipSpace(v, 1); i < len(v)-1; {
			keyEnd := stringEnd(v, i)
			start := pastSeparator(v, keyEnd)
			end := valueEnd(v, start)
			if !yield(span{key: unquote(v[i:keyEnd]), keyStart: i, start: start, end: end}) {
				return
			}
			i = pastSeparator(v, end)
		}
	}
}

// pastSeparator steps over a comma, colon or closing bracket and the space around it.
func pastSeparator(data []byte, i int) int { return skipSpace(data, skipSpace(data, i)+1) }
