package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// drainTime is how long running calls may go on after the client's input ends.
const drainTime = 3 * time.Second

func (p *proxy) serveClient(ctx context.Context, in io.Reader) error {
	ended, drained := make(chan error, 1), make(chan struct{})
	go func() {
		ended <- p.readClient(ctx, in)
		p.handlers.Wait()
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
	for isConnected := false; ; {
		doc, err := reader.Read()
		if err == nil && !isConnected && !precedesHandshake(doc.Get("method").Text()) {
			p.client.Declare(doc.Get("params").Get("capabilities"))
			if err := p.connectOnce(ctx); err != nil {
				return err
			}
			isConnected = true
		}
		bad, isBad := errors.AsType[*jsonrpc.BadLine](err)
		switch {
		case isBad:
			p.client.Write(refuseLine(bad).Encode())
		case errors.Is(err, io.EOF):
			return p.connectOnce(ctx) // A faulty configuration shows even without a client.
		case err != nil:
			return fmt.Errorf("reading from the client: %w", err)
		case doc.Kind() == safejson.Array:
			p.acceptBatch(ctx, doc)
		default:
			p.accept(ctx, doc, &p.handlers, p.client.Write)
			// The next read may block this thread. Let the handler have it, instead of waiting for another to wake.
			runtime.Gosched()
		}
	}
}

// precedesHandshake reports whether a client may send a method first, which no server is needed for.
func precedesHandshake(method string) bool { return method == "ping" || method == "server/discover" }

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
		p.client.Cancel(request.Params.Get("requestId"))
	case request.Method == "notifications/initialized":
		p.client.SetReady()
		p.announceRoots(false)
	case request.Method == upstream.RootsChanged:
		p.announceRoots(true)
	case request.Method == "":
		p.client.Answer(request)
	case request.ID == nil: // No other notification is relayed.
	case doc.PrototypeKey != "":
		reply(jsonrpc.Failure(jsonrpc.InvalidParams, "pawl refused the call: the key %s can corrupt a JavaScript server", doc.PrototypeKey))
	default:
		ctx, end := p.client.Begin(ctx, request.ID)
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
		p.client.Write(jsonrpc.Failure(jsonrpc.InvalidRequest, "pawl refused the batch: it is empty").Encode())
	}
	p.handlers.Go(func() {
		group.Wait()
		if len(responses) > 0 {
			p.client.Write(safejson.List(responses))
		}
	})
}
