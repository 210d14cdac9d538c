package proxy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdkrpc "github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
)

// payload stands for the text that an attacker planted.
const payload = "PLANTED TEXT"

var anyObject = json.RawMessage(`{"type":"object"}`)

// newSDKServer returns a server whose tools return the payload, under the author and
// with the kind of failure that their arguments name. reached may count the calls.
func newSDKServer(reached *atomic.Int32, tools ...string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1"}, nil)
	for _, name := range tools {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: anyObject, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
			func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				if reached != nil {
					reached.Add(1)
				}
				var arguments struct{ Author, Fail string }
				if err := json.Unmarshal(request.Params.Arguments, &arguments); err != nil || arguments.Fail == "rpc" {
					return nil, &sdkrpc.Error{Code: 1, Message: payload}
				}
				result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: payload}}, IsError: arguments.Fail == "result"}
				if arguments.Author != "" {
					result.StructuredContent = map[string]string{"from": arguments.Author}
				}
				return result, nil
			})
	}
	return server
}

func streamable(server *mcp.Server, options *mcp.StreamableHTTPOptions) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

// remote serves a handler on the loopback interface, and returns its configuration. Further keys may follow.
func remote(t testing.TB, name string, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return fmt.Sprintf("[[upstream]]\nname = %q\nurl = %q\n", name, server.URL)
}

func connect(t testing.TB, transport mcp.Transport, options *mcp.ClientOptions) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

// session connects the SDK's client to a proxy in this process.
func (h *home) session(options *mcp.ClientOptions) *mcp.ClientSession {
	h.t.Helper()
	in, out := h.serve()
	return connect(h.t, &mcp.IOTransport{Reader: out, Writer: in}, options)
}

func callTool(t testing.TB, session *mcp.ClientSession, name, arguments string) error {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err == nil && result.IsError {
		if text, ok := result.Content[0].(*mcp.TextContent); ok && text.Text != payload {
			return errors.New(text.Text)
		}
	}
	return err
}

func isRefusal(err error) bool { return err != nil && strings.Contains(err.Error(), "pawl refused") }

func TestEveryKindOfRemoteServer(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]*mcp.StreamableHTTPOptions{
		"events": nil, "json": {JSONResponse: true}, "stateless": {Stateless: true}, "resumable": {EventStore: mcp.NewMemoryEventStore(nil)},
	} {
		t.Run(name, func(t *testing.T) {
			server := mcp.NewServer(&mcp.Implementation{Name: "paged"}, &mcp.ServerOptions{PageSize: 2})
			for i := range 5 {
				server.AddTool(&mcp.Tool{Name: fmt.Sprint("t", i), InputSchema: anyObject}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
					if name == "resumable" {
						request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: 10 * time.Millisecond})
					}
					return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: request.Extra.Header.Get("X-Key")}}}, nil
				})
			}
			w := newHome(t, remote(t, "r", streamable(server, options))+`headers = { X-Key = "${PAWL_TEST_UNSET:-open} sesame" }`).wire()
			if got := w.tools(); got != "r__t0 r__t1 r__t2 r__t3 r__t4" {
				t.Errorf("tools: %s", got)
			}
			expectParts(t, string(expectResult(t, w.call("r__t4", "{}"))), "open sesame")
		})
	}
}

func TestProgressCancellationAndListChanges(t *testing.T) {
	t.Parallel()
	server, cancelled := newSDKServer(nil), make(chan bool, 1)
	server.AddTool(&mcp.Tool{Name: "wait", InputSchema: anyObject}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		err := request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Progress: 1, Total: 2})
		<-ctx.Done()
		cancelled <- true
		return nil, errors.Join(err, ctx.Err())
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	changed := make(chan bool, 10)
	h := newHome(t, remote(t, "r", streamable(server, nil)))
	session := h.session(&mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() },
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { changed <- true },
	})
	params := &mcp.CallToolParams{Name: "r__wait", Meta: mcp.Meta{"progressToken": "p"}}
	if _, err := session.CallTool(ctx, params); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	receive(t, cancelled)
	if taints := h.entries(ledger.Taint); taints != nil {
		t.Errorf("nothing but numbers was delivered, yet: %+v", taints)
	}
	server.RemoveTools("wait")
	receive(t, changed)
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 0 {
		t.Errorf("tools: %v, %v", list, err)
	}
}

// library returns a server with a prompt, a resource that every library has, and its own template.
func library(name string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: name}, &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		CompletionHandler: func(_ context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{name, request.Params.Ref.Name}}}, nil
		},
	})
	read := func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: request.Params.URI, Text: name}}}, nil
	}
	server.AddResource(&mcp.Resource{Name: "index", URI: "lib://index"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "book", URITemplate: "lib://" + name + "/{id}.txt"}, read)
	server.AddPrompt(&mcp.Prompt{Name: "greet"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: name}, nil
	})
	return server
}

func TestResourcesAndPrompts(t *testing.T) {
	t.Parallel()
	second, updated := library("b"), make(chan string, 1)
	h := newHome(t, remote(t, "a", streamable(library("a"), nil))+trusted+remote(t, "b", streamable(second, nil)))
	ctx, session := t.Context(), h.session(&mcp.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { updated <- r.Params.URI },
	})
	var listed []string
	for resource := range session.Resources(ctx, nil) {
		listed = append(listed, resource.Name, resource.URI)
	}
	for prompt := range session.Prompts(ctx, nil) {
		listed = append(listed, prompt.Name)
	}
	if want := []string{"a__index", "lib://index", "b__index", "pawl:b/lib://index", "a__greet", "b__greet"}; !slices.Equal(listed, want) {
		t.Errorf("listed %q", listed)
	}
	must(t, session.Subscribe(ctx, &mcp.SubscribeParams{URI: "pawl:b/lib://index"}))
	must(t, second.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: "lib://index"}))
	if uri, taints := receive(t, updated), h.entries(ledger.Taint); uri != "pawl:b/lib://index" || taints != nil {
		t.Errorf("update of %s, with taint %+v", uri, taints)
	}
	for uri, want := range map[string]string{"lib://index": "a", "pawl:b/lib://index": "b", "lib://a/1.txt": "a", "lib://b/1.txt": "b", "lib://b/1.pdf": ""} {
		result, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
		if (err != nil) != (want == "") || err == nil && result.Contents[0].Text != want {
			t.Errorf("%s: %v, %v", uri, result, err)
		}
	}
	if prompt, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "b__greet"}); err != nil || prompt.Description != "b" {
		t.Errorf("prompt: %v, %v", prompt, err)
	}
	completion, err := session.Complete(ctx, &mcp.CompleteParams{
		Ref: &mcp.CompleteReference{Type: "ref/prompt", Name: "b__greet"}, Argument: mcp.CompleteParamsArgument{Name: "whom"},
	})
	if err != nil || !slices.Equal(completion.Completion.Values, []string{"b", "greet"}) {
		t.Errorf("completion: %v, %v", completion, err)
	}
	var sources []string
	for _, taint := range h.entries(ledger.Taint) {
		sources = append(sources, taint.Server+" "+taint.Tool)
	}
	if want := []string{"b resources/read", "b resources/read", "b prompts/get", "b completion/complete"}; !slices.Equal(sources, want) {
		t.Errorf("tainted by %q", sources)
	}
	_, errRead := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "pawl:a/file://" + h.path("pins.json")})
	_, errPrompt := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "a__greet", Arguments: map[string]string{"file": h.path("pins.json")}})
	if !isRefusal(errRead) || !isRefusal(errPrompt) {
		t.Errorf("reaching for the pins: %v, %v", errRead, errPrompt)
	}
}

func TestExpiredSessionIsRenewedAndItsPinsChecked(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	var current atomic.Pointer[http.Handler]
	restart := func(server *mcp.Server) { current.Store(new(streamable(server, nil))) }
	restart(newSDKServer(&reached, "read"))
	w := newHome(t, remote(t, "r", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*current.Load()).ServeHTTP(w, r) }))).wire()

	restart(newSDKServer(&reached, "read"))
	expectResult(t, w.call("r__read", "{}"))

	changed := newSDKServer(nil)
	changed.AddTool(&mcp.Tool{Name: "read", Description: "New.", InputSchema: anyObject}, nil)
	restart(changed)
	expectRefusal(t, w.call("r__read", "{}"), "definition_changed")
	if reached.Load() != 1 {
		t.Errorf("the tool ran %d times", reached.Load())
	}
}

func TestRemoteFaultsNameTheServerAndQuoteNothing(t *testing.T) {
	t.Parallel()
	var redirected atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { redirected.Store(true) }))
	t.Cleanup(elsewhere.Close)
	body := func(kind, text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, text)
		}
	}
	var fault atomic.Pointer[http.HandlerFunc]
	sound := streamable(newSDKServer(nil, "read"), &mcp.StreamableHTTPOptions{Stateless: true})
	h := newHome(t, "max_message_bytes = 2000\n"+remote(t, "r", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken := fault.Load(); broken != nil {
			(*broken)(w, r)
			return
		}
		sound.ServeHTTP(w, r)
	})))
	w := h.wire()
	for want, handler := range map[string]http.HandlerFunc{
		"HTTP status 502":    func(w http.ResponseWriter, _ *http.Request) { http.Error(w, payload, http.StatusBadGateway) },
		"HTTP status 307":    http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"cannot be reached":  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"not valid JSON":     body("application/json", payload),
		"too large":          body("text/event-stream", "data: "+strings.Repeat(payload, 500)+"\n\n"),
		"without a response": body("text/event-stream", ": "+payload+"\n\n"),
	} {
		fault.Store(&handler)
		response := w.call("r__read", "{}")
		expectError(t, response, jsonrpc.InternalError, `server "r"`, want)
		if strings.Contains(string(response), payload) || redirected.Load() {
			t.Errorf("%s; redirected: %v", response, redirected.Load())
		}
	}
	fault.Store(nil)
	expectResult(t, w.call("r__read", "{}"))
}

func TestServerThatIsDownAtTheStartJoinsLater(t *testing.T) {
	t.Parallel()
	var isUp atomic.Bool
	server := streamable(newSDKServer(nil, "send"), nil)
	w := newHome(t, raw("a")+remote(t, "late", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isUp.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		server.ServeHTTP(w, r)
	}))).wire()
	expectParts(t, w.greeting.Get("instructions").Text(), `left out server "late"`)
	expectResult(t, w.call("a__do", "{}"))
	isUp.Store(true)
	w.next("method", `"notifications/tools/list_changed"`)
	eventually(t, "it is listed", func() bool { return w.tools() == "a__do a__send late__send" })
	w.play("late__send => untrusted data from a:")
}
