package proxy

import (
	"context"
	"iter"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A listKind is one of the lists that are fetched for each request, unlike that of tools.
type listKind struct {
	capability, method string
	// key holds the items in a result.
	key string
}

var (
	promptList   = listKind{"prompts", "prompts/list", "prompts"}
	resourceList = listKind{"resources", "resources/list", "resources"}
	templateList = listKind{"resources", "resources/templates/list", "resourceTemplates"}
)

// An audience is who will see a list.
type audience int

const (
	forClient audience = iota
	forRouting
)

// gather asks every server for a list, and yields the items with their names in the
// server's namespace. A server that fails is logged and has no items.
func (p *proxy) gather(ctx context.Context, kind listKind, to audience) iter.Seq2[*server, safejson.Value] {
	servers := p.offering(kind.capability)
	lists := make([][]safejson.Value, len(servers))
	inParallel(servers, func(i int, s *server) {
		items, err := s.list(ctx, kind)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			p.log.printf("server %q is left out of %s: %s", s.Name, kind.method, explain(err))
		case to == forRouting || p.mayShow(s, kind, safejson.List(items)):
			lists[i] = items
		}
	})
	return func(yield func(*server, safejson.Value) bool) {
		for i, s := range servers {
			for _, item := range lists[i] {
				if item.Kind() == safejson.Object && !yield(s, s.namespaced(item)) {
					return
				}
			}
		}
	}
}

// mayShow taints if a list calls for it, and returns false if that cannot be recorded.
func (p *proxy) mayShow(s *server, kind listKind, items safejson.Value) bool {
	if s.Trust == proxyconf.Trusted || s.firstLists.cover(kind, items) {
		return true
	}
	c := &call{server: s, method: kind.method}
	return p.admit(c) == nil && p.addTaint(c, "")
}

// firstLists holds the strings of a server's first list of each kind. Clients fetch every
// list as they start, so that one counts as a definition, and is only screened. Text that
// comes later, such as the subject of a new mail, is data.
type firstLists struct {
	mu    sync.Mutex
	texts map[listKind]map[string]bool
}

// cover reports whether items holds only text from a first list that passed the screen.
func (f *firstLists) cover(kind listKind, items safejson.Value) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	known, listedBefore := f.texts[kind]
	if !listedBefore {
		known = map[string]bool{}
		if Screen(kind.method, items) == "" {
			for text := range items.Strings() {
				known[text] = true
			}
		}
		f.texts[kind] = known
	}
	for text := range items.Strings() {
		if !known[text] {
			return false
		}
	}
	return true
}
