package document

import (
	"strings"
	"testing"
)

func TestAnErrorNamesWhatPastingLeft(t *testing.T) {
	const noBreak, fence, curly, tab = "no-break space (U+00A0) here)", "code fence)", "curly quote here)", "takes only spaces)"
	for _, c := range []struct {
		parse      func(string) (*Node, error)
		text, want string
	}{
		{ParseTOML, "a = 1\rb = 2\r", "carriage return with no line feed)"},
		{ParseTOML, "# note\ra = 1\r", "carriage return with no line feed)"},
		{ParseTOML, "a =\u00a01\n", noBreak},
		{ParseTOML, "a\u00a0= 1\n", noBreak},
		{ParseTOML, "a = \u201cb\u201d\n", curly},
		{ParseTOML, "```toml\na = 1\n```\n", fence},
		{ParseJSON, "{\n\u00a0 \"a\": 1}", noBreak},
		{ParseJSON, "{\u201ca\u201d: 1}", curly},
		{ParseJSON, "{}\n```\n", fence},
		{ParseYAML, "a:\n\tb: 1\n", tab},
		{ParseYAML, "a:\n  b: 1\n\tc: 2\n", tab},
		{ParseYAML, "name:\u00a0a\non: push\n", noBreak},
		{ParseYAML, "x: 1\nname:\u00a0a\non: push\n", noBreak},
		{ParseYAML, "```yaml\na: 1\n```\n", fence},

		// Within a value they are not at fault.
		{ParseTOML, "a = '\u201cb\u00a0' 2\nb = 1\n", "expected newline"},
		{ParseJSON, "{\"\u201ca\u00a0\": }", "expected a value"},
		{ParseYAML, "a: \"x\ty\"\nb: @\n", "cannot start any token"},
	} {
		if _, err := c.parse(c.text); err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("%+q: got %v, want it to end in %q", c.text, err, c.want)
		}
	}
}
