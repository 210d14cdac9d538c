package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
)

// A roster holds the servers that have been reached: in the order of the configuration, and then those that came late.
type roster struct {
	mu      sync.Mutex
	reached []*server

	waiting sync.WaitGroup
	stops   []context.CancelFunc
}

func (r *roster) all() []*server {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.reached)
}

func (r *roster) add(s *server) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reached = append(r.reached, s)
}

// await runs try in the background, until stopWaiting. The two must not be called at the same time.
func (r *roster) await(ctx context.Context, try func(context.Context)) {
	ctx, stop := context.WithCancel(ctx)
	r.stops = append(r.stops, stop)
	r.waiting.Go(func() { try(ctx) })
}

func (r *roster) stopWaiting() {
	for _, stop := range r.stops {
		stop()
	}
	r.waiting.Wait()
}

// keepTrying adds a server that could not be reached at the start, once it can be.
func (p *proxy) keepTrying(ctx context.Context, config proxyconf.Upstream) {
	for pause := minRestartPause; ; pause = min(2*pause, maxRestartPause) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		s, err := connectServer(ctx, p, config)
		if errors.Is(err, errCollision) {
			p.log.printf("server %q stays left out: %s", config.Name, explain(err))
			return
		}
		if err != nil {
			continue
		}
		p.servers.add(s)
		p.log.printf("server %q has been reached", s.Name)
		s.announceSince(&catalog{})
		for _, capability := range []string{promptList.capability, resourceList.capability} {
			if s.latest().info.Has(capability) {
				s.notified("notifications/"+capability+"/list_changed", nil)
			}
		}
		return
	}
}
