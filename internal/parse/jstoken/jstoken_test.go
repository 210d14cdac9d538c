package jstoken_test

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/parse/jstoken"
)

// Comments and strings are tested, and fuzzed, through syntax.Regions.
func TestAll(t *testing.T) {
	for source, want := range map[string]string{
		"a?.b??=c>>>=1.5e3...d":          "| a ?. b ??= c >>>= 1.5e3 ... d",
		"@Dec class $A{#b=010;x?=1}":     "| @ Dec class $A { #b = 010 ; x ? = 1 }",
		"aB\u00e9 aB$ a.if/2/g":          "| aB\u00e9 aB$ a . if / 2 / g",
		"a /* \n */ b // c\u2028d":       "| a /* \n */ | b // c | d",
		"for await(a of b)/c/.d":         "| for await ( a of b ) /c/ . d",
		"`a${{b}}c${d}`":                 "| `a${ { b } }c${ d }`",
		"x=<a.b c-d='e'>f g{h}</a.b>/2;": "| x = < a.b c-d = 'e' > f g { h } </ a.b > / 2 ;",
	} {
		var got []string
		for tok := range jstoken.All(source, jstoken.JSX) {
			if tok.StartsLine {
				got = append(got, "|")
			}
			got = append(got, tok.Text)
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}
