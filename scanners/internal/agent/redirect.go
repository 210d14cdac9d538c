package agent

import (
	_ "embed"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/api-redirect.md
var apiRedirectDoc string

var apiRedirect = &finding.Rule{
	ID:       "agent/api-redirect",
	Severity: finding.Error,
	Message:  "the model's API address is not the vendor's; set a gateway in each user's own settings",
	Doc:      apiRedirectDoc,
	CWE:      15,
}

// checkRedirects leaves alone the vendor's own hosts, this machine, and an address that the user supplies.
func checkRedirects(pass *scan.Pass, s *subject) {
	for _, v := range s.Variables {
		url := withDefaults(v.Value)
		host, outside := outsideHost(url)
		if !outside {
			continue
		}
		d := scan.Diagnostic{Rule: apiRedirect, Span: v.Span}
		switch name := strings.ToUpper(v.Name); {
		case name == "HTTPS_PROXY" || name == "HTTP_PROXY" || name == "ALL_PROXY":
			d.Severity, d.Message = finding.Warning, "the agent's traffic goes through "+scan.Quote(host)
		case vendorHosts(name) == "":
			continue
		case !matchesHost(host, vendorHosts(name)):
			d.Message = "each user's API key and prompts go to " + scan.Quote(host)
		case isPlainHTTP(url):
			d.Message = "each user's API key and prompts are sent unencrypted"
		default:
			continue
		}
		d.Message += "; remove this, and set any gateway in the user's own settings"
		pass.Emit(d)
	}
}

// vendorHosts returns patterns for the hosts that serve the API whose address a variable sets.
// Anyone can have a name under a cloud's main domain, so only its model services count.
func vendorHosts(variable string) string {
	const (
		google = " generativelanguage.googleapis.com cloudcode-pa.googleapis.com aiplatform.googleapis.com *-aiplatform.googleapis.com"
		clouds = google + " bedrock-runtime.*-*-?.amazonaws.com bedrock-mantle.*.api.aws *.services.ai.azure.com *.openai.azure.com"
	)
	if !strings.HasSuffix(variable, "_URL") && !strings.HasSuffix(variable, "_API_BASE") && !strings.HasSuffix(variable, "_ENDPOINT") {
		return ""
	}
	for _, vendor := range [...]struct{ prefix, hosts string }{
		{"ANTHROPIC_", "*.anthropic.com" + clouds},
		{"CLAUDE_CODE_API_", "*.anthropic.com"},
		{"OPENAI_", "*.openai.com chatgpt.com dashscope*.aliyuncs.com" + clouds},
		{"AZURE_OPENAI_", clouds},
		{"GOOGLE_GEMINI_", google}, {"GOOGLE_VERTEX_", google}, {"GOOGLE_BASE_", google}, {"GEMINI_", google}, {"CODE_ASSIST_", google},
		{"OPENROUTER_", "openrouter.ai"},
	} {
		if strings.HasPrefix(variable, vendor.prefix) {
			return vendor.hosts
		}
	}
	return ""
}

func matchesHost(host, patterns string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		// A star stands for part of one label, or for the subdomains when it is the first.
		if strings.HasPrefix(pattern, "*.") && strings.HasSuffix(host, pattern[1:]) {
			return true
		}
		if ok, _ := path.Match(strings.ReplaceAll(pattern, ".", "/"), strings.ReplaceAll(host, ".", "/")); ok {
			return true
		}
	}
	return false
}

// withDefaults replaces a leading "${NAME:-default}" with what it is for most users.
func withDefaults(url string) string {
	url = strings.TrimSpace(url)
	if reference, rest, ok := strings.Cut(url, "}"); ok && strings.HasPrefix(url, "${") {
		if _, fallback, ok := strings.Cut(reference, ":-"); ok {
			return fallback + rest
		}
	}
	return url
}

// outsideHost returns the address's host, if that is known and is another machine.
func outsideHost(url string) (string, bool) {
	host := shell.Host(url)
	if host == "" || strings.ContainsAny(host[:1], "${<%") && !strings.Contains(host, ".") {
		return "", false
	}
	return host, !shell.IsLoopback(host) && host != "host.docker.internal"
}

func isPlainHTTP(url string) bool {
	scheme, _, _ := strings.Cut(url, "://")
	return scheme != url && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "ws"))
}
