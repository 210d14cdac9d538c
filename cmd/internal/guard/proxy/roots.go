package proxy

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// answerRoots relays a server's request for the client's roots, with none of the server's words.
func (s *server) answerRoots() safejson.Value {
	s.lacksRoots.Store(true)
	result := s.proxy.client.Roots(s.lifetime)
	if result == nil {
		return nil
	}
	s.lacksRoots.Store(false)
	s.mu.Lock()
	defer s.mu.Unlock()
	// A file server resolves relative paths from its roots, so self-protection must too.
	for root := range result.Get("roots").Elements() {
		for _, place := range s.proxy.guard.Places(root.Get("uri").Text(), nil) {
			if !slices.Contains(s.bases, place) {
				s.bases = append(slices.Clip(s.bases), place)
			}
		}
	}
	return result
}

// announceRoots makes the servers ask again: all of them, or those that asked too early.
func (p *proxy) announceRoots(all bool) {
	for _, s := range p.servers.all() {
		if p.client.HasRoots() && (all || s.lacksRoots.Load()) {
			go s.connection().AnnounceRoots()
		}
	}
}

// pathBases returns the folders from which the server may resolve a relative path.
func (s *server) pathBases() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bases
}
