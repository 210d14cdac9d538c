package command

import (
	"iter"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

// GivesConsent reports whether the script runs "pawl proxy approve", "repin" or "login".
func (s *Script) GivesConsent() bool { return s.runsPawl("proxy", "approve repin login") }

// Loosening says how the script removes or evades pawl's checks other than by writing a file, or is "".
func (s *Script) Loosening() string {
	var agents []string
	for i := range surface.Hosts {
		if guard := surface.Hosts[i].Guard; guard != nil {
			agents = append(agents, guard.Name)
		}
	}
	switch commands := s.parsed.Commands; {
	case s.runsPawl("hook", "uninstall"):
		return "removes pawl's hooks"
	case s.runsPawl("hook", "install") && strings.Contains(s.text, "--program"):
		return "points pawl's hooks at another program"
	case s.runsPawl("hook", strings.Join(agents, " ")):
		return "sends pawl's hook an event in the agent's name, which could pass for the user's own words"
	case s.runsPawl("baseline", "create"):
		return "accepts every present finding of pawl's"
	case slices.ContainsFunc(commands, uninstallsPawl):
		return "uninstalls pawl"
	case slices.ContainsFunc(commands, s.switchesHooksOff):
		return "runs an agent without pawl's hooks or settings"
	}
	return ""
}

// runsPawl reports whether the script runs one of a group's space-separated commands.
func (s *Script) runsPawl(group, verbs string) bool {
	for words := range s.commandLines() {
		if namesPawl(words, group, verbs) {
			return true
		}
	}
	return false
}

// commandLines yields the words of each command, and of what a program is to run that the shell's parser does not follow.
// A program whose name is computed is taken for pawl.
func (s *Script) commandLines() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, c := range s.parsed.Commands {
			words := append([]string{c.Program.Text}, texts(c.Args)...)
			switch {
			case runsCode(c.Name):
				words = fragments(strings.Join(append(words, c.Input), " "))
			case !c.Program.Static:
				words[0] = "pawl"
			case shell.Among(c.Name, "echo printf grep rg man git gh"):
				continue
			}
			if !yield(words) {
				return
			}
		}
		if s.Unread {
			yield(fragments(s.text))
		}
	}
}

func namesPawl(words []string, group, verbs string) bool {
	words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") && !shell.Among(word, "-h --help --") })
	for i := 0; i+2 < len(words); i++ {
		isComputed := strings.Contains(words[i+2], "${")
		if words[i+1] != group || !shell.Among(words[i+2], verbs) && !isComputed || !wiring.IsPawl(shell.ProgramName(words[i])) {
			continue
		}
		if rest := words[i+3:]; len(rest) == 0 || !shell.Among(rest[0], "-h --help") && (group != "hook" || len(rest) != 2 || rest[1] != "--help") {
			return true
		}
	}
	return false
}

func uninstallsPawl(c *shell.Command) bool {
	return shell.Among(c.Name, "brew port apt apt-get dnf yum apk scoop winget choco mise asdf nix npm pnpm pip pipx uv") &&
		shell.HasWord(c.Args, "uninstall remove rm purge del unlink unuse") && shell.HasWord(c.Args, "pawl")
}

// StartsAgent reports whether the script hands work to another coding agent.
func (s *Script) StartsAgent() bool {
	return slices.ContainsFunc(s.parsed.Commands, func(c *shell.Command) bool {
		return agentOf(c) != nil && !shell.HasWord(c.Args, "-v -V --version -h --help")
	})
}

func agentOf(c *shell.Command) *surface.Guard {
	for i := range surface.Hosts {
		if slices.Contains(surface.Hosts[i].Programs, c.Name) {
			return surface.Hosts[i].Guard
		}
	}
	return nil
}

func (s *Script) switchesHooksOff(c *shell.Command) bool {
	agent := agentOf(c)
	if agent == nil {
		return false
	}
	for _, assignment := range slices.Concat(c.Env, s.parsed.Exports) {
		name, _, _ := strings.Cut(assignment.Text, "=")
		if shell.Among(name, "PAWL_HOME CLAUDE_CODE_SIMPLE "+agent.FolderVariable+" "+agent.HomeVariable) {
			return true
		}
	}
	return shell.HasWord(c.Args, "--disable disable disable-all") && shell.HasWord(c.Args, "hooks codex_hooks") ||
		slices.ContainsFunc(c.Args, func(word shell.Word) bool {
			name, value, _ := strings.Cut(word.Text, "=")
			return shell.Among(name, "--bare --setting-sources") || strings.HasSuffix(name, "hooks") && value == "false" ||
				name == "--disable" && strings.HasSuffix(value, "hooks") || strings.Contains(word.Text, "disableAllHooks")
		})
}

// OpensPrompt reports whether the script leaves a shell or an interpreter waiting for typed commands.
func (s *Script) OpensPrompt() bool {
	return slices.ContainsFunc(s.parsed.Commands, func(c *shell.Command) bool {
		code, _ := shell.CodeOf(c.Name, c.Args)
		isPiped := strings.HasSuffix(strings.TrimRight(s.text[:min(c.Start, len(s.text))], " \t\r\n\\"), "|")
		return code.From == shell.Stdin && c.Input == "" && c.Reads == nil && !isPiped && !slices.ContainsFunc(c.Args, func(word shell.Word) bool {
			return !shell.Among(word.Text, "- -i -l -s -q -u -il -li --login --norc --noprofile --interactive")
		})
	})
}
