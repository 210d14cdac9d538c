package lookalike_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/pawl/pawl/scanners/internal/lookalike"
)

// The property is derived as in Unicode's DerivedCoreProperties.txt.
func TestIsInvisible(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		want := unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Cf, unicode.Variation_Selector) &&
			!unicode.In(r, unicode.White_Space, unicode.Prepended_Concatenation_Mark) &&
			(r < 0xfff9 || r > 0xfffb) && (r < 0x13430 || r > 0x13440)
		if got := lookalike.IsInvisible(r); got != want {
			t.Errorf("IsInvisible(%U) = %t", r, got)
		}
	}
}

func TestSkeleton(t *testing.T) {
	for text, want := range map[string]string{
		"plain":         "plain",
		"mI0":           "rnlO",
		"a\u200d\u0430": "aa",
		"\u0451":        "e\u0308",
		"\U0001fbf9":    "9",
		"\U0001ccd6":    "A", // new in Unicode 16
		"\u4e2d":        "\u4e2d",
	} {
		if got := lookalike.Skeleton(text); got != want {
			t.Errorf("Skeleton(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func TestImitatesAndFold(t *testing.T) {
	for _, test := range []struct{ text, imitates, fold string }{
		{"I1m0", "I1m0", "I1m0"},
		{"\u0406gn\u03bfr\u0435", "Ignore", "Ignore"},
		{"\u212a\U0001d426", "Km", "Km"},
		{"\u00e9\u00f8\u0451", "???", "eoe"},
		{"\u0442\u043a\u043c\u1d00\u1d22", "????z", "tkmaz"},
		{"\u24d0\U0001f151\u200b\u0301", "????", "aB"},
		{"\u4e2d\u0436", "??", "??"},
	} {
		if got := mapRunes(test.text, lookalike.Imitates); got != test.imitates {
			t.Errorf("%+q imitates %q, want %q", test.text, got, test.imitates)
		}
		if got := mapRunes(test.text, lookalike.Fold); got != test.fold {
			t.Errorf("%+q folds to %q, want %q", test.text, got, test.fold)
		}
	}
}

func mapRunes(s string, f func(rune) (string, bool)) string {
	var out strings.Builder
	for _, r := range s {
		text, ok := f(r)
		if !ok {
			text = "?"
		}
		out.WriteString(text)
	}
	return out.String()
}
