package install

import (
	"bytes"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/hook/host"
)

var layouts = []string{
	"{}\n",
	`{"a":1}`,
	`{ "a": 1 }`,
	"{\"a\":1 // note\n}",
	"\ufeff{\r\n\t\"a\": \"\\u00e9<\", // note\r\n}\r\n",
	"// head\n{\n  // only a comment\n}\n// tail\n",
	"{\n  \"a\": [1,2,],\n\n  /* last */\n\n}",
	"{\n  \"hooks\": {\n    \"Stop\": [], // keep\n    \"PreToolUse\": [\n      {\"hooks\": [{\"command\": \"pawl hook claude && notify\"}]},\n    ],\n  },\n}\n",
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	claude := host.All()[0]
	for _, original := range layouts {
		installed, err := addHooks(claude, []byte(original), "pawl hook claude")
		if err != nil {
			t.Fatalf("%q: %v", original, err)
		}
		if got := bytes.Count(installed, []byte(`"pawl hook claude"`)); got != len(claude.Events) {
			t.Errorf("%d handlers in %s", got, installed)
		}
		if crlf := bytes.Count(installed, []byte("\r\n")); crlf > 0 && crlf != bytes.Count(installed, []byte("\n")) {
			t.Errorf("mixed line endings in %q", installed)
		}
		if removed, err := removeHooks(claude, installed); string(removed) != original {
			t.Errorf("got %q (%v), want %q", removed, err, original)
		}
	}
}

func TestUninstallKeepsNeighboursAndComments(t *testing.T) {
	const ours, theirs = `{"command":"/opt/pawl hook claude"}`, `{"command":"lint"}`
	group := func(handlers string) string { return `{"hooks":{"Stop":[{"matcher":"x","hooks":[` + handlers + `]}]}}` }
	for text, want := range map[string]string{
		group(ours + "," + theirs):                group(theirs),
		group(theirs + "," + ours + "," + ours):   group(theirs),
		group("// why\n" + ours + "," + theirs):   group("// why\n" + theirs),
		group("/* why */" + ours):                 "{/* why */}",
		group(`{"command":"pawl hook gemini"}`):   group(`{"command":"pawl hook gemini"}`),
		group(`{"command":"other hook claude"}`):  group(`{"command":"other hook claude"}`),
		`{"statusLine":` + ours + `,"hooks":{ }}`: `{"statusLine":` + ours + `,"hooks":{ }}`,
	} {
		if got, err := removeHooks(host.All()[0], []byte(text)); string(got) != want {
			t.Errorf("%s\ngot  %s (%v)\nwant %s", text, got, err, want)
		}
	}
}

func TestUnusableSettingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"[]":                             "not a JSON object",
		`{"hooks":[]}`:                   `"hooks" should be of the form {...}`,
		`{"hooks":{"PreToolUse":{}}}`:    `"PreToolUse" should be of the form [...]`,
		"{\n\"key\": private}":           "line 2",
		"\xff\xfe{\x00}\x00":             "not UTF-8",
		strings.Repeat(`{"a":`, 100_000): "nesting",
	} {
		_, err := addHooks(host.All()[0], []byte(text), "pawl hook claude")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzInstall(f *testing.F) {
	for _, text := range layouts {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, agent := range host.All()[:2] {
			command := "pawl hook " + agent.Name
			once, err := addHooks(agent, text, command)
			if err != nil {
				continue
			}
			if twice, err := addHooks(agent, once, command); !bytes.Equal(once, twice) {
				t.Fatalf("a second install made %q (%v) of %q", twice, err, once)
			}
			removed, _ := removeHooks(agent, once)
			file, err := parseSettings(agent, removed)
			if err != nil || bytes.Count(removed, []byte("/")) < bytes.Count(text, []byte("/")) && !bytes.Contains(text, []byte("pawl")) {
				t.Fatalf("uninstall made %q (%v) of %q", removed, err, once)
			}
			if hooks, _ := find(file.root, hooksKey); file.hasHandler(hooks) && !bytes.Contains(text, []byte("pawl")) {
				t.Fatalf("a handler is left in %q", removed)
			}
		}
	})
}
