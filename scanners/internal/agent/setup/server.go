package setup

import (
	"slices"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func (r *reader) servers(list document.Entry) {
	// A subagent lists its servers, each in a mapping of its own.
	for _, item := range list.Value.Items() {
		r.servers(document.Entry{Value: item})
	}
	for _, e := range list.Value.Entries() {
		node := e.Value
		s := r.remote(node)
		s.Name, s.Commands = textOf(e.Key), r.commands(ServerTrigger, node, "command command.path")
		if len(s.Commands)+len(s.URLs) == 0 || r.isDisabled(node) {
			continue
		}
		r.Servers, r.Commands = append(r.Servers, s), append(r.Commands, s.Commands...)
		for _, helper := range find(node, "headersHelper") {
			r.helper(helper)
		}
		r.environmentOf(node)
		r.serverGrants(e)
	}
}

// isDisabled reports whether a server is off, for the agents that honour such a key.
func (r *reader) isDisabled(node *document.Node) bool {
	path, off := r.kind.Host.ServerSwitch, (*document.Node).IsTrue
	switch path {
	case "":
		return false
	case "enabled":
		off = (*document.Node).IsFalse
	}
	entries := find(node, path)
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(e document.Entry) bool { return !off(e.Value) })
}

// remote reads the addresses in a mapping, and what is sent to them.
func (r *reader) remote(node *document.Node) (s Server) {
	for _, url := range findAny(node, "url httpUrl serverUrl") {
		s.URLs = append(s.URLs, Text{url.Value.Span(), plainVariables(url.Value.Text())})
	}
	if len(s.URLs) > maxVariants {
		r.fail(scan.OverLimit(node.Span().Start, "duplicate keys in one server", maxVariants))
		return Server{}
	}
	for _, header := range findAny(node, "headers.* http_headers.*") {
		s.Headers = append(s.Headers, Text{header.Value.Span(), plainVariables(header.Value.Text())})
	}
	for _, name := range findAny(node, "bearer_token_env_var env_http_headers.*") {
		s.Headers = append(s.Headers, Text{name.Value.Span(), "${" + name.Value.Text() + "}"})
	}
	return s
}
