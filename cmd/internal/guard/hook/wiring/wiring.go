// Package wiring knows how pawl is wired into an agent: where the settings are, what pawl's handlers look like,
// and whether a change to a file weakens them. Of the hook packages it may import only checkout.
package wiring

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

// UserFolder returns the folder of the agent's settings for all of the user's projects.
func UserFolder(agent *surface.Guard) (string, error) {
	if folder := os.Getenv(agent.FolderVariable); folder != "" {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	if home = cmp.Or(os.Getenv(agent.HomeVariable), home); home == "" {
		return "", err
	}
	return filepath.Join(home, agent.Folder), nil
}

// Command returns the command by which the agent starts program as its hook on an operating system.
func Command(agent *surface.Guard, program, system string) (string, error) {
	program = filepath.ToSlash(program)
	quoted, err := syntax.Quote(program, syntax.LangPOSIX)
	if err != nil || !IsPawl(shell.ProgramName(program)) {
		return "", fmt.Errorf("the name of the program %q must start with pawl, so that its hooks can be found again", program)
	}
	// PowerShell runs a quoted program only after its call operator.
	if agent.PowerShellOnWindows && system == "windows" && quoted != program {
		quoted = "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	}
	return quoted + " hook " + agent.Name, nil
}

// IsHandler recognises "pawl hook AGENT", wherever the program is. A longer script is the user's own.
func IsHandler(command, agent string) bool {
	if !strings.Contains(command, agent) {
		return false
	}
	script, err := shell.Parse(strings.TrimPrefix(command, "& "))
	if err != nil || len(script.Commands) != 1 {
		return false
	}
	c := script.Commands[0]
	return IsPawl(c.Name) && len(c.Args) == 2 && c.Args[0].Text == "hook" && c.Args[1].Text == agent
}

// IsPawl reports whether a program's name is one that pawl may be installed under.
func IsPawl(program string) bool { return strings.HasPrefix(program, "pawl") }

// Matched returns those of the tools, as Guard.Watched names them, that a matcher in an agent's settings selects.
func Matched(matcher string, tools []string) (matched []string) {
	if matcher == "" || matcher == "*" {
		return tools
	}
	// Some hosts compare a plain list of names exactly, so only a pattern may match part of a name.
	if !strings.ContainsAny(matcher, `.*^$([\`) {
		matcher = "^(" + matcher + ")$"
	}
	pattern, err := regexp.Compile(matcher)
	if err != nil {
		return nil
	}
	for _, tool := range tools {
		if pattern.MatchString(strings.ReplaceAll(tool, ".*", "any__tool")) {
			matched = append(matched, tool)
		}
	}
	return matched
}
