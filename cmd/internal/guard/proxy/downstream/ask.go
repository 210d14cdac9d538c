package downstream

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	// handshakeWait is short, since a server may hold up its own start, and so the handshake, until it has the roots.
	handshakeWait = 3 * time.Second
	rootsWait     = 30 * time.Second
	userWait      = 5 * time.Minute

	// A client may accept an empty form without showing it, so the yes is a field.
	approvalForm = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Allow this call once"}},"required":["approve"]}`
)

// ask returns the result of a request, or nil if the client fails it or takes too long.
func (c *Client) ask(ctx context.Context, limit time.Duration, method string, params safejson.Value) safejson.Value {
	id, response := safejson.Quote("pawl-"+rand.Text()), make(chan jsonrpc.Message, 1)
	c.mu.Lock()
	c.waiting[jsonrpc.Key(id)] = response
	c.mu.Unlock()
	c.Write(jsonrpc.Message{ID: id, Method: method, Params: params}.Encode())
	select {
	case m := <-response:
		return m.Result
	case <-ctx.Done():
	case <-time.After(limit):
	}
	c.Answer(jsonrpc.Message{ID: id})
	c.Notify("notifications/cancelled", safejson.Value(nil).With("requestId", id))
	return nil
}

// Answer takes the client's response to a request of pawl's, and drops any other.
func (c *Client) Answer(response jsonrpc.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if waiting, ok := c.waiting[jsonrpc.Key(response.ID)]; ok {
		delete(c.waiting, jsonrpc.Key(response.ID))
		waiting <- response
	}
}

// HasRoots reports whether the client offers roots.
func (c *Client) HasRoots() bool { return c.capability("roots").Kind() == safejson.Object }

// Roots returns the client's result for roots/list, or nil.
func (c *Client) Roots(ctx context.Context) safejson.Value {
	select {
	case <-c.ready:
		return c.ask(ctx, rootsWait, "roots/list", nil)
	case <-time.After(handshakeWait):
		return nil
	}
}

// Confirm puts a question to the user, in a form that the client shows and the model never sees.
// It is not answered if the client has no forms, or the user dismisses or ignores it.
func (c *Client) Confirm(ctx context.Context, question string) (yes, answered bool) {
	modes := c.capability("elicitation")
	if modes.Kind() != safejson.Object || modes.Get("form") == nil && modes.Get("url") != nil {
		return false, false
	}
	params := safejson.Value(nil).With("message", safejson.Quote(question)).With("requestedSchema", safejson.Value(approvalForm))
	result := c.ask(ctx, userWait, "elicitation/create", params)
	action := result.Get("action").Text()
	return action == "accept" && result.Get("content").Get("approve").IsTrue(), action == "accept" || action == "decline"
}
