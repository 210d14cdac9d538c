// Package downstream is the proxy's connection to the agent's MCP client: what is written to it, and
// the two things that pawl asks of it, roots and approvals. It imports jsonrpc and safejson.
package downstream

import (
	"context"
	"io"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A Client is the connection. Its methods may be called concurrently.
type Client struct {
	writing sync.Mutex
	out     io.Writer
	hangUp  func()

	mu           sync.Mutex
	capabilities safejson.Value
	// ready is closed once the client may be sent notifications and requests.
	ready   chan struct{}
	running map[string]context.CancelFunc   // the client's requests, by id
	waiting map[string]chan jsonrpc.Message // pawl's requests, by id
}

// New returns a Client that calls hangUp when out can no longer be written.
func New(out io.Writer, hangUp func()) *Client {
	return &Client{
		out: out, hangUp: hangUp, ready: make(chan struct{}),
		running: map[string]context.CancelFunc{}, waiting: map[string]chan jsonrpc.Message{},
	}
}

// Write sends one encoded message.
func (c *Client) Write(line safejson.Value) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(line, '\n')); err != nil {
		c.hangUp()
	}
}

// Declare notes the capabilities from the client's handshake.
func (c *Client) Declare(capabilities safejson.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.capabilities = capabilities
}

func (c *Client) capability(name string) safejson.Value {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.capabilities.Get(name)
}

// SetReady ends the handshake.
func (c *Client) SetReady() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isReady() {
		close(c.ready)
	}
}

func (c *Client) isReady() bool {
	select {
	case <-c.ready:
		return true
	default:
		return false
	}
}

// Notify sends a notification, unless the handshake is still going on.
func (c *Client) Notify(method string, params safejson.Value) {
	if c.isReady() {
		c.Write(jsonrpc.Message{Method: method, Params: params}.Encode())
	}
}

// Begin registers one of the client's requests so that it can be cancelled, until end is called.
func (c *Client) Begin(ctx context.Context, id safejson.Value) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	key := jsonrpc.Key(id)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running[key] = cancel
	return ctx, func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.running, key)
	}
}

// Cancel cancels one of the client's requests.
func (c *Client) Cancel(id safejson.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, ok := c.running[jsonrpc.Key(id)]; ok {
		cancel()
	}
}
