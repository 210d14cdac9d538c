// Package strictoml decodes pawl's own TOML files, in which a mistyped key is an error.
// It may import only internal/.
package strictoml

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/suggest"
)

// Decode fills the struct at into, whose fields have toml tags. An error starts with
// "name:line:", and for an unknown key gives the nearest valid one.
func Decode[T any](name, text string, into *T) error {
	errorAt := func(offset int, cause string) error {
		return fmt.Errorf("%s:%d: %s", name, 1+strings.Count(text[:offset], "\n"), cause)
	}
	tree, err := document.ParseTOML(text)
	if err != nil {
		return errorAt(document.Explain(err))
	}
	// The decoder's own check would accept a key in another case.
	if key, problem := findUnknown(tree, reflect.TypeFor[T](), ""); key != nil {
		return errorAt(key.Span().Start, problem)
	}
	err = toml.Unmarshal([]byte(text), into)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %s", name, line, describe(bad))
	}
	if err != nil {
		return fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return nil
}

// findUnknown returns the first key under node that the type has no field for.
func findUnknown(node *document.Node, into reflect.Type, prefix string) (key *document.Node, problem string) {
	for into.Kind() == reflect.Slice || into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	for _, item := range node.Items() {
		if key, problem := findUnknown(item, into, prefix); key != nil {
			return key, problem
		}
	}
	for _, entry := range node.Entries() {
		var field reflect.Type
		switch into.Kind() {
		case reflect.Map:
			field = into.Elem()
		case reflect.Struct:
			names, types := fields(into)
			i := slices.Index(names, entry.Name())
			if i < 0 {
				nearest := suggest.Nearest(strings.ToLower(entry.Name()), names)
				return entry.Key, fmt.Sprintf("unknown key %q; the nearest valid key is %q", prefix+entry.Name(), nearest)
			}
			field = types[i]
		default:
			return nil, "" // The decoder reports the mismatch.
		}
		if key, problem := findUnknown(entry.Value, field, prefix+entry.Name()+"."); key != nil {
			return key, problem
		}
	}
	return nil, ""
}

// describe names the key, where the decoder would name Go types.
func describe(bad *toml.DecodeError) string {
	cause := strings.TrimPrefix(bad.Error(), "toml: ")
	given, _, isMismatch := strings.Cut(strings.TrimPrefix(cause, "cannot decode TOML "), " into ")
	if key := bad.Key(); isMismatch && len(key) > 0 {
		return fmt.Sprintf("%q cannot be of type %s", strings.Join(key, "."), given)
	}
	return cause
}

func fields(table reflect.Type) (names []string, types []reflect.Type) {
	for _, field := range reflect.VisibleFields(table) {
		if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
			names, types = append(names, name), append(types, field.Type)
		}
	}
	return names, types
}
