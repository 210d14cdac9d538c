package proxy

import (
	"fmt"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/approval"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/flow"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
)

// decide applies the flow policy and approvals to a tool call, and returns its refusal or nil.
func (p *proxy) decide(c *call, rule flow.Rule) (refusal *jsonrpc.Message) {
	if rule.Class == flow.None {
		return nil
	}
	p.decisions.Lock()
	defer p.decisions.Unlock()
	decision := flow.Decide(&p.taint, flow.Call{
		Rule: rule, Mode: p.config.Flow.Of(rule.Class), RecipientFields: c.server.RecipientFields, Arguments: c.arguments,
	})
	entry := p.flowEntry(c, rule.Class, decision)
	if _, proceed := p.record(entry); !proceed {
		return unrecorded()
	}
	switch decision.Outcome {
	case flow.Allowed, flow.AllowedByAuthorMatch, flow.AllowedByDestination:
		return nil
	case flow.Escalated:
		return p.escalate(c, entry)
	default:
		return refuseFlow(entry, "Do not retry or work around this; tell your operator.")
	}
}

func (p *proxy) flowEntry(c *call, class flow.Class, decision flow.Decision) ledger.Entry {
	entry := ledger.Entry{
		Kind: ledger.Flow, Tool: c.name(), CausedByCall: &c.id, SinkClass: class, Outcome: decision.Outcome,
		TaintedBy: []string{}, TaintCount: p.taint.Count(), MatchedAuthor: decision.Author,
	}
	for _, source := range p.taint.Sources() {
		entry.TaintedBy = append(entry.TaintedBy, source.String())
	}
	if decision.Outcome == flow.AllowedByAuthorMatch {
		entry.AgreeingSources = p.taint.Count()
	}
	var reasons []string
	for _, reason := range decision.Reasons {
		reasons = append(reasons, string(reason))
	}
	entry.Reason = strings.Join(reasons, ", ")
	return entry
}

func (p *proxy) escalate(c *call, decided ledger.Entry) (refusal *jsonrpc.Message) {
	tool := flow.Tool{Server: c.server.Name, Name: c.tool}
	granted, err := p.approvals.Spend(approval.NewRequest(c.id, tool, decided.SinkClass, c.arguments))
	entry := ledger.Entry{Kind: ledger.Approval, CausedByCall: &c.id, SinkClass: decided.SinkClass, Granted: &granted}
	if err != nil {
		entry.Detail = "the approval store failed"
		p.log.printf("warning: no approval can be used: %v", err)
	}
	switch _, proceed := p.record(entry); {
	case !proceed:
		return unrecorded()
	case granted:
		return nil
	}
	return refuseFlow(decided, fmt.Sprintf(
		"It needs approval: ask your operator to run `pawl proxy approve %d` in their own terminal, then repeat this call unchanged."+
			" (`pawl proxy approve %s` allows any one call of the class.)", c.id, decided.SinkClass))
}

// refuseFlow names the class and the sources, and nothing that they said.
func refuseFlow(decided ledger.Entry, advice string) *jsonrpc.Message {
	grounds := fmt.Sprintf("its class is %s, and this connection has read untrusted data from %s",
		decided.SinkClass, ledger.NameSources(decided.TaintedBy, decided.TaintCount))
	if decided.Reason != "" {
		grounds += "; no exemption holds (" + decided.Reason + ")"
	}
	return new(jsonrpc.Failure(jsonrpc.InvalidParams, "pawl refused %s (call %d): %s. %s", decided.Tool, *decided.CausedByCall, grounds, advice))
}
