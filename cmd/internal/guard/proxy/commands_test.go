package proxy_test

import (
	"crypto/rand"
	"errors"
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
	cmd := h.command("serve")
	w := wireTo(t, cmd)
	w.call("a__do", `{"private":"argument"}`)
	w.call("a__send", `{"private":"argument"}`)
	w.ask("tools/call", `{"name":"\u001b[2J"}`)
	w.in.Close()
	must(t, cmd.Wait())
	expectRun(t, h.command("log"), 0, "pinned do of a", "untrusted data from a, call 2", "a__send (external_send) BLOCKED after a:2", "<U+001B>[2J")
	if last, err := h.command("log", "--last", "2").Output(); err != nil || strings.Count(string(last), "\n") != 2 || !strings.HasPrefix(string(last), "    6 ") {
		t.Errorf("the last two: %s, %v", last, err)
	}
	report, err := h.command("verify-ledger").Output()
	must(t, err)
	_, head, ok := strings.Cut(strings.TrimSpace(string(report)), "8 entries, chain intact, head ")
	data, err := os.ReadFile(h.path(ledger.FileName))
	if !ok || err != nil || strings.Contains(string(data), "private") {
		t.Fatalf("%s, %v:\n%s", report, err, data)
	}
	h.write("torn", string(data[:len(data)-9]))
	expectRun(t, h.command("verify-ledger", h.path("torn")), 0, "line 8: torn last line", "7 entries")
	expectRun(t, h.command("verify-ledger", h.path("torn"), "--head", head), 1, "cut short")
	h.write("edited", strings.NewReplacer(`"blocked"`, `"allowed"`, `"taint"`, `"call"`).Replace(string(data)))
	expectRun(t, h.command("verify-ledger", h.path("edited")), 1, "line 5: mismatched", "line 7: mismatched")
}

func TestThirdPartyVerifiesWithThePublicKeyAlone(t *testing.T) {
	t.Parallel()
	sign := func(h *home) (chain, head string) {
		w := ledger.NewWriter(h.path(ledger.FileName))
		defer w.Close()
		_, err := w.Append(ledger.Entry{Kind: ledger.Call, Tool: "a__do"})
		must(t, errors.Join(err, w.Checkpoint()))
		data, err := os.ReadFile(h.path(ledger.FileName))
		signedHead, errHead := os.ReadFile(h.path(ledger.FileName + ledger.HeadSuffix))
		must(t, errors.Join(err, errHead))
		return string(data), string(signedHead)
	}
	owner, auditor := newHome(t, ""), newHome(t, "")
	key, err := owner.command("public-key").Output()
	must(t, err)
	audit := func(chain, head string, status int, want string) {
		t.Helper()
		name := rand.Text()
		if auditor.write(name, chain); head != "" {
			auditor.write(name+ledger.HeadSuffix, head)
		}
		expectRun(t, auditor.command("verify-ledger", auditor.path(name), "--key", strings.TrimSpace(string(key))), status, want)
	}
	early, _ := sign(owner)
	chain, head := sign(owner)
	forged, forgedHead := sign(newHome(t, ""))
	audit(chain, head, 0, "the first 4 signed by")
	audit(early, head, 1, "cut short")
	audit(early, "", 1, "the end may be missing")
	audit(forged, forgedHead, 1, "line 2: forged")

	// A proxy that goes on after the cut does not hide it.
	owner.write(ledger.FileName, early)
	chain, head = sign(owner)
	audit(chain, head, 1, "line 4: cut short")

	must(t, os.Remove(owner.path(ledger.FileName)))
	chain, head = sign(owner)
	audit(chain, head, 0, "it replaces a ledger whose head was")
}
