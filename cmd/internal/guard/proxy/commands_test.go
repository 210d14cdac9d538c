package proxy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
)

func TestLogAndVerifyLedger(t *testing.T) {
	t.Parallel()
	h := newHome(t, raw("a"))
	expectRun(t, h.command("verify-ledger"), 0, "0 entries")
	expectRun(t, h.command("verify-ledger", h.path("absent")), 2, "absent")
	w := h.wire()
	w.call("a__do", `{"private":"argument"}`)
	w.call("a__send", `{"private":"argument"}`)
	w.ask("tools/call", `{"name":"\u001b[2J"}`)
	expectRun(t, h.command("log"), 0, "pinned do of a", "untrusted data from a, call 2", "a__send (external_send) BLOCKED after a:2", "<U+001B>[2J")
	if last, err := h.command("log", "--last", "2").Output(); err != nil || strings.Count(string(last), "\n") != 2 || !strings.HasPrefix(string(last), "    5 ") {
		t.Errorf("the last two: %s, %v", last, err)
	}
	report, err := h.command("verify-ledger").Output()
	must(t, err)
	head, ok := strings.CutPrefix(strings.TrimSpace(string(report)), "7 entries, chain intact, head ")
	data, err := os.ReadFile(h.path(ledger.FileName))
	if !ok || err != nil || strings.Contains(string(data), "private") {
		t.Fatalf("%s, %v:\n%s", report, err, data)
	}
	h.write("torn", string(data[:len(data)-9]))
	expectRun(t, h.command("verify-ledger", h.path("torn")), 0, "line 7: torn last line", "6 entries")
	expectRun(t, h.command("verify-ledger", h.path("torn"), "--head", head), 1, "cut short")
	h.write("edited", strings.NewReplacer(`"blocked"`, `"allowed"`, `"taint"`, `"call"`).Replace(string(data)))
	expectRun(t, h.command("verify-ledger", h.path("edited")), 1, "line 5: mismatched", "line 7: mismatched")
}
