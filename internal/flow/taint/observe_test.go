package taint_test

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/js"
	"github.com/pawl/pawl/internal/flow/taint"
)

// script is a tree of the one file "a.js".
type script string

func (s script) Read(path string) (string, bool) { return string(s), s.IsFile(path) }
func (script) IsFile(path string) bool           { return path == "a.js" }
func (s script) List(string) []string            { return s.Paths() }
func (script) Paths() []string                   { return []string{"a.js"} }

// uploads makes a file's content a source, and notes what reaches fetch.
type uploads struct{ sent []taint.Origin }

func (u *uploads) Call(c taint.Call) (taint.Answer, bool) {
	if c.Name == "fetch" {
		u.sent = append(u.sent, c.Arg("0").Origins()...)
	}
	return taint.Answer{Source: "content", Name: "key"}, c.Name == "fs.readFileSync"
}

// What keeps a value from naming a file does not keep it secret.
func TestObserversSeeThroughSanitizers(t *testing.T) {
	for form, members := range map[string][]string{
		"toString('hex')":     {"toString"},
		"toString('base64')":  {"toString"},
		"slice(0, 900)":       nil,
		"replaceAll('/', '')": nil,
	} {
		text := "fetch(require('fs').readFileSync('key')." + form + ")"
		var observer uploads
		taint.New(js.Language).Observe(taint.Script{Tree: script(text), Focus: map[string][]ir.Span{"a.js": {ir.At(0, len(text))}}}, &observer)
		if len(observer.sent) != 1 || !slices.Equal(observer.sent[0].Members, members) {
			t.Errorf("%s: sent %v, want the content with the members %q", form, observer.sent, members)
		}
	}
}
