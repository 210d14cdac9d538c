package proxy

import (
	"context"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func (p *proxy) listTools(ctx context.Context) jsonrpc.Message {
	servers := p.servers.all()
	lists := make([][]safejson.Value, len(servers))
	inParallel(servers, func(i int, s *server) {
		c, err := s.checked(ctx)
		if err != nil {
			p.log.printf("server %q is left out of tools/list: %s", s.Name, explain(err))
			return
		}
		lists[i] = c.definitions(s)
	})
	return listing("tools", slices.Concat(lists...))
}

// callTool passes a call through self-protection, the profile, the flow policy, approval, forwarding and tainting.
func (p *proxy) callTool(ctx context.Context, request jsonrpc.Message) jsonrpc.Message {
	name := request.Params.Get("name").Text()
	tool := p.split(name)
	s := p.server(tool.Server)
	if s == nil {
		p.record(ledger.Entry{Kind: ledger.Call, Server: tool.Server, Tool: name, Decision: ledger.Deny, Detail: "no such server is connected"})
		return unknownTool(name)
	}
	c := &call{
		server: s, tool: tool.Name, method: request.Method,
		params: request.Params.With("name", safejson.Quote(tool.Name)), arguments: request.Params.Get("arguments"),
	}
	if kind := c.arguments.Kind(); kind > safejson.Null && kind != safejson.Object {
		return jsonrpc.Failure(jsonrpc.InvalidParams, "the arguments of a tool must be an object")
	}
	return p.relay(ctx, c)
}

func unknownTool(name string) jsonrpc.Message {
	return jsonrpc.Failure(jsonrpc.InvalidParams, "unknown tool %.200q", name)
}

// unavailable returns why a catalog does not let a call through, or nil.
func (p *proxy) unavailable(c *call, catalog *catalog) *jsonrpc.Message {
	withheld := func(reason pin.Reason) *jsonrpc.Message {
		return c.refuse("pawl withholds %s (%s). Ask your operator to review it with `pawl proxy repin %s`.", c.name(), reason, c.server.Name)
	}
	tool, known := catalog.tools[c.tool]
	hold, held := catalog.withheld[c.tool]
	switch {
	case catalog.wholeServerHeld:
		return withheld(pin.VersionChanged)
	case c.method != methodCallTool:
		return nil
	case !known:
		return new(unknownTool(c.name()))
	case held:
		return withheld(hold.Reason)
	case tool.excludedBy != "":
		return p.refuseByProfile(c, tool.excludedBy)
	case tool.needsTasks:
		return c.refuse("pawl refused %s: %s.", c.name(), tool.whyUnlisted())
	}
	return nil
}
