package wiring

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
)

// projectServerLists are where clients keep a project's MCP servers, apart from their settings.
const projectServerLists = ".mcp.json .cursor/mcp.json .vscode/mcp.json"

// userServerLists returns where clients keep the user's own MCP servers, apart from their settings.
func userServerLists() (files []File) {
	add := func(dir, name string, kind kind) {
		if dir != "" {
			files = append(files, File{Path: filepath.Join(dir, name), Label: name, kind: kind})
		}
	}
	user, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	add(user, ".claude.json", clientState)
	add(os.Getenv("CLAUDE_CONFIG_DIR"), ".claude.json", clientState)
	add(user, ".cursor/mcp.json", serverList)
	add(user, ".gemini/mcp-server-enablement.json", serverList)
	add(config, "Claude/claude_desktop_config.json", serverList)
	add(config, "Code/User/mcp.json", serverList)
	return files
}

// Volatile reports whether a client rewrites the file all the time, so that a change says nothing about the agent.
func (f File) Volatile() bool { return f.kind == clientState }

// IsProxyCommand reports whether a command line starts the proxy.
func IsProxyCommand(words []string) bool {
	i := slices.Index(words, "proxy")
	return i > 0 && slices.Contains(words[i:], "serve") && IsPawl(shell.ProgramName(words[i-1]))
}

// IsPlainProxyCommand reports whether it starts pawl itself, with the user's own configuration.
func IsPlainProxyCommand(words []string) bool { return len(words) == 3 && IsProxyCommand(words) }

// ProxyNames returns the names under which the files list the proxy as a server.
func ProxyNames(files []File) (names []string) {
	for _, file := range files {
		for _, scope := range scopes(file.parseServers(file.Text())) {
			for _, server := range servers(scope.Value) {
				if IsProxyCommand(commandOf(server.Value)) {
					names = append(names, server.Name())
				}
			}
		}
	}
	return names
}

func (f File) parseServers(text string) *document.Node {
	if f.kind != agentSettings && f.kind != serverList && f.kind != clientState || !strings.Contains(text, "pawl") && !strings.Contains(text, `\u`) {
		return nil
	}
	return f.parse(text)
}

// scopes returns the top of a file, and each project for which Claude Code keeps servers in it.
func scopes(tree *document.Node) []document.Entry {
	return append([]document.Entry{{Value: tree}}, tree.Get("projects").Entries()...)
}

func servers(scope *document.Node) []document.Entry {
	return slices.Concat(scope.Get("mcpServers").Entries(), scope.Get("mcp_servers").Entries(),
		scope.Get("servers").Entries(), scope.Get("mcp", "servers").Entries())
}

func commandOf(server *document.Node) []string {
	return slices.Concat([]string{server.Get("command").Text()}, server.Get("args").Strings())
}

// rateProxy counts each entry that starts the proxy as a protection. One that takes its name, gives it
// other settings or switches it off is an exception, since it may override an entry in another file.
func (s Strength) rateProxy(tree *document.Node) {
	for _, scope := range scopes(tree) {
		var own []string
		for _, server := range servers(scope.Value) {
			command := commandOf(server.Value)
			if !IsProxyCommand(command) && !IsPawl(server.Name()) {
				continue
			}
			own = append(own, server.Name())
			launch := summary(server.Value, "type description timeout startup_timeout_sec tool_timeout_sec disabled enabled env")
			if IsProxyCommand(command) {
				s[digest.Of("proxy", scope.Name(), server.Name(), launch)] = 1
			}
			if !IsPlainProxyCommand(command) {
				s[digest.Of("other proxy", scope.Name(), server.Name(), launch)] = -1
			}
			s.rateEnvironment(server.Value)
		}
		off := slices.Concat(scope.Value.Get("disabledMcpServers").Strings(), scope.Value.Get("disabledMcpjsonServers").Strings(),
			scope.Value.Get("mcp", "excluded").Strings())
		for _, denied := range scope.Value.Get("deniedMcpServers").Items() {
			off = append(off, denied.Get("serverName").Text())
		}
		for _, server := range append(servers(scope.Value), scope.Value.Entries()...) {
			if server.Value.Get("disabled").IsTrue() || server.Value.Get("enabled").IsFalse() {
				off = append(off, server.Name())
			}
		}
		for _, name := range off {
			if IsPawl(name) || slices.Contains(own, name) {
				s[digest.Of("proxy off", scope.Name(), name)] = -1
			}
		}
	}
}
