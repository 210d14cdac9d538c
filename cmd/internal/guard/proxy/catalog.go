package proxy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/flow"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

var errCollision = errors.New("name collision")

// A catalog is what a server offers and what the pins make of it. Once shared, it never changes.
type catalog struct {
	session int
	info    upstream.Info

	offer pin.Offer
	names []string             // of the tools, in the server's order
	rules map[string]flow.Rule // by name

	withheld        map[string]pin.Hold
	wholeServerHeld bool
	pinsAsOf        time.Time

	// err is why the rest cannot be relied on. Nothing is served while it is set.
	err error
}

func (c *catalog) serves(name string) bool {
	_, held := c.withheld[name]
	return c.err == nil && !held && c.offer.Tools[name] != nil
}

// definitions returns the tools that the client may see.
func (c *catalog) definitions(s *server) []safejson.Value {
	var definitions []safejson.Value
	for _, name := range c.names {
		if c.serves(name) {
			definitions = append(definitions, s.namespaced(c.offer.Tools[name]))
		}
	}
	return definitions
}

func (s *server) nextCatalog(n need) *catalog {
	ctx, cancel := within(s.lifetime, s.StartupLimit())
	defer cancel()
	next := *s.latest()
	check := s.proxy.pins.Recheck
	if n == needRelist || next.err != nil {
		check = s.proxy.pins.Check
		next.err = s.fetchOffer(ctx, &next)
	}
	if next.err != nil {
		return &next
	}
	next.pinsAsOf = s.proxy.pins.Modified()
	verdict, err := check(s.Name, next.offer)
	if err != nil {
		next.err = upstream.NewFault("its pins cannot be checked", err)
		return &next
	}
	s.report(verdict, &next)
	next.withheld, next.wholeServerHeld = verdict.Withheld, verdict.VersionChange != ""
	return &next
}

// fetchOffer fills in what the server offers, after a handshake if one is due.
func (s *server) fetchOffer(ctx context.Context, c *catalog) error {
	if s.hasExpired(c.session) {
		info, err := s.upstream.Initialize(ctx)
		if err != nil {
			return err
		}
		c.session, c.info = c.session+1, info
		s.resubscribe(ctx)
	}
	tools, err := s.upstream.Tools(ctx, c.info)
	if err != nil {
		return err
	}
	c.offer = pin.Offer{Version: c.info.Version, Tools: map[string]safejson.Value{}}
	c.names, c.rules = nil, map[string]flow.Rule{}
	for _, definition := range tools {
		tool := flow.Tool{Server: s.Name, Name: definition.Get("name").Text()}
		if tool.Name == "" || tool.Name == pin.Instructions || definition.HasLookalike("name") {
			s.proxy.log.printf("a tool of server %q is left out: it has no usable name", s.Name)
			continue
		}
		if c.offer.Tools[tool.Name] != nil || s.proxy.split(tool.String()) != tool {
			return upstream.NewFault("its tools' names collide", fmt.Errorf("%w: %q would not name one tool of one server", errCollision, tool))
		}
		c.names, c.offer.Tools[tool.Name] = append(c.names, tool.Name), definition
		c.rules[tool.Name] = flow.Classify(s.proxy.config.Sinks, tool)
	}
	if c.info.Instructions != "" {
		c.offer.Tools[pin.Instructions] = safejson.Value(nil).With("description", safejson.Quote(c.info.Instructions))
	}
	return nil
}

// report tells the ledger and the operator what the verdict changes in a catalog.
func (s *server) report(verdict pin.Verdict, before *catalog) {
	for _, name := range verdict.Pinned {
		s.proxy.record(ledger.Entry{Kind: ledger.Metadata, Server: s.Name, Tool: name, Event: ledger.Pinned})
	}
	withhold := func(what, name string, hold pin.Hold) {
		s.proxy.record(ledger.Entry{
			Kind: ledger.Metadata, Server: s.Name, Tool: name, Event: ledger.Withheld, Reason: string(hold.Reason), Detail: hold.Detail,
		})
		s.proxy.log.printf("%s is withheld (%s: %s); review it with `pawl proxy repin %s`", what, hold.Reason, hold.Detail, s.Name)
	}
	if verdict.VersionChange != "" {
		if !before.wholeServerHeld {
			withhold(fmt.Sprintf("server %q", s.Name), "", pin.Hold{Reason: pin.VersionChanged, Detail: verdict.VersionChange})
		}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(verdict.Withheld)) {
		if hold := verdict.Withheld[name]; hold != before.withheld[name] {
			withhold(fmt.Sprintf("%q of server %q", name, s.Name), name, hold)
		}
	}
}
