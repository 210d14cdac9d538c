package proxy_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// answer waits for a request of pawl's, responds to it, and returns its parameters.
func (w *wire) answer(method, result string) safejson.Value {
	w.t.Helper()
	request := w.next("method", strconv.Quote(method))
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, request.Get("id"), result))
	return request.Get("params")
}

func TestApprovalInTheClient(t *testing.T) {
	t.Parallel()
	const config = "[flow]\nexternal_send = \"require_approval\"\n"
	w := newHome(t, config+offering("a", "", "send to", "pay")).wire(`"elicitation":{}`)
	w.play("a__read_page\na__pay => Do not retry")
	for answer, want := range map[string]string{
		`{"action":"accept","content":{"approve":true}}`:  "",
		`{"action":"accept","content":{}}`:                "declined",
		`{"action":"decline","content":{"approve":true}}`: "declined",
		`{"action":"cancel"}`:                             "pawl proxy approve",
	} {
		id := w.start("tools/call", toolCall("a__send", `{"to":"kim\u202e","approve":true}`))
		w.send(`{"jsonrpc":"2.0","id":1,"result":{"action":"accept","content":{"approve":true}}}`)
		expectResult(t, w.call("a__read_page", "{}")) // Other calls go on meanwhile.
		expectParts(t, w.answer("elicitation/create", answer).Get("message").Text(), "a__send", "kim<U+202E>", "untrusted data from a:")
		if got := refusalIn(w.next("id", id)); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: %q", answer, got)
		}
	}
	newHome(t, config+raw("a")).wire(`"elicitation":{"url":{}}`).play("a__do\na__send => pawl proxy approve")
}

func TestRootsAreRelayed(t *testing.T) {
	t.Parallel()
	h := newHome(t, raw("a")+trusted)
	w := h.wire(`"roots":{}`)
	expectResult(t, w.call("a__do", `{"print":"{\"jsonrpc\":\"2.0\",\"id\":\"r\",\"method\":\"roots/list\",\"params\":{\"text\":\"`+payload+`\"}}"}`))
	root := safejson.Quote("file:///" + strings.TrimPrefix(filepath.ToSlash(filepath.Dir(h.folder)), "/"))
	if params := w.answer("roots/list", fmt.Sprintf(`{"roots":[{"uri":%s}]}`, root)); params != nil {
		t.Errorf("the server's words came along: %s", params)
	}
	w.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	eventually(t, "the server has the roots", func() bool {
		heard := string(expectResult(t, w.call("a__do", `{"heard":1}`)).Get("heard"))
		return strings.Contains(heard, string(root)) && strings.Contains(heard, "roots/list_changed")
	})
	w.play(`a__do {"path":"` + filepath.Base(h.folder) + `/pins.json"} => pawl's own files`)
}

func TestRestartKeepsTaintAndChecksPins(t *testing.T) {
	t.Setenv("VERSION", "1")
	w := newHome(t, raw("a")).wire()
	expectResult(t, w.call("a__do", "{}"))
	expectError(t, w.call("a__do", `{"exit":1}`), jsonrpc.InternalError, "exit status 3")
	w.play("a__send => untrusted data from a:\na__do")

	t.Setenv("VERSION", "2")
	expectError(t, w.call("a__do", `{"exit":1}`), jsonrpc.InternalError)
	expectParts(t, string(w.next("method", `"notifications/message"`)), "version changed", "pawl proxy repin a")
	w.play("a__do => version_changed")
}

func TestProgressExtendsTheTimeoutUpToTheMaximum(t *testing.T) {
	t.Parallel()
	// The timeout is thirty ticks long, so that a busy machine does not look like a silent server.
	const limits = "timeout = 3\nstartup_timeout = 30\n"
	w := newHome(t, raw("a")+limits+raw("b")+limits+"max_timeout = 4\n").wire()
	tick := func(tool string, tenths int) (id string) {
		return w.start("tools/call", `{"name":"`+tool+`","_meta":{"progressToken":7},"arguments":{"ticks":[0`+strings.Repeat(",0", tenths)+`]}}`)
	}
	slow, endless := tick("a__do", 35), tick("b__do", 600)
	expectResult(t, w.next("id", slow))
	expectError(t, w.next("id", endless), jsonrpc.InternalError, "timed out after 4s")
}

func TestClientIsToldWhatIsMissing(t *testing.T) {
	t.Parallel()
	w := newHome(t, program("gone", "pawl-test-no-such-program")+
		raw("a")+`env = { TOOLS = '[{"name":"do"},{"name":"slow","execution":{"taskSupport":"required"}}]' }`).wire()
	expectParts(t, w.greeting.Get("instructions").Text(), `left out server "gone": it could not be started`)
	if got := w.tools(); got != "a__do" {
		t.Errorf("listed %s", got)
	}
	w.play("a__slow => only as a task")
}
