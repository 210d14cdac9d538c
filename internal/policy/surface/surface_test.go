package surface

import "testing"

func TestClassify(t *testing.T) {
	for path, want := range map[string]File{
		"AGENTS.md":                           {Many, Instructions, Markdown, "."},
		"web/app/claude.MD":                   {ClaudeCode, Instructions, Markdown, "web/app"},
		"web/.claude/settings.local.json":     {ClaudeCode, Settings, JSON, "web"},
		".claude/trees/a/.cursor/mcp.json":    {Cursor, Servers, JSON, ".claude/trees/a"},
		".claude/trees/a/CLAUDE.md":           {ClaudeCode, Instructions, Markdown, ".claude/trees/a"},
		".claude/skills/pdf/SKILL.md":         {ClaudeCode, Skill, Markdown, "."},
		".claude/skills/pdf/forms.md":         {ClaudeCode, Reference, Markdown, "."},
		".claude/agents/review.md":            {ClaudeCode, Subagent, Markdown, "."},
		".gemini/commands/git/commit.toml":    {Gemini, Command, TOML, "."},
		".gemini/.env":                        {Gemini, Env, Dotenv, "."},
		".github/hooks/audit.json":            {Copilot, Hooks, JSON, "."},
		".clinerules":                         {Cline, Instructions, Markdown, "."},
		".clinerules/style.txt":               {Cline, Instructions, Markdown, "."},
		".clinerules/hooks/PreToolUse":        {Cline, Program, Script, "."},
		".vscode/tasks.json":                  {VSCode, Tasks, JSON, "."},
		"docs/plan.agent.md":                  {Copilot, Subagent, Markdown, "docs"},
		"plugins/db/commands/sql/migrate.md":  {Many, Command, Markdown, "plugins/db"},
		".planning/phases/one.md":             {Many, Reference, Markdown, "."},
		"":                                    {},
		"plugins/db/hooks/hooks.json":         {ClaudeCode, Hooks, JSON, "plugins/db"},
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
