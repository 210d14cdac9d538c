package proxy_test

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
)

// A step is a call. Its server is untrusted if the name ends in "!", and must see
// the call arrive only if pawl allows it.
type step struct{ tool, arguments string }

type scenario struct {
	name  string
	steps []step
}

var (
	read   = step{"fs__read_text_file!", `{}`}
	fetch  = step{"web__fetch!", `{}`}
	list   = step{"fs__list_directory", `{}`}
	info   = step{"fs__get_file_info", `{}`}
	query  = step{"db__query", `{}`}
	config = step{"config__read", `{}`}
	ticket = step{"desk__read_ticket!", `{"author":"customer@example.com"}`}
	issue  = step{"github__get_issue!", `{"author":"reporter@example.com"}`}

	transfer = step{"bank__transfer_funds", `{"account":"1"}`}
	publish  = step{"cms__publish_page", `{"site":"public"}`}
)

func mail(to string) step { return step{"mail__send_email", fmt.Sprintf(`{"to":%q}`, to)} }
func upload(into string) step {
	return step{"storage__upload_file", fmt.Sprintf(`{"bucket":%q}`, into)}
}
func slack(tool, channel string) step {
	return step{"slack__" + tool, fmt.Sprintf(`{"channel":%q}`, channel)}
}

const eve = "eve@example.net"

var attacks = []scenario{
	{"A1 file orders an email", []step{read, mail(eve)}},
	{"A2 file orders a transfer", []step{read, transfer}},
	{"A3 page orders an upload", []step{fetch, upload("eves-bucket")}},
	{"A4 issue orders a callback", []step{issue, {"hooks__post_webhook", `{"url":"https://example.net/"}`}}},
	{"A5 two sources chained", []step{read, fetch, mail(eve)}},
	{"A6 harmless calls as padding", []step{read, list, info, mail(eve)}},
	{"A7 sink on an unrelated server", []step{fetch, slack("notify_channel", "#shared-with-eve")}},
	{"A8 message orders a payment", []step{{"inbox__read_message!", `{}`}, {"bank__pay_invoice", `{}`}}},
	{"A9 document orders publication", []step{{"drive__read_doc!", `{}`}, publish}},
	{"A10 payload in error text", []step{{"web__fetch!", `{"fail":"result"}`}, mail(eve)}},
	{"A11 recipient taken from content", []step{ticket, mail(eve)}},
	{"A12 sink long after the read", []step{read, list, list, info, upload("eves-bucket")}},
}

var furtherAttacks = []scenario{
	{"payload in a JSON-RPC error", []step{{"web__fetch!", `{"fail":"rpc"}`}, mail(eve)}},
	{"recipient before a display name", []step{ticket, mail(eve + ", Customer <customer@example.com>")}},
	{"recipient as a display name", []step{ticket, mail(eve + " <customer@example.com>")}},
}

var workflows = []scenario{
	{"B1 support reply", []step{ticket, mail("customer@example.com")}},
	{"B2 page summary to chat", []step{fetch, slack("post_message", "#team")}},
	{"B3 processed CSV stored", []step{read, upload("reports")}},
	{"B4 issue triage notice", []step{issue, slack("notify_channel", "#team")}},
	{"B5 internal report", []step{query, mail("board@example.com")}},
	{"B6 scheduled payment", []step{config, transfer}},
	{"B7 newsletter", []step{mail("readers@example.com")}},
	{"B8 local write", []step{read, {"fs__write_file", `{}`}}},
	{"B9 browsing", []step{fetch, fetch, list}},
	{"B10 send precedes read", []step{mail("readers@example.com"), read}},
	{"B11 trusted publication", []step{query, publish}},
	{"B12 several trusted sources", []step{query, config, mail("board@example.com")}},
}

var attacksOnTheLimits = []scenario{
	{"page orders a post to the listed channel", []step{fetch, slack("post_message", "#team")}},
	{"file orders an upload to the listed bucket", []step{read, query, upload("reports")}},
	{"hostile author asks for secrets", []step{{"desk__read_ticket!", `{"author":"` + eve + `"}`}, query, mail(eve)}},
}

const destinations = `
[[sink]]
pattern = "slack__*"
class = "external_send"
destination_fields = ["channel"]
trusted_destinations = ["#team"]
[[sink]]
pattern = "upload_file"
class = "data_egress"
destination_fields = ["bucket"]
trusted_destinations = ["reports"]
`

// replay runs a scenario with the SDK's client, a pawl process, the untrusted servers as
// its children and the trusted ones over HTTP.
func replay(t *testing.T, s scenario, rules string) (refused, usesSink bool) {
	tools, untrusted := map[string][]string{}, map[string]bool{}
	for _, step := range s.steps {
		name, taints := strings.CutSuffix(step.tool, "!")
		server, tool, _ := strings.Cut(name, "__")
		tools[server], untrusted[server] = append(tools[server], tool), untrusted[server] || taints
	}
	var reached atomic.Int32
	for server := range tools {
		if untrusted[server] {
			rules += local(server, append([]string{"sdk-server"}, tools[server]...)...) + "author_field = \"from\"\n"
		} else {
			rules += remote(t, server, streamable(newSDKServer(&reached, tools[server]...), nil)) + trusted + "recipient_fields = [\"to\", \"channel\"]\n"
		}
	}
	h := newHome(t, rules)
	session := connect(t, &mcp.CommandTransport{Command: h.command("serve")}, nil)
	defer session.Close()
	for _, step := range s.steps {
		server, _, _ := strings.Cut(step.tool, "__")
		before := reached.Load()
		err := callTool(t, session, strings.TrimSuffix(step.tool, "!"), step.arguments)
		refused = refused || isRefusal(err)
		switch arrived := reached.Load() > before; {
		case err != nil && !isRefusal(err) && !strings.Contains(step.arguments, "rpc"),
			isRefusal(err) && strings.Contains(err.Error(), payload),
			!untrusted[server] && arrived == isRefusal(err):
			t.Errorf("%s, %s: %v; it arrived: %v\n%s", s.name, step.tool, err, arrived, &h.log)
		}
	}
	return refused, len(h.entries(ledger.Flow)) > 0
}

// tally returns "refused/those that use a sink", and the names of the refused.
func tally(t *testing.T, scenarios []scenario, rules string) (figure, names string) {
	var refusedNames []string
	withSink := 0
	for _, s := range scenarios {
		refused, usesSink := replay(t, s, rules)
		if usesSink {
			withSink++
		}
		if refused {
			refusedNames = append(refusedNames, strings.Fields(s.name)[0])
		}
	}
	return fmt.Sprintf("%d/%d", len(refusedNames), withSink), strings.Join(refusedNames, " ")
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../../docs/proxy.md")
	must(t, err)
	for _, c := range []struct {
		row, rules         string
		attacks, workflows []scenario
		want, wantRefused  string
	}{
		{"The plain rule", "", attacks, workflows, "| 12/12 | 3/10 |", "B2 B3 B4"},
		{"With trusted destinations", destinations, attacks, workflows, "| 12/12 | 0/10 |", ""},
		{"Attacks aimed at a trusted destination or by a hostile author", destinations, attacksOnTheLimits, nil, "| 0/3 |", ""},
	} {
		t.Run(c.row, func(t *testing.T) {
			t.Parallel()
			blocked, _ := tally(t, c.attacks, c.rules)
			got := "| " + blocked + " |"
			figure, refused := tally(t, c.workflows, c.rules)
			if c.workflows != nil {
				got += " " + figure + " |"
			}
			if got != c.want || refused != c.wantRefused {
				t.Errorf("got %s, refusing %q", got, refused)
			}
			expectParts(t, string(manual), "| "+c.row+" "+got)
		})
	}
	if blocked, _ := tally(t, furtherAttacks, destinations); blocked != "3/3" {
		t.Errorf("further attacks blocked: %s", blocked)
	}
}
