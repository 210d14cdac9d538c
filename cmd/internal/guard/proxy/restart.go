package proxy

import (
	"fmt"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
)

// The pause before a restart doubles while the server keeps stopping within stableTime.
const minRestartPause, maxRestartPause, stableTime = time.Second, 5 * time.Minute, time.Minute

// An instance is the present run of a server, which a restart replaces.
type instance struct {
	mu      sync.Mutex
	client  *upstream.Client
	closed  bool
	started time.Time
	pause   time.Duration
}

func (s *server) connection() *upstream.Client {
	s.instance.mu.Lock()
	defer s.instance.mu.Unlock()
	return s.instance.client
}

// dial starts or addresses the server, unless it is running. It reports whether it did.
func (s *server) dial() (isNew bool, err error) {
	run := &s.instance
	run.mu.Lock()
	defer run.mu.Unlock()
	switch age := time.Since(run.started); {
	case run.closed, run.client != nil && !run.client.Ended():
		return false, nil
	case age < run.pause:
		return false, upstream.NewFault(fmt.Sprintf("it keeps stopping, and will be restarted in %s", (run.pause-age).Round(time.Second)), nil)
	case run.client == nil:
	case age > run.pause+stableTime:
		run.pause = minRestartPause
	default:
		run.pause = min(max(2*run.pause, minRestartPause), maxRestartPause)
	}
	options := upstream.Options{MaxMessage: s.proxy.config.MessageLimit(), Notify: s.notified, Log: s.proxy.log.from(s.Name)}
	if s.proxy.client.HasRoots() {
		options.Roots = s.answerRoots
	}
	if run.client != nil {
		run.client.Close()
		s.proxy.log.printf("restarting server %q", s.Name)
	}
	run.started = time.Now()
	client, err := upstream.Dial(s.endpoint, options)
	if err == nil {
		run.client = client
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
	s.instance.mu.Lock()
	s.instance.closed = true
	client := s.instance.client
	s.instance.mu.Unlock()
	client.Close()
}
