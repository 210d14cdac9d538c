package proxy_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/approval"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
)

// A model is the policy, written again from the manual without the product's code.
type model struct {
	authors []string // of every untrusted result, "" for none
	grants  map[effect.Class]bool
}

// passes returns the grounds on which a sink goes through, or "".
func (m *model) passes(class effect.Class, to string, needsApproval bool) string {
	switch {
	case len(m.authors) == 0:
		return "allowed"
	case class == effect.ExternalSend && !slices.ContainsFunc(m.authors, func(author string) bool { return author != to }):
		return "allowedbyauthormatch"
	case class == effect.DataEgress && to == "listed@example.com":
		return "allowedbydestination"
	case needsApproval && m.grants[class]:
		m.grants[class] = false
		return "approved"
	}
	return ""
}

// loggedGrounds returns what the ledger says, for each sink in turn, in the model's words.
func loggedGrounds(h *home) (grounds []string) {
	for _, entry := range h.entries("") {
		switch {
		case entry.Kind == ledger.Flow && strings.HasPrefix(string(entry.Outcome), "allowed"):
			grounds = append(grounds, string(entry.Outcome))
		case entry.Kind == ledger.Flow:
			grounds = append(grounds, "")
		case entry.Kind == ledger.Approval && *entry.Granted:
			grounds[len(grounds)-1] = "approved"
		}
	}
	return grounds
}

func TestNoSinkPassesAfterTaintWithoutLoggedGrounds(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			for _, grounds := range randomSession(t, rand.New(rand.NewPCG(seed, 0))) {
				seen[grounds]++
			}
		})
	}
	if len(seen) != 5 {
		t.Errorf("the sequences did not reach every outcome: %v", seen)
	}
}

func randomSession(t *testing.T, random *rand.Rand) (want []string) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	sinks := map[effect.Class]string{effect.PaymentTransfer: "pay", effect.ExternalSend: "send", effect.DataEgress: "upload"}
	modes, config := map[effect.Class]string{}, "[flow]\n"
	classes := slices.Sorted(maps.Keys(sinks))
	for _, class := range classes {
		modes[class] = pick("deny", "require_approval")
		config += fmt.Sprintf("%s = %q\n", class, modes[class])
	}
	var reached atomic.Int32
	const fields = "author_field = \"from\"\nrecipient_fields = [\"to\"]\n"
	h := newHome(t, config+
		"[[sink]]\npattern = \"upload\"\nclass = \"data_egress\"\ndestination_fields = [\"to\"]\ntrusted_destinations = [\"listed@example.com\"]\n"+
		remote(t, "own", streamable(newSDKServer(&reached, "read", "pay", "send", "upload"), nil))+fields+trusted+
		remote(t, "wild", streamable(newSDKServer(&reached, "read", "pay", "send", "upload"), nil))+fields)
	w, m := h.wire(), model{grants: map[effect.Class]bool{}}
	for range 25 {
		class, tool := classes[random.IntN(3)], pick("read", "sink", "sink", "grant")
		if tool == "grant" {
			must(t, approval.Open(h.folder).GrantClass(class))
			m.grants[class] = true
			continue
		}
		server, to := pick("own", "own", "wild"), pick("kim@example.com", "listed@example.com", eve)
		author, fail := pick("kim@example.com", "kim@example.com", "kim@example.com", eve, ""), pick("", "", "", "result", "rpc")
		passes := true
		if tool == "read" {
			to = "" // A recipient would make it a sink.
		} else {
			grounds := m.passes(class, to, modes[class] == "require_approval")
			tool, passes, want = sinks[class], grounds != "", append(want, grounds)
		}
		before := reached.Load()
		response := w.call(server+"__"+tool, fmt.Sprintf(`{"to":%q,"author":%q,"fail":%q}`, to, author, fail))
		if arrived := reached.Load() > before; arrived != passes {
			t.Fatalf("%s__%s to %s after %q: %s", server, tool, to, m.authors, response)
		}
		if fail == "rpc" {
			author = ""
		}
		if passes && server == "wild" {
			m.authors = append(m.authors, author)
		}
	}
	if got := loggedGrounds(h); !slices.Equal(got, want) {
		t.Errorf("the ledger has %q, want %q", got, want)
	}
	return want
}

// Sinks and reads are in flight together. Whichever sink is sent after a result has arrived is refused.
func TestDeliveredResultAlwaysTaints(t *testing.T) {
	t.Parallel()
	for range 10 {
		h := newHome(t, raw("wild")+raw("own")+trusted)
		w := h.wire()
		var early, late []string
		for range 10 {
			early = append(early, w.start("tools/call", toolCall("own__send", "{}")), w.start("tools/call", toolCall("wild__do", "{}")))
		}
		expectResult(t, w.next("id", early[1]))
		for range 10 {
			late = append(late, w.start("tools/call", toolCall("own__send", "{}")))
		}
		for _, id := range late {
			expectRefusal(t, w.next("id", id), "external_send", "wild:")
		}
		tainted := false
		for _, entry := range h.entries("") {
			tainted = tainted || entry.Kind == ledger.Taint
			if entry.Kind == ledger.Flow && tainted != (entry.Outcome == policy.Blocked) {
				t.Fatalf("tainted is %v at %+v", tainted, entry)
			}
		}
	}
}

func TestTwoProxiesSpendOneApprovalOnce(t *testing.T) {
	t.Parallel()
	h := newHome(t, "[flow]\nexternal_send = \"require_approval\"\n"+raw("a"))
	proxies := []*wire{wireTo(t, h.command("serve")), wireTo(t, h.command("serve"))}
	for _, w := range proxies {
		expectResult(t, w.call("a__do", "{}"))
	}
	for range 10 {
		must(t, approval.Open(h.folder).GrantClass(effect.ExternalSend))
		ids := []string{proxies[0].start("tools/call", toolCall("a__send", "{}")), proxies[1].start("tools/call", toolCall("a__send", "{}"))}
		first, second := proxies[0].next("id", ids[0]), proxies[1].next("id", ids[1])
		if (refusalIn(first) == "") == (refusalIn(second) == "") {
			t.Fatalf("%s\n%s", first, second)
		}
	}
	if n := len(h.entries(ledger.Approval)); n != 20 {
		t.Errorf("%d approval entries", n)
	}
}
