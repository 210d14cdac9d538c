package shell

import (
	"strings"
	"testing"
)

func TestBracesAndLoopsMultiplyWords(t *testing.T) {
	tooMany := strings.Repeat("{a,b}", 9)
	for text, want := range map[string]string{
		"x a{b,c}d":            "abd acd",
		"x {a,b}{1,2}":         "a1 a2 b1 b2",
		"x a{,.bak} {,}":       "a a.bak",
		`x "$HOME"/{a,b}`:      "${HOME}/a ${HOME}/b",
		`x '{a,b}' \{a,b} {a}`: "{a,b} {a,b} {a}",
		"x {} ${A}{}":          "{} ${A}{}",
		"x " + tooMany:         tooMany,
		"for a in 1 2; do for b in $a 3; do x ${b}.txt; done; done": "1.txt 2.txt 3.txt",
	} {
		script, err := Parse(text)
		var got []string
		for _, arg := range script.Commands[0].Args {
			got = append(got, script.Choices(arg.Text)...)
		}
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestALoopsListCountsAgainstTheLimit(t *testing.T) {
	if _, err := Parse("for a in " + strings.Repeat("x ", 200) + "; do x " + strings.Repeat("$a ", 10_000) + "; done"); err == nil {
		t.Error("two million choices are within the limit")
	}
}
