package command

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// ForceAdd is a git command that stages ignored files.
type ForceAdd struct {
	// Dir is where git runs, and GitDir the repository that it is told to use, if any.
	Dir, GitDir string
	// SwitchedTo are the branches that the script checks out there beforehand.
	SwitchedTo []string
	// Paths are the files that it names.
	Paths []string
}

// ForceAdds returns each "git add" that has the force flag.
func (s *Script) ForceAdds() (adds []ForceAdd) {
	switched := map[string][]string{}
	for _, c := range s.parsed.Commands {
		add, words := s.git(c)
		if len(words) == 0 {
			continue
		}
		switch words[0].Text {
		case "add", "stage":
			if a := sortWords(words[1:], "--pathspec-from-file --chmod"); forces(a) {
				add.SwitchedTo, add.Paths = switched[add.Dir], texts(a.Operands)
				adds = append(adds, add)
			}
		case "checkout", "switch":
			a := sortWords(words[1:], "-b -B -c -C --create --force-create --orphan")
			if names := append(a.Values("-b -B -c -C --create --force-create --orphan"), texts(a.Operands)...); len(names) > 0 && !shell.HasWord(words, "--") {
				switched[add.Dir] = append(switched[add.Dir], names[0])
			}
		}
	}
	return adds
}

// forces allows for git's habit of taking any unambiguous start of a long option.
func forces(a shell.Arguments) bool { return a.Has("-f --f --fo --for --forc --force") }

// git returns where a git command acts, and its words from the subcommand on.
func (s *Script) git(c *shell.Command) (at ForceAdd, words []shell.Word) {
	words = c.Args
	if c.Name != "git" {
		// find runs what follows -exec.
		start := slices.IndexFunc(words, func(word shell.Word) bool { return shell.ProgramName(word.Text) == "git" })
		if c.Name != "find" || start < 1 || !strings.HasPrefix(words[start-1].Text, "-exec") {
			return at, nil
		}
		words = words[start+1:]
	}
	at.Dir = s.folder(c)
	for _, assignment := range c.Env {
		if value, ok := strings.CutPrefix(assignment.Text, "GIT_DIR="); ok {
			at.GitDir = value
		}
	}
	a := shell.ToolNamed("git").Parse(words)
	for _, o := range a.Options {
		switch o.Name {
		case "-C":
			at.Dir = s.place(at.Dir, o.Value.Text)
		case "--git-dir":
			at.GitDir = o.Value.Text
		}
	}
	if at.GitDir != "" {
		at.GitDir = s.place(at.Dir, at.GitDir)
	}
	return at, a.Operands
}
