// Package ai knows the actions and commands that run a model: where their prompt comes from,
// who may start them, and which tools they get. It imports no other package of the family.
package ai

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Reach is how much a model's tools let it do. Each level includes those before it.
type Reach uint8

// The levels of reach.
const (
	// NoTools only answers.
	NoTools Reach = iota
	// Reads can read files, or run only the repository's own wrapper scripts.
	Reads
	// Acts can edit files, call servers or run listed commands.
	Acts
	// Sandbox has a shell without the network.
	Sandbox
	// Shell can run any command.
	Shell
)

// Agent is one use of a model.
type Agent struct {
	Reach Reach
	// Prompts and PromptFiles name the inputs of an action that reach the model.
	Prompts, PromptFiles []string
	// OutputFile names the input that says where the answer is written.
	OutputFile string
	// RequiresWriteAccess is set when the action fails unless the actor has write access.
	RequiresWriteAccess bool
	// ReadsThread is set when the action puts the issue or pull request in the prompt by itself.
	ReadsThread bool
	// HasToken is set when the action gives the model's tools a GitHub token by itself.
	HasToken bool
	// ExposesKey is set when the action is told not to keep its API key from the agent.
	ExposesKey bool
	// LoadsProject is set when the agent runs the hooks and servers that its working directory configures.
	LoadsProject bool
}

// Action describes a step that uses the lower-case action. input returns the value of an input.
func Action(action string, input func(name string) string) (Agent, bool) {
	switch action {
	case "anthropics/claude-code-action":
		agent := claudeAction(input)
		everyone := listsAll(input("allowed_non_write_users")) && input("github_token") != ""
		// Anyone can register a GitHub App, so allowing every bot allows everyone.
		agent.RequiresWriteAccess = !everyone && !listsAll(input("allowed_bots"))
		agent.ReadsThread = input("prompt") == "" && input("mode") != "agent" || input("track_progress") == "true"
		agent.HasToken = true
		if agent.ReadsThread {
			agent.Reach = max(agent.Reach, Acts)
		}
		return agent, true
	case "anthropics/claude-code-base-action", "anthropics/claude-code-action/base-action":
		agent := claudeAction(input)
		agent.LoadsProject = true
		return agent, true
	case "openai/codex-action":
		return codexAction(input), true
	case "google-github-actions/run-gemini-cli", "google-gemini/gemini-cli-action", "qwenlm/qwen-code-action":
		reach := geminiSettingsReach(cmp.Or(input("settings"), input("settings_json")))
		if input("extensions") != "" {
			reach = max(reach, Acts)
		}
		return Agent{Reach: reach, Prompts: []string{"prompt"}, LoadsProject: true}, true
	case "actions/ai-inference":
		agent := Agent{
			Prompts:     []string{"prompt", "system-prompt", "input"},
			PromptFiles: []string{"prompt-file", "system-prompt-file", "file_input"},
			Reach:       toolsReach(input("copilot-allow-tools")),
		}
		if input("enable-github-mcp") == "true" {
			agent.Reach, agent.HasToken = max(agent.Reach, Acts), true
		}
		return agent, true
	}
	return Agent{}, false
}

func claudeAction(input func(string) string) Agent {
	options := parseOptions(strings.Fields(input("claude_args")))
	options["--allowedtools"] += "," + input("allowed_tools")
	options["--disallowedtools"] += "," + input("disallowed_tools")
	return Agent{
		Reach: claudeReach(options, input("settings")),
		Prompts: []string{
			"prompt", "direct_prompt", "override_prompt", "custom_instructions",
			"system_prompt", "append_system_prompt", "claude_args",
		},
		PromptFiles: []string{"prompt_file"},
	}
}

func codexAction(input func(string) string) Agent {
	options := parseOptions(strings.FieldsFunc(input("codex-args"), func(r rune) bool {
		return strings.ContainsRune(" \t\n[],\"", r)
	}))
	sandbox := cmp.Or(input("sandbox"), "workspace-write")
	if input("safety-strategy") == "read-only" {
		sandbox = "read-only"
	}
	options["--sandbox"] += " " + sandbox
	return Agent{
		Reach:               codexReach(options),
		Prompts:             []string{"prompt", "codex-args"},
		PromptFiles:         []string{"prompt-file"},
		OutputFile:          "output-file",
		ExposesKey:          input("safety-strategy") == "unsafe",
		RequiresWriteAccess: !listsAll(input("allow-users")),
	}
}

// listsAll reports whether a list of accounts holds the wildcard.
func listsAll(accounts string) bool {
	return slices.ContainsFunc(strings.Split(accounts, ","), func(name string) bool {
		return strings.TrimSpace(name) == "*"
	})
}

// Command describes a command line, which starts with the program or with its npm package.
func Command(args []string) (Agent, bool) {
	if len(args) > 2 && args[0] == "gh" && args[1] == "models" && args[2] == "run" {
		return Agent{}, true
	}
	name := programName(args[0])
	if name == "" || len(args) > 1 && isHousekeeping(args[1]) {
		return Agent{}, false
	}
	options := parseOptions(args[1:])
	agent := Agent{Reach: Reads, LoadsProject: name == "claude" || name == "gemini"}
	switch name {
	case "claude":
		agent.Reach = claudeReach(options, options["--settings"])
	case "codex":
		agent.Reach = codexReach(options)
	case "gemini":
		agent.Reach = geminiReach(options)
	case "copilot":
		// The AWS tool of the same name has subcommands, and no prompt.
		if len(args) > 1 && !strings.HasPrefix(args[1], "-") {
			return Agent{}, false
		}
		agent.Reach = copilotReach(options)
	case "cursor-agent":
		if options.has("--force", "-f", "--yolo") {
			agent.Reach = Shell
		}
	case "opencode":
		agent.Reach = Shell
	case "aider":
		agent.Reach = Acts
	}
	return agent, true
}

func programName(program string) string {
	if i := strings.LastIndexByte(program, '@'); i > 0 {
		program = program[:i]
	}
	switch program {
	case "@anthropic-ai/claude-code":
		return "claude"
	case "@google/gemini-cli", "qwen", "@qwen-code/qwen-code": // Qwen Code is a fork, with the same options.
		return "gemini"
	case "opencode-ai":
		return "opencode"
	}
	switch name := strings.TrimSuffix(path.Base(program), ".exe"); name {
	case "claude", "codex", "gemini", "copilot", "cursor-agent", "opencode", "aider":
		return name
	}
	return ""
}

// isHousekeeping reports whether a first argument makes the program do something else than prompt a model.
func isHousekeeping(arg string) bool {
	switch arg {
	case "--version", "-v", "-V", "--help", "-h", "help", "version", "login", "logout", "auth", "config",
		"mcp", "plugin", "extensions", "install", "update", "upgrade", "doctor", "setup-token":
		return true
	}
	return false
}

// IsModelKey reports whether an input or variable of this lower-case name holds the key or the
// address of the model's own API, which every agent has.
func IsModelKey(name string) bool {
	if !strings.Contains(name, "copilot") && slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return word == "github" || word == "gh" || word == "pat" || word == "private"
	}) {
		return false
	}
	return mentions(name, "key", "token", "oauth", "pat", "url", "endpoint", "model", "project", "region") &&
		mentions(name, "anthropic", "claude", "openai", "codex", "gemini", "google_api", "copilot", "cursor", "openrouter", "qwen")
}

// AsksToFetch reports whether a prompt, or a list of tools, sends the model to an issue or a pull request.
func AsksToFetch(text string) bool {
	return mentions(strings.ToLower(text), "issue", "pull request", "pull_request", " pr ", "gh search", "gh api", "discussion", "the comment")
}

func mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
