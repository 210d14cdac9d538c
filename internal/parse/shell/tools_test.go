package shell

import (
	"strings"
	"testing"
)

func commandOf(t *testing.T, line string) *Command {
	t.Helper()
	script, err := Parse(line)
	if err != nil {
		t.Fatal(err)
	}
	return script.Commands[0]
}

func TestCodeOf(t *testing.T) {
	for _, c := range []struct {
		line string
		from CodeSource
		text string
	}{
		{"bash -euo pipefail -c code name", Inline, "code"},
		{"bash -v", Stdin, ""},
		{"bash -n a.sh", NoCode, ""},
		{"sh -s -- -y", Stdin, ""},
		{"python3.12 -Impip -c x", Module, "pip"},
		{"python a.py -c x", File, "a.py"},
		{"node -pe code", Inline, "code"},
		{"node --version", NoCode, ""},
		{"ruby -v", NoCode, ""},
		{"ruby -v a.rb", File, "a.rb"},
		{"bun run a.ts", File, "a.ts"},
		{"pwsh -NoProfile -File run -X", File, "run"},
		{"pwsh -ep Bypass -Command a b", Inline, "a b"},
		{"powershell -enc AAAA", Encoded, ""},
	} {
		command := commandOf(t, c.line)
		if code, ok := CodeOf(command.Name, command.Args); !ok || code.From != c.from || code.Text != c.text {
			t.Errorf("%s: got %+v", c.line, code)
		}
	}
}

func TestRequest(t *testing.T) {
	for _, c := range []struct {
		line, file string
		changes    bool
	}{
		{"curl -fsSL URL", "", false},
		{"curl -fsSLO URL", "a.sh", false},
		{"curl --output-dir d -sob URL", "d/b", false},
		{"curl -sd x URL", "", true},
		{"curl -XGET -d x URL", "", false},
		{"wget -P d URL", "d/a.sh", false},
		{"wget -o log -qO- URL", "", false},
		{"wget --post-file x -P d -O b URL", "b", true},
	} {
		command := commandOf(t, strings.ReplaceAll(c.line, "URL", "'https://example.com/a.sh?v=1'"))
		if r := ToolNamed(command.Name).Request(command.Args); !r.Remote || r.File != c.file || r.Changes != c.changes {
			t.Errorf("%s: got %+v", c.line, r)
		}
	}
}
