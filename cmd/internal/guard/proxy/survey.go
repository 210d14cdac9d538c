package proxy

import (
	"context"
	"errors"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/flow"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A Surveyed is one server's tools, or the reason why they are not known.
type Surveyed struct {
	Server string
	Tools  []flow.Tool
	Err    error
}

// Survey starts each server, asks for its tools and stops it again. It pins and records nothing.
func Survey(ctx context.Context, config proxyconf.Config) []Surveyed {
	results := make([]Surveyed, len(config.Upstreams))
	inParallel(config.Upstreams, func(i int, u proxyconf.Upstream) {
		results[i].Server = u.Name
		definitions, err := surveyOne(ctx, u, config.MessageLimit())
		if err != nil {
			results[i].Err = errors.New(explain(err))
		}
		for _, definition := range definitions {
			results[i].Tools = append(results[i].Tools, flow.Tool{Server: u.Name, Name: definition.Get("name").Text()})
		}
	})
	return results
}

func surveyOne(ctx context.Context, u proxyconf.Upstream, messageLimit int) ([]safejson.Value, error) {
	endpoint, err := u.Endpoint()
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
