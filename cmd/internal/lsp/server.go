// Package lsp is a language server: it scans an editor's buffers, and offers fixes, allow comments and
// the rules' pages. It may import gate, report and the layers below.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
)

// Scan runs a scan under the user's flags.
type Scan func(context.Context, gate.Request) (*gate.Outcome, error)

// ErrNoShutdown means that the editor left without asking first.
var ErrNoShutdown = errors.New("the editor did not shut the server down")

type server struct {
	scan Scan
	// workspace is the folder that the editor has open. It is set before the first scan.
	workspace string
	// wake tells the scanning goroutine that something is due.
	wake chan struct{}

	mu       sync.Mutex
	buffers  map[URI]*buffer
	results  map[URI]*checked
	due      map[URI]bool
	shutDown bool
}

// Serve talks to one editor until it leaves or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, scan Scan) error {
	s := &server{scan: scan, wake: make(chan struct{}, 1), buffers: map[URI]*buffer{}, results: map[URI]*checked{}, due: map[URI]bool{}}
	stream := jsonrpc2.NewBufferedStream(duplex{io.NopCloser(in), out}, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed())
	for {
		select {
		case <-s.wake:
			s.checkDue(ctx, conn)
		case <-ctx.Done():
			return ctx.Err()
		case <-conn.DisconnectNotify():
			s.mu.Lock()
			defer s.mu.Unlock()
			if !s.shutDown {
				return ErrNoShutdown
			}
			return nil
		}
	}
}

type duplex struct {
	io.ReadCloser
	io.Writer
}

func (s *server) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var p params
	if request.Params != nil && json.Unmarshal(*request.Params, &p) != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the parameters are malformed"}
	}
	switch request.Method {
	case "textDocument/codeAction":
		return s.current(ctx, p.TextDocument.URI).actions(p.Range), nil
	case "textDocument/hover":
		return s.current(ctx, p.TextDocument.URI).hover(p.Position), nil
	case "exit":
		return nil, conn.Close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch document := p.TextDocument; request.Method {
	case "initialize":
		s.workspace = p.RootURI.path()
		return json.RawMessage(capabilities), nil
	case "shutdown":
		s.shutDown = true
	case "textDocument/didOpen":
		s.update(&buffer{uri: document.URI, version: document.Version, text: document.Text})
	case "textDocument/didChange":
		if n := len(p.ContentChanges); n > 0 {
			s.update(&buffer{uri: document.URI, version: document.Version, text: p.ContentChanges[n-1].Text, unsaved: true})
		}
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
		// The policy, or a file that another imports, may have changed.
		for _, b := range s.buffers {
			s.update(&buffer{uri: b.uri, version: b.version, text: b.text, unsaved: b.unsaved && b.uri != document.URI})
		}
	case "textDocument/didClose":
		delete(s.buffers, document.URI)
		delete(s.results, document.URI)
		return nil, conn.Notify(ctx, publishMethod, publication{URI: document.URI, Diagnostics: []diagnostic{}})
	default:
		if !request.Notif {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "pawl does not have this method"}
		}
	}
	return nil, nil
}

const publishMethod = "textDocument/publishDiagnostics"

// update needs the lock. Keystrokes that arrive during a scan share the next one.
func (s *server) update(b *buffer) {
	if b.uri.path() == "" {
		return
	}
	s.buffers[b.uri], s.due[b.uri] = b, true
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) checkDue(ctx context.Context, conn *jsonrpc2.Conn) {
	s.mu.Lock()
	due := slices.Sorted(maps.Keys(s.due))
	clear(s.due)
	s.mu.Unlock()
	for _, uri := range due {
		result := s.current(ctx, uri)
		s.mu.Lock()
		if result.buffer != nil && s.buffers[uri] == result.buffer {
			_ = conn.Notify(ctx, publishMethod, result.publication()) // Serve sees a connection that is gone.
		}
		s.mu.Unlock()
	}
}

// current returns the findings in a document as it is now, so that no edit is offered for an older text.
func (s *server) current(ctx context.Context, uri URI) *checked {
	s.mu.Lock()
	b, result, all := s.buffers[uri], s.results[uri], slices.Collect(maps.Values(s.buffers))
	s.mu.Unlock()
	switch {
	case b == nil:
		return &checked{}
	case result != nil && result.buffer == b:
		return result
	}
	result = s.check(ctx, b, all)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buffers[uri] == b {
		s.results[uri] = result
	}
	return result
}
