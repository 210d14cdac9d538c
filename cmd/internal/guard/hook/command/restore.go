package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

// Restore is a git command that replaces files of the work tree with what the repository holds.
type Restore struct {
	Dir string
	// Paths limit it. With none it covers the work tree.
	Paths []string
	// Revision is where the files come from, or "" for the index. If it names no commit, it is one more path.
	Revision string
	// Switches is set if a file that is the same in HEAD and in Revision stays as it is.
	Switches bool
	// KeepsTracked is for "git clean". Untracked and Ignored say whether such files are deleted.
	KeepsTracked, Untracked, Ignored bool
}

// Restores returns each checkout, switch, restore, reset, stash and clean that can change files.
func (s *Script) Restores() (restores []Restore) {
	for _, c := range s.parsed.Commands {
		at, words := s.git(c)
		if len(words) == 0 {
			continue
		}
		a := sortWords(words[1:], "-b -B -c -C --create --force-create --orphan -s --source -m --message -e --exclude")
		r, operands := Restore{Dir: at.Dir}, texts(a.Operands)
		switch verb := words[0].Text; {
		case verb == "checkout" || verb == "switch":
			dashes := slices.IndexFunc(words, func(word shell.Word) bool { return word.Text == "--" })
			if len(operands) > 0 && (dashes < 0 || len(operands) > len(words)-dashes-1) {
				r.Revision, operands = operands[0], operands[1:]
			}
			if len(operands) == 0 {
				r.Revision, r.Switches = cmp.Or(r.Revision, "HEAD"), !a.Has("-f --force --discard-changes")
			}
			if r.Revision == "-" {
				r.Revision = "@{-1}"
			}
			if r.Switches && r.Revision == "HEAD" {
				continue
			}
		case verb == "restore" && (!a.Has("-S --staged") || a.Has("-W --worktree")):
			r.Revision = strings.Join(a.Values("-s --source"), "")
		case verb == "reset" && a.Has("--hard --keep --merge"):
			r.Revision, operands = cmp.Or(strings.Join(operands, ""), "HEAD"), nil
		case verb == "stash" && (len(operands) == 0 || shell.Among(operands[0], "push save") || shell.HasWord(words, "--")):
			r.Revision, r.Untracked, r.Ignored = "HEAD", a.Has("-u --include-untracked -a --all"), a.Has("-a --all")
			if len(operands) > 0 && operands[0] == "save" {
				operands = nil
			} else if len(operands) > 0 && operands[0] == "push" {
				operands = operands[1:]
			}
		case verb == "clean" && !a.Has("-n --dry-run"):
			r.KeepsTracked, r.Untracked, r.Ignored = true, !a.Has("-X"), a.Has("-x -X")
			if len(operands) == 0 {
				operands = []string{"."}
			}
		default:
			continue
		}
		for _, operand := range operands {
			r.Paths = append(r.Paths, expand(s.place(at.Dir, operand))...)
		}
		restores = append(restores, r)
	}
	return restores
}

// changesOfGit covers the subcommands that change files without regard to what is committed.
func (s *Script) changesOfGit(c *shell.Command) []Change {
	at, words := s.git(c)
	if len(words) == 0 {
		return nil
	}
	switch a := sortWords(words[1:], ""); {
	case a.Has("--cached -n --dry-run --check --stat"):
	case words[0].Text == "config" && len(a.Operands) > 1 && !a.Has("--get --get-all --get-regexp") && a.Operands[0].Text != "get":
		// Most keys can name a program or a remote.
		if !shell.HasWord(a.Operands[:2], "user.name user.email") {
			return s.each(at.Dir, Change{How: Edited}, shell.Word{Text: ".git/config"})
		}
	case words[0].Text == "rm":
		return s.each(at.Dir, Change{How: Removed}, a.Operands...)
	case words[0].Text == "mv":
		return s.copies(at.Dir, "mv", words[1:])
	case words[0].Text == "apply" || words[0].Text == "am":
		return s.patched(at.Dir, c, slices.Concat(a.Operands, c.Reads))
	}
	return nil
}
