package proxyconf

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
)

// Endpoint returns how to reach the server, with ${NAME}, ${NAME:-default} and
// ${env:NAME} filled in from the environment, as MCP clients do.
func (u Upstream) Endpoint() (upstream.Endpoint, error) {
	var e expander
	endpoint := upstream.Endpoint{
		Command: e.text(u.Command), Env: e.table(u.Env), Dir: e.text(u.Cwd),
		URL: e.text(u.URL), Headers: e.table(u.Headers),
	}
	e.serversOwn = u.Env
	for _, arg := range u.Args {
		endpoint.Args = append(endpoint.Args, e.text(arg))
	}
	if e.err == nil && u.URL != "" && !isWebURL(endpoint.URL) {
		e.err = errNotWebURL
	}
	return endpoint, e.err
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
