package upstream

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/cmd/internal/version"
)

const (
	// LatestProtocol is the newest revision of MCP that has a handshake.
	LatestProtocol = "2025-11-25"
	// ToolsChanged is the notification that a list of tools is out of date.
	ToolsChanged = "notifications/tools/list_changed"
	// RootsChanged is the notification that the client's roots are out of date.
	RootsChanged = "notifications/roots/list_changed"

	methodInitialize = "initialize"
	maxPages         = 1000
	maxListBytes     = 64 << 20
)

// Speaks reports whether pawl speaks a revision of MCP.
func Speaks(protocol string) bool {
	return slices.Contains([]string{LatestProtocol, "2025-06-18", "2025-03-26", "2024-11-05"}, protocol)
}

// Identity is how pawl introduces itself to clients and servers.
func Identity() safejson.Value {
	return safejson.Value(`{"name":"pawl"}`).With("version", safejson.Quote(version.String()))
}

// Info is what a server says of itself.
type Info struct {
	Version      string
	Instructions string
	Capabilities safejson.Value
}

// Has reports whether the server declares a capability.
func (i Info) Has(capability string) bool {
	return i.Capabilities.Get(capability).Kind() == safejson.Object
}

// Initialize starts a session.
func (c *Client) Initialize(ctx context.Context) (Info, error) {
	capabilities := "{}"
	if c.options.Roots != nil {
		capabilities = `{"roots":{"listChanged":true}}`
	}
	params := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":%s,"clientInfo":%s}`, LatestProtocol, capabilities, Identity())
	response, err := c.Call(ctx, methodInitialize, params)
	if err != nil {
		return Info{}, err
	}
	if response.Error != nil {
		return Info{}, refusal(methodInitialize, response)
	}
	protocol := response.Result.Get("protocolVersion").Text()
	if !Speaks(protocol) {
		return Info{}, &Fault{"it speaks no revision of MCP that pawl does", fmt.Errorf("it chose %.40q", protocol)}
	}
	if err := c.transport.establish(ctx, protocol); err != nil {
		return Info{}, err
	}
	return Info{
		Version:      response.Result.Get("serverInfo").Get("version").Text(),
		Instructions: response.Result.Get("instructions").Text(),
		Capabilities: response.Result.Get("capabilities"),
	}, nil
}

// initialized ends the handshake.
func initialized() jsonrpc.Message { return jsonrpc.Message{Method: "notifications/initialized"} }

// Tools returns the definitions of the server's tools.
func (c *Client) Tools(ctx context.Context, info Info) ([]safejson.Value, error) {
	if !info.Has("tools") {
		return nil, nil
	}
	return c.List(ctx, "tools/list", "tools")
}

// List returns the items under key from every page of a list. A server that lacks the method has none.
func (c *Client) List(ctx context.Context, method, key string) ([]safejson.Value, error) {
	var items []safejson.Value
	params, size := safejson.Value("{}"), 0
	for page := 0; page < maxPages && size < maxListBytes; page++ {
		response, err := c.Call(ctx, method, params)
		switch {
		case err != nil:
			return nil, err
		case page == 0 && string(response.Error.Get("code")) == fmt.Sprint(jsonrpc.MethodNotFound):
			return nil, nil
		case response.Error != nil:
			return nil, refusal(method, response)
		}
		items, size = slices.AppendSeq(items, response.Result.Get(key).Elements()), size+len(response.Result)
		cursor := response.Result.Get("nextCursor")
		if cursor.Text() == "" {
			return items, nil
		}
		params = params.With("cursor", cursor)
	}
	return nil, &Fault{text: fmt.Sprintf("its %s runs past %d pages or %d MiB", method, maxPages, maxListBytes>>20)}
}

func refusal(method string, response jsonrpc.Message) error {
	return &Fault{"it refused " + method, errors.New(response.Error.Get("message").Text())}
}
