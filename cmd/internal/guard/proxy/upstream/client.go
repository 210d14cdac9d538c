// Package upstream is the proxy's MCP client, over stdio or streamable HTTP.
// It passes payloads as raw JSON, and imports jsonrpc, safejson and oauth.
package upstream

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/oauth"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// courtesyTimeout limits a message that nobody waits for, such as a cancellation.
const courtesyTimeout = 2 * time.Second

// An Endpoint says how to reach a server: by Command or by URL.
type Endpoint struct {
	Command string
	Args    []string
	// Env is added to the proxy's own environment.
	Env map[string]string
	Dir string

	URL     string
	Headers map[string]string
	// Tokens, if not nil, gives the OAuth tokens. Name is the server's, for the advice to sign in.
	Tokens *oauth.Tokens
	Name   string
}

// Options are a Client's limits and callbacks.
type Options struct {
	MaxMessage int
	// Notify receives the server's notifications, in order with the responses on the same stream.
	Notify func(method string, params safejson.Value)
	// Log receives lines for the operator. The server may have written them.
	Log func(line string)
	// Roots, if not nil, returns the result for roots/list, or nil if there is none now.
	Roots func() safejson.Value
}

// A Fault is a failure whose text holds nothing that the server chose, so it can be
// shown to the model without tainting. Every error of a Client is one, or a context's.
type Fault struct {
	text string
	// Cause is for the operator only.
	Cause error
}

// NewFault returns a Fault that says text and keeps the cause to itself.
func NewFault(text string, cause error) *Fault { return &Fault{text, cause} }

func (f *Fault) Error() string { return f.text }

func (f *Fault) Unwrap() error { return f.Cause }

// ErrSessionExpired means that the server has forgotten the session, and did not act
// on the request. [Client.Initialize] starts a new one.
var ErrSessionExpired = errors.New("the session has expired")

// A transport carries messages to a server, and hands what comes back to Client.receive.
type transport interface {
	// send delivers a message. For a request, answered is closed when the response is in.
	send(ctx context.Context, message jsonrpc.Message, answered <-chan struct{}) error
	// establish ends the handshake, in the agreed revision of the protocol.
	establish(ctx context.Context, protocol string) error
	close()
}

// A Client is a connection to one server. Its methods may be called concurrently.
type Client struct {
	options   Options
	transport transport

	mu      sync.Mutex
	lastID  uint64
	pending map[string]*pendingCall
	ended   error
}

type pendingCall struct {
	method   string
	answered chan struct{}
	response jsonrpc.Message
	err      error
}

// Dial starts or addresses a server. Call Initialize next, and Close in the end.
func Dial(endpoint Endpoint, options Options) (*Client, error) {
	c := &Client{options: options, pending: map[string]*pendingCall{}}
	if endpoint.URL != "" {
		c.transport = newRemote(c, endpoint)
		return c, nil
	}
	process, err := startProcess(c, endpoint)
	if err != nil {
		return nil, &Fault{"it could not be started", err}
	}
	c.transport = process
	process.watch()
	return c, nil
}

// Close ends the session, and every process that the server's command started.
func (c *Client) Close() {
	c.end(&Fault{text: "the proxy is stopping"})
	c.transport.close()
}

// Ended reports whether the server has stopped, or the Client was closed.
func (c *Client) Ended() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ended != nil
}

// AnnounceRoots tells the server that the roots have changed.
func (c *Client) AnnounceRoots() { c.sendAside(jsonrpc.Message{Method: RootsChanged}) }

// Call sends a request and returns the response, which may be an error response.
// If ctx ends first, the server is told to cancel, and a late response is dropped.
func (c *Client) Call(ctx context.Context, method string, params safejson.Value) (jsonrpc.Message, error) {
	call := &pendingCall{method: method, answered: make(chan struct{})}
	id, err := c.register(call)
	if err != nil {
		return jsonrpc.Message{}, err
	}
	err = c.transport.send(ctx, jsonrpc.Message{ID: id, Method: method, Params: params}, call.answered)
	if err == nil {
		select {
		case <-call.answered:
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if c.finish(id, jsonrpc.Message{}, err) && ctx.Err() != nil && method != methodInitialize {
		go c.sendAside(jsonrpc.Message{Method: "notifications/cancelled", Params: safejson.Value(nil).With("requestId", id)})
	}
	return call.response, call.err
}

func (c *Client) register(call *pendingCall) (id safejson.Value, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended != nil {
		return nil, c.ended
	}
	c.lastID++
	id = strconv.AppendUint(nil, c.lastID, 10)
	c.pending[string(id)] = call
	return id, nil
}

// finish settles a call, and reports whether it was still pending.
func (c *Client) finish(id safejson.Value, response jsonrpc.Message, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	call, ok := c.pending[string(id)]
	if ok {
		delete(c.pending, string(id))
		call.response, call.err = response, err
		close(call.answered)
	}
	return ok
}

// reject handles unreadable output, which may have been any pending call's response.
// It spares the handshake, since many servers print a banner before they start.
func (c *Client) reject(id safejson.Value, fault error) {
	c.options.Log(fault.Error())
	if id != nil && c.finish(id, jsonrpc.Message{}, fault) {
		return
	}
	c.failPending(fault, methodInitialize)
}

// end fails every call from now on. It reports whether it was the first to do so.
func (c *Client) end(fault error) bool {
	c.mu.Lock()
	first := c.ended == nil
	if first {
		c.ended = fault
	}
	c.mu.Unlock()
	c.failPending(fault, "")
	return first
}

func (c *Client) failPending(fault error, sparedMethod string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, call := range c.pending {
		if call.method != sparedMethod {
			delete(c.pending, id)
			call.err = fault
			close(call.answered)
		}
	}
}

// receive takes a message or a batch. If one is unreadable, it returns that one's id and a fault.
func (c *Client) receive(value safejson.Value) (id safejson.Value, err error) {
	batch := []safejson.Value{value}
	if value.Kind() == safejson.Array {
		batch = slices.Collect(value.Elements())
	}
	for _, value := range batch {
		switch m, err := jsonrpc.Decode(value); {
		case err != nil:
			return m.ID, unreadable(err)
		case m.Method == "" && m.ID == nil:
			return nil, &Fault{text: "it could not read a request"}
		case m.Method == "":
			c.finish(m.ID, m, nil)
		case m.ID == nil:
			c.options.Notify(m.Method, m.Params)
		default:
			go c.answer(m)
		}
	}
	return nil, nil
}

// unreadable quotes its cause, as neither safejson nor jsonrpc ever quotes its input.
func unreadable(cause error) error {
	return &Fault{text: "it sent something unreadable (" + cause.Error() + ")"}
}

// answer refuses sampling and elicitation: they would reach the client unmediated.
func (c *Client) answer(request jsonrpc.Message) {
	response := jsonrpc.Failure(jsonrpc.MethodNotFound, "pawl does not pass on requests from servers")
	if request.Method == "ping" {
		response = jsonrpc.Success(safejson.Value("{}"))
	}
	if request.Method == "roots/list" && c.options.Roots != nil {
		response = jsonrpc.Failure(jsonrpc.InternalError, "the client has not named its roots yet")
		if roots := c.options.Roots(); roots != nil {
			response = jsonrpc.Success(roots)
		}
	}
	response.ID = request.ID
	c.sendAside(response)
}

func (c *Client) sendAside(message jsonrpc.Message) {
	ctx, cancel := context.WithTimeout(context.Background(), courtesyTimeout)
	defer cancel()
	_ = c.transport.send(ctx, message, nil) // If the server has gone, the next call says so.
}
