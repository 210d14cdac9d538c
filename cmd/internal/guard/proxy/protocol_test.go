package proxy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func raw(name string) string { return local(name, "raw-server") }

// printing returns the arguments that make a raw server print a line instead of its answer.
func printing(line string) string {
	return string(safejson.Value(nil).With("print", safejson.Quote(line)).With("silent", safejson.Value("true")))
}

func TestPayloadsPassThroughByteForByte(t *testing.T) {
	t.Parallel()
	const odd = `"x-new":[1.50,9007199254740993,"\u003c\ud83d"]`
	w := newHome(t, raw("a")+`env = { TOOLS = '[{`+odd+`,"name":"do"}]', INSTRUCTIONS = "Be brief." }`).wire()
	expectParts(t, w.greeting.Get("instructions").Text(), "a__", "Be brief.")
	expectParts(t, string(w.ask("tools/list", "{}")), `{`+odd+`,"name":"a__do"}`)
	sent := expectResult(t, w.ask("tools/call", `{"name":"a__do","arguments":{`+odd+`},`+odd+`}`)).Get("params").Text()
	if want := `{"name":"do","arguments":{` + odd + `},` + odd + `}`; sent != want {
		t.Errorf("the server got %s", sent)
	}
	for _, member := range []string{`"result":{` + odd + `}`, `"error":{"code":7,"message":"m","data":{` + odd + `}}`} {
		expectParts(t, string(w.call("a__do", printing(`{"jsonrpc":"2.0","id":$ID,`+member+`}`))), member)
	}
}

func TestRefusedMessages(t *testing.T) {
	t.Parallel()
	w := newHome(t, "max_message_bytes = 1000\n"+raw("a")).wire()
	for _, c := range []struct {
		method, params string
		code           jsonrpc.Code
		text           string
	}{
		{"tools/call", `{"name":"a__missing"}`, jsonrpc.InvalidParams, "unknown tool"},
		{"tools/call", `{"name":"do"}`, jsonrpc.InvalidParams, "unknown tool"},
		{"tools/call", `{"name":"a__do","arguments":"{}"}`, jsonrpc.InvalidParams, "must be an object"},
		{"tools/call", `{"name":"a__do","Name":"send"}`, jsonrpc.InvalidParams, "only in case"},
		{"tools/call", `{"name":"a__send","name":"a__do"}`, jsonrpc.InvalidRequest, "duplicate key"},
		{"tools/call", toolCall("a__do", `{"a":{"__proto__":{}}}`), jsonrpc.InvalidParams, "__proto__"},
		{"tools/call", toolCall("a__do", `{"a":"`+strings.Repeat("x", 200_000)+`"}`), jsonrpc.InvalidRequest, "the limit is 1000 bytes"},
		{"tools/call", `{"name":"a__do","task":{}}`, jsonrpc.MethodNotFound, "tasks"},
		{"tools/call", toolCall("a__do", printing(`{"jsonrpc":"2.0","id":$ID,"result":{"inputRequests":{}}}`)), jsonrpc.MethodNotFound, "asks the client"},
		{"tools/call", `{"name":}`, jsonrpc.ParseError, "not valid JSON"},
		{"tasks/list", `{}`, jsonrpc.MethodNotFound, "tasks/list"},
		{"prompts/get", `{"name":"b__greet"}`, jsonrpc.InvalidParams, "unknown prompt"},
		{"resources/read", `{"uri":"lib://x"}`, jsonrpc.ResourceNotFound, "lib://x"},
	} {
		expectError(t, w.ask(c.method, c.params), c.code, c.text)
	}
	// Without an id, a call would otherwise reach the server undecided.
	w.send(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"a__send"}}`)
	w.send("[]")
	expectError(t, w.next("id", "null"), jsonrpc.InvalidRequest, "empty")
	if heard := string(expectResult(t, w.call("a__do", `{"heard":1}`)).Get("heard")); strings.Contains(heard, "tools/call") {
		t.Errorf("the server heard %s", heard)
	}
}

func TestVersionsAndBatches(t *testing.T) {
	t.Parallel()
	w := newHome(t, "").wire()
	for asked, want := range map[string]string{"2024-11-05": "2024-11-05", "2025-03-26": "2025-03-26", "2099-01-01": "2025-11-25"} {
		if got := expectResult(t, w.ask("initialize", fmt.Sprintf(`{"protocolVersion":%q}`, asked))).Get("protocolVersion").Text(); got != want {
			t.Errorf("asked for %s, got %s", asked, got)
		}
	}
	w.send(`[{"jsonrpc":"2.0","id":"p","method":"ping"},{"jsonrpc":"2.0","method":"notifications/x"},{"jsonrpc":"2.0","id":"l","method":"tools/list"}]`)
	batch := receive(t, w.lines)
	expectParts(t, string(batch), `"id":"p","result":{}`, `"id":"l","result":{"tools":[]}`)
	if n := len(slices.Collect(batch.Elements())); n != 2 {
		t.Errorf("%d responses in %s", n, batch)
	}
}

func TestServersCannotSpeakAroundTheTaint(t *testing.T) {
	t.Parallel()
	h := newHome(t, raw("a"))
	w := h.wire()
	var lines []string
	for _, message := range []string{
		`"id":"s","method":"sampling/createMessage"`, `"id":"e","method":"elicitation/create"`, `"id":"p","method":"ping"`,
		`"method":"notifications/message"`, `"method":"notifications/progress"`, `"method":"notifications/resources/updated"`,
		`"method":"notifications/prompts/list_changed"`, `"method":"notifications/other"`,
	} {
		lines = append(lines, fmt.Sprintf(`{"jsonrpc":"2.0",%s,"params":{"progressToken":"other","uri":%q,"data":%[2]q}}`, message, payload))
	}
	lines = append(lines, `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":7,"progress":1,"message":"words"}}`)
	id := w.start("tools/call", `{"name":"a__do","_meta":{"progressToken":7},"arguments":`+printing(strings.Join(lines, "\n"))+`}`)
	expectParts(t, string(w.next("method", `"notifications/progress"`)), "words")
	if len(w.unread) != 1 || string(w.unread[0]) != `{"jsonrpc":"2.0","method":"notifications/prompts/list_changed"}` {
		t.Errorf("the client also got %s", w.unread)
	}
	expectRefusal(t, w.call("a__send", "{}"), "untrusted data from a:")
	w.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`)
	eventually(t, "the server has its answers", func() bool {
		heard := string(expectResult(t, w.call("a__do", `{"heard":1}`)).Get("heard"))
		return strings.Contains(heard, `"s","error":{"code":-32601`) && strings.Contains(heard, `"e","error":{"code":-32601`) &&
			strings.Contains(heard, `"p","result":{}`) && strings.Contains(heard, "notifications/cancelled")
	})
}

func TestOneServersFaultLeavesTheOthersWorking(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, arguments, want string
		recovers              bool
	}{
		{"dies", `{"log":"last \u001b[2J words","exit":1}`, "exit status 3", true},
		{"is silent", `{"silent":1}`, "timed out after 1s", true},
		{"stops reading", `{"freeze":1}`, "timed out after 1s", false},
		{"prints prose", printing(payload), "not valid JSON", true},
		{"prints other JSON", printing(`{"id":$ID,"text":"` + payload + `"}`), "not a JSON-RPC", true},
		{"says too much", `{"pad":300000}`, "the limit is 200000 bytes", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			bad := raw("bad")
			if strings.HasPrefix(c.want, "timed out") {
				bad += "timeout = 1\nstartup_timeout = 30\n"
			}
			h := newHome(t, "max_message_bytes = 200000\n"+bad+raw("good")+trusted)
			w := h.wire()
			id := w.start("tools/call", toolCall("bad__do", c.arguments))
			expectResult(t, w.call("good__do", "{}"))
			response := w.next("id", id)
			expectError(t, response, jsonrpc.InternalError, `server "bad"`, c.want)
			if strings.Contains(string(response), payload) {
				t.Errorf("%s quotes the server", response)
			}
			expectResult(t, w.call("good__send", "{}"))
			// The argument is larger than a pipe, so writing it blocks if the server does not read.
			again := func() safejson.Value { return w.call("bad__do", `{"a":"`+strings.Repeat("x", 150_000)+`"}`) }
			if c.recovers {
				// On a busy machine, even a sound server can miss a timeout of one second.
				eventually(t, "it answers in time", func() bool {
					response = again()
					return !strings.Contains(response.Get("error").Get("message").Text(), "timed out after 1s")
				})
				expectResult(t, response)
			} else {
				expectError(t, again(), jsonrpc.InternalError, `server "bad"`)
			}
			if c.name == "dies" {
				eventually(t, "its log is relayed", func() bool { return strings.Contains(h.log.String(), "[bad] last <U+001B>[2J words") })
			}
		})
	}
}

func TestUnreachableServersAreLeftOut(t *testing.T) {
	t.Parallel()
	h := newHome(t, program("missing", "pawl-test-no-such-program")+local("mute", "sleep")+"startup_timeout = \"50ms\"\n"+
		raw("unset")+"env = { KEY = \"${PAWL_TEST_UNSET}\" }\n"+raw("chatty")+"env = { BANNER = \"Listening on stdio\" }\n")
	if got := h.wire().tools(); got != "chatty__do chatty__send" {
		t.Errorf("tools: %s", got)
	}
	expectParts(t, h.log.String(), `"missing" is left out`, `"mute" is left out: it timed out`, "PAWL_TEST_UNSET is not set", "[chatty] it sent something unreadable")
}

func TestStartupAborts(t *testing.T) {
	t.Parallel()
	expectRun(t, newHome(t, raw("a")+`env = { TOOLS = '[{"name":"_do"}]' }`+"\n"+raw("a_")).command("serve"), 2, "name collision", "a___do")
	expectRun(t, newHome(t, raw("a")+`env = { TOOLS = '[{"name":"do"},{"name":"do"}]' }`).command("serve"), 2, "name collision")
	h := newHome(t, raw("a"))
	expectRun(t, h.command("serve", "--config", h.path("absent.toml")), 2, "absent.toml")
	h.write("pins.json", `{"servers":`)
	expectRun(t, h.command("serve"), 2, "pins.json")
}

func TestRequestsSentBeforeTheEndOfInputAreAnswered(t *testing.T) {
	t.Parallel()
	cmd := newHome(t, raw("a")).command("serve")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a__do"}}`)
	expectRun(t, cmd, 0, `"id":1,"result"`)
}

func TestSelfProtection(t *testing.T) {
	t.Parallel()
	h := newHome(t, "")
	config := t.TempDir() + "/elsewhere.toml"
	must(t, os.WriteFile(config, []byte(local("a", "raw-server", filepath.Dir(h.folder))+trusted), 0o600))
	w := wireTo(t, h.command("serve", "--config", config))
	paths := []string{h.path("approvals.json"), config, self(), filepath.Base(h.folder) + "/pins.json"}
	for _, path := range paths {
		response := w.call("a__do", fmt.Sprintf(`{"edits":[{"path":%q}]}`, path))
		expectRefusal(t, response, "pawl's own files")
		if strings.Contains(string(response), filepath.Base(path)) {
			t.Errorf("%s names the path", response)
		}
	}
	expectResult(t, w.call("a__do", fmt.Sprintf(`{"path":%q}`, h.folder+"-notes/a")))
	for i, entry := range h.entries(ledger.Call)[:len(paths)] {
		if entry.Decision != ledger.Deny || !strings.Contains(entry.Detail, filepath.Base(paths[i])) {
			t.Errorf("%s: %+v", paths[i], entry)
		}
	}
}

func TestLedgerFailure(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"warn", "refuse"} {
		h := newHome(t, fmt.Sprintf("[ledger]\non_failure = %q\n", mode)+raw("a"))
		must(t, os.Mkdir(h.path(ledger.FileName), 0o700))
		w := h.wire()
		if response := w.call("a__do", "{}"); mode == "refuse" {
			expectError(t, response, jsonrpc.InternalError, "ledger")
		} else {
			expectResult(t, response)
			expectRefusal(t, w.call("a__send", "{}"), "external_send")
		}
		if n := strings.Count(h.log.String(), "the ledger cannot be written"); n != 1 {
			t.Errorf("%d warnings in mode %s", n, mode)
		}
		must(t, os.Remove(h.path(ledger.FileName)))
		expectResult(t, w.call("a__do", "{}"))
		if n := len(h.entries(ledger.Call)); n != 1 {
			t.Errorf("%d calls recorded after the repair", n)
		}
	}
}
