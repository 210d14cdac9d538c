package proxy

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/profile"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// refreshPause slows down a server that announces a change after every listing.
const refreshPause = 20 * time.Millisecond

// A need is how much of a catalog must be made anew.
type need int

const (
	needNothing need = iota
	needRecheck      // compare the same tools with the pins again
	needRelist       // ask the server for its tools
)

// A server is one upstream, with what the proxy knows of it.
type server struct {
	proxyconf.Upstream
	proxy    *proxy
	lifetime context.Context
	endpoint upstream.Endpoint
	instance instance
	profile  *profile.Profile
	// lacksRoots is set while the server's last request for roots has no answer.
	lacksRoots atomic.Bool
	firstLists firstLists

	mu      sync.Mutex
	bases   []string
	catalog *catalog
	// expired is the number of the last session that ended. There is no session 0.
	expired int
	need    need
	// refreshing is closed when the catalog is up to date again, and nil while it is.
	refreshing    chan struct{}
	progress      map[string]*call  // by token
	subscriptions map[string]string // the client's URI, by the server's
}

func connectServer(ctx context.Context, p *proxy, config proxyconf.Upstream) (*server, error) {
	endpoint, err := config.Endpoint(p.stateFolder)
	if err != nil {
		return nil, err
	}
	confinement, err := config.NewProfile()
	if err != nil {
		return nil, err
	}
	s := &server{
		Upstream: config, proxy: p, lifetime: ctx, endpoint: endpoint, profile: confinement, bases: configuredBases(endpoint),
		firstLists: firstLists{texts: map[listKind]map[string]bool{}},
		catalog:    &catalog{}, progress: map[string]*call{}, subscriptions: map[string]string{},
	}
	if _, err := s.dial(); err != nil {
		return nil, err
	}
	s.refresh(needRelist)
	if _, err := s.settled(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// configuredBases returns the server's working folder and the folders among its arguments,
// which is how file servers are given their roots.
func configuredBases(endpoint upstream.Endpoint) []string {
	cwd, _ := filepath.Abs(endpoint.Dir) // Without a working folder, the server has none either.
	home, _ := os.UserHomeDir()
	bases := []string{cwd}
	for _, arg := range endpoint.Args {
		if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if rest, ok := strings.CutPrefix(arg, "~"); ok {
			arg = home + rest
		} else if !filepath.IsAbs(arg) {
			arg = filepath.Join(cwd, arg)
		}
		if info, err := os.Stat(arg); err == nil && info.IsDir() && !slices.Contains(bases, arg) {
			bases = append(bases, arg)
		}
	}
	return bases
}

// namespaced returns a tool, prompt or resource under the name that the client sees.
func (s *server) namespaced(item safejson.Value) safejson.Value {
	return item.With("name", safejson.Quote(effect.Tool{Server: s.Name, Name: item.Get("name").Text()}.String()))
}

// latest returns the catalog without waiting for a refresh.
func (s *server) latest() *catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catalog
}

// checked returns a catalog that has been compared with the pins since the server last
// announced a change. After a failure it tries again.
func (s *server) checked(ctx context.Context) (*catalog, error) {
	if s.latest().err != nil {
		s.refresh(needRelist)
	}
	s.revive()
	s.noticeRepin()
	return s.settled(ctx)
}

func (s *server) settled(ctx context.Context) (*catalog, error) {
	s.mu.Lock()
	refreshing := s.refreshing
	s.mu.Unlock()
	if refreshing != nil {
		ctx, cancel := within(ctx, s.StartupLimit())
		defer cancel()
		select {
		case <-refreshing:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	c := s.latest()
	return c, c.err
}

func (s *server) noticeRepin() {
	if c := s.latest(); c.err == nil && (c.wholeServerHeld || len(c.withheld) > 0) && !c.pinsAsOf.Equal(s.proxy.pins.Stamp()) {
		s.refresh(needRecheck)
	}
}

// renew replaces the session in which a catalog was made, unless that has been done.
func (s *server) renew(stale *catalog) {
	s.expire(stale.session)
	s.refresh(needRelist)
}

func (s *server) expire(session int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expired = max(s.expired, session)
}

// refresh makes calls wait, and starts on a new catalog. It does not wait itself.
func (s *server) refresh(n need) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.need = max(s.need, n)
	if s.refreshing == nil {
		s.refreshing = make(chan struct{})
		go s.keepRefreshing()
	}
}

func (s *server) keepRefreshing() {
	before := s.latest()
	for round := 0; ; round++ {
		n := s.takeNeed()
		if n == needNothing {
			break
		}
		if round > 1 {
			time.Sleep(refreshPause)
		}
		next := s.nextCatalog(n)
		if errors.Is(next.err, upstream.ErrSessionExpired) {
			s.expire(next.session)
			next = s.nextCatalog(n)
		}
		s.mu.Lock()
		s.catalog = next
		s.mu.Unlock()
	}
	// The first catalog is no change. The handshake, which may be over by now, tells of it.
	if before.session != 0 {
		s.announceSince(before)
	}
}

// announceSince tells the client how the catalog differs from an earlier one.
func (s *server) announceSince(before *catalog) {
	if notice := s.latest().notice(s.Name); notice != "" && notice != before.notice(s.Name) {
		s.proxy.client.Notify("notifications/message", safejson.Value(`{"level":"warning","logger":"pawl"}`).With("data", safejson.Quote(notice)))
	}
	if !slices.EqualFunc(before.definitions(s), s.latest().definitions(s), slices.Equal) {
		s.proxy.client.Notify(upstream.ToolsChanged, nil)
	}
}

// takeNeed returns what is to be done. If that is nothing, it ends the refresh.
func (s *server) takeNeed() need {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.need
	s.need = needNothing
	if n == needNothing {
		close(s.refreshing)
		s.refreshing = nil
	}
	return n
}

func (s *server) hasExpired(session int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return session <= s.expired
}

// list returns a list of prompts or resources, in a new session if need be.
func (s *server) list(ctx context.Context, kind listKind) ([]safejson.Value, error) {
	ctx, cancel := within(ctx, s.StartupLimit())
	defer cancel()
	for isRepeat := false; ; isRepeat = true {
		c, err := s.checked(ctx)
		if err != nil || c.wholeServerHeld {
			return nil, err
		}
		items, err := s.connection().List(ctx, kind.method, kind.key)
		if isRepeat || !errors.Is(err, upstream.ErrSessionExpired) {
			return items, err
		}
		s.renew(c)
	}
}
