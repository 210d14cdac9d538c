package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/parse/shell"
)

// Change is a path that the script is likely to change. Targets errs on the side of caution; this does not.
type Change struct {
	Path string
	How  How
	// Source is what a Copied path is a copy of.
	Source string
	// Text is what the path is Overwritten or Appended with.
	Text string
	// Pattern, if set, means the files at any depth below Path whose names match it.
	Pattern string
}

// How is a way to change a path.
type How uint8

// The ways.
const (
	// Named is for an argument of a program that pawl does not know.
	Named How = iota
	// Edited is for new text that is known only afterwards.
	Edited
	// Redirected is for the output of commands.
	Redirected
	Downloaded
	Overwritten
	Appended
	Copied
	// Removed takes along everything below the path. It includes moving it away and making it unusable.
	Removed
)

// Changes returns what the script changes, with patterns expanded against the files that exist.
func (s *Script) Changes() []Change {
	if s.changes == nil {
		s.changes = s.findChanges()
	}
	return s.changes
}

func (s *Script) findChanges() (changes []Change) {
	for _, c := range s.parsed.Commands {
		changes = append(changes, s.changesOf(c)...)
	}
	for _, output := range s.parsed.Outputs {
		if strings.HasPrefix(output.File, "/dev/") {
			continue
		}
		change := Change{How: Redirected}
		if c, ok := s.spellsOut(); ok && output.Text() != "" {
			change = Change{How: Overwritten, Text: output.Text()}
			if strings.HasSuffix(strings.TrimRight(s.text[:c.Writes[0].Start], " \t"), ">>") {
				change.How = Appended
			}
		}
		changes = append(changes, s.each(s.place(s.dir, output.Dir), change, shell.Word{Text: output.File})...)
	}
	if s.Unread {
		changes = append(changes, s.changesOfCode(s.dir, s.text)...)
	}
	return changes
}

// spellsOut returns the script's command if all that it does is write fixed text to one file.
func (s *Script) spellsOut() (*shell.Command, bool) {
	commands := slices.DeleteFunc(slices.Clone(s.parsed.Commands), func(c *shell.Command) bool { return shell.Among(c.Name, "cd mkdir") })
	if len(commands) != 1 || len(s.parsed.Outputs) != 1 || len(commands[0].Writes) != 1 {
		return nil, false
	}
	c := commands[0]
	fixed := !strings.Contains(s.parsed.Outputs[0].Text(), "${")
	return c, fixed && (c.Name == "echo" || c.Name == "printf" && len(c.Args) == 1 || c.Name == "cat" && len(c.Args) == 0)
}

// IsOneCommand reports whether nothing can change a file between now and the command that copies it.
func (s *Script) IsOneCommand() bool { return len(s.parsed.Commands) == 1 }

func (s *Script) changesOf(c *shell.Command) []Change {
	dir, operands := s.folder(c), sortWords(c.Args, "").Operands
	switch code, _ := shell.CodeOf(c.Name, c.Args); {
	case c.Name == "git":
		return s.changesOfGit(c)
	case shell.Among(c.Name, "npx bunx pnpx pnx uvx shx") && len(operands) > 0 && len(c.Args) < shell.MaxNesting:
		inner := *c
		inner.Name, _, _ = strings.Cut(shell.ProgramName(operands[0].Text), "@")
		inner.Args = c.Args[slices.Index(c.Args, operands[0])+1:]
		return s.changesOf(&inner)
	case shell.Among(c.Name, "rm unlink shred trash trash-put rimraf del del-cli erase rd ri remove-item"), shell.HasWord(c.Args, "--remove-files"):
		return s.each(dir, Change{How: Removed}, c.Args...)
	case c.Name == "chmod" && len(c.Args) > 1:
		return s.changesOfMode(c)
	case shell.Among(c.Name, "mv cp ln install rsync scp move-item rename-item copy-item"):
		return s.copies(dir, c.Name, c.Args)
	case c.Name == "unzip", c.Name == "tar" && len(c.Args) > 0 && extracts(c.Args):
		into, _ := sortWords(c.Args, "-C --directory -d").Get("-C --directory -d")
		return s.each(dir, Change{How: Edited, Pattern: "*"}, into)
	case c.Name == "crontab" && !shell.HasWord(c.Args, "-l"):
		return []Change{{Path: "/var/spool/cron", How: Edited}}
	case c.Name == "patch":
		return s.patched(dir, c, slices.Concat(operands, c.Reads, []shell.Word{{Text: strings.Join(sortWords(c.Args, "-i --input").Values("-i --input"), "")}}))
	case shell.ToolNamed(c.Name).Role == shell.Client:
		return s.each(dir, Change{How: Downloaded}, shell.Word{Text: shell.ToolNamed(c.Name).Request(c.Args).File})
	case editsInPlace(c):
		return s.each(dir, Change{How: Edited}, c.Args...)
	case shell.IsShell(c.Name):
		return nil
	case code.From == shell.Inline || code.From == shell.Stdin:
		if changes := s.changesOfCode(dir, code.Text+"\n"+c.Input); changes != nil || mayWrite(code.Text+c.Input) {
			return append(changes, s.each(dir, Change{How: Edited}, code.Args...)...)
		}
		return nil
	case code.From == shell.Module && code.Text == "json.tool", onlyReads(c, texts(c.Args)), keepsMeaning(c.Name):
		return nil
	}
	words := slices.Clone(c.Args)
	for _, text := range changedBy(c) {
		words = append(words, shell.Word{Text: text})
	}
	if c.Name == "dd" {
		words = words[len(c.Args):]
	}
	return s.each(dir, Change{How: Named}, words...)
}

// extracts reads tar's mode, which may lack its dash.
func extracts(args []shell.Word) bool {
	return shell.HasWord(args, "-x --extract") || !strings.HasPrefix(args[0].Text, "--") && strings.Contains(args[0].Text, "x")
}

func editsInPlace(c *shell.Command) bool {
	switch c.Name {
	case "sed", "gsed", "yq", "tomlq":
		return sortWords(c.Args, "-e -f").Has("-i -I --in-place --inplace")
	case "perl", "ruby":
		return shell.Grammar{Short: "eEIMmr"}.Parse(c.Args).Has("-i")
	case "awk", "gawk":
		return shell.HasWord(c.Args, "inplace")
	}
	return shell.Among(c.Name, "sd ed ex vi vim nvim sponge truncate set-content add-content out-file clear-content")
}

// keepsMeaning recognises the programs that view, check, format or pack the files that they are given.
func keepsMeaning(name string) bool {
	return shell.Among(name, "prettier biome dprint taplo jsonlint ajv check-jsonschema yq tomlq gsed code cursor open xdg-open "+
		"touch mkdir gh zip tar fd ag xxd base64 uniq tee which command type source . shellcheck")
}

func (s *Script) changesOfMode(c *shell.Command) (changes []Change) {
	words := slices.DeleteFunc(slices.Clone(c.Args), func(word shell.Word) bool { return shell.Among(word.Text, "-R -v -f --recursive") })
	if len(words) < 2 {
		return nil
	}
	mode := words[0].Text
	readable, runnable := true, true
	if strings.Trim(mode, "01234567") == "" {
		owner := ("000" + mode)[len(mode)]
		readable, runnable = owner&4 != 0, owner&1 != 0
	} else if who, taken, removes := strings.Cut(mode, "-"); removes && (who == "" || strings.ContainsAny(who, "ua")) {
		readable, runnable = !strings.Contains(taken, "r"), !strings.Contains(taken, "x")
	}
	return slices.DeleteFunc(s.each(s.folder(c), Change{How: Removed}, words[1:]...), func(change Change) bool {
		name := filepath.Base(change.Path)
		return readable && (runnable || !wiring.IsPawl(name) && name != "pre-commit" && !checkout.IsFolder(change.Path))
	})
}

// copies reads cp, mv and their kin.
func (s *Script) copies(dir, program string, args []shell.Word) (changes []Change) {
	a := sortWords(args, "-t --target-directory -m --mode --exclude")
	sources := a.Operands
	target, named := a.Get("-t --target-directory")
	if !named || program == "rsync" {
		if len(sources) == 1 { // A list in braces, as in "mv a{,.bak}".
			sources = nil
			for _, choice := range s.parsed.Choices(a.Operands[0].Text) {
				sources = append(sources, shell.Word{Text: choice})
			}
		}
		if len(sources) < 2 {
			return nil
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if shell.Among(program, "mv move-item rename-item") {
		changes = s.each(dir, Change{How: Removed}, sources...)
	}
	for _, to := range s.each(dir, Change{How: Copied}, target) {
		into := checkout.IsFolder(to.Path) && !a.Has("-T --no-target-directory -n") || strings.HasSuffix(target.Text, "/")
		for _, source := range sources {
			contentsOnly := strings.HasSuffix(source.Text, "/.") || program == "rsync" && strings.HasSuffix(source.Text, "/")
			for _, from := range s.each(dir, Change{}, source) {
				change := Change{Path: to.Path, How: Copied, Source: from.Path}
				if into && !contentsOnly {
					change.Path = filepath.Join(to.Path, filepath.Base(from.Path))
				}
				if a.Has("--delete") {
					change.How = Removed
				}
				changes = append(changes, change)
			}
		}
	}
	return changes
}
