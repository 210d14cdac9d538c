package taint

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var layout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\.|\[(?:\\.|[^\\\]])*\])|\s+|#.*`) })

// withFlags returns a pattern's text as a pattern, with the flags that the call which compiles or matches it gives.
func (in *interpreter) withFlags(rule *value, op *operation) *value {
	return rule.each(func(alt *value) *value {
		if alt.kind != constant {
			return alt
		}
		text, call := alt.text, in.textOf(op.node)
		asksFor := func(names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return findWord(call, name, nil) })
		}
		if asksFor("re.X", "VERBOSE") {
			text = layout().ReplaceAllString(text, "$1")
		}
		if asksFor("re.M", "regex.M", "MULTILINE") || op.name == "RegExp" && strings.Contains(strings.Join(op.operand(1).constants(), ""), "m") {
			text = "(?m)" + text
		}
		return &value{kind: pattern, text: text, truth: truthy}
	})
}

var anyWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\||^\(\?:)(\\S|\[\^\\s["']*\])\+(\||$)`) })

// findsWords reports whether a pattern finds every run of characters between spaces, as one that cuts a command into words does.
func findsWords(rule *value) bool { return rule.kind == pattern && anyWord().MatchString(rule.text) }

func isBuiltText(v *value) bool { return v.kind == concat }
