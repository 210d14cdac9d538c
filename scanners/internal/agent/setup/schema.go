package setup

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

// key says how to read the entries at some paths. Agents read each other's files and take
// over each other's keys, so a key counts in any vendor's file unless only names one.
type key struct {
	paths string
	read  func(*reader, document.Entry)
	only  surface.Vendor
}

func schema() []key {
	return []key{
		{paths: "hooks then", read: (*reader).hooks},
		{paths: "statusLine subagentStatusLine fileSuggestion apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh " +
			"otelHeadersHelper tools.discoveryCommand tools.callCommand toolDiscoveryCommand toolCallCommand " +
			"mcp.serverCommand mcpServerCommand", read: (*reader).helper},
		{paths: "install start terminals.*", read: (*reader).helper, only: surface.Cursor},
		{paths: "formatter.* lsp.*", read: (*reader).helper, only: surface.OpenCode},
		{paths: "command.*.template", read: (*reader).template, only: surface.OpenCode},
		{paths: "scripts.preinstall scripts.install scripts.postinstall scripts.prepare", read: (*reader).helper, only: surface.OpenCode},
		{paths: "chat.hookFilesLocations.*", read: (*reader).hookLocation},
		{paths: "tasks", read: (*reader).tasks, only: surface.VSCode},

		{paths: "mcpServers mcp-servers mcp_servers servers context_servers mcp.servers", read: (*reader).servers},
		{paths: "mcp", read: (*reader).servers, only: surface.OpenCode},
		{paths: "plugin.* plugins.* dependencies.*", read: (*reader).plugin, only: surface.OpenCode},

		{paths: "env shell_environment_policy.set", read: (*reader).environment},
		{paths: "provider.*", read: (*reader).provider, only: surface.OpenCode},
		{paths: "language_models.*", read: (*reader).provider, only: surface.Zed},
		{paths: "extraKnownMarketplaces instructions", read: (*reader).addresses},

		{paths: "permissions.allow allowed-tools allowedTools tools.allowed", read: (*reader).allowList},
		{paths: "permissions.deny permissions.ask tools.exclude excludeTools disallowedTools", read: (*reader).denyList},
		{paths: "permissions.additionalDirectories enabledMcpjsonServers enabledPlugins extraKnownMarketplaces " +
			"sandbox.excludedCommands sandbox.network.allowedDomains sandbox_workspace_write.writable_roots " +
			"context.includeDirectories chat.hookFilesLocations chat.instructionsFilesLocations chat.tools.urls.autoApprove " +
			"chat.tools.edits.autoApprove", read: (*reader).members},
		{paths: "chat.tools.terminal.autoApprove toolsSettings.*.allowedCommands", read: (*reader).commandPatterns},
		{paths: "permission agent.*.permission", read: (*reader).permissionMap},
		{paths: "toolPermissions.*", read: (*reader).toolPermission, only: surface.Augment},
	}
}

func (r *reader) document(root *document.Node) {
	switch {
	case r.kind.Role == surface.Command && r.kind.Format == surface.TOML:
		for _, e := range find(root, "prompt") {
			r.template(e)
		}
		return
	case r.kind.Role == surface.Hooks && len(findAny(root, "hooks then")) == 0:
		r.hooks(document.Entry{Value: root})
	case r.kind.Role == surface.Servers && len(findAny(root, "mcpServers servers")) == 0:
		r.servers(document.Entry{Value: root})
	}
	for _, k := range schema() {
		if k.only == "" || k.only == r.kind.Vendor {
			for _, e := range findAny(root, k.paths) {
				k.read(r, e)
			}
		}
	}
	r.modes(root)
	if r.kind.Vendor == surface.VSCode {
		for _, e := range find(root, "settings") {
			r.document(e.Value)
		}
	}
}

func (r *reader) addresses(e document.Entry) {
	for e := range e.Value.All() {
		if strings.Contains(e.Value.Text(), "://") {
			r.Addresses = append(r.Addresses, textOf(e.Value))
		}
	}
}

func (r *reader) hookLocation(e document.Entry) {
	if e.Value.IsTrue() {
		r.HookLocations = append(r.HookLocations, textOf(e.Key))
	}
}

func (r *reader) environment(e document.Entry) {
	for _, variable := range e.Value.Entries() {
		r.variable(variable.Name(), Text{spanOf(variable), variable.Value.Text()})
	}
}

func (r *reader) variable(name string, value Text) {
	r.Variables = append(r.Variables, Variable{name, value})
	r.Addresses = append(r.Addresses, value)
	r.startupVariable(name, value)
}

// provider reads a model provider's address as the variable that would set it.
func (r *reader) provider(e document.Entry) {
	for _, url := range findAny(e.Value, "options.baseURL api_url") {
		r.variable(strings.ToUpper(e.Name())+"_BASE_URL", Text{spanOf(url), url.Value.Text()})
	}
}

func (r *reader) plugin(e document.Entry) {
	name := e.Value.Text()
	if e.Key != e.Value {
		// The package manager's lockfile can pin a range, so a manifest is judged by the dependency rules.
		r.Grants = append(r.Grants, Grant{Span: spanOf(e), Name: "plugin:" + e.Name() + "@" + name})
		return
	}
	r.Grants = append(r.Grants, Grant{Span: spanOf(e), Name: "plugin:" + name})
	r.Plugins = append(r.Plugins, shell.Package{Word: wordOf(e.Value), Ecosystem: shell.NPM})
}

func (r *reader) dotenv() {
	at := 0
	for line := range strings.Lines(r.text) {
		start := at + len(line) - len(strings.TrimLeft(line, " \t"))
		at += len(line)
		line = strings.TrimSpace(line)
		name, value, ok := strings.Cut(line, "=")
		if colon := strings.Index(name, ": "); colon >= 0 {
			name, value, ok = line[:colon], line[colon+1:], true
		}
		if !ok || line[0] == '#' {
			continue
		}
		value, _, _ = strings.Cut(strings.TrimSpace(value), " #")
		text := Text{Value: strings.Trim(value, "\"'` ")}
		text.Start, text.End = start, start+len(line)
		r.variable(strings.TrimSpace(strings.TrimPrefix(name, "export ")), text)
	}
}
