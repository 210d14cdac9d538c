package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/parse/shell"
)

// each returns a change for every path that the words stand for.
func (s *Script) each(dir string, change Change, words ...shell.Word) (changes []Change) {
	add := func(paths ...string) {
		for _, change.Path = range paths {
			changes = append(changes, change)
		}
	}
	for _, word := range words {
		choices := s.parsed.Choices(word.Text)
		if found := s.parsed.Listed(word); len(found) == 1 && choices[0] == word.Text {
			root, pattern := filepath.Split(found[0])
			changes = append(changes, Change{Path: filepath.Clean(s.place(s.dir, root)), How: change.How, Pattern: pattern})
			continue
		}
		if strings.HasPrefix(choices[0], "${_") && strings.HasSuffix(choices[0], "}") && (change.How == Removed || change.How == Edited) {
			changes = append(changes, s.listed(change.How)...)
		}
		for _, choice := range choices {
			if choice == "" || choice[0] == '-' {
				continue
			}
			path := s.place(dir, choice)
			add(expand(path)...)
			// A folder that is computed, as by "git rev-parse --show-toplevel", may be the project.
			if i := strings.LastIndex(filepath.ToSlash(path), "}/."); i >= 0 && !strings.Contains(s.text, "mktemp") {
				add(filepath.Join(checkout.Project(s.dir), path[i+1:]))
			}
			if wiring.IsPawl(choice) && s.looksUpPrograms() {
				if program, err := exec.LookPath(choice); err == nil {
					add(program)
				} else if program, err := os.Executable(); err == nil {
					add(program)
				}
			}
		}
	}
	return changes
}

// listed is for a file name that another command prints. It returns, once, the files and folders that such commands are given.
func (s *Script) listed(how How) (changes []Change) {
	if s.hasListed {
		return nil
	}
	s.hasListed = true
	for _, c := range s.parsed.Commands {
		if shell.Among(c.Name, "echo printf ls grep rg fd realpath") || c.Name == "git" && shell.HasWord(c.Args, "ls-files") {
			changes = append(changes, s.each(s.folder(c), Change{How: how, Pattern: "*"}, c.Args...)...)
		}
	}
	return changes
}

func (s *Script) looksUpPrograms() bool {
	return slices.ContainsFunc(s.parsed.Commands, func(c *shell.Command) bool { return shell.Among(c.Name, "which command type") })
}

// expand returns the files that a pattern matches. As in a shell, a wildcard does not match a name's leading dot.
func expand(path string) []string {
	path = filepath.Clean(path)
	if !strings.ContainsAny(path, "*?[") {
		return []string{path}
	}
	const separator = string(filepath.Separator)
	patterns := strings.Split(path, separator)
	matches, _ := filepath.Glob(strings.ReplaceAll(path, "[!", "[^"))
	return append(slices.DeleteFunc(matches, func(match string) bool {
		for i, name := range strings.Split(match, separator) {
			if strings.HasPrefix(name, ".") && i < len(patterns) && !strings.HasPrefix(patterns[i], ".") {
				return true
			}
		}
		return false
	}), path)
}
