package proxy

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/provenance"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	// aliasScheme starts a URI that names its server: pawl:SERVER/URI. URIs otherwise stay as
	// they are, since results and prompts quote them.
	aliasScheme = "pawl:"
	// The latest links that results held are remembered: at least maxLinks, at most twice that.
	maxLinks      = 1024
	maxLinkLength = 4096
)

// A directory knows which server a resource's URI belongs to.
type directory struct {
	// current is false until the lists are read, and again when a server announces a change.
	current atomic.Bool

	mu                sync.Mutex
	listed, templates map[string]*server
	links, olderLinks map[string]*server
}

func (p *proxy) listResources(ctx context.Context, to audience) []safejson.Value {
	return p.index(ctx, resourceList, to, "uri", &p.resources.listed)
}

func (p *proxy) listTemplates(ctx context.Context, to audience) []safejson.Value {
	return p.index(ctx, templateList, to, "uriTemplate", &p.resources.templates)
}

// index gathers a list and notes each item's owner. A URI that an earlier server has taken gets an alias.
func (p *proxy) index(ctx context.Context, kind listKind, to audience, uriKey string, into *map[string]*server) []safejson.Value {
	var items []safejson.Value
	owners := map[string]*server{}
	for s, item := range p.gather(ctx, kind, to) {
		uri := item.Get(uriKey).Text()
		if owner := owners[uri]; owner != nil && owner != s || strings.HasPrefix(uri, aliasScheme) {
			item = item.With(uriKey, safejson.Quote(aliasScheme+url.PathEscape(s.Name)+"/"+uri))
		} else {
			owners[uri] = s
		}
		items = append(items, item)
	}
	if to == forClient && kind == resourceList {
		for uri, s := range owners {
			p.memory.Received(provenance.Result{Request: provenance.Request{Server: s.Name}, Source: s.Name + ":list", Value: safejson.Quote(uri)})
		}
	}
	if ctx.Err() == nil {
		p.resources.mu.Lock()
		defer p.resources.mu.Unlock()
		*into = owners
	}
	return items
}

// noteLinks remembers the resources that a result links to, which need not be in any list.
func (d *directory) noteLinks(s *server, result safejson.Value) {
	if !bytes.Contains(result, []byte(`"resource_link"`)) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for block := range result.Get("content").Elements() {
		if uri := block.Get("uri").Text(); block.Get("type").Text() == "resource_link" && len(uri) <= maxLinkLength {
			if d.links == nil || len(d.links) == maxLinks {
				d.links, d.olderLinks = map[string]*server{}, d.links
			}
			d.links[uri] = s
		}
	}
}

// owner prefers what a server lists to what a result links to, and that to the closest template.
func (d *directory) owner(uri string) *server {
	d.mu.Lock()
	defer d.mu.Unlock()
	if s := cmp.Or(d.listed[uri], d.templates[uri], d.links[uri], d.olderLinks[uri]); s != nil {
		return s
	}
	var closest *server
	best := -1
	for _, template := range slices.Sorted(maps.Keys(d.templates)) {
		if literal, ok := matchTemplate(template, uri); ok && literal > best {
			closest, best = d.templates[template], literal
		}
	}
	return closest
}

// matchTemplate lets each {expression} stand for any text, and counts the bytes that matched literally.
func matchTemplate(template, uri string) (literal int, ok bool) {
	piece, template, open := strings.Cut(template, "{")
	uri, ok = strings.CutPrefix(uri, piece)
	literal = len(piece)
	if !open {
		return literal, ok && uri == ""
	}
	for ok {
		_, template, _ = strings.Cut(template, "}")
		piece, template, open = strings.Cut(template, "{")
		literal += len(piece)
		if !open {
			return literal, strings.HasSuffix(uri, piece)
		}
		_, uri, ok = strings.Cut(uri, piece)
	}
	return 0, false
}

// toResource returns the server of the URI in an object, and the object as that server knows it.
// A URI can carry data, so one that no server claims is offered to none.
func (p *proxy) toResource(ctx context.Context, object safejson.Value) (*server, safejson.Value) {
	uri := object.Get("uri").Text()
	if alias, ok := strings.CutPrefix(uri, aliasScheme); ok {
		escaped, uri, _ := strings.Cut(alias, "/")
		name, _ := url.PathUnescape(escaped) // A bad escape gives "", which names no server.
		return p.server(name), object.With("uri", safejson.Quote(uri))
	}
	if servers := p.offering("resources"); len(servers) == 1 {
		return servers[0], object
	}
	if s := p.resources.owner(uri); s != nil && p.resources.current.Load() {
		return s, object
	}
	p.listResources(ctx, forRouting)
	p.listTemplates(ctx, forRouting)
	p.resources.current.Store(ctx.Err() == nil)
	return p.resources.owner(uri), object
}

// useResource reads a resource, subscribes to it or unsubscribes.
func (p *proxy) useResource(ctx context.Context, request jsonrpc.Message) jsonrpc.Message {
	asked := request.Params.Get("uri").Text()
	s, params := p.toResource(ctx, request.Params)
	if s == nil {
		return jsonrpc.Failure(jsonrpc.ResourceNotFound, "no server offers %.200q; to ask one, write %sSERVER/URI", asked, aliasScheme)
	}
	uri := params.Get("uri")
	if request.Method == methodSubscribe {
		s.setSubscribed(uri.Text(), asked, true) // The first update may overtake the response.
	}
	response := p.relay(ctx, &call{server: s, method: request.Method, params: params, arguments: safejson.Value(nil).With("uri", uri)})
	if request.Method == methodUnsubscribe || request.Method == methodSubscribe && response.Error != nil {
		s.setSubscribed(uri.Text(), asked, false)
	}
	return response
}
