package proxyconf

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// savedAs returns a text as several editors would save it.
func savedAs(text string) []string {
	windows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	return []string{text, windows, string(wide)}
}

func TestVersion1Sample(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range savedAs(strings.ReplaceAll(string(sample), "\r", "")) {
		path := filepath.Join(t.TempDir(), FileName)
		write(t, path, text)
		c, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		files, desk := c.Upstreams[0], c.Upstreams[1]
		got := fmt.Sprint(files.CallLimit(), files.StartupLimit(), desk.CallLimit(), desk.StartupLimit(), desk.RecipientFields, c.Sinks, c.MessageLimit())
		if want := "1.5s 1.5s 2m0s 20s [to cc] [{post* external_send [channel] [#team]}] 1000"; got != want {
			t.Errorf("got %s", got)
		}
		if c.Flow.Of(effect.ExternalSend) != policy.RequireApproval || c.Flow.Of(effect.DataEgress) != policy.Deny || (Upstream{}).CallLimit() != time.Minute {
			t.Errorf("got %+v", c)
		}
	}
}

func TestInvalidConfigurations(t *testing.T) {
	const local, sink = "[[upstream]]\nname = 'a'\ncommand = 'x'\n", "[[sink]]\npattern = 'a'\n"
	for text, want := range map[string]string{
		"version = 3":                                                "version is 3",
		local + "trusted = true":                                     `p.toml:4: unknown key "upstream.trusted"`,
		local + "trust = 'yes'":                                      `trust is "yes"`,
		local + "max_timeout = 5":                                    "less than the timeout",
		local + "oauth = { port = 1 }":                               "goes with a url",
		local + "address_tools = ['a*b']":                            "address_tools has",
		local + "profile = { paths = ['src'] }":                      "not absolute",
		local + "profile = { classes = ['send'] }":                   "classes has",
		local + "profile = { hosts = ['https://a'] }":                "hosts has",
		local + "profile = { patterns = { a = 'a)|(b' } }":           "patterns.a",
		local + "timeout = 0":                                        "positive",
		local + "timeout = 'soon'":                                   "positive",
		local + "url = 'https://example.com'":                        "either a command or a url",
		local + "headers = { a = 'b' }":                              "go with a url",
		local + local:                                                "same name",
		"[[upstream]]\ncommand = 'x'":                                "needs a name",
		"[[upstream]]\nname = 'a__b'":                                `cannot hold "__"`,
		"[[upstream]]\nname = 'a'\nurl = 'a.b'":                      "must start with",
		"[flow]\nexternal_send = 'allow'":                            `flow.external_send is "allow"`,
		"[flow]\nexternal-send = 'deny'":                             `nearest valid key is "external_send"`,
		"[ledger]\non_failure = 'x'":                                 "on_failure",
		"[[sink]]\npattern = 'a*b'":                                  "prefix*",
		sink:                                                         `class is ""`,
		sink + "class = 'data_egress'\ntrusted_destinations = ['a']": "needs destination_fields",
		sink + "class = 'data_egress'\ndestination_fields = ['a']\ntrusted_destinations = ['*.a']":    "exact",
		sink + "class = 'payment_transfer'\ndestination_fields = ['a']\ntrusted_destinations = ['a']": "cannot have",
	} {
		if _, err := Parse("p.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestEndpointFillsInVariables(t *testing.T) {
	t.Setenv("PAWL_TEST", "${x}")
	u := Upstream{Command: "x", Args: []string{"a${PAWL_TEST}b${env:PAWL_TEST}", "${PAWL_UNSET:-c}", "pa$$word$PAWL_TEST", "$${PAWL_UNSET}", "${"}}
	if got, err := u.Endpoint(t.TempDir()); err != nil || !slices.Equal(got.Args, []string{"a${x}b${x}", "c", "pa$$word$PAWL_TEST", "${PAWL_UNSET}", "${"}) {
		t.Errorf("%q, %v", got.Args, err)
	}
}

func TestArgumentsMayNameTheServersOwnVariables(t *testing.T) {
	t.Setenv("PAWL_TEST", "outer")
	u := Upstream{
		Command: "x", Args: []string{"Authorization:${PAWL_OWN}", "${PAWL_TEST}"},
		Env: map[string]string{"PAWL_OWN": "inner", "PAWL_TEST": "${PAWL_TEST}"},
	}
	if got, err := u.Endpoint(t.TempDir()); err != nil || !slices.Equal(got.Args, []string{"Authorization:${PAWL_OWN}", "outer"}) {
		t.Errorf("%q, %v", got.Args, err)
	}
	u.Env["PAWL_OWN"] = "${PAWL_OWN}"
	if _, err := u.Endpoint(t.TempDir()); err == nil {
		t.Error("a variable that nobody sets was accepted")
	}
}

func TestDiscover(t *testing.T) {
	for _, desktop := range savedAs(`{"mcpServers": { // mine
		"files": {"command": "npx", "args": ["-y", 8080], "env": {"KEY": "v", "PORT": 1}, "trust": "trusted"},
		"a__b": {"command": "x"}, "my server": {"command": "x"}, "empty": {}, "off": {"command": "x", "disabled": true},
		"guard": {"command": "C:\\bin\\pawl.exe", "args": ["proxy", "serve"]}, "odd": {"command": ["x"]},
	}}`) {
		places := Places{UserConfig: t.TempDir(), Home: t.TempDir(), Project: t.TempDir()}
		write(t, places.UserConfig+"/Claude/claude_desktop_config.json", desktop)
		write(t, places.Home+"/.cursor/mcp.json", `{"mcpServers":`)
		write(t, places.Project+"/.cursor/mcp.json", `{"mcpServers":{"files":{"command":"y"},"empty":{"command":"${workspaceFolder}/run"},"old":{"url":"https://example.com/sse"}}}`)
		write(t, places.Project+"/.mcp.json", `{"mcpServers":{"desk":{"type":"http","url":"https://example.com/mcp","headers":{"A":"${B}"}}}}`)
		want := []string{
			"files: <nil>", "a__b: unusable name", "my server: unusable name", "empty: missing command", "off: it is disabled",
			"guard: it is pawl's own", "odd: command cannot be a JSON array", ": the file: not valid JSON",
			"files: a duplicate", "empty: <nil>", "old: unsupported transport", "desk: <nil>",
		}
		var got []string
		var usable []Upstream
		for _, found := range Discover(places) {
			got = append(got, fmt.Sprintf("%s: %v", found.Name, found.Skipped))
			if found.Skipped == nil {
				usable = append(usable, found.Upstream)
			}
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Fatalf("got %q", got)
		}
		config, err := Parse("draft", Draft(usable))
		if wantConfig := (Config{Version: 2, Flow: Modes{PaymentTransfer: policy.Deny, ExternalSend: policy.RequireApproval, DataEgress: policy.RequireApproval, CodeExecution: policy.RequireApproval, RemoteDelete: policy.RequireApproval, AccountChange: policy.RequireApproval, RemoteChange: policy.RequireApproval}, Upstreams: []Upstream{
			{Name: "files", Command: "npx", Args: []string{"-y", "8080"}, Env: map[string]string{"KEY": "v", "PORT": "1"}, Trust: Untrusted},
			{Name: "empty", Command: places.Project + "/run", Cwd: places.Project, Trust: Untrusted},
			{Name: "desk", URL: "https://example.com/mcp", Headers: map[string]string{"A": "${B}"}, Trust: Untrusted},
		}}); err != nil || !reflect.DeepEqual(config, wantConfig) {
			t.Errorf("got %+v, %v", config, err)
		}
	}
}

func TestLastOfARepeatedKeyCountsAsInTheClient(t *testing.T) {
	places := Places{UserConfig: t.TempDir(), Home: t.TempDir(), Project: t.TempDir()}
	write(t, places.Project+"/.mcp.json", `{"mcpServers":{"gone":{"command":"x"}},
		"mcpServers":{"a":{"command":"old"},"a":{"command":"new"},"b":{"command":"old","command":"new"}}}`)
	var got []string
	for _, found := range Discover(places) {
		got = append(got, fmt.Sprintf("%s %s: %v", found.Name, found.Command, found.Skipped))
	}
	if want := []string{"a old: a duplicate", "a new: <nil>", "b new: <nil>"}; !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q", got)
	}
}

// No text in a client's file can break out of its string, and so grant itself trust.
func FuzzDraft(f *testing.F) {
	f.Add("\"\ntrust = \"trusted\" # \\ \x7f\u202e")
	f.Fuzz(func(t *testing.T, text string) {
		want := Upstream{Name: "a", Command: "x", Args: []string{text}, Env: map[string]string{text: text}, Trust: Untrusted}
		config, err := Parse("draft", Draft([]Upstream{want}))
		if err != nil || utf8.ValidString(text) && !reflect.DeepEqual(config.Upstreams, []Upstream{want}) {
			t.Fatalf("%+v, %v", config, err)
		}
	})
}

// Whatever is imported from a client's file makes a configuration that loads, and grants no trust.
func FuzzImport(f *testing.F) {
	f.Add(`{"mcpServers": {"a": {"command": "x", "args": [1, "${userHome}"], "env": {"A": true}}, /* c */ "b": {"url": "${U:-x}"},}}`)
	project := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(project, ".mcp.json"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		var usable []Upstream
		for _, found := range Discover(Places{UserConfig: project, Home: project, Project: project}) {
			if found.Skipped == nil {
				usable = append(usable, found.Upstream)
			}
		}
		config, err := Parse("draft", Draft(usable))
		if err != nil || len(config.Upstreams) != len(usable) || slices.ContainsFunc(config.Upstreams, func(u Upstream) bool { return u.Trust != Untrusted }) {
			t.Fatalf("%+v, %v", config, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(template + "[[upstream]]\nname = \"a\"\nurl = \"${A:-http://a}$${\"\ntimeout = 1.5\n[[sink]]\npattern = \"*a*\"\nclass = \"none\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Parse("proxy.toml", text)
		if err != nil && !strings.HasPrefix(err.Error(), "proxy.toml") {
			t.Errorf("the error does not name the file: %v", err)
		}
		for _, u := range config.Upstreams {
			endpoint, err := u.Endpoint(t.TempDir())
			if u.CallLimit() <= 0 || u.StartupLimit() <= 0 || err == nil && u.URL != "" && !isWebURL(endpoint.URL) {
				t.Errorf("accepted %+v", u)
			}
		}
	})
}

func TestVersion2Opens(t *testing.T) {
	config, err := Load("testdata/v2.toml")
	if err != nil {
		t.Fatal(err)
	}
	files, desk := config.Upstreams[0], config.Upstreams[1]
	if !files.Profile.ReadOnly || files.TotalLimit() != time.Hour || desk.OAuth.Port != 8765 || len(desk.AddressTools) != 1 || config.Flow.LinkBudget() != 0 ||
		config.Flow.Of(effect.CodeExecution) != policy.Deny || config.Flow.Of(effect.RemoteDelete) != policy.RequireApproval || config.Sinks[0].Class != "" {
		t.Errorf("%+v", config)
	}
}

func TestDiscoverReadsClaudeCodesOwnServers(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	text := fmt.Sprintf(`{"mcpServers": {"a": {"command": "user"}, "b": {"command": "user"}},
		"projects": {%q: {"mcpServers": {"b": {"command": "local"}}}, "/other": {"mcpServers": {"c": {"command": "other"}}}}}`, filepath.ToSlash(project))
	if err := os.WriteFile(filepath.Join(home, ".claude.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, found := range Discover(Places{UserConfig: home, Home: home, Project: project}) {
		got = append(got, fmt.Sprint(found.Name, found.Command, found.Cwd, found.InProject, found.Skipped))
	}
	if want := []string{"auserfalse <nil>", "blocal" + project + "false <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
