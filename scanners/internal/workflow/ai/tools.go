package ai

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
)

// options maps each lower-case flag to the words after it, over all its uses.
type options map[string]string

func parseOptions(args []string) options {
	words := map[string][]string{}
	flag, inTool := "", false
	for _, arg := range args {
		// A flag inside a tool's pattern, as in Bash(git log --oneline), is part of the pattern.
		if !inTool && strings.HasPrefix(arg, "-") {
			flag, arg, _ = strings.Cut(arg, "=")
			flag = strings.Replace(strings.ToLower(flag), "allowed-tools", "allowedtools", 1)
		}
		if i := strings.LastIndexAny(arg, "()"); i >= 0 {
			inTool = arg[i] == '(' && strings.Contains(flag, "tool")
		}
		words[flag] = append(words[flag], arg)
	}
	parsed := options{}
	for flag, values := range words {
		parsed[flag] = strings.Join(values, " ")
	}
	return parsed
}

func (o options) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { _, ok := o[flag]; return ok })
}

func claudeReach(o options, settings string) Reach {
	permissions := parseSettings(settings).Get("permissions")
	allowed := o["--allowedtools"] + "," + strings.Join(permissions.Get("allow").Strings(), ",")
	denied := o["--disallowedtools"] + "," + strings.Join(permissions.Get("deny").Strings(), ",")
	mode := o["--permission-mode"] + permissions.Get("defaultMode").Text()

	reach := max(Reads, toolsReach(allowed))
	if o.has("--dangerously-skip-permissions") || strings.Contains(mode, "bypassPermissions") {
		reach = Shell
	} else if strings.Contains(mode, "acceptEdits") {
		reach = max(reach, Acts)
	}
	if slices.ContainsFunc(splitTools(denied), isWholeShell) {
		reach = min(reach, Acts)
	}
	if available, ok := o["--tools"]; ok && !strings.Contains(available, "default") {
		reach = min(reach, toolsReach(available))
	}
	return reach
}

func codexReach(o options) Reach {
	sandbox := o["--sandbox"] + o["-s"] + o["-c"] + o["--config"]
	switch {
	case o.has("--dangerously-bypass-approvals-and-sandbox", "--yolo"),
		strings.Contains(sandbox, "danger-full-access"), strings.Contains(sandbox, "network_access=true"):
		return Shell
	case o.has("--full-auto"), strings.Contains(sandbox, "workspace-write"):
		return Sandbox
	default:
		return Reads
	}
}

func geminiReach(o options) Reach {
	switch mode := o["--approval-mode"]; {
	case o.has("--yolo", "-y"), strings.Contains(mode, "yolo"):
		return Shell
	case strings.Contains(mode, "auto_edit"):
		return max(Acts, toolsReach(o["--allowedtools"]))
	default:
		return max(Reads, toolsReach(o["--allowedtools"]))
	}
}

// geminiSettingsReach starts from every tool, as the action always passes --yolo.
func geminiSettingsReach(text string) Reach {
	settings := parseSettings(text)
	reach := Shell
	if core := cmp.Or(settings.Get("tools", "core"), settings.Get("coreTools")); core != nil {
		reach = toolsReach(strings.Join(core.Strings(), ","))
	}
	excluded := cmp.Or(settings.Get("tools", "exclude"), settings.Get("excludeTools"))
	if slices.ContainsFunc(splitTools(strings.Join(excluded.Strings(), ",")), isWholeShell) {
		reach = min(reach, Acts)
	}
	if len(settings.Get("mcpServers").Entries()) > 0 {
		reach = max(reach, Acts)
	}
	return reach
}

func copilotReach(o options) Reach {
	reach := max(Reads, toolsReach(o["--allow-tool"]))
	if o.has("--allow-all-tools", "--allow-all", "--yolo") {
		reach = Shell
	}
	if slices.ContainsFunc(splitTools(o["--deny-tool"]), isWholeShell) {
		reach = min(reach, Acts)
	}
	return reach
}

// parseSettings returns nil for a path or for broken JSON, which narrow nothing.
func parseSettings(text string) *document.Node {
	settings, _ := document.ParseJSON(strings.Trim(text, "' \n"))
	return settings
}

// tool is an entry such as Bash(git log:*), in lower case.
type tool struct{ name, pattern string }

func splitTools(list string) []tool {
	var tools []tool
	for list = strings.ToLower(list); list != ""; {
		end := strings.IndexAny(list, ",( \t\n\"'")
		if end < 0 {
			return append(tools, tool{name: list})
		}
		next, separator := tool{name: list[:end]}, list[end]
		list = list[end+1:]
		if separator == '(' {
			next.pattern, list, _ = strings.Cut(list, ")")
		}
		if next.name != "" {
			tools = append(tools, next)
		}
	}
	return tools
}

func toolsReach(list string) Reach {
	reach := NoTools
	for _, t := range splitTools(list) {
		reach = max(reach, t.reach())
	}
	return reach
}

func (t tool) isShell() bool {
	return slices.Contains([]string{"bash", "powershell", "shell", "run_shell_command", "shelltool", "*"}, t.name)
}

func isWholeShell(t tool) bool { return t.isShell() && strings.Trim(t.pattern, ":* ") == "" }

func (t tool) reach() Reach {
	switch t.name {
	case "read", "view", "glob", "grep", "ls", "globtool", "greptool", "todowrite", "task",
		"read_file", "read_many_files", "list_directory", "search_file_content", "grep_search":
		return Reads
	}
	if !t.isShell() {
		return Acts
	}
	// Claude's patterns are exact unless they hold a wildcard. The others' are prefixes.
	open := t.name != "bash" || strings.Contains(t.pattern, "*")
	command := strings.Trim(t.pattern, ":* ")
	switch {
	case command == "", open && runsAnything(command):
		return Shell
	case strings.HasPrefix(command, "./"):
		return Reads
	default:
		return Acts
	}
}

// runsAnything reports whether free arguments after the command are enough to run any program.
func runsAnything(command string) bool {
	switch command {
	case "bash", "sh", "zsh", "env", "sudo", "eval", "xargs", "find", "awk", "sed", "make", "docker", "git", "gh",
		"python", "python3", "python -c", "python3 -c", "pip", "pip install", "uv", "uv run", "uvx", "perl", "ruby",
		"node", "node -e", "deno", "bun", "bunx", "npx", "npm", "npm install", "npm exec", "pnpm", "yarn",
		"go", "go run", "cargo":
		return true
	}
	return false
}
