package hook

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/conversation"
	"github.com/pawl/pawl/internal/policy/surface"
)

const forceAddCode = "WORKTREE_AGENT_FORCE_ADD_FORBIDDEN"

// guardForceAdd is the workflow guard's check of shell commands.
func (c *call) guardForceAdd(ctx context.Context, script *command.Script) Verdict {
	if !c.settings.Hooks.WorkflowGuard {
		return Verdict{}
	}
	for _, add := range script.ForceAdds() {
		branch, known := checkout.Branch(ctx, add.Dir, add.GitDir)
		if !known {
			// The script picks or makes the folder as it runs, so the agent's own branch decides.
			branch, _ = checkout.Branch(ctx, c.Dir, "")
		}
		branches := append([]string{branch}, add.SwitchedTo...)
		if c.DirUncertain && add.Dir == c.Dir {
			// The command may run in any work tree of the repository.
			branches = append(branches, checkout.LinkedBranches(ctx, c.Dir)...)
		}
		if slices.ContainsFunc(branches, isAgentBranch) {
			return verdict(Forbid, forceAddCode+": `git add --force` is not allowed on an agent's branch, "+
				"since it stages files that the project ignores. Leave them out, or ask the user.")
		}
	}
	// Much PowerShell is no POSIX shell, so there a failed parse counts only if git may be run.
	if script.Unread && c.Tool == surface.ShellTool && (!c.PowerShell || strings.Contains(strings.ToLower(c.Command), "git")) {
		return c.failClosed(ctx)
	}
	return Verdict{}
}

// failClosed refuses a shell call that could not be checked, if a forced add would be refused here.
func (c *call) failClosed(ctx context.Context) Verdict {
	if !c.settings.Hooks.WorkflowGuard {
		return Verdict{}
	}
	if branch, _ := checkout.Branch(ctx, c.Dir, ""); !isAgentBranch(branch) {
		return Verdict{}
	}
	return verdict(Forbid, forceAddCode+": this command could not be checked for `git add --force`, "+
		"and on an agent's branch that refuses it. Send a shorter, well-formed command.")
}

func isAgentBranch(branch string) bool {
	return strings.HasPrefix(branch, "agent-") || strings.HasPrefix(branch, "worktree-agent-")
}

// guardDirectEdit is the workflow guard's check of edits.
func (c *call) guardDirectEdit() Verdict {
	if !c.settings.Hooks.WorkflowGuard || c.Subagent || !c.CanAdvise {
		return Verdict{}
	}
	isWork := func(write Write) bool { return !isHousekeeping(c.projectName(absolute(c.Dir, write.Path))) }
	if !slices.ContainsFunc(c.Writes, isWork) || c.conversation.WarnedOfEdit {
		return Verdict{}
	}
	c.conversation.Change(func(r *conversation.Record) { r.WarnedOfEdit = true })
	return verdict(Advise, "workflow guard: you are editing a file directly, outside the planned work that subagents carry out, "+
		"so no plan records this change. Plan it and hand it to a subagent, unless the user asked for a direct edit.")
}

func isHousekeeping(name string) bool {
	base := strings.ToLower(path.Base(name))
	return isPlanningFile(name) || surface.Classify(name).Role == surface.Instructions ||
		base == ".gitignore" || base == "settings.json" || base == "settings.local.json" || strings.HasPrefix(base, ".env")
}
