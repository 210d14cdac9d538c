package proxy

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/approval"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/provenance"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const doNotRetry = "Do not retry or work around this; tell your operator."

// assess works out what a call can do. A resource or a prompt is judged like a tool that reads.
func (p *proxy) assess(c *call, catalog *catalog) {
	tool, arguments := catalog.tools[c.tool], c.arguments
	switch c.method {
	case methodCallTool:
	case methodComplete:
		argument := c.params.Get("argument")
		arguments = c.params.Get("context").Get("arguments").With(argument.Get("name").Text(), safejson.Quote(argument.Get("value").Text()))
		fallthrough
	default:
		tool.traits = effect.Describe(effect.Tool{Name: "read"}, nil)
	}
	bases := c.server.pathBases()
	c.Call = policy.Call{
		Server: c.server.Name, Rule: tool.rule, Traits: tool.traits, RecipientFields: c.server.RecipientFields, Arguments: arguments,
		Effect: tool.traits.Of(arguments, func(path string) []string { return p.guard.Places(path, bases) }),
	}
	c.Mode = p.config.Flow.Of(c.Class())
}

// decide applies the server's profile, the flow policy and approvals, and returns a refusal or nil.
func (p *proxy) decide(ctx context.Context, c *call) (refusal *jsonrpc.Message) {
	if key := c.server.profile.Forbids(c.Call, c.server.pathBases()); key != "" {
		return p.refuseByProfile(c, key)
	}
	if c.Class() == effect.None {
		return nil
	}
	entry, recorded := p.decideFlow(c)
	switch {
	case !recorded:
		return unrecorded()
	case entry.Outcome == policy.Escalated:
		return p.escalate(ctx, c, entry)
	case entry.Outcome == policy.Blocked:
		return refuseFlow(c, entry, doNotRetry)
	}
	return nil
}

func (p *proxy) refuseByProfile(c *call, key string) *jsonrpc.Message {
	p.record(ledger.Entry{Kind: ledger.Profile, Server: c.server.Name, Tool: c.name(), CausedByCall: &c.id, Decision: ledger.Deny, Reason: key})
	hint := ""
	if key == "paths" {
		hint = " A relative path must stay inside from every folder that the server knows, so write it in full."
	}
	return c.refuse("pawl refused %s (call %d): %q in its server's profile does not allow it.%s", c.name(), c.id, key, hint)
}

func (p *proxy) decideFlow(c *call) (entry ledger.Entry, recorded bool) {
	entry = ledger.Entry{Kind: ledger.Flow, Tool: c.name(), CausedByCall: &c.id, SinkClass: c.Class(), TaintedBy: []string{}}
	p.decisions.Lock()
	defer p.decisions.Unlock()
	var origins provenance.Origins
	if p.taint.Count() > 0 {
		prompts, err := p.prompts.Load(time.Now())
		if err != nil {
			p.log.printf("warning: no typed destination can be used: %v", err)
		}
		origins = provenance.NewOrigins(&p.memory, prompts, &p.allowance, time.Now())
		entry.Carries = p.memory.Carried(c.Effect.Arguments)
	}
	decision := policy.Decide(&p.taint, origins, c.Call)
	entry.Outcome, entry.TaintCount, entry.MatchedAuthor = decision.Outcome, p.taint.Count(), decision.Author
	for _, source := range p.taint.Sources() {
		entry.TaintedBy = append(entry.TaintedBy, source.String())
	}
	if decision.Outcome == policy.AllowedByAuthorMatch {
		entry.AgreeingSources = p.taint.Count()
	}
	var reasons []string
	for _, reason := range decision.Reasons {
		reasons = append(reasons, string(reason))
	}
	entry.Reason = strings.Join(reasons, ", ")
	_, recorded = p.record(entry)
	return entry, recorded
}

// escalate spends a grant from the terminal if there is one, and otherwise asks in the client if it can.
func (p *proxy) escalate(ctx context.Context, c *call, decided ledger.Entry) (refusal *jsonrpc.Message) {
	tool := effect.Tool{Server: c.server.Name, Name: cmp.Or(c.tool, c.method)}
	request := approval.NewRequest(c.id, tool, decided.SinkClass, c.arguments)
	if c.method == methodGetPrompt {
		request = approval.NewRequest(c.id, tool, decided.SinkClass, c.params.Without(func(key string) bool { return key == "_meta" }))
	}
	request.Grounds = decided.Grounds()
	granted, err := p.approvals.Spend(request)
	entry := ledger.Entry{Kind: ledger.Approval, CausedByCall: &c.id, SinkClass: decided.SinkClass, Granted: &granted}
	if err != nil {
		entry.Detail = "the approval store failed"
		p.log.printf("warning: no approval can be used: %v", err)
	}
	answered := false
	if !granted && c.method != methodComplete { // A client asks for completions at every key stroke.
		if granted, answered = p.client.Confirm(ctx, request.Question()); answered {
			entry.Detail = "answered in the client"
		}
	}
	switch _, proceed := p.record(entry); {
	case !proceed:
		return unrecorded()
	case granted:
		return nil
	case answered:
		return refuseFlow(c, decided, "The user was asked, and declined. Do not retry or work around this.")
	}
	return refuseFlow(c, decided, fmt.Sprintf(
		"It needs approval: ask your operator to run `pawl proxy approve %d` in their own terminal, then repeat this call unchanged."+
			" (`pawl proxy approve %s` allows any one call of the class.)", c.id, decided.SinkClass))
}

func refuseFlow(c *call, decided ledger.Entry, advice string) *jsonrpc.Message {
	return c.refuse("pawl refused %s (call %d): its class is %s, and %s %s", decided.Tool, c.id, decided.SinkClass, decided.Grounds(), advice)
}
