package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/provenance"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A call is a request on its way to one server.
type call struct {
	server *server
	method string
	// tool is the server's own name for the tool, if the method calls one.
	tool string
	// params are as the server gets them, and arguments is their part that may name files.
	params, arguments safejson.Value

	// Call is set once the server's catalog is known.
	policy.Call
	// extend gives the call more time, when it reports progress.
	extend func()

	id      uint64 // of its entry in the ledger
	tainted bool   // guarded by proxy.decisions
}

// name is the tool as the client knows it, or else the method.
func (c *call) name() string {
	if c.method != methodCallTool {
		return c.method
	}
	return effect.Tool{Server: c.server.Name, Name: c.tool}.String()
}

// refuse answers a tool call with a result, which the model sees. The other methods have only errors.
func (c *call) refuse(format string, args ...any) *jsonrpc.Message {
	if c.method != methodCallTool {
		return new(jsonrpc.Failure(jsonrpc.InvalidParams, format, args...))
	}
	text := safejson.Quote(fmt.Sprintf(format, args...))
	return new(jsonrpc.Success(fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}],"isError":true}`, text)))
}

// relay is the one way from the client to a server and back.
func (p *proxy) relay(ctx context.Context, c *call) jsonrpc.Message {
	if refusal := p.admit(c); refusal != nil {
		return *refusal
	}
	for isDecided, isRepeat := false, false; ; {
		catalog, err := c.server.checked(ctx)
		if err != nil {
			return p.failure(c, err)
		}
		if refusal := p.unavailable(c, catalog); refusal != nil {
			return *refusal
		}
		// A repeat in a new session must not spend a second approval.
		if !isDecided {
			p.assess(c, catalog)
			if refusal := p.decide(ctx, c); refusal != nil {
				return *refusal
			}
			isDecided = true
			continue // The tool may have changed while the user was asked.
		}
		response, err := p.forward(ctx, c)
		switch {
		case err == nil:
			return p.deliver(c, response, catalog.tools[c.tool].listsAddresses)
		case isRepeat || !errors.Is(err, upstream.ErrSessionExpired):
			return p.failure(c, err)
		}
		c.server.renew(catalog)
		isRepeat = true
	}
}

func (p *proxy) forward(ctx context.Context, c *call) (jsonrpc.Message, error) {
	ctx, extend, stop := withinIdle(ctx, c.server.CallLimit(), c.server.TotalLimit())
	defer stop()
	c.extend = extend
	defer c.server.followProgress(c)()
	p.memory.Sent(p.request(c))
	return c.server.connection().Call(ctx, c.method, c.params)
}

func (p *proxy) request(c *call) provenance.Request {
	return provenance.Request{Server: c.server.Name, Traits: c.Traits, Effect: c.Effect, Steered: p.isTainted.Load()}
}

// admit applies self-protection, and gives the call its id.
func (p *proxy) admit(c *call) (refusal *jsonrpc.Message) {
	entry := ledger.Entry{Kind: ledger.Call, Server: c.server.Name, Tool: c.name(), Decision: ledger.Allow}
	path, forbidden := p.guard.Find(c.arguments, c.server.pathBases())
	if forbidden {
		entry.Decision, entry.Detail = ledger.Deny, "an argument leads to "+path
	}
	id, proceed := p.record(entry)
	c.id = id
	switch {
	case forbidden:
		return c.refuse("pawl refused %s (call %d): an argument leads to pawl's own files, which no setting or approval allows.", c.name(), c.id)
	case !proceed:
		return unrecorded()
	}
	return nil
}

func unrecorded() *jsonrpc.Message {
	return new(jsonrpc.Failure(jsonrpc.InternalError, "pawl cannot write its ledger, and is set to refuse what it cannot record."))
}

// deliver taints the connection, and only then lets the response go to the client.
func (p *proxy) deliver(c *call, response jsonrpc.Message, listsAddresses bool) jsonrpc.Message {
	if (c.method == methodSubscribe || c.method == methodUnsubscribe) && response.Error == nil {
		return emptySuccess() // Nothing of the server's gets through.
	}
	if response.Result.Get("inputRequests") != nil { // Sampling or elicitation, as revision 2026-07-28 asks for them.
		return jsonrpc.Failure(jsonrpc.MethodNotFound, "server %q asks the client for input, which pawl does not mediate", c.server.Name)
	}
	if !p.addTaint(c, policy.Author(response.Result, c.server.AuthorField)) {
		return *unrecorded()
	}
	p.resources.noteLinks(c.server, response.Result)
	result := provenance.Result{
		Request: p.request(c), Source: fmt.Sprint(c.server.Name, ":", c.id), Arguments: c.arguments, Value: response.Result,
		Failed: response.Error != nil || response.Result.Get("isError").IsTrue(), ListsAddresses: listsAddresses,
	}
	if response.Error != nil {
		result.Value = response.Error
	}
	p.memory.Received(result)
	return response
}

// addTaint notes that something of the call's is about to reach the client, unless it returns false.
func (p *proxy) addTaint(c *call, author string) (proceed bool) {
	if c.server.Trust == proxyconf.Trusted {
		return true
	}
	p.decisions.Lock()
	defer p.decisions.Unlock()
	if c.tainted { // By its progress, which comes before the result that names the author.
		if author != "" {
			p.taint.Attribute(author)
		}
		return true
	}
	_, proceed = p.record(ledger.Entry{Kind: ledger.Taint, Server: c.server.Name, Tool: c.name(), CausedByCall: &c.id})
	if proceed {
		c.tainted = true
		p.isTainted.Store(true)
		p.taint.Add(policy.Source{Tool: effect.Tool{Server: c.server.Name, Name: cmp.Or(c.tool, c.method)}, Call: c.id, Author: author})
	}
	return proceed
}

// failure needs no taint, since an upstream.Fault holds no word of the server's.
func (p *proxy) failure(c *call, err error) jsonrpc.Message {
	if !errors.Is(err, context.Canceled) {
		p.log.printf("%s (call %d): server %q failed: %s", c.name(), c.id, c.server.Name, explain(err))
	}
	return jsonrpc.Failure(jsonrpc.InternalError, "server %q failed: %v", c.server.Name, err)
}
