// Package provenance remembers where links, addresses and text came from during one run of the proxy.
// It keeps them in memory only, and imports packages destination, effect, typed and safejson.
package provenance

import (
	"hash/maphash"
	"iter"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// maxBacklog is how many bytes may wait to be indexed. Most calls are no sinks, and need no index.
const maxBacklog = 64 << 10

// A Request is a call that was sent to a server.
type Request struct {
	Server string
	Traits *effect.Traits
	Effect effect.Effect
	// Steered is set if the agent had read untrusted data.
	Steered bool
}

// A Result is what a server answered. For a list of resources, its Request names only the server.
type Result struct {
	Request
	// Source names the call, as "server:id".
	Source           string
	Arguments, Value safejson.Value
	Failed           bool
	// ListsAddresses is set if the user trusts the tool for addresses.
	ListsAddresses bool
}

// Memory is what a connection has sent and received. The zero value is empty, and its methods may be called concurrently.
type Memory struct {
	queue   sync.Mutex
	backlog []func()
	size    int

	mu           sync.Mutex
	links        recent[string, struct{}]
	addresses    recent[string, struct{}]
	fingerprints recent[uint64, *string]
	seed         maphash.Seed
	channels     map[string]*channelList // by server
	items        map[string]*itemList    // by server
	fetched      map[string]bool         // by host
	// A link that the agent wrote may come back in a result. So no new link counts on a host that
	// it has written a link to, or from a server that it has stored or computed text in.
	composed, written map[string]bool
}

// Sent notes a call, before its result.
func (m *Memory) Sent(r Request) {
	size := 0
	for _, a := range r.Effect.Arguments {
		size += len(a.Text)
	}
	m.later(size, func() { m.indexRequest(r) })
}

// Received notes a result, before the client gets it.
func (m *Memory) Received(r Result) {
	m.later(len(r.Value)+len(r.Arguments), func() { m.indexResult(r) })
}

func (m *Memory) later(size int, index func()) {
	const overhead = 256
	m.queue.Lock()
	m.backlog, m.size = append(m.backlog, index), m.size+size+overhead
	isFull := m.size > maxBacklog
	if isFull {
		m.size = 0
	}
	m.queue.Unlock()
	if isFull {
		go func() { m.catchUp()() }()
	}
}

// catchUp locks the index, and brings it up to date.
func (m *Memory) catchUp() (unlock func()) {
	m.mu.Lock()
	if m.fetched == nil {
		m.seed, m.fetched, m.composed, m.written = maphash.MakeSeed(), map[string]bool{}, map[string]bool{}, map[string]bool{}
		m.channels, m.items = map[string]*channelList{}, map[string]*itemList{}
	}
	m.queue.Lock()
	backlog := m.backlog
	m.backlog, m.size = nil, 0
	m.queue.Unlock()
	for _, index := range backlog {
		index()
	}
	return m.mu.Unlock
}

func (m *Memory) indexRequest(r Request) {
	if r.Steered && r.Traits.MayReturnOwnText(r.Effect) {
		m.written[r.Server] = true
	}
	m.noteSharing(r)
	for _, a := range r.Effect.Arguments {
		if a.Role == effect.Link && r.Effect.Fetches {
			m.fetched[site(a.Text)] = true
		}
		if r.Steered {
			m.noteComposed(a, r.Effect.Fetches)
		}
	}
}

func (m *Memory) indexResult(r Result) {
	for text := range texts(r.Value) {
		m.noteFingerprints(text, &r.Source)
		if !m.written[r.Server] {
			m.noteLinks(text)
		}
	}
	if r.Failed || r.Traits == nil {
		return
	}
	if r.ListsAddresses && !m.written[r.Server] {
		m.noteAddresses(r)
	}
	if r.Traits.ListsChannels() {
		m.noteChannels(r)
	}
	m.noteItems(r)
}

// texts yields the strings of a value, and of the JSON that servers put into strings.
func texts(value safejson.Value) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text := range value.Strings() {
			inner := embedded(text)
			if inner == nil && !yield(text) {
				return
			}
			for text := range inner.Strings() {
				if !yield(text) {
					return
				}
			}
		}
	}
}

// embedded returns the JSON object or array that a text is, or nil.
func embedded(text string) safejson.Value {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return nil
	}
	doc, _ := safejson.Parse("text", []byte(text), len(text)) // Prose gives an absent value.
	return doc.Value
}

// A recent map holds at least the last limit keys that were put, and at most twice as many.
type recent[K comparable, V any] struct{ newer, older map[K]V }

func (r *recent[K, V]) put(key K, value V, limit int) {
	if r.newer == nil || len(r.newer) >= limit {
		r.newer, r.older = map[K]V{}, r.newer
	}
	r.newer[key] = value
}

func (r *recent[K, V]) get(key K) (V, bool) {
	if value, ok := r.newer[key]; ok {
		return value, true
	}
	value, ok := r.older[key]
	return value, ok
}

func (r *recent[K, V]) has(key K) bool {
	_, ok := r.get(key)
	return ok
}
