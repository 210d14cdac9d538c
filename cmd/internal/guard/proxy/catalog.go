package proxy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/profile"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/cmd/internal/guard/state"
)

var errCollision = errors.New("name collision")

// A catalog is what a server offers and what the pins make of it. Once shared, it never changes.
type catalog struct {
	session int
	info    upstream.Info

	offer pin.Offer
	names []string              // of the tools, in the server's order
	tools map[string]toolPolicy // by name

	withheld        map[string]pin.Hold
	wholeServerHeld bool
	pinsAsOf        state.Stamp

	// err is why the rest cannot be relied on. Nothing is served while it is set.
	err error
}

// A toolPolicy is what the configuration and a tool's definition say about calls to it.
type toolPolicy struct {
	traits *effect.Traits
	rule   policy.Rule
	// excludedBy is the key of the profile that rules out every call, or "".
	excludedBy                 string
	needsTasks, listsAddresses bool
}

func newToolPolicy(rules []policy.Rule, server proxyconf.Upstream, confinement *profile.Profile, definition safejson.Value) toolPolicy {
	tool := effect.Tool{Server: server.Name, Name: definition.Get("name").Text()}
	t := toolPolicy{
		traits: effect.Describe(tool, definition), rule: policy.RuleFor(rules, tool),
		needsTasks:     definition.Get("execution").Get("taskSupport").Text() == "required",
		listsAddresses: slices.ContainsFunc(server.AddressTools, func(pattern policy.Pattern) bool { return pattern.Matches(tool) }),
	}
	t.excludedBy = confinement.Excludes(tool, t.traits, t.rule)
	return t
}

// whyUnlisted says why no call to the tool can work, or returns "".
func (t toolPolicy) whyUnlisted() string {
	switch {
	case t.excludedBy != "":
		return fmt.Sprintf("%q in its server's profile rules it out", t.excludedBy)
	case t.needsTasks:
		return "it runs only as a task, which pawl does not mediate"
	}
	return ""
}

// notice tells the client what is withheld, in none of the server's words. It is "" if nothing is.
func (c *catalog) notice(server string) string {
	what := fmt.Sprintf("%d of the definitions of server %q, which changed or look like a prompt injection", len(c.withheld), server)
	switch {
	case c.wholeServerHeld:
		what = fmt.Sprintf("server %q, because its version changed", server)
	case len(c.withheld) == 0:
		return ""
	}
	return fmt.Sprintf("pawl withholds %s. The user can review that with `pawl proxy repin %s`.", what, server)
}

func (c *catalog) serves(name string) bool {
	_, held := c.withheld[name]
	return c.err == nil && !held && c.offer.Tools[name] != nil
}

// definitions returns the tools that the client may see.
func (c *catalog) definitions(s *server) []safejson.Value {
	var definitions []safejson.Value
	for _, name := range c.names {
		if c.serves(name) && c.tools[name].whyUnlisted() == "" {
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
	next.pinsAsOf = s.proxy.pins.Stamp()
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
	restarted, err := s.dial()
	if err != nil {
		return err
	}
	if restarted {
		s.expire(c.session)
	}
	if s.hasExpired(c.session) {
		info, err := s.connection().Initialize(ctx)
		if err != nil {
			return err
		}
		c.session, c.info = c.session+1, info
		s.resubscribe(ctx)
	}
	tools, err := s.connection().Tools(ctx, c.info)
	if err != nil {
		return err
	}
	c.offer = pin.Offer{Version: c.info.Version, Tools: map[string]safejson.Value{}}
	c.names, c.tools = nil, map[string]toolPolicy{}
	for _, definition := range tools {
		tool := effect.Tool{Server: s.Name, Name: definition.Get("name").Text()}
		if tool.Name == "" || tool.Name == pin.Instructions || definition.HasLookalike("name") {
			s.proxy.log.printf("a tool of server %q is left out: it has no usable name", s.Name)
			continue
		}
		if c.offer.Tools[tool.Name] != nil || s.proxy.split(tool.String()) != tool {
			return upstream.NewFault("its tools' names collide", fmt.Errorf("%w: %q would not name one tool of one server", errCollision, tool))
		}
		c.names, c.offer.Tools[tool.Name] = append(c.names, tool.Name), definition
		c.tools[tool.Name] = newToolPolicy(s.proxy.config.Sinks, s.Upstream, s.profile, definition)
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
