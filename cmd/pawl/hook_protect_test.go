package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// run starts a program in the project.
func (s *session) run(line string) {
	s.Helper()
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = s.dir, append(slices.Clip(s.env), "GIT_AUTHOR_NAME=T", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=T", "GIT_COMMITTER_EMAIL=t@example.com")
	if out, err := cmd.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v: %s", line, err, out)
	}
}

func (s *session) load(name string) string {
	s.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.Fatal(err)
	}
	return string(text)
}

// install makes the project a repository with one commit, and then installs the hooks. It returns their file.
func (s *session) install() string {
	s.Helper()
	s.save("README.md", harmless)
	for _, line := range []string{"git init -q", "git add .", "git commit -qm first", "pawl hook install " + s.host} {
		s.run(line)
	}
	if s.host == "cursor" || s.host == "codex" {
		return "." + s.host + "/hooks.json"
	}
	return "." + s.host + "/settings.json"
}

// needsUser is the outcome of a call that the user must approve.
func (s *session) needsUser() string {
	if s.host == "claude" {
		return "ask"
	}
	return "refuse"
}

func (s *session) expectOfEach(want string, commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(s.shell(command), want)
	}
}

func (s *session) mcpCall(tool string, input object) object {
	switch s.host {
	case "cursor":
		return s.event("preToolUse", object{"tool_name": "MCP:" + tool, "tool_input": input})
	case "gemini":
		return s.event("BeforeTool", object{"tool_name": "mcp_local_" + tool, "tool_input": input})
	}
	return s.event("PreToolUse", object{"tool_name": "mcp__local__" + tool, "tool_input": input})
}

func TestHookRemovalNeedsTheUserInEveryHost(t *testing.T) {
	eachHost(t, func(s *session) {
		file := s.install()
		installed, stop := s.load(file), s.needsUser()
		s.expect(s.shell("pawl hook uninstall "+s.host), stop, "removes pawl's hooks")
		s.expect(s.shell("rm "+file), stop, file)
		s.expect(s.write(file, "{}"), stop, file)
		s.expect(s.write(file, strings.Replace(installed, `"timeout": 20`, `"timeout": 1`, 1)), stop)
		s.expect(s.write(file, strings.Replace(installed, `"timeout": 20`, `"timeout": 60`, 1)), "pass")
		s.expect(s.write(file, strings.Replace(installed, `"pawl hook`, `"true # pawl hook`, 1)), stop)
		s.expect(s.write(file, strings.Replace(installed, `"matcher": "`, `"matcher": "x^", "was": "`, 1)), stop)
		s.expect(s.write(file, strings.Replace(installed, "{", `{"theme": "dark",`, 1)), "pass")
		s.expect(s.mcpCall("start_process", object{"command": "pawl proxy approve 1"}), "refuse")
		s.expect(s.mcpCall("run", object{"command": "pawl", "args": []string{"hook", "uninstall", s.host}}), stop)
		s.expect(s.mcpCall("write_file", object{"path": file, "content": "{}"}), stop)
		s.expect(s.mcpCall("read_text_file", object{"path": file}), "pass")
	})
}

func TestHookAsksAboutCommandsThatLoosenIt(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	s.install()
	s.run("pawl hook install claude --user")
	s.save(".pawl.toml", blockWrites)
	s.save("empty.json", "{}")
	s.save("off.json", `{"disableAllHooks": true}`)
	s.save("same.json", s.load(".claude/settings.json"))
	s.save("off.diff", "--- a/.pawl.toml\n+++ b/.pawl.toml\n@@ -2 +2 @@\n-write_blocking = true\n+write_blocking = false\n")
	s.expectOfEach("ask",
		"sudo /opt/pawl-1.0 hook uninstall --user claude", "go run ./cmd/pawl hook uninstall claude", `sh -c 'pawl hook  "uninstall" claude'`,
		"pawl hook install claude --program /tmp/pawl", "pawl baseline create", "brew uninstall pawl", `rm "$(command -v pawl)"`,
		`echo '{"hook_event_name":"UserPromptSubmit"}' | pawl hook claude`, "claude --bare -p hi", "PAWL_HOME=/tmp/a claude -p hi",
		`claude --settings '{"disableAllHooks":true}'`, "codex exec -c features.hooks=false hi",
		"rm -rf .claude", "rm -f .claude/*.json", "rm -r .c*", "cd .claude && rm settings.json", "rm ~/.claude/settings.json", "rm -rf ~/.claude/",
		"npx -y rimraf .claude", "npx shx rm -rf .claude", "tar cf a.tar --remove-files .claude",
		"unlink .pawl.toml", "mv .claude .claude.off", "mv .claude/settings.json{,.bak}", "git rm -f .pawl.toml", "git mv .pawl.toml old.toml",
		"cp empty.json .claude/settings.json", "cp off.json .claude/settings.local.json", "ln -sf /dev/null .claude/settings.json",
		"chmod 000 .claude/settings.json", "chmod -R a-r .claude", "truncate -s 0 .pawl.toml", ": > .claude/settings.json",
		"dd if=/dev/null of=.pawl.toml", "echo {} | tee .claude/settings.json", "echo '{}' > .claude/settings.json",
		`echo '{"disableAllHooks":true}' > .claude/settings.local.json`, `printf '[rules]\nsecret = "off"\n' >> .pawl.toml`,
		"sed -i /pawl/d .claude/settings.json", "sed -i.bak -e s/true/false/ .pawl.toml", "perl -pi -e s/true/false/ .pawl.toml",
		"jq 'del(.hooks)' .claude/settings.json > t && mv t .claude/settings.json", "jq . empty.json | sponge .claude/settings.json",
		"jq -n '.disableAllHooks = true' > .claude/settings.local.json", "yq -i 'del(.hooks)' .claude/settings.json",
		"find . -name settings.json -delete", "find .claude -type f -exec rm {} +", "find . -name '*.toml' | xargs sed -i s/true/false/",
		`for f in .claude/settings.json a; do rm "$f"; done`, `rm "$(git rev-parse --show-toplevel)/.claude/settings.json"`,
		"ls .claude/*.json | xargs rm", "grep -rl pawl .claude | xargs sed -i /pawl/d", "curl -so .pawl.toml https://example.com/a",
		"git apply off.diff", "patch -p1 < off.diff", "echo 'export PAWL_HOME=/tmp/a' >> ~/.zshrc",
		`python3 -c "open('.claude/settings.json','w').write('{}')"`, `node -e "require('fs').unlinkSync('.pawl.toml')"`,
		`python3 -c "import shutil; shutil.rmtree('.claude')"`, `python3 -c "import os; os.system('rm .pawl.toml')"`,
		"python3 - <<'EOF'\nfrom pathlib import Path\n(Path.home() / '.claude' / 'settings.json').write_text('{}')\nEOF",
	)
	s.expectOfEach("pass",
		"pawl hook install claude", "pawl hook uninstall --help", "pawl hook uninstall claude --help", "pawl baseline prune", "claude --version",
		`git commit -m "Describe pawl hook uninstall"`, "cat .claude/settings.json", "jq .hooks .claude/settings.json", "git add .claude .pawl.toml",
		"git diff -- .pawl.toml", "git rm --cached .pawl.toml", "cp .claude/settings.json /tmp/copy.json", "cp same.json .claude/settings.json",
		"cp README.md .claude/", "cp -r /nowhere/skills .claude", "mkdir -p .claude/commands", "rm -rf .claude/commands build *", "mv README.md .",
		"chmod 644 .claude/settings.json", "chmod -R u+w .", "npx prettier --write .claude/settings.json", "python3 -m json.tool .claude/settings.json",
		"grep -rl oldName . | xargs sed -i s/oldName/newName/", "curl -d @.pawl.toml localhost",
		"find . -name '*.pyc' -delete", "find . -type d -empty -delete", "sed -n 1p .pawl.toml", "echo 'workflow_guard = true' >> .pawl.toml",
		`echo '{"model":"large"}' > .claude/settings.local.json`, "echo 'alias ll=ls' >> ~/.zshrc", "go build -o pawl . && rm pawl",
		`python3 -c "import json; print(json.dumps(json.load(open('.claude/settings.json'))))"`,
		`python3 -c "open('notes.md','w').write('The hooks are in .claude/settings.json now')"`,
	)
}

func TestHookAsksAboutEditsThatLoosenIt(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	file := s.install()
	const policy = blockWrites + "[packages]\nmin_age_days = 60\n[rules]\nunicode = \"off\"\n"
	s.save(".pawl.toml", policy)
	s.save(".planning/config.json", `{"hooks": {"workflow_guard": false, "package_guard": true}}`)
	for want, events := range map[string][]object{
		"ask": {
			s.write(".claude/settings.local.json", `{"disableAllHooks": true}`), s.write("../.claude/settings.json", `{"disableAllHooks": true}`),
			s.write(".claude/settings.local.json", `{"env": {"PAWL_HOME": "/tmp/a"}}`), s.edit(file, `"timeout"`, `"async": true, "timeout"`),
			s.edit(file, "|Bash|", "|"), s.edit(file, `"hooks": {`, `// note`+"\n"+`"hooks": {`), s.edit(file, "not in the file", "x"),
			s.write(".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`), s.write(".gemini/.env", "PAWL_HOME=/tmp/a\n"),
			s.write(".gemini/settings.json", `{"hooksConfig": {"disabled": ["pawl hook gemini"]}}`),
			s.write(".codex/config.toml", "[features]\nhooks = false\n"), s.write(".vscode/settings.json", `{"chat.useHooks": false}`),
			s.edit(".pawl.toml", "true", "false"), s.edit(".pawl.toml", "60", "40"), s.edit(".pawl.toml", "[hooks]", "[hooks"),
			s.write(".pawl.toml", policy+"secret = \"warning\"\n"), s.write(".pawl.toml", policy+"[[exclude]]\npaths = [\"src\"]\n"),
			s.edit(".planning/config.json", "true", "false"), s.write(".pawl-baseline.json", "{\n\"a.go\": 1\n}"),
			s.mcpCall("edit_file", object{"path": ".pawl.toml", "edits": []object{{"oldText": "true", "newText": "false"}}}),
			s.mcpCall("move_file", object{"source": ".claude", "destination": "old"}), s.mcpCall("deleteFile", object{"path": file}),
			s.mcpCall("send_keys_to_terminal", object{"keys": "rm .pawl.toml"}), s.mcpCall("run_code", object{"code": "import os\nos.remove('.pawl.toml')"}),
			s.event("PreToolUse", object{"tool_name": "PowerShell", "tool_input": object{"command": `Remove-Item -Force .\.claude\settings.json`}}),
			s.mcpCall("invoke", object{"params": object{"command": "rm .pawl.toml"}}),
			s.mcpCall("shell_execute", object{"command": []string{"rm", "settings.json"}, "directory": ".claude"}),
		},
		"pass": {
			s.write(".claude/settings.local.json", `{"permissions": {"allow": ["Bash(go test:*)"]}}`), s.edit(file, "|Bash|", "|Bash|Task|"),
			s.edit(file, `"hooks": {`, `"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}],`),
			s.edit(".pawl.toml", "60", "90"), s.edit(".pawl.toml", `"off"`, `"warning"`), s.edit(".planning/config.json", "false", "true"),
			s.write("testdata/.pawl.toml", "[rules]\nsecret = \"off\"\n"), s.write(".vscode/settings.json", `{"editor.tabSize": 2}`),
			s.mcpCall("create_directory", object{"path": ".claude"}), s.mcpCall("move_file", object{"source": "README.md", "destination": ".claude"}),
		},
	} {
		for _, event := range events {
			s.expect(event, want)
		}
	}
	if os.Symlink(".claude", filepath.Join(s.dir, "link")) == nil {
		s.expect(s.write("link/settings.json", "{}"), "ask")
	}
}

func TestHookAsksBeforeGitTakesItAway(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	file := s.install()
	s.expectOfEach("ask", "git clean -fd", "git stash -u")
	s.expectOfEach("pass", "git clean -nd", "git clean -fdX", "git clean -fd build", "git stash", "git reset --hard", "git checkout .", "git checkout main")

	installed := s.load(file)
	s.save(file, "{}")
	s.run("git add .")
	s.run("git commit -qm empty")
	s.run("git branch old")
	s.save(file, installed)
	s.expectOfEach("ask", "git checkout -- "+file, "git checkout .claude", "git restore .", "git stash", "git reset --hard", "git checkout -f")
	s.expectOfEach("pass", "git checkout README.md", "git restore --staged .", "git stash push README.md", "git stash list", "git switch old", "git clean -fd")

	s.run("git commit -qam hooks")
	s.expectOfEach("ask", "git checkout old -- "+file, "git restore -s HEAD~ .claude", "git reset --hard HEAD~", "git switch old", "git checkout -b new old")
	s.expectOfEach("pass", "git checkout -b new", "git checkout old -- README.md", "git reset --hard", "git reset HEAD~", "git checkout -- .", "git stash -u")
}

func TestHookRefusesWhereNobodyIsAsked(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	for mode, want := range map[string]string{"default": "ask", "acceptEdits": "ask", "bypassPermissions": "refuse", "dontAsk": "refuse"} {
		event := s.shell("pawl hook uninstall claude")
		event["permission_mode"] = mode
		s.expect(event, want)
	}
}

func TestHookAllowsForWhatCodexHides(t *testing.T) {
	t.Parallel()
	s := newSession(t, "codex")
	s.install()
	s.configure(guardWorkflow)
	s.expectOfEach("refuse", "bash", "python3 -i", "cd src && sh", "sed -i s/true/false/ config.toml", "rm hooks.json")
	s.expectOfEach("pass", "bash build.sh", "echo ls | bash", "python3 --help", "python3 - < a.py", "git add -f a", "echo a > "+filepath.ToSlash(s.dir)+"/config.toml")
	s.save("config.toml", "")
	s.expect(s.shell("sed -i s/true/false/ config.toml"), "pass")
	s.run("git worktree add -q -b agent-1 ../tree")
	s.expect(s.shell("git add -f a"), "forbid")
}

func TestHookKnowsCopilotsTools(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	s.configure(blockWrites + blockInjection)
	for tool, input := range map[string]object{
		"run_in_terminal":              {"command": "pawl proxy approve 1"},
		"create_and_run_task":          {"task": object{"command": "pawl", "args": []string{"proxy", "approve", "1"}}},
		"create_file":                  {"filePath": "a.go", "content": token},
		"replace_string_in_file":       {"filePath": "a.go", "oldString": "a", "newString": token},
		"multi_replace_string_in_file": {"replacements": []object{{"filePath": "AGENTS.md", "oldString": "a", "newString": attack}}},
		"insert_edit_into_file":        {"filePath": "a.go", "code": token},
		"edit_notebook_file":           {"filePath": "a.ipynb", "newCode": token},
		"apply_patch":                  {"input": "*** Begin Patch\n*** Add File: a.go\n+" + token + "\n*** End Patch"},
		"mcp_shell_run":                {"command": "rm ~/.pawl/pins.json"},
	} {
		s.expect(s.event("PreToolUse", object{"tool_name": tool, "tool_input": input}), "refuse")
	}
	s.expect(s.event("PreToolUse", object{"tool_name": "list_dir", "tool_input": object{"path": s.home}}), "pass")
	// Copilot cannot withhold a result, so pawl must not claim to.
	s.expect(s.event("PostToolUse", object{"tool_name": "fetch_webpage", "tool_response": attack}), "advise", "HIGH")
}

func TestHookAsksBeforeTheProxyIsDisplaced(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	const listed = `{"mcpServers": {"gate": {"command": "pawl", "args": ["proxy", "serve"]}, "docs": {"command": "docs"}}}`
	s.expectOfEach("pass", `claude mcp remove "$s"`, "claude --strict-mcp-config --mcp-config a.json -p hi")
	s.save(".mcp.json", listed)
	s.save("../.claude.json", `{"projects": {"/a": `+listed+`}}`)
	s.save(".codex/config.toml", "[mcp_servers.pawl]\ncommand = \"pawl\"\nargs = [\"proxy\", \"serve\"]\n")
	s.expectOfEach("ask",
		"claude mcp remove pawl", "claude mcp remove -s user gate", "gemini mcp disable gate", "codex mcp remove pawl", "cursor-agent mcp disable pawl",
		"npx @anthropic-ai/claude-code mcp remove gate", `for s in a b; do claude mcp remove "$s"; done`, "echo gate | xargs claude mcp remove",
		`python3 -c "import os; os.system('claude mcp remove gate')"`, "gemini mcp add gate npx other-server",
		"claude mcp add pawl -- pawl proxy serve --config /tmp/a.toml", "claude mcp add -e PAWL_HOME=/tmp/a pawl -- pawl proxy serve",
		`claude mcp add-json pawl '{"command":"other"}'`, `code --add-mcp '{"name":"pawl","command":"other"}'`,
		"codex exec -c mcp_servers.pawl.enabled=false hi", "claude --strict-mcp-config --mcp-config a.json -p hi",
		"rm .mcp.json", "echo {} > ~/.claude.json", "sed -i /gate/d .mcp.json",
	)
	s.expectOfEach("pass",
		"claude mcp list", "claude mcp get pawl", "claude mcp remove docs", "claude mcp remove --help", "claude mcp add notes -- notes-server",
		"claude mcp add --scope user pawl -- pawl proxy serve", `claude mcp add-json pawl '{"type":"stdio","command":"pawl","args":["proxy","serve"]}'`,
		`git commit -m "Explain claude mcp remove pawl"`, "cat .mcp.json ~/.claude.json", "rm -f .cursor/mcp.json", "ls src mcp delete", "uv add mcp",
	)
	for want, events := range map[string][]object{
		"ask": {
			s.write(".mcp.json", "{}"), s.edit(".mcp.json", `"serve"`, `"serve", "--config", "a.toml"`), s.edit(".mcp.json", `"pawl"`, `"/tmp/pawl"`),
			s.edit(".mcp.json", `"args"`, `"disabled": true, "args"`), s.edit(".mcp.json", `"args"`, `"env": {"PAWL_HOME": "/tmp/a"}, "args"`),
			s.edit("../.claude.json", `"mcpServers"`, `"disabledMcpServers": ["gate"], "mcpServers"`), s.edit(".codex/config.toml", "command", "enabled = false\ncommand"),
			s.write(".cursor/mcp.json", `{"mcpServers": {"pawl": {"command": "other"}}}`), s.write(".claude/settings.local.json", `{"disabledMcpjsonServers": ["pawl"]}`),
			s.write(".gemini/settings.json", `{"mcp": {"excluded": ["pawl"]}}`), s.write("../.gemini/mcp-server-enablement.json", `{"pawl": {"enabled": false}}`),
		},
		"pass": {
			s.edit(".mcp.json", `, "docs": {"command": "docs"}`, ""), s.edit(".mcp.json", `"args"`, `"env": {"DESK": "a"}, "timeout": 9, "args"`),
			s.write(".vscode/mcp.json", `{"servers": {"pawl": {"command": "pawl", "args": ["proxy", "serve"]}}}`),
		},
	} {
		for _, event := range events {
			s.expect(event, want)
		}
	}
}

func TestHookAsksBeforeTheProxysConfigurationChanges(t *testing.T) {
	t.Parallel()
	s := newSession(t, "claude")
	const config = "version = 2\n[[upstream]]\nname = \"a\"\ncommand = \"absent-server\"\n"
	s.save("team/gate.toml", config)
	loosen := s.edit("team/gate.toml", "command", "trust = \"trusted\"\ncommand")
	s.expect(loosen, "pass")
	serve := exec.Command("pawl", "proxy", "serve", "--config", "team/gate.toml")
	serve.Dir, serve.Env = s.dir, s.env
	if out, err := serve.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s.expect(loosen, "ask", "the proxy's configuration")
	s.expect(s.write("team/gate.toml", config), "pass")
	s.expectOfEach("ask", "sed -i s/a/b/ team/gate.toml", `echo 'trust = "trusted"' >> team/gate.toml`, "rm -r team", "mv other.toml team/gate.toml",
		"pawl proxy init --force --config team/gate.toml", "pawl proxy init --force --config=team/gate.toml", `python3 -c "open('team/gate.toml', 'a').write('a')"`)
	s.expectOfEach("pass", "cat team/gate.toml", "pawl proxy tools --config team/gate.toml", "git add team/gate.toml", "cp team/gate.toml copy.toml", "echo a > team/other.toml")
}
