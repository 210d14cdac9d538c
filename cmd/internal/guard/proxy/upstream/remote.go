package upstream

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	sessionHeader = "Mcp-Session-Id"
	eventStream   = "text/event-stream"

	// The pause before a stream is resumed, unless the server names one, and its bounds.
	defaultRetry, minRetry, maxRetry = time.Second, 10 * time.Millisecond, time.Minute
	maxRedirects                     = 5
)

// A remote is the streamable HTTP transport.
type remote struct {
	client   *Client
	endpoint Endpoint
	http     *http.Client

	mu                sync.Mutex
	session, protocol string
	stopListening     context.CancelFunc
}

func newRemote(client *Client, endpoint Endpoint) *remote {
	return &remote{client: client, endpoint: endpoint, http: &http.Client{CheckRedirect: stayOnOrigin}, stopListening: func() {}}
}

// stayOnOrigin keeps the headers, which hold credentials, and the arguments from going elsewhere.
func stayOnOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > maxRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

// doWith makes one request in the current session.
func (r *remote) doWith(ctx context.Context, token, method string, body []byte, lastEventID string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, r.endpoint.URL, bytes.NewReader(body))
	if err != nil {
		return nil, &Fault{text: "its URL is not valid"}
	}
	r.mu.Lock()
	session, protocol := r.session, r.protocol
	r.mu.Unlock()
	own := map[string]string{"Accept": eventStream, sessionHeader: session, "Mcp-Protocol-Version": protocol, "Last-Event-Id": lastEventID}
	if token != "" {
		own["Authorization"] = "Bearer " + token
	}
	if body != nil {
		own["Accept"], own["Content-Type"] = "application/json, "+eventStream, "application/json"
	}
	for _, headers := range []map[string]string{r.endpoint.Headers, own} {
		for name, value := range headers {
			if value != "" {
				request.Header.Set(name, value)
			}
		}
	}
	response, err := r.http.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, &Fault{"it cannot be reached", withURL.Err} // The URL may hold a key.
	}
	if err == nil && response.StatusCode == http.StatusNotFound && session != "" {
		response.Body.Close()
		return nil, &Fault{"it has forgotten the session", ErrSessionExpired}
	}
	return response, err
}

func (r *remote) send(ctx context.Context, message jsonrpc.Message, answered <-chan struct{}) error {
	if message.Method == methodInitialize {
		r.setSession("", "")
	}
	// The exchange outlives the call by a moment, so that its connection can be used again.
	exchange, cancel := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() {
		defer cancel()
		ended <- r.post(exchange, message, answered)
	}()
	select {
	case err := <-ended:
		return err
	case <-answered:
		time.AfterFunc(grace, cancel)
		return nil
	case <-ctx.Done():
		cancel()
		return context.Cause(ctx)
	}
}

func (r *remote) setSession(session, protocol string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.session, r.protocol = session, protocol
}

// post sends a message, and follows the reply over as many connections as the server uses.
func (r *remote) post(ctx context.Context, message jsonrpc.Message, answered <-chan struct{}) error {
	response, err := r.do(ctx, http.MethodPost, message.Encode(), "")
	if err != nil {
		return err
	}
	if message.Method == methodInitialize {
		r.setSession(response.Header.Get(sessionHeader), "")
	}
	if answered == nil {
		response.Body.Close()
		return statusFault(response)
	}
	reply := stream{retry: defaultRetry}
	for {
		err := r.consume(response, &reply)
		select {
		case <-answered:
			return nil
		default:
		}
		if err != nil {
			return err
		}
		if reply.lastEventID == "" || !sleep(ctx, reply.retry) {
			return &Fault{text: "it ended the reply without a response"}
		}
		if response, err = r.do(ctx, http.MethodGet, nil, reply.lastEventID); err != nil {
			// The server may have acted on the request, so this must not read as ErrSessionExpired.
			return &Fault{text: "its reply broke off, and " + err.Error()}
		}
	}
}

// consume passes on the messages in a response's body, and closes it.
func (r *remote) consume(response *http.Response, from *stream) error {
	defer response.Body.Close()
	limit := r.client.options.MaxMessage
	if isEventStream(response) {
		for data, err := range from.events(response.Body, limit) {
			if err != nil {
				return unreadable(err)
			}
			if err := r.deliver(data); err != nil {
				return err
			}
		}
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return &Fault{"its reply broke off", err}
	}
	// The body of a failure may still be the call's own error response.
	err = r.deliver(data)
	return cmp.Or(statusFault(response), err)
}

func (r *remote) deliver(data []byte) error {
	doc, err := safejson.Parse("message", data, r.client.options.MaxMessage)
	if err != nil {
		return unreadable(err)
	}
	_, err = r.client.receive(doc.Value)
	return err
}

func isEventStream(response *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return response.StatusCode == http.StatusOK && mediaType == eventStream
}

func statusFault(response *http.Response) error {
	if response.StatusCode/100 == 2 {
		return nil
	}
	return &Fault{text: fmt.Sprintf("it answered with HTTP status %d %s", response.StatusCode, http.StatusText(response.StatusCode))}
}

// sleep reports whether the pause ran its course.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(min(max(pause, minRetry), maxRetry)):
		return true
	case <-ctx.Done():
		return false
	}
}

func (r *remote) establish(ctx context.Context, protocol string) error {
	listening, stop := context.WithCancel(context.Background())
	r.mu.Lock()
	r.stopListening()
	r.protocol, r.stopListening = protocol, stop
	r.mu.Unlock()
	if err := r.send(ctx, initialized(), nil); err != nil {
		return err
	}
	// A notification sent before the stream is open would be lost.
	opened := make(chan struct{})
	go r.listen(listening, sync.OnceFunc(func() { close(opened) }))
	await(opened)
	return nil
}

// listen keeps open the stream on which a server sends what belongs to no request.
func (r *remote) listen(ctx context.Context, tried func()) {
	notices := stream{retry: defaultRetry}
	for failures, first := 0, true; ; first = false {
		response, err := r.do(ctx, http.MethodGet, nil, notices.lastEventID)
		tried()
		switch {
		case errors.Is(err, ErrSessionExpired):
			return
		case err != nil:
			failures++
		case !isEventStream(response):
			response.Body.Close()
			if failures++; response.StatusCode < 500 && response.StatusCode != http.StatusConflict {
				return // The server has no such stream.
			}
		default:
			if failures = 0; !first && notices.lastEventID == "" {
				r.client.options.Notify(ToolsChanged, nil) // One may have been missed in the gap.
			}
			if err := r.consume(response, &notices); err != nil {
				r.client.options.Log(err.Error())
				notices.lastEventID = "" // Resuming would only bring the same event again.
			}
		}
		if !sleep(ctx, max(notices.retry, minRetry)<<min(failures, 12)) {
			return
		}
	}
}

func (r *remote) close() {
	r.mu.Lock()
	r.stopListening()
	session := r.session
	r.mu.Unlock()
	if session == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), courtesyTimeout)
	defer cancel()
	if response, err := r.do(ctx, http.MethodDelete, nil, ""); err == nil {
		response.Body.Close()
	}
}
