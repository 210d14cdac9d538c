package agent

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/unguarded-flow.md
var unguardedFlowDoc string

var unguardedFlow = &finding.Rule{
	ID:       "agent/unguarded-flow",
	Severity: finding.Warning,
	Message:  "a stranger's text read through one MCP server can steer another; put both behind pawl proxy",
	Doc:      unguardedFlowDoc,
	CWE:      1427,
	Pedantic: true,
}

// Words in the names, packages and hosts of well-known servers.
const (
	// sources return untrusted text.
	sources = " fetch playwright puppeteer browser browserbase firecrawl brave tavily exa perplexity duckduckgo reddit rss sentry "
	// sinks send messages, data or money out.
	sinks = " stripe paypal postmark sendgrid resend mailgun twilio s3 webhook "
	// both do the two.
	both = " github gitlab slack discord telegram whatsapp gmail outlook email jira atlassian linear notion zendesk intercom twitter "
)

// checkFlow reports each sink once, with the first source. A server that is both is a flow by itself.
func checkFlow(pass *scan.Pass, s *subject) {
	i := slices.IndexFunc(s.Servers, func(server setup.Server) bool { return serves(server, sources+both) })
	if i < 0 {
		return
	}
	source := s.Servers[i].Name
	for _, server := range s.Servers {
		if !serves(server, sinks+both) || isReadOnly(server) {
			continue
		}
		pass.Emit(scan.Diagnostic{
			Rule: unguardedFlow, Span: server.Name.Span,
			Message: "a stranger's text read through " + scan.Quote(source.Value) + " can make the agent send data out through " +
				scan.Quote(server.Name.Value) + "; put the servers behind pawl proxy",
			Flow: []scan.Step{{Span: source.Span, Message: "returns strangers' text"}, {Span: server.Name.Span, Message: "sends data out"}},
		})
	}
}

func serves(server setup.Server, kinds string) bool {
	identity := server.Name.Value
	for _, url := range server.URLs {
		identity += " " + shell.Host(url.Value)
	}
	for _, c := range server.Commands {
		words := strings.Fields(c.Line())
		if len(words) > 1 && slices.Contains(words, "proxy") && strings.Contains(c.Line(), "pawl") {
			return false
		}
		// Only the last part of a path or an address names the server: most are kept on GitHub.
		for _, word := range words {
			identity += " " + word[strings.LastIndexByte(word, '/')+1:]
			if strings.HasPrefix(word, "@") {
				identity += " " + word
			}
		}
	}
	words := strings.FieldsFunc(strings.ToLower(identity), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(kinds, " "+word+" ") })
}

func isReadOnly(server setup.Server) bool {
	return slices.ContainsFunc(server.URLs, func(url setup.Text) bool { return strings.HasSuffix(url.Value, "/readonly") }) ||
		slices.ContainsFunc(server.Commands, func(c setup.Command) bool { return strings.Contains(c.Line(), "--read-only") })
}
