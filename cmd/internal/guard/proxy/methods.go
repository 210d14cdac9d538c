package proxy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	methodCallTool    = "tools/call"
	methodGetPrompt   = "prompts/get"
	methodComplete    = "completion/complete"
	methodSubscribe   = "resources/subscribe"
	methodUnsubscribe = "resources/unsubscribe"
)

// handle answers one request. A method that is not listed here reaches no server.
func (p *proxy) handle(ctx context.Context, request jsonrpc.Message) jsonrpc.Message {
	params := request.Params
	if params.HasLookalike("name", "arguments", "uri", "ref", "task", "_meta") {
		return jsonrpc.Failure(jsonrpc.InvalidParams, "pawl refused the call: %v", safejson.ErrLookalikeKey)
	}
	if params.Get("task").Kind() > safejson.Null {
		return jsonrpc.Failure(jsonrpc.MethodNotFound, "pawl does not mediate tasks")
	}
	switch request.Method {
	case "initialize":
		return p.initialize(params)
	case "ping", "logging/setLevel": // pawl sends only its own few warnings.
		return emptySuccess()
	case "tools/list":
		return p.listTools(ctx)
	case methodCallTool:
		return p.callTool(ctx, request)
	case promptList.method:
		return p.listPrompts(ctx)
	case methodGetPrompt:
		return p.getPrompt(ctx, request)
	case resourceList.method:
		return listing(resourceList.key, p.listResources(ctx, forClient))
	case templateList.method:
		return listing(templateList.key, p.listTemplates(ctx, forClient))
	case "resources/read", methodSubscribe, methodUnsubscribe:
		return p.useResource(ctx, request)
	case methodComplete:
		return p.complete(ctx, request)
	}
	return jsonrpc.Failure(jsonrpc.MethodNotFound, "pawl does not mediate %.100q", request.Method)
}

func emptySuccess() jsonrpc.Message { return jsonrpc.Success(safejson.Value("{}")) }

// listing returns a whole list as one page.
func listing(key string, items []safejson.Value) jsonrpc.Message {
	return jsonrpc.Success(safejson.Value(nil).With(key, safejson.List(items)))
}

func (p *proxy) initialize(params safejson.Value) jsonrpc.Message {
	protocol := params.Get("protocolVersion").Text()
	if !upstream.Speaks(protocol) {
		protocol = upstream.LatestProtocol
	}
	result := safejson.Value(fmt.Sprintf(`{"protocolVersion":%q,"capabilities":%s,"serverInfo":%s}`, protocol, p.capabilities(), upstream.Identity()))
	instructions := slices.Clone(p.leftOut)
	for _, s := range p.servers.all() {
		if notice := s.latest().notice(s.Name); notice != "" {
			instructions = append(instructions, notice)
		}
		if c := s.latest(); c.serves(pin.Instructions) {
			instructions = append(instructions, fmt.Sprintf("From the server whose tools start with %s%s:\n\n%s", s.Name, effect.Separator, c.info.Instructions))
		}
	}
	if len(instructions) > 0 {
		result = result.With("instructions", safejson.Quote(strings.Join(instructions, "\n\n")))
	}
	return jsonrpc.Success(result)
}

func (p *proxy) capabilities() safejson.Value {
	changing := safejson.Value(`{"listChanged":true}`)
	capabilities := safejson.Value(`{"logging":{}}`).With("tools", changing)
	if len(p.offering("prompts")) > 0 {
		capabilities = capabilities.With("prompts", changing)
	}
	if len(p.offering("completions")) > 0 {
		capabilities = capabilities.With("completions", safejson.Value("{}"))
	}
	if servers := p.offering("resources"); len(servers) > 0 {
		subscribe := slices.ContainsFunc(servers, func(s *server) bool {
			return s.latest().info.Capabilities.Get("resources").Get("subscribe").IsTrue()
		})
		capabilities = capabilities.With("resources", changing.With("subscribe", fmt.Append(nil, subscribe)))
	}
	return capabilities
}

func (p *proxy) listPrompts(ctx context.Context) jsonrpc.Message {
	var prompts []safejson.Value
	for s, prompt := range p.gather(ctx, promptList, forClient) {
		if name := prompt.Get("name").Text(); p.split(name).Server != s.Name {
			p.log.printf("the prompt %q of server %q is left out: %v", name, s.Name, errCollision)
			continue
		}
		prompts = append(prompts, prompt)
	}
	return listing(promptList.key, prompts)
}

// toPrompt returns the server of the prompt that an object names, and the object as that server knows it.
func (p *proxy) toPrompt(named safejson.Value) (*server, safejson.Value) {
	prompt := p.split(named.Get("name").Text())
	return p.server(prompt.Server), named.With("name", safejson.Quote(prompt.Name))
}

func (p *proxy) getPrompt(ctx context.Context, request jsonrpc.Message) jsonrpc.Message {
	s, params := p.toPrompt(request.Params)
	if s == nil {
		return jsonrpc.Failure(jsonrpc.InvalidParams, "unknown prompt %.200q", request.Params.Get("name").Text())
	}
	return p.relay(ctx, &call{server: s, method: request.Method, params: params, arguments: params.Get("arguments")})
}

func (p *proxy) complete(ctx context.Context, request jsonrpc.Message) jsonrpc.Message {
	var s *server
	ref := request.Params.Get("ref")
	switch ref.Get("type").Text() {
	case "ref/prompt":
		s, ref = p.toPrompt(ref)
	case "ref/resource":
		s, ref = p.toResource(ctx, ref)
	}
	if s == nil {
		return jsonrpc.Failure(jsonrpc.InvalidParams, "the reference names no known prompt or resource")
	}
	params := request.Params.With("ref", ref)
	return p.relay(ctx, &call{server: s, method: request.Method, params: params, arguments: params})
}
