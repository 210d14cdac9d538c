package proxy_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/approval"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
)

func TestStateSurvivesBeingKilled(t *testing.T) {
	t.Parallel()
	h := newHome(t, "[flow]\nexternal_send = \"require_approval\"\n"+raw("a"))
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 12 {
		cmd := h.command("serve")
		w := wireTo(t, cmd) // It starts only if the pins load.
		expectResult(t, w.call("a__do", "{}"))
		go func() {
			// Each pair of calls writes the pins, the approvals and the ledger.
			for i := range 500 {
				const call = `{"jsonrpc":"2.0","id":"%s%d","method":"tools/call","params":%s}` + "\n"
				change := fmt.Sprintf(`{"tools":[{"name":"do"},{"name":"send"},{"name":"new%d_%d"}]}`, round, i)
				lines := fmt.Sprintf(call, "d", i, toolCall("a__do", change)) + fmt.Sprintf(call, "s", i, toolCall("a__send", "{}"))
				if _, err := io.WriteString(w.in, lines); err != nil {
					return
				}
				time.Sleep(time.Millisecond)
			}
		}()
		w.next("id", `"s0"`)
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		must(t, cmd.Process.Kill())
		_, err := cmd.Process.Wait()
		must(t, err)
		must(t, approval.Open(h.folder).GrantClass(effect.DataEgress))
		expectRun(t, h.command("verify-ledger"), 0, "chain intact")
	}
	if len(h.entries(ledger.Approval)) < 12 || len(h.entries(ledger.Metadata)) < 3 {
		t.Error("the proxies were killed before they wrote anything")
	}
}
