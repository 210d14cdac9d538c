package safejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const testLimit = 4096

func parse(t *testing.T, text string) Document {
	t.Helper()
	doc, err := Parse("input", []byte(text), testLimit)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestParse(t *testing.T) {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, `"k%d":0,`, i)
	}
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for text, want := range map[string]error{
		"":                                ErrEmpty,
		`{"a":{"a":1},"b":{"a":2}}`:       nil,
		`{"path":1,"PATH":2}`:             nil,
		`["\ud83d", -0.5e+3, null]`:       nil,
		"{" + wide.String() + `"z":0}`:    nil,
		nested(MaxDepth):                  nil,
		" \r\n":                           ErrEmpty,
		strings.Repeat("1", testLimit+1):  ErrTooLarge,
		nested(MaxDepth + 1):              ErrTooDeep,
		`{"a":1,"a":2}`:                   ErrDuplicateKey,
		`[{"a":{"b":1},"\u0061":2}]`:      ErrDuplicateKey,
		"{" + wide.String() + `"k3":0}`:   ErrDuplicateKey,
		"{" + wide.String() + `"k30":0}`:  ErrDuplicateKey,
		`{"a":1,}`:                        ErrMalformed,
		`{} {}`:                           ErrMalformed,
		`01`:                              ErrMalformed,
		`"\u+123"`:                        ErrMalformed,
		"\"a\nb\"":                        ErrMalformed,
		"\"\xff\"":                        ErrMalformed,
		"{}\x00":                          ErrMalformed,
		`{"private words": private words`: ErrMalformed,
	} {
		_, err := Parse("request", []byte(text), testLimit)
		if !errors.Is(err, want) {
			t.Errorf("Parse(%.40q) = %v, want %v", text, err, want)
		}
		if err != nil && (!strings.HasPrefix(err.Error(), "request: ") || strings.Contains(err.Error(), "private")) {
			t.Errorf("error %q must carry the label and none of the input", err)
		}
	}
}

func TestPrototypeKey(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":[{"__proto__":{}}]}`:              "__proto__",
		`{"\u005f_proto__":1}`:                  "__proto__",
		`{"constructor":{"prototype":{}}}`:      "constructor.prototype",
		`{"constructor":{"a":{"prototype":1}}}`: "",
		`{"prototype":1,"constructor":"x"}`:     "",
		`["__proto__"]`:                         "",
	} {
		if got := parse(t, text).PrototypeKey; got != want {
			t.Errorf("%s: PrototypeKey = %q, want %q", text, got, want)
		}
	}
}

func TestEditsKeepOtherBytes(t *testing.T) {
	v := parse(t, ` { "n" : 1.000e400 , "name":"a\\" } `).Value
	for _, c := range []struct {
		got  Value
		want string
	}{
		{v.With("name", Quote("<b>\n")), `{ "n" : 1.000e400 , "name":"<b>\n" }`},
		{v.With("x", List(nil)), `{ "n" : 1.000e400 , "name":"a\\" ,"x":[]}`},
		{v.Without(func(key string) bool { return key == "name" }), `{"n" : 1.000e400}`},
		{v.Get("missing").Get("deeper").With("a", v.Get("n")), `{"a":1.000e400}`},
	} {
		if string(c.got) != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
	if got := slices.Collect(v.Strings()); !slices.Equal(got, []string{"n", "name", `a\`}) {
		t.Errorf("Strings = %q", got)
	}
}

func TestDecode(t *testing.T) {
	type step struct {
		Command string `json:"command"`
	}
	for text, want := range map[string]string{
		`{"steps":[{"command":"ls","other":1}],"env":{"a":"1","A":"2"}}`: "",
		`{"steps":[{"command":"rm","Command":"ls"}]}`:                    ErrLookalikeKey.Error(),
		`{"\u017fteps":[]}`:          ErrLookalikeKey.Error(),
		`{"steps":[{"command":17}]}`: "steps.command cannot be a JSON number",
	} {
		var event struct {
			Steps []step            `json:"steps"`
			Env   map[string]string `json:"env"`
		}
		doc, err := Parse("event", []byte(text), testLimit)
		if err != nil {
			t.Fatal(err)
		}
		err = doc.Decode(&event)
		if want == "" && (err != nil || event.Steps[0].Command != "ls") || want != "" && fmt.Sprint(err) != want {
			t.Errorf("%s: got %+v, %v; want error %q", text, event, err, want)
		}
	}
}

// rebuild reads v through the accessors into the types that encoding/json uses.
func rebuild(v Value) any {
	switch v.Kind() {
	case Object:
		object := map[string]any{}
		for key, member := range v.Members() {
			object[key] = rebuild(member)
		}
		return object
	case Array:
		array := []any{}
		for element := range v.Elements() {
			array = append(array, rebuild(element))
		}
		return array
	case String:
		return v.Text()
	case Number:
		return json.Number(v)
	case Bool:
		return v.IsTrue()
	default:
		return nil
	}
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	f.Add([]byte(`{"a" : [1, -2.5E-3, true, null, {}], "\ud83d\ude00\ud800\n":"\\\"" }`))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := Parse("input", data, len(data))
		if errors.Is(err, ErrDuplicateKey) || errors.Is(err, ErrTooDeep) {
			return
		}
		if valid := json.Valid(data) && utf8.Valid(data); valid != (err == nil) {
			t.Fatalf("valid = %v, but Parse returned %v", valid, err)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(rebuild(doc.Value), want) {
			t.Fatalf("read %#v, want %#v (%v)", rebuild(doc.Value), want, err)
		}
		for s := range doc.Strings() {
			if edited := doc.With(s, Quote(s)); !json.Valid(edited) || edited.Get(s).Text() != s {
				t.Fatalf("With(%q) gave %s", s, edited)
			}
		}
	})
}

func TestCanonical(t *testing.T) {
	got := parse(t, `{ "b": [ 1.0, "\u003c\/" ], "a": {"z": null, "\u0079": "\ud800"} }`).Canonical()
	if want := `{"a":{"y":"\ud800","z":null},"b":[1.0,"</"]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
