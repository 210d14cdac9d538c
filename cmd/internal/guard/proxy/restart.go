package proxy

import (
	"fmt"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
)

// The pause before a restart doubles while the server keeps stopping within stableTime.
const minRestartPause, maxRestartPause, stableTime = time.Second, 5 * time.Minute, time.Minute

// A link is the present connection to a server, which a restart replaces.
type link struct {
	mu      sync.Mutex
	client  *upstream.Client
	closed  bool
	started time.Time
	pause   time.Duration
}

func (s *server) connection() *upstream.Client {
	s.link.mu.Lock()
	defer s.link.mu.Unlock()
	return s.link.client
}

// dial starts or addresses the server, unless it is running. It reports whether it did.
func (s *server) dial() (isNew bool, err error) {
	l := &s.link
	l.mu.Lock()
	defer l.mu.Unlock()
	switch age := time.Since(l.started); {
	case l.closed, l.client != nil && !l.client.Ended():
		return false, nil
	case age < l.pause:
		return false, upstream.NewFault(fmt.Sprintf("it keeps stopping, and will be restarted in %s", (l.pause-age).Round(time.Second)), nil)
	case l.client == nil:
	case age > l.pause+stableTime:
		l.pause = minRestartPause
	default:
		l.pause = min(max(2*l.pause, minRestartPause), maxRestartPause)
	}
	options := upstream.Options{MaxMessage: s.proxy.config.MessageLimit(), Notify: s.notified, Log: s.proxy.log.from(s.Name)}
	if s.proxy.client.HasRoots() {
		options.Roots = s.answerRoots
	}
	if l.client != nil {
		l.client.Close()
		s.proxy.log.printf("restarting server %q", s.Name)
	}
	l.started = time.Now()
	client, err := upstream.Dial(s.endpoint, options)
	if err == nil {
		l.client = client
	}
	return err == nil, err
}

// revive restarts a server that has stopped. Its tools are checked against the pins again, and taint stays.
func (s *server) revive() {
	if s.connection().Ended() {
		s.refresh(needRelist)
	}
}

func (s *server) close() {
	s.link.mu.Lock()
	s.link.closed = true
	client := s.link.client
	s.link.mu.Unlock()
	client.Close()
}
