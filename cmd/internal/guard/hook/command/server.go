package command

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/parse/shell"
)

// maxServerWords bounds the words of one "mcp" command that are read, which keeps a long line's cost linear.
const maxServerWords = 64

// DisplacesProxy reports whether the script has a client remove, switch off or replace the MCP server that is pawl's proxy.
// proxies returns the names that it has in the clients' files, and is called only for such a command.
func (s *Script) DisplacesProxy(proxies func() []string) bool {
	isProxy := func(name string) bool { return wiring.IsPawl(name) || slices.Contains(proxies(), name) }
	isComputed := func(word string) bool { return strings.Contains(word, "${") }
	for words := range s.commandLines() {
		replacesServers := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--mcp-config") })
		for i, word := range words {
			rest, last := words[i+1:min(len(words), i+1+maxServerWords)], words[len(words)-1]
			switch {
			case strings.HasPrefix(strings.TrimPrefix(word, "--config="), "mcp_servers."): // Codex, for one run.
				name, _, _ := strings.Cut(strings.Split(word, ".")[1], "=")
				if isProxy(strings.Trim(name, `"'`)) {
					return true
				}
			case word == "--strict-mcp-config": // Claude Code, with other servers in place of the usual ones.
				if replacesServers && len(proxies()) > 0 {
					return true
				}
			case word == "--add-mcp": // VS Code.
				if slices.ContainsFunc(fragments(strings.NewReplacer(":", " ", "}", " ").Replace(strings.Join(rest, " "))), isProxy) && !installsProxy(rest) {
					return true
				}
			case word != "mcp" || i == 0 || len(rest) == 0, len(rest) < 4 && shell.Among(last, "-h --help") && rest[0] != "add":
			case shell.Among(rest[0], "remove rm delete disable"):
				names := serverNames(rest[1:])
				// With no name, xargs or a menu supplies one.
				isUnknown := len(names) == 0 && isClient(words[i-1]) || slices.ContainsFunc(names, isComputed)
				if slices.ContainsFunc(names, isProxy) || isUnknown && len(proxies()) > 0 {
					return true
				}
			case shell.Among(rest[0], "add add-json"):
				if names := serverNames(rest[1:]); len(names) > 0 && isProxy(names[0]) && !installsProxy(rest) {
					return true
				}
			}
		}
	}
	return false
}

// serverNames leaves out the options of a client's "mcp" command, and their values.
func serverNames(words []string) (names []string) {
	for i, word := range words {
		isValue := i > 0 && shell.Among(words[i-1], "-s --scope -t --transport -e --env -H --header --timeout --description --url")
		if !isValue && !strings.HasPrefix(word, "-") && (len(names) > 0 || !strings.Contains(word, "=")) {
			names = append(names, word)
		}
	}
	return names
}

// installsProxy reports whether the words add the proxy as the manual does, in a command line or in JSON.
func installsProxy(words []string) bool {
	text := strings.Join(words, " ")
	words = slices.DeleteFunc(fragments(strings.NewReplacer(":", " ", "{", " ", "}", " ").Replace(text)), func(word string) bool {
		return strings.HasPrefix(word, "-") && word != "--config" || shell.Among(word, "add add-json name command args type stdio user project local")
	})
	return len(words) == 4 && wiring.IsPlainProxyCommand(words[1:])
}

func isClient(program string) bool {
	return agentOf(&shell.Command{Name: shell.ProgramName(program)}) != nil
}
