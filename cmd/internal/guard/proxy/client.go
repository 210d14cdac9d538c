package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// drainTime is how long running calls may go on after the client's input ends.
const drainTime = 3 * time.Second

// client is the connection to the agent's MCP client.
type client struct {
	writing sync.Mutex
	out     io.Writer
	hangUp  func()
	// greeted is set once the client may be sent notifications.
	greeted atomic.Bool

	handlers sync.WaitGroup
	mu       sync.Mutex
	running  map[string]context.CancelFunc // by request id
}

func (c *client) write(line safejson.Value) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(line, '\n')); err != nil {
		c.hangUp()
	}
}

func (c *client) notify(method string, params safejson.Value) {
	if c.greeted.Load() {
		c.write(jsonrpc.Message{Method: method, Params: params}.Encode())
	}
}

// begin registers a request so that it can be cancelled, until end is called.
func (c *client) begin(ctx context.Context, id safejson.Value) (_ context.Context, end func()) {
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

func (c *client) cancel(id safejson.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel, ok := c.running[jsonrpc.Key(id)]; ok {
		cancel()
	}
}

func (p *proxy) serveClient(ctx context.Context, in io.Reader) error {
	ended, drained := make(chan error, 1), make(chan struct{})
	go func() {
		ended <- p.readClient(ctx, in)
		p.client.handlers.Wait()
		close(drained)
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-ended:
		select {
		case <-drained:
		case <-ctx.Done():
		case <-time.After(drainTime):
		}
		return err
	}
}

func (p *proxy) readClient(ctx context.Context, in io.Reader) error {
	reader := jsonrpc.NewReader(in, p.config.MessageLimit())
	for {
		doc, err := reader.Read()
		bad, isBad := errors.AsType[*jsonrpc.BadLine](err)
		switch {
		case isBad:
			p.client.write(refuseLine(bad).Encode())
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("reading from the client: %w", err)
		case doc.Kind() == safejson.Array:
			p.acceptBatch(ctx, doc)
		default:
			p.accept(ctx, doc, &p.client.handlers, p.client.write)
			// The next read may block this thread. Let the handler have it, instead of waiting for another to wake.
			runtime.Gosched()
		}
	}
}

func refuseLine(bad *jsonrpc.BadLine) jsonrpc.Message {
	response := jsonrpc.Failure(jsonrpc.InvalidRequest, "pawl refused the %v", bad)
	switch {
	case errors.Is(bad, safejson.ErrMalformed):
		response = jsonrpc.Failure(jsonrpc.ParseError, "pawl refused the %v", bad)
	case errors.Is(bad, safejson.ErrTooLarge):
		response = jsonrpc.Failure(jsonrpc.InvalidRequest, "pawl refused the %v (max_message_bytes)", bad)
	}
	response.ID = bad.ID
	return response
}

// accept starts on one message. Each request runs in a goroutine of the group.
func (p *proxy) accept(ctx context.Context, doc safejson.Document, group *sync.WaitGroup, respond func(safejson.Value)) {
	request, err := jsonrpc.Decode(doc.Value)
	reply := func(response jsonrpc.Message) {
		response.ID = request.ID
		respond(response.Encode())
	}
	switch {
	case err != nil:
		reply(jsonrpc.Failure(jsonrpc.InvalidRequest, "pawl refused the message: %v", err))
	case request.Method == "notifications/cancelled":
		p.client.cancel(request.Params.Get("requestId"))
	case request.Method == "notifications/initialized":
		p.client.greeted.Store(true)
	case request.Method == "" || request.ID == nil: // pawl asks the client nothing, and relays no other notification.
	case doc.PrototypeKey != "":
		reply(jsonrpc.Failure(jsonrpc.InvalidParams, "pawl refused the call: the key %s can corrupt a JavaScript server", doc.PrototypeKey))
	default:
		ctx, end := p.client.begin(ctx, request.ID)
		group.Go(func() {
			response := p.handle(ctx, request)
			cancelled := ctx.Err() != nil
			end()
			if !cancelled {
				reply(response)
			}
		})
	}
}

// acceptBatch serves the batches of revision 2025-03-26.
func (p *proxy) acceptBatch(ctx context.Context, batch safejson.Document) {
	var (
		group     sync.WaitGroup
		mu        sync.Mutex
		responses []safejson.Value
		isEmpty   = true
	)
	for element := range batch.Elements() {
		isEmpty = false
		p.accept(ctx, safejson.Document{Value: element, PrototypeKey: batch.PrototypeKey}, &group, func(response safejson.Value) {
			mu.Lock()
			defer mu.Unlock()
			responses = append(responses, response)
		})
	}
	if isEmpty {
		p.client.write(jsonrpc.Failure(jsonrpc.InvalidRequest, "pawl refused the batch: it is empty").Encode())
	}
	p.client.handlers.Go(func() {
		group.Wait()
		if len(responses) > 0 {
			p.client.write(safejson.List(responses))
		}
	})
}
