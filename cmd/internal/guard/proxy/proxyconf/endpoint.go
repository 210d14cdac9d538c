package proxyconf

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/oauth"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
)

// Endpoint returns how to reach the server, with ${NAME}, ${NAME:-default} and
// ${env:NAME} filled in from the environment, as MCP clients do. The state folder holds its OAuth tokens.
func (u Upstream) Endpoint(stateFolder string) (upstream.Endpoint, error) {
	var e expander
	endpoint := upstream.Endpoint{
		Command: e.text(u.Command), Env: e.table(u.Env), Dir: e.text(u.Cwd),
		URL: e.text(u.URL), Headers: e.table(u.Headers), Name: u.Name,
	}
	e.serversOwn = u.Env
	for _, arg := range u.Args {
		endpoint.Args = append(endpoint.Args, e.text(arg))
	}
	if e.err == nil && u.URL != "" && !isWebURL(endpoint.URL) {
		e.err = errNotWebURL
	}
	hasOwnToken := slices.ContainsFunc(slices.Collect(maps.Keys(u.Headers)), func(name string) bool { return strings.EqualFold(name, "Authorization") })
	if u.URL != "" && !hasOwnToken {
		endpoint.Tokens = oauth.Open(stateFolder, endpoint.URL)
	}
	return endpoint, e.err
}

// SignIn returns the server's URL and OAuth settings, with their variables filled in.
func (u Upstream) SignIn() (url string, settings oauth.Settings, err error) {
	var e expander
	url, settings = e.text(u.URL), u.OAuth
	settings.ClientID, settings.ClientSecret = e.text(settings.ClientID), e.text(settings.ClientSecret)
	return url, settings, e.err
}

// An expander remembers the first variable that was missing.
type expander struct {
	err error
	// serversOwn holds variables that, if unset here, are left for the server to fill in.
	// That is how a bridge such as mcp-remote keeps a token off its command line.
	serversOwn map[string]string
}

func (e *expander) table(values map[string]string) map[string]string {
	expanded := make(map[string]string, len(values))
	for key, value := range values {
		expanded[key] = e.text(value)
	}
	return expanded
}

// text leaves a bare $NAME alone, since passwords hold dollars. "$${" stands for "${".
func (e *expander) text(text string) string {
	before, rest, _ := strings.Cut(text, "${")
	reference, after, closed := strings.Cut(rest, "}")
	switch {
	case !closed:
		return text
	case strings.HasSuffix(before, "$"):
		return before + "{" + e.text(rest)
	}
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
	value, isSet := os.LookupEnv(name)
	if _, isOwn := e.serversOwn[reference]; isOwn && !isSet {
		value, isSet = "${"+reference+"}", true
	}
	if !isSet && !hasFallback && e.err == nil {
		e.err = fmt.Errorf("the environment variable %s is not set", name)
	}
	return before + cmp.Or(value, fallback) + e.text(after)
}
