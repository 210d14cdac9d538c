package safejson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// ErrLookalikeKey is wrapped by the error for a key that differs from a struct
// field's name only in case.
var ErrLookalikeKey = errors.New("a key differs from a known one only in case")

// Decode stores v in target as encoding/json does, but refuses a key that matches
// a struct field only when case is ignored: Go would read {"command":A,"Command":B}
// as B, and JavaScript as A. An absent value leaves target alone.
func (v Value) Decode(target any) error {
	if v.Kind() == Absent {
		return nil
	}
	if hasLookalikeField(v, reflect.TypeOf(target)) {
		return ErrLookalikeKey
	}
	err := json.Unmarshal(v, target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(mismatch.Value, " ") // The rest would quote the input.
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "the value"), kind)
	}
	return err
}

func hasLookalikeField(v Value, t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		return hasLookalikeField(v, t.Elem())
	case reflect.Slice, reflect.Array:
		for element := range v.Elements() {
			if hasLookalikeField(element, t.Elem()) {
				return true
			}
		}
	case reflect.Map:
		for _, member := range v.Members() {
			if hasLookalikeField(member, t.Elem()) {
				return true
			}
		}
	case reflect.Struct:
		return hasLookalikeInStruct(v, t)
	default:
	}
	return false
}

func hasLookalikeInStruct(v Value, t reflect.Type) bool {
	if v.Kind() != Object {
		return false
	}
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || !field.IsExported() || field.Anonymous && name == "" {
			continue
		}
		name = cmp.Or(name, field.Name)
		if hasLookalikeField(v.Get(name), field.Type) {
			return true
		}
		names = append(names, name)
	}
	return v.HasLookalike(names...)
}
