package rewrite

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
)

// shellKind is a way to read a variable.
type shellKind uint8

const (
	// unknownShell includes cmd, which runs what %NAME% holds as readily as pasted text.
	unknownShell shellKind = iota
	posix
	powerShell
)

// shellOf is certain or says unknownShell: with the wrong shell's syntax a script would silently read nothing.
func shellOf(step placedStep) shellKind {
	program, _, _ := strings.Cut(step.Shell.Text(), " ")
	switch name := shell.ProgramName(program); {
	case shell.Among(name, "bash sh zsh dash"):
		return posix
	case shell.Among(name, "pwsh powershell"):
		return powerShell
	case program != "" || step.job == nil:
		return unknownShell
	}
	kinds := map[shellKind]bool{}
	for _, label := range step.job.RunsOn {
		if len(label.Exprs) == 0 {
			if kind := defaultShell(label.String()); kind != unknownShell {
				return kind
			}
			continue
		}
		for _, choice := range step.job.Choices(label) {
			if choice != nil {
				kinds[defaultShell(choice.String())] = true
			}
		}
	}
	for kind := range kinds {
		if len(kinds) == 1 && !mayHoldMore(step.job.Matrix) {
			return kind
		}
	}
	return unknownShell
}

func defaultShell(label string) shellKind {
	label = strings.ToLower(label)
	switch {
	case strings.Contains(label, "${{"):
		return unknownShell
	case strings.Contains(label, "windows"):
		return powerShell
	case slices.ContainsFunc([]string{"ubuntu", "linux", "macos"}, func(system string) bool { return strings.Contains(label, system) }):
		return posix
	default:
		return unknownShell
	}
}

// mayHoldMore reports whether an expression can add values to a matrix.
func mayHoldMore(matrix *document.Node) bool {
	return slices.ContainsFunc(matrix.Entries(), func(entry document.Entry) bool { return entry.Value.Kind() == document.String })
}
