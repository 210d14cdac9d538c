// Package proxy is one stdio MCP server in front of several others, and so can refuse a send through one
// that follows an untrusted read through another. It joins the packages below it, and imports the scanners but not the hooks.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/protect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/approval"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/downstream"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/provenance"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/typed"
)

const (
	// watchInterval is how soon a running proxy notices `pawl proxy repin`, or a server that has stopped.
	watchInterval = time.Second
	// checkpointInterval is how long a ledger entry may go unsigned.
	checkpointInterval = 10 * time.Second
)

// Options are what one run of the proxy needs.
type Options struct {
	Config proxyconf.Config
	// ConfigPath is where Config came from. Like the state folder, it is protected.
	ConfigPath  string
	StateFolder string
	// In and Out lead to the client, and Log to the operator.
	In       io.Reader
	Out, Log io.Writer
}

type proxy struct {
	config      proxyconf.Config
	log         *logger
	stateFolder string
	client      *downstream.Client
	handlers    sync.WaitGroup
	guard       *protect.Guard
	pins        pin.Store
	approvals   approval.Store
	ledger      *ledger.Writer
	// ledgerBroken keeps a lasting failure to one warning.
	ledgerBroken atomic.Bool

	// connected waits for the client's capabilities, which the servers are told.
	connected sync.Once
	leftOut   []string // why, for each server that could not be reached
	servers   roster
	resources directory

	// decisions orders every flow decision and every taint, in memory and in the ledger.
	decisions sync.Mutex
	taint     policy.Taint
	prompts   *typed.Reader
	allowance provenance.Allowance
	memory    provenance.Memory
	// isTainted repeats what taint says, for calls that need no decision.
	isTainted atomic.Bool
}

// Serve connects to the servers, and serves one client until its input or ctx ends.
func Serve(ctx context.Context, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p, err := newProxy(options, cancel)
	if err != nil {
		return err
	}
	if err := protect.NoteConfig(options.StateFolder, options.ConfigPath); err != nil {
		p.log.printf("warning: the hooks will not guard the configuration: %v", err)
	}
	defer p.ledger.Close()
	defer p.checkpoint()
	defer p.closeServers()
	return p.serveClient(ctx, options.In)
}

func newProxy(options Options, hangUp func()) (*proxy, error) {
	pins, err := pin.Open(options.StateFolder, Screen)
	if err != nil {
		return nil, err
	}
	binary, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot protect pawl's own binary: %w", err)
	}
	home, _ := os.UserHomeDir() // Without one, servers cannot expand "~" either.
	guard, err := protect.New(home, options.StateFolder, options.ConfigPath, binary)
	if err != nil {
		return nil, err
	}
	return &proxy{
		config:      options.Config,
		log:         &logger{out: options.Log},
		client:      downstream.New(options.Out, hangUp),
		stateFolder: options.StateFolder,
		prompts:     typed.NewReader(options.StateFolder),
		allowance:   provenance.Allowance{Bits: options.Config.Flow.LinkBudget()},
		guard:       guard,
		pins:        pins,
		approvals:   approval.Open(options.StateFolder),
		ledger:      ledger.NewWriter(filepath.Join(options.StateFolder, ledger.FileName)),
	}, nil
}

// connectOnce connects to the servers, unless that has been done.
func (p *proxy) connectOnce(ctx context.Context) (err error) {
	p.connected.Do(func() {
		if err = p.connect(ctx); err == nil {
			go p.watch(ctx)
		}
	})
	return err
}

// connect reaches all servers at once, and leaves out those that fail.
func (p *proxy) connect(ctx context.Context) error {
	servers := make([]*server, len(p.config.Upstreams))
	failures := make([]error, len(servers))
	inParallel(p.config.Upstreams, func(i int, config proxyconf.Upstream) {
		servers[i], failures[i] = connectServer(ctx, p, config)
	})
	var collisions []error
	for i, err := range failures {
		name := p.config.Upstreams[i].Name
		switch {
		case err == nil:
			p.servers.add(servers[i])
		case errors.Is(err, errCollision):
			collisions = append(collisions, fmt.Errorf("server %q: %w", name, errors.Unwrap(err)))
		case ctx.Err() == nil:
			p.log.printf("server %q is left out: %s", name, explain(err))
			p.leftOut = append(p.leftOut, fmt.Sprintf("pawl left out server %q: %v.", name, err))
			p.servers.await(ctx, func(ctx context.Context) { p.keepTrying(ctx, p.config.Upstreams[i]) })
		}
	}
	return errors.Join(collisions...)
}

func (p *proxy) closeServers() {
	p.connected.Do(func() {}) // Waits for a connect that is under way.
	p.servers.stopWaiting()
	inParallel(p.servers.all(), func(_ int, s *server) { s.close() })
}

func inParallel[T any](items []T, do func(i int, item T)) {
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { do(i, item) })
	}
	group.Wait()
}

// split returns what a name that the client sees stands for, or the zero Tool.
// Of the servers "a" and "a_", the second owns "a___b".
func (p *proxy) split(name string) (tool effect.Tool) {
	for _, upstream := range p.config.Upstreams {
		if bare, ok := strings.CutPrefix(name, upstream.Name+effect.Separator); ok && len(upstream.Name) > len(tool.Server) {
			tool = effect.Tool{Server: upstream.Name, Name: bare}
		}
	}
	return tool
}

// server returns the connected server of that name, or nil.
func (p *proxy) server(name string) *server {
	servers := p.servers.all()
	if i := slices.IndexFunc(servers, func(s *server) bool { return s.Name == name }); i >= 0 {
		return servers[i]
	}
	return nil
}

// offering returns the servers that declare a capability.
func (p *proxy) offering(capability string) []*server {
	return slices.DeleteFunc(slices.Clone(p.servers.all()), func(s *server) bool { return !s.latest().info.Has(capability) })
}

func (p *proxy) watch(ctx context.Context) {
	servers, checkpoints := time.Tick(watchInterval), time.Tick(checkpointInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-checkpoints:
			p.checkpoint()
		case <-servers:
			for _, s := range p.servers.all() {
				s.revive()
				s.noticeRepin()
			}
		}
	}
}
