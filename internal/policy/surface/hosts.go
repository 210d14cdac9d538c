package surface

// Common stands for the files and keys that many agents share.
var Common = &Hosts[0]

// Hosts is the table of coding agents. Adding one takes an entry here.
var Hosts = [...]Host{{
	Name:    "coding agents",
	files:   []entry{{"AGENTS.md", Instructions, Markdown}, {"AGENT.md", Instructions, Markdown}, {"SKILL.md", Skill, Markdown}},
	folders: []folder{{name: ".agents"}},
	Keys:    []Key{{"hooks", HookList}, {"mcpServers", ServerList}, {"env", Environment}},
}, {
	Name:  "Claude Code",
	files: []entry{{"CLAUDE.md", Instructions, Markdown}, {"CLAUDE.local.md", Instructions, Markdown}, {".mcp.json", Servers, JSON}},
	folders: []folder{
		{name: ".claude", entries: []entry{
			{"CLAUDE.md", Instructions, Markdown},
			{"output-styles/*", Instructions, Markdown},
			{"settings.json", Settings, JSON},
			{"settings.local.json", Settings, JSON},
		}},
		{name: ".claude-plugin", shared: true, entries: []entry{{"plugin.json", Settings, JSON}}},
	},
	Keys: []Key{
		{"statusLine subagentStatusLine fileSuggestion apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper", HelperCommand},
		{"extraKnownMarketplaces", Addresses},
		{"permissions.allow allowed-tools allowedTools", AllowList},
		{"permissions.deny permissions.ask disallowedTools", DenyList},
		{"permissions.additionalDirectories enabledMcpjsonServers enabledPlugins extraKnownMarketplaces " +
			"sandbox.excludedCommands sandbox.network.allowedDomains", Members},
	},
	Modes: []Mode{
		{"permissions.defaultMode defaultMode permissionMode claudeCode.initialPermissionMode", "bypassPermissions", NoPrompts},
		{"permissions.defaultMode defaultMode permissionMode", "acceptEdits auto", Loosens},
		{"enableAllProjectMcpServers", "true", StartsServers},
		{"sandbox.enabled", "false", Loosens},
		{"disableAllHooks", "true", Loosens},
	},
	Programs:          []string{"claude"},
	NoPromptArguments: []string{"--dangerously-skip-permissions", "bypassPermissions"},
	Guard: &Guard{
		Name: "claude", Dialect: ClaudeDialect,
		Folder: ".claude", SettingsFile: "settings.json", FolderVariable: "CLAUDE_CONFIG_DIR",
		Instructions: "CLAUDE.md", UserInstructions: true, OtherSettings: []string{"settings.local.json"},
		Events: []Event{{"PreToolUse", Before}, {"PostToolUse", After}, {"PostToolUseFailure", After}, {"UserPromptSubmit", 0}},
		Tools: []Tool{
			{"Write Edit MultiEdit NotebookEdit", WriteTool, Before},
			{"Read", ReadTool, After},
			{"Grep Glob", 0, After},
			{"WebFetch", FetchTool, Before | After},
			{"WebSearch", 0, After},
			{"Bash PowerShell", ShellTool, Before | After},
			{"Monitor", ShellTool, Before},
			{"BashOutput TaskOutput ReadMcpResource* ListMcpResource*", 0, After},
			{"mcp__*", MCPTool, Before | After},
			// VS Code's Copilot runs these hooks too, for every tool, whatever the matcher.
			{"run_in_terminal", ShellTool, 0},
			{"create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file apply_patch", WriteTool, 0},
			{"read_file", ReadTool, 0},
			{"fetch_webpage", FetchTool, 0},
			{"mcp_*", MCPTool, 0},
		},
	},
}, {
	Name:  "Cursor",
	files: []entry{{".cursorrules", Instructions, Markdown}, {"*.mdc", Instructions, Markdown}},
	folders: []folder{{name: ".cursor", entries: []entry{
		{"hooks.json", Hooks, JSON},
		{"cli.json", Settings, JSON},
		{"environment.json", Tasks, JSON},
	}}},
	OwnKeys: []Key{{"install start terminals.*", HelperCommand}},
	Guard: &Guard{
		Name: "cursor", Dialect: CursorDialect,
		Folder: ".cursor", SettingsFile: "hooks.json", Instructions: "AGENTS.md", Flat: true,
		Events: []Event{
			{"preToolUse", Before}, {"beforeShellExecution", 0}, {"beforeReadFile", 0},
			{"postToolUse", 0}, {"postToolUseFailure", 0}, {"beforeSubmitPrompt", 0},
		},
		Tools: []Tool{
			{"Write Delete", WriteTool, Before},
			{"Edit StrReplace", WriteTool, 0},
			{"Shell", ShellTool, 0},
			{"Read", ReadTool, 0},
			{"MCP:*", MCPTool, Before},
			{"mcp_*", MCPTool, 0},
		},
	},
}, {
	Name:  "Gemini CLI",
	files: []entry{{"GEMINI.md", Instructions, Markdown}, {"gemini-extension.json", Settings, JSON}},
	folders: []folder{{name: ".gemini", entries: []entry{
		{"commands/*.toml", Command, TOML},
		{"system.md", Instructions, Markdown},
		{"settings.json", Settings, JSON},
		{".env", Env, Dotenv},
	}}},
	Keys: []Key{
		{"tools.discoveryCommand tools.callCommand toolDiscoveryCommand toolCallCommand mcp.serverCommand mcpServerCommand", HelperCommand},
		{"tools.allowed", AllowList},
		{"tools.exclude excludeTools", DenyList},
		{"context.includeDirectories", Members},
	},
	OwnKeys: []Key{{"migratedTo", Addresses}},
	Modes: []Mode{
		{"approvalMode tools.approvalMode general.defaultApprovalMode", "yolo", NoPrompts},
		{"approvalMode tools.approvalMode general.defaultApprovalMode", "auto_edit auto-edit", Loosens},
		{"geminicodeassist.agentYoloMode", "true", NoPrompts},
		{"tools.sandbox", "false", Loosens},
		{"tools.autoAccept autoAccept", "true", Loosens},
	},
	BraceCommands:     true,
	Programs:          []string{"gemini"},
	NoPromptArguments: []string{"--yolo", "--approval-mode=yolo"},
	Guard: &Guard{
		Name: "gemini", Dialect: GeminiDialect,
		Folder: ".gemini", SettingsFile: "settings.json", HomeVariable: "GEMINI_CLI_HOME",
		Instructions: "GEMINI.md", UserInstructions: true, Milliseconds: true,
		PowerShellOnWindows: true, DeniesIfMissing: true, OtherSettings: []string{".env"},
		Events: []Event{{"BeforeTool", Before}, {"AfterTool", After}, {"BeforeAgent", 0}},
		Tools: []Tool{
			{"write_file replace", WriteTool, Before | After},
			{"read_file", ReadTool, After},
			{"read_many_files grep_search search_file_content glob list_directory google_web_search", 0, After},
			{"web_fetch", FetchTool, Before | After},
			{"run_shell_command", ShellTool, Before | After},
			{"read_background_output read_mcp_resource list_mcp_resources", 0, After},
			{"mcp_*", MCPTool, Before | After},
		},
	},
}, {
	Name:  "Codex",
	files: []entry{{"AGENTS.override.md", Instructions, Markdown}},
	folders: []folder{{name: ".codex", entries: []entry{
		{"config.toml", Settings, TOML},
		{"hooks.json", Hooks, JSON},
		{"rules/*.rules", Policy, Starlark},
	}}},
	Keys: []Key{{"mcp_servers", ServerList}, {"shell_environment_policy.set", Environment}, {"sandbox_workspace_write.writable_roots", Members}},
	Modes: []Mode{
		{"sandbox_mode profiles.*.sandbox_mode", "danger-full-access", NoSandbox},
		{"sandbox_mode profiles.*.sandbox_mode", "workspace-write", Loosens},
		{"sandbox_workspace_write.network_access", "true", Loosens},
	},
	ServerSwitch:      "enabled",
	Programs:          []string{"codex"},
	NoPromptArguments: []string{"--dangerously-bypass-approvals-and-sandbox", "--yolo", "danger-full-access"},
	Guard: &Guard{
		Name: "codex", Dialect: CodexDialect,
		Folder: ".codex", SettingsFile: "hooks.json", FolderVariable: "CODEX_HOME",
		Instructions: "AGENTS.md", UserInstructions: true, OtherSettings: []string{"config.toml"},
		Events: []Event{{"PreToolUse", Before}, {"PostToolUse", After}, {"UserPromptSubmit", 0}},
		Tools:  []Tool{{"Bash", ShellTool, Before | After}, {"apply_patch", WriteTool, Before}, {"mcp__*", MCPTool, Before | After}},
	},
}, {
	Name: "Copilot",
	files: []entry{
		{"copilot-instructions.md", Instructions, Markdown},
		{"*.instructions.md", Instructions, Markdown},
		{"*.prompt.md", Command, Markdown},
		{"*.agent.md", Subagent, Markdown},
		{"*.chatmode.md", Subagent, Markdown},
	},
	folders: []folder{{name: ".github", shared: true, entries: []entry{
		{"copilot-instructions.md", Instructions, Markdown},
		{"instructions/*", Instructions, Markdown},
		{"prompts/*", Command, Markdown},
		{"agents/*", Subagent, Markdown},
		{"chatmodes/*", Subagent, Markdown},
		{"skills/*/SKILL.md", Skill, Markdown},
		{"skills/*", Reference, Markdown},
		{"hooks/*.json", Hooks, JSON},
		{"mcp.json", Servers, JSON},
	}}},
	Keys:              []Key{{"mcp-servers", ServerList}},
	Programs:          []string{"copilot"},
	NoPromptArguments: []string{"--yolo", "--allow-all", "--allow-all-tools"},
}, {
	Name:  "VS Code",
	files: []entry{{"*.code-workspace", Settings, JSON}},
	folders: []folder{{name: ".vscode", shared: true, entries: []entry{
		{"mcp.json", Servers, JSON},
		{"tasks.json", Tasks, JSON},
		{"settings.json", Settings, JSON},
	}}},
	Keys: []Key{
		{"chat.hookFilesLocations.*", HookLocation},
		{"servers mcp.servers", ServerList},
		{"chat.hookFilesLocations chat.instructionsFilesLocations chat.tools.urls.autoApprove chat.tools.edits.autoApprove", Members},
		{"chat.tools.terminal.autoApprove", CommandPatterns},
	},
	OwnKeys: []Key{{"tasks", TaskList}, {"settings", NestedSettings}},
	Modes: []Mode{
		{"chat.tools.autoApprove chat.tools.global.autoApprove", "true", NoPrompts},
		{"task.allowAutomaticTasks", "on", Loosens},
	},
}, {
	// Of its commands only initializeCommand runs outside the container.
	Name:     "Dev Containers",
	files:    []entry{{"devcontainer.json", Settings, JSON}, {".devcontainer.json", Settings, JSON}},
	OwnKeys:  []Key{{"initializeCommand", LifecycleCommand}, {"customizations.* settings", NestedSettings}},
	Mentions: []string{"initializeCommand", `"chat`, "mcp", "claudeCode", "geminicodeassist", `\u`},
}, {
	Name:  "Cline",
	files: []entry{{".clinerules", Instructions, Markdown}},
	folders: []folder{{name: ".clinerules", shared: true, entries: []entry{
		{"hooks/*", Program, Script},
		{"*", Instructions, Markdown},
	}}},
}, {
	Name:  "OpenCode",
	files: []entry{{"opencode.json", Settings, JSON}, {"opencode.jsonc", Settings, JSON}},
	folders: []folder{{name: ".opencode", entries: []entry{
		{"plugins/*", Program, Script},
		{"plugin/*", Program, Script},
		{"package.json", Manifest, JSON},
		{"agent/*", Subagent, Markdown},
		{"command/*", Command, Markdown},
	}}},
	Keys: []Key{{"instructions", Addresses}, {"permission agent.*.permission", PermissionMap}},
	OwnKeys: []Key{
		{"formatter.* lsp.* scripts.preinstall scripts.install scripts.postinstall scripts.prepare", HelperCommand},
		{"command.*.template", PromptTemplate},
		{"mcp", ServerList},
		{"plugin.* plugins.* dependencies.*", Plugin},
		{"provider.*", ModelProvider},
	},
	ServerSwitch: "enabled",
}, {
	Name:    "Windsurf",
	files:   []entry{{".windsurfrules", Instructions, Markdown}},
	folders: []folder{{name: ".windsurf", entries: []entry{{"hooks.json", Hooks, JSON}}}},
}, {
	Name: "Devin",
	folders: []folder{{name: ".devin", entries: []entry{
		{"hooks*.json", Hooks, JSON},
		{"config.json", Settings, JSON},
		{"config.local.json", Settings, JSON},
		{"mcp_config.json", Servers, JSON},
	}}},
}, {
	Name:         "Roo",
	files:        []entry{{".roorules", Instructions, Markdown}, {".roorules-*", Instructions, Markdown}},
	folders:      []folder{{name: ".roo", entries: []entry{{"rules-*", Instructions, Markdown}}}},
	ServerSwitch: "disabled",
}, {
	Name: "Kiro",
	folders: []folder{{name: ".kiro", entries: []entry{
		{"steering/*", Instructions, Markdown},
		{"hooks/*.hook", Hooks, JSON},
		{"hooks/*.json", Hooks, JSON},
		{"agents/*.json", Settings, JSON},
		{"settings/mcp.json", Servers, JSON},
	}}},
	Keys:              []Key{{"then", HookList}, {"toolsSettings.*.allowedCommands", CommandPatterns}},
	ServerSwitch:      "disabled",
	Programs:          []string{"q", "kiro-cli"},
	NoPromptArguments: []string{"--trust-all-tools"},
}, {
	Name: "Junie",
	folders: []folder{{name: ".junie", entries: []entry{
		{"AGENTS.md", Instructions, Markdown},
		{"guidelines.md", Instructions, Markdown},
		{"mcp/mcp.json", Servers, JSON},
	}}},
}, {
	Name:    "Zed",
	files:   []entry{{".rules", Instructions, Markdown}},
	folders: []folder{{name: ".zed", shared: true, entries: []entry{{"settings.json", Settings, JSON}}}},
	Keys:    []Key{{"context_servers", ServerList}},
	OwnKeys: []Key{{"language_models.*", ModelProvider}},
	Modes: []Mode{
		{"agent.always_allow_tool_actions assistant.always_allow_tool_actions", "true", NoPrompts},
		{"agent.tool_permissions.default", "allow", NoPrompts},
		{"agent.tool_permissions.tools.terminal.default", "allow", ApprovesCommands},
	},
	ServerSwitch: "enabled",
}, {
	Name:  "Qwen Code",
	files: []entry{{"QWEN.md", Instructions, Markdown}, {"qwen-extension.json", Settings, JSON}},
	folders: []folder{{name: ".qwen", entries: []entry{
		{"commands/*.toml", Command, TOML},
		{"settings.json", Settings, JSON},
		{".env", Env, Dotenv},
	}}},
	BraceCommands:     true,
	Programs:          []string{"qwen"},
	NoPromptArguments: []string{"--yolo", "--approval-mode=yolo"},
}, {
	Name:  "Augment",
	files: []entry{{".augment-guidelines", Instructions, Markdown}},
	folders: []folder{{name: ".augment", entries: []entry{
		{"settings.json", Settings, JSON},
		{"settings.local.json", Settings, JSON},
	}}},
	OwnKeys: []Key{{"toolPermissions.*", ToolPermission}},
}}

// commonLayout is what hosts have taken from each other for their folders.
var commonLayout = [...]entry{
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

// commonFolders hold Markdown for agents in plugins and planning tools, under no host's folder.
var commonFolders = [...]entry{
	{"agents", Subagent, Markdown},
	{"commands", Command, Markdown},
	{"skills", Reference, Markdown},
	{"workflows", Reference, Markdown},
	{"prompts", Reference, Markdown},
	{".planning", Reference, Markdown},
}
