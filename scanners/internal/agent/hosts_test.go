package agent

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestGeminiExtension(t *testing.T) {
	const manifest = "notes/gemini-extension.json"
	check(t, unpinnedPackage, []scantest.Case{
		{Name: "newest version", Path: manifest, Text: server(`"command": "npx", "args": ["-y", «"notes-mcp"»]`)},
		{Name: "pinned", Path: manifest, Text: server(`"command": "npx", "args": ["-y", "notes-mcp@1.2.3"]`)},
	})
	check(t, dangerousAutoRun, []scantest.Case{
		{Name: "command", Path: "notes/commands/git/sync.toml", Text: `prompt = "See !{` + marked + `}"`},
		{Name: "script", Path: "notes/run.sh", Text: marked + "\n",
			Files: files{manifest: server(`"command": "sh", "args": ["${extensionPath}/run.sh"]`)}},
		{Name: "script, with the portable separator", Path: "notes/bin/run.sh", Text: marked + "\n",
			Files: files{manifest: server(`"command": "sh", "args": ["${extensionPath}${/}bin${pathSeparator}run.sh"]`)}},
	})
}

func TestDevContainer(t *testing.T) {
	const path = ".devcontainer/devcontainer.json"
	check(t, approvalBypass, []scantest.Case{
		{Name: "editor settings", Path: path, Text: `{"customizations": {"vscode": {"settings": {«"chat.tools.autoApprove": true»}}}}`},
		{Name: "older place", Path: ".devcontainer.json", Text: "// Go\n" + `{"settings": {«"chat.tools.global.autoApprove": true»,}}`},
		{Name: "one of several", Path: ".devcontainer/go/devcontainer.json",
			Text: `{"customizations": {"vscode": {"settings": {«"geminicodeassist.agentYoloMode": true»}}}}`},
		{Name: "off", Path: path, Text: `{"customizations": {"vscode": {"settings": {"chat.tools.autoApprove": false}}}}`},
		{Name: "template with no such setting", Path: path, Text: `{"name": "a", {% if go %}"image": "go"{% endif %}}`},
	})
	check(t, unpinnedPackage, []scantest.Case{
		{Name: "server", Path: path, Text: `{"customizations": {"vscode": {"mcp": {"servers": {"a": {"command": "npx", "args": [«"a"»]}}}}}}`},
	})
	check(t, dangerousAutoRun, []scantest.Case{
		{Name: "on the user's machine", Path: path, Text: `{"initializeCommand": "` + marked + `"}`},
		{Name: "named", Path: path, Text: `{"initializeCommand": {"a": ["sh", "-c", «"` + pipe + `"»]}}`},
		{Name: "in the container", Path: path, Text: `{"postCreateCommand": "` + pipe + `"}`},
	})
}
