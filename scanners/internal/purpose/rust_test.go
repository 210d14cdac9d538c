package purpose

import (
	"strings"
	"testing"
)

func TestTestModulesOf(t *testing.T) {
	for head, want := range map[string]bool{
		"#[cfg(test)]\nmod a {":                              true,
		"#[cfg(test)] // and benchmarks\npub(crate) mod a {": true,
		"#[cfg(all(test, any(unix, windows)))]\nmod a {":     true,
		"#[cfg(all(unix, test))]\nmod a {":                   true,
		"#[cfg(any(test, unix))]\nmod a {":                   false,
		"#[cfg(all(unix, not(test)))]\nmod a {":              false,
		"#[cfg(test)]\nuse b;\nmod a {":                      false,
	} {
		text := head + "\n    here();\n}\n"
		if got := TestModulesOf("a.rs", text).Hold(strings.Index(text, "here")); got != want {
			t.Errorf("%q: got %v", head, got)
		}
	}
}
