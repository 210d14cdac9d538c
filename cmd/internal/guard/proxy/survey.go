package proxy

import (
	"cmp"
	"context"
	"errors"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A Surveyed is one server's tools, or the reason why they are not known.
type Surveyed struct {
	Server string
	Tools  []SurveyedTool
	Err    error
}

// A SurveyedTool is a tool, and how the proxy would treat it.
type SurveyedTool struct {
	effect.Tool
	Traits *effect.Traits
	Rule   policy.Rule
	// Unlisted says why the client would not see it, or is "".
	Unlisted string
}

// Survey starts each server, asks for its tools and stops it again. It pins and records nothing.
func Survey(ctx context.Context, config proxyconf.Config, stateFolder string) []Surveyed {
	results := make([]Surveyed, len(config.Upstreams))
	inParallel(config.Upstreams, func(i int, u proxyconf.Upstream) {
		results[i].Server = u.Name
		definitions, err := surveyOne(ctx, u, config.MessageLimit(), stateFolder)
		confinement, errProfile := u.NewProfile()
		if err = cmp.Or(err, errProfile); err != nil {
			results[i].Err = errors.New(explain(err))
			return
		}
		for _, definition := range definitions {
			tool, t := effect.Tool{Server: u.Name, Name: definition.Get("name").Text()}, newToolPolicy(config.Sinks, u, confinement, definition)
			results[i].Tools = append(results[i].Tools, SurveyedTool{tool, t.traits, t.rule, t.whyUnlisted()})
		}
	})
	return results
}

func surveyOne(ctx context.Context, u proxyconf.Upstream, messageLimit int, stateFolder string) ([]safejson.Value, error) {
	endpoint, err := u.Endpoint(stateFolder)
	if err != nil {
		return nil, err
	}
	client, err := upstream.Dial(endpoint, upstream.Options{MaxMessage: messageLimit, Notify: func(string, safejson.Value) {}, Log: func(string) {}})
	if err != nil {
		return nil, err
	}
	defer client.Close()
	ctx, cancel := within(ctx, u.StartupLimit())
	defer cancel()
	info, err := client.Initialize(ctx)
	if err != nil {
		return nil, err
	}
	return client.Tools(ctx, info)
}
