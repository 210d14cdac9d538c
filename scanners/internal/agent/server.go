package agent

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

var (
	//go:embed doc/plain-http-server.md
	plainHTTPServerDoc string
	//go:embed doc/misdirected-credential.md
	misdirectedCredentialDoc string
)

var plainHTTPServer = &finding.Rule{
	ID:       "agent/plain-http-server",
	Severity: finding.Warning,
	Message:  "anyone on the network can read and rewrite this MCP server's traffic; use https",
	Doc:      plainHTTPServerDoc,
	CWE:      319,
}

var misdirectedCredential = &finding.Rule{
	ID:       "agent/misdirected-credential",
	Severity: finding.Error,
	Message:  "a server is sent another service's credential; give it a token of its own",
	Doc:      misdirectedCredentialDoc,
	CWE:      522,
}

func checkServers(pass *scan.Pass, s *subject) {
	for i, server := range slices.Concat(s.Servers, s.Webhooks) {
		for _, url := range slices.Concat(server.URLs, bridgedURLs(server)) {
			address := withDefaults(url.Value)
			host, outside := outsideHost(address)
			// A name with no dot is a container or a machine on the user's own network.
			if !outside || !strings.ContainsAny(host, ".:") {
				continue
			}
			if i < len(s.Servers) && isPlainHTTP(address) {
				pass.Report(plainHTTPServer, url.Start, url.End)
			}
			for _, sent := range append(slices.Clip(server.Headers), url) {
				checkCredentials(pass, sent, host)
			}
		}
	}
}

// bridgedURLs returns the remote servers that a local bridge, such as mcp-remote, connects to.
func bridgedURLs(server setup.Server) (urls []setup.Text) {
	for _, c := range server.Commands {
		if line := c.Line(); !strings.Contains(line, "mcp-remote") && !strings.Contains(line, "mcp-proxy") && !strings.Contains(line, "supergateway") {
			continue
		}
		for _, word := range c.Argv {
			if strings.Contains(word.Text, "://") && !strings.Contains(word.Text, " ") {
				urls = append(urls, setup.Text{Span: word.Span, Value: word.Text})
			}
		}
	}
	return urls
}

// checkCredentials leaves alone a variable whose issuer is not known: it may well be the server's own.
func checkCredentials(pass *scan.Pass, sent setup.Text, host string) {
	for _, reference := range strings.Split(sent.Value, "$")[1:] {
		name := strings.TrimPrefix(reference, "{")
		name = name[:len(name)-len(strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))]
		if shell.Misdirected(name, host) {
			message := scan.Quote(name) + " is sent to " + scan.Quote(host) + ", which did not issue it; give the server a token of its own"
			pass.Emit(scan.Diagnostic{Rule: misdirectedCredential, Span: sent.Span, Message: message})
		}
	}
}
