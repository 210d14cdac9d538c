package proxy

import (
	"context"
	"maps"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	progressNotice = "notifications/progress"
	updateNotice   = "notifications/resources/updated"
)

// notified handles a server's notification. What reaches the client is either
// rebuilt without the server's words, or taints first.
func (s *server) notified(method string, params safejson.Value) {
	switch method {
	case upstream.ToolsChanged:
		s.refresh(needRelist)
	case "notifications/resources/list_changed":
		s.proxy.resources.current.Store(false)
		s.proxy.client.Notify(method, nil)
	case "notifications/prompts/list_changed":
		s.proxy.client.Notify(method, nil)
	case progressNotice:
		s.relayProgress(params)
	case updateNotice:
		s.relayUpdate(params.Get("uri").Text())
	case "notifications/message":
		s.proxy.log.printf("[%s] %.20s: %.4000s", s.Name, params.Get("level").Text(), params.Get("data"))
	}
}

// followProgress lets the server report progress on a call, until stop is called.
func (s *server) followProgress(c *call) (stop func()) {
	token := c.params.Get("_meta").Get("progressToken")
	if token == nil {
		return func() {}
	}
	key := jsonrpc.Key(token)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.progress[key] = c
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.progress, key)
	}
}

func (s *server) relayProgress(params safejson.Value) {
	s.mu.Lock()
	c := s.progress[jsonrpc.Key(params.Get("progressToken"))]
	s.mu.Unlock()
	if c != nil && (isOnlyNumbers(params) || s.proxy.addTaint(c, "")) {
		c.extend()
		s.proxy.client.Write(jsonrpc.Message{Method: progressNotice, Params: params}.Encode())
	}
}

func isOnlyNumbers(progress safejson.Value) bool {
	for key, value := range progress.Members() {
		isCount := (key == "progress" || key == "total") && value.Kind() == safejson.Number
		if !isCount && key != "progressToken" {
			return false
		}
	}
	return true
}

// relayUpdate reports a change in a subscribed resource, or beneath one, under the client's own URI.
func (s *server) relayUpdate(uri string) {
	for subscribed, asClientKnows := range s.subscribed() {
		if uri == subscribed || strings.HasPrefix(uri, strings.TrimSuffix(subscribed, "/")+"/") {
			s.proxy.client.Notify(updateNotice, uriParams(asClientKnows))
		}
	}
}

func uriParams(uri string) safejson.Value {
	return safejson.Value(nil).With("uri", safejson.Quote(uri))
}

func (s *server) subscribed() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.subscriptions)
}

func (s *server) setSubscribed(uri, asClientKnows string, on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if on {
		s.subscriptions[uri] = asClientKnows
	} else {
		delete(s.subscriptions, uri)
	}
}

// resubscribe carries the subscriptions into a new session.
func (s *server) resubscribe(ctx context.Context) {
	for uri := range s.subscribed() {
		if response, err := s.connection().Call(ctx, methodSubscribe, uriParams(uri)); err != nil || response.Error != nil {
			s.proxy.log.printf("server %q did not renew the subscription to %q", s.Name, uri)
		}
	}
}
