package surface

import (
	"slices"
	"testing"
)

func named(name string) *Host {
	return &Hosts[slices.IndexFunc(Hosts[:], func(h Host) bool { return h.Name == name })]
}

func TestClassify(t *testing.T) {
	for path, want := range map[string]File{
		"AGENTS.md":                           {named("coding agents"), Instructions, Markdown, "."},
		"web/app/claude.MD":                   {named("Claude Code"), Instructions, Markdown, "web/app"},
		"web/.claude/settings.local.json":     {named("Claude Code"), Settings, JSON, "web"},
		".claude/trees/a/.cursor/mcp.json":    {named("Cursor"), Servers, JSON, ".claude/trees/a"},
		".claude/trees/a/CLAUDE.md":           {named("Claude Code"), Instructions, Markdown, ".claude/trees/a"},
		".claude/skills/pdf/SKILL.md":         {named("Claude Code"), Skill, Markdown, "."},
		".claude/skills/pdf/forms.md":         {named("Claude Code"), Reference, Markdown, "."},
		".claude/agents/review.md":            {named("Claude Code"), Subagent, Markdown, "."},
		".gemini/commands/git/commit.toml":    {named("Gemini CLI"), Command, TOML, "."},
		".gemini/.env":                        {named("Gemini CLI"), Env, Dotenv, "."},
		".github/hooks/audit.json":            {named("Copilot"), Hooks, JSON, "."},
		".clinerules":                         {named("Cline"), Instructions, Markdown, "."},
		".clinerules/style.txt":               {named("Cline"), Instructions, Markdown, "."},
		".clinerules/hooks/PreToolUse":        {named("Cline"), Program, Script, "."},
		".vscode/tasks.json":                  {named("VS Code"), Tasks, JSON, "."},
		"docs/plan.agent.md":                  {named("Copilot"), Subagent, Markdown, "docs"},
		"plugins/db/commands/sql/migrate.md":  {named("coding agents"), Command, Markdown, "plugins/db"},
		".planning/phases/one.md":             {named("coding agents"), Reference, Markdown, "."},
		"":                                    {},
		"plugins/db/hooks/hooks.json":         {named("coding agents"), Hooks, JSON, "plugins/db"},
		"notes/gemini-extension.json":         {named("Gemini CLI"), Settings, JSON, "notes"},
		"notes/commands/git/sync.toml":        {named("Gemini CLI"), Command, TOML, "notes"},
		".devcontainer/go/devcontainer.json":  {named("Dev Containers"), Settings, JSON, ".devcontainer/go"},
		"prompts/a.toml":                      {},
		"webhooks/hooks.json":                 {},
		"README.md":                           {},
		"settings.json":                       {},
		"claude/settings.json":                {},
		"commands/root.go":                    {},
		"myagents/notes.md":                   {},
		".github/PULL_REQUEST_TEMPLATE.md":    {},
		".github/workflows/ci.yml":            {},
		".claude/skills/pdf/scripts/merge.py": {},
		"udev/99-disk.rules":                  {},
	} {
		if got := Classify(path); got != want {
			t.Errorf("Classify(%q) = %+v, want %+v", path, got, want)
		}
	}
}

func BenchmarkClassify(b *testing.B) {
	for b.Loop() {
		Classify("cmd/compile/internal/ssa/rewrite.go")
	}
}
