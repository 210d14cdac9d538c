package surface

// names are the files that count in any folder.
var names = [...]struct {
	vendor Vendor
	entry
}{
	{Many, entry{"AGENTS.md", Instructions, Markdown}},
	{Many, entry{"AGENT.md", Instructions, Markdown}},
	{Many, entry{"SKILL.md", Skill, Markdown}},
	{ClaudeCode, entry{"CLAUDE.md", Instructions, Markdown}},
	{ClaudeCode, entry{"CLAUDE.local.md", Instructions, Markdown}},
	{ClaudeCode, entry{".mcp.json", Servers, JSON}},
	{Copilot, entry{"copilot-instructions.md", Instructions, Markdown}},
	{Copilot, entry{"*.instructions.md", Instructions, Markdown}},
	{Copilot, entry{"*.prompt.md", Command, Markdown}},
	{Copilot, entry{"*.agent.md", Subagent, Markdown}},
	{Copilot, entry{"*.chatmode.md", Subagent, Markdown}},
	{Codex, entry{"AGENTS.override.md", Instructions, Markdown}},
	{Gemini, entry{"GEMINI.md", Instructions, Markdown}},
	{Cursor, entry{".cursorrules", Instructions, Markdown}},
	{Cursor, entry{"*.mdc", Instructions, Markdown}},
	{Cline, entry{".clinerules", Instructions, Markdown}},
	{OpenCode, entry{"opencode.json", Settings, JSON}},
	{OpenCode, entry{"opencode.jsonc", Settings, JSON}},
	{Windsurf, entry{".windsurfrules", Instructions, Markdown}},
	{Roo, entry{".roorules", Instructions, Markdown}},
	{Roo, entry{".roorules-*", Instructions, Markdown}},
	{VSCode, entry{"*.code-workspace", Settings, JSON}},
	{Zed, entry{".rules", Instructions, Markdown}},
	{Qwen, entry{"QWEN.md", Instructions, Markdown}},
	{Augment, entry{".augment-guidelines", Instructions, Markdown}},
}

// vendorFolders holds what lies under each vendor's folder. The first entry that matches counts.
var vendorFolders = [...]struct {
	name   string
	vendor Vendor
	// shared folders also hold files that are not the agent's, so everyVendor does not apply.
	shared  bool
	entries []entry
}{
	{name: ".agents", vendor: Many},
	{name: ".claude", vendor: ClaudeCode, entries: []entry{
		{"CLAUDE.md", Instructions, Markdown},
		{"output-styles/*", Instructions, Markdown},
		{"settings.json", Settings, JSON},
		{"settings.local.json", Settings, JSON},
	}},
	{name: ".claude-plugin", vendor: ClaudeCode, shared: true, entries: []entry{
		{"plugin.json", Settings, JSON},
	}},
	{name: ".github", vendor: Copilot, shared: true, entries: []entry{
		{"copilot-instructions.md", Instructions, Markdown},
		{"instructions/*", Instructions, Markdown},
		{"prompts/*", Command, Markdown},
		{"agents/*", Subagent, Markdown},
		{"chatmodes/*", Subagent, Markdown},
		{"skills/*/SKILL.md", Skill, Markdown},
		{"skills/*", Reference, Markdown},
		{"hooks/*.json", Hooks, JSON},
		{"mcp.json", Servers, JSON},
	}},
	{name: ".vscode", vendor: VSCode, shared: true, entries: []entry{
		{"mcp.json", Servers, JSON},
		{"tasks.json", Tasks, JSON},
		{"settings.json", Settings, JSON},
	}},
	{name: ".codex", vendor: Codex, entries: []entry{
		{"config.toml", Settings, TOML},
		{"hooks.json", Hooks, JSON},
		{"rules/*.rules", Policy, Starlark},
	}},
	{name: ".gemini", vendor: Gemini, entries: []entry{
		{"commands/*.toml", Command, TOML},
		{"system.md", Instructions, Markdown},
		{"settings.json", Settings, JSON},
		{".env", Env, Dotenv},
	}},
	{name: ".cursor", vendor: Cursor, entries: []entry{
		{"hooks.json", Hooks, JSON},
		{"cli.json", Settings, JSON},
		{"environment.json", Tasks, JSON},
	}},
	{name: ".clinerules", vendor: Cline, shared: true, entries: []entry{
		{"hooks/*", Program, Script},
		{"*", Instructions, Markdown},
	}},
	{name: ".opencode", vendor: OpenCode, entries: []entry{
		{"plugins/*", Program, Script},
		{"plugin/*", Program, Script},
		{"package.json", Manifest, JSON},
		{"agent/*", Subagent, Markdown},
		{"command/*", Command, Markdown},
	}},
	{name: ".windsurf", vendor: Windsurf, entries: []entry{
		{"hooks.json", Hooks, JSON},
	}},
	{name: ".devin", vendor: Devin, entries: []entry{
		{"hooks*.json", Hooks, JSON},
		{"config.json", Settings, JSON},
		{"config.local.json", Settings, JSON},
		{"mcp_config.json", Servers, JSON},
	}},
	{name: ".roo", vendor: Roo, entries: []entry{
		{"rules-*", Instructions, Markdown},
	}},
	{name: ".kiro", vendor: Kiro, entries: []entry{
		{"steering/*", Instructions, Markdown},
		{"hooks/*.hook", Hooks, JSON},
		{"hooks/*.json", Hooks, JSON},
		{"agents/*.json", Settings, JSON},
		{"settings/mcp.json", Servers, JSON},
	}},
	{name: ".junie", vendor: Junie, entries: []entry{
		{"AGENTS.md", Instructions, Markdown},
		{"guidelines.md", Instructions, Markdown},
		{"mcp/mcp.json", Servers, JSON},
	}},
	{name: ".zed", vendor: Zed, shared: true, entries: []entry{
		{"settings.json", Settings, JSON},
	}},
	{name: ".qwen", vendor: Qwen, entries: []entry{
		{"commands/*.toml", Command, TOML},
		{"settings.json", Settings, JSON},
		{".env", Env, Dotenv},
	}},
	{name: ".augment", vendor: Augment, entries: []entry{
		{"settings.json", Settings, JSON},
		{"settings.local.json", Settings, JSON},
	}},
}

// everyVendor is the layout that vendors have taken from each other.
var everyVendor = [...]entry{
	{"rules/*", Instructions, Markdown},
	{"skills/*/SKILL.md", Skill, Markdown},
	{"skills/*", Reference, Markdown},
	{"commands/*", Command, Markdown},
	{"prompts/*", Command, Markdown},
	{"workflows/*", Command, Markdown},
	{"agents/*", Subagent, Markdown},
	{"mcp.json", Servers, JSON},
	{"*.md", Reference, Markdown},
}

// commonFolders hold Markdown for agents in plugins and planning tools, under no vendor's folder.
var commonFolders = [...]entry{
	{"agents", Subagent, Markdown},
	{"commands", Command, Markdown},
	{"skills", Reference, Markdown},
	{"workflows", Reference, Markdown},
	{"prompts", Reference, Markdown},
	{".planning", Reference, Markdown},
}
