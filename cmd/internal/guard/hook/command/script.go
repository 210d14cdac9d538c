// Package command finds what the guards care about in an agent's shell command.
// Of the hook packages it may import checkout and wiring.
package command

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/internal/parse/shell"
)

// Script is a parsed command line.
type Script struct {
	// Unread is set when a syntax error or a limit hides part of the script.
	Unread bool
	// OverLimit is set for a limit, after which a shell would go on where pawl did not.
	OverLimit bool

	parsed          *shell.Script
	text, dir, home string
	earlier         map[string]shell.Kind
	origins         map[string]shell.Origin
	changes         []Change
	hasListed       bool
}

// Parse reads a script that would start in dir. home is the value of $PAWL_HOME,
// and earlier marks files, by absolute path, with the origins that earlier scripts gave them.
func Parse(text, dir, home string, earlier map[string]shell.Kind) *Script {
	// Setting the variable lets the parser follow it through defaults and other variables.
	if quoted, err := syntax.Quote(home, syntax.LangBash); err == nil && home != "" {
		text = "PAWL_HOME=" + quoted + "\n" + text
	}
	files := map[string]shell.Origin{}
	for file, kind := range earlier {
		for _, name := range spellings(dir, file) {
			files[name] = shell.Origin{Kind: kind}
		}
	}
	parsed, origins, err := shell.Resume(text, files)
	fault, unread := errors.AsType[*shell.Error](err)
	return &Script{Unread: unread, OverLimit: unread && fault.Limit, parsed: parsed, text: text, dir: dir, home: home, earlier: earlier, origins: origins}
}

// spellings returns the names by which the shell's parser may know a file.
func spellings(dir, file string) []string {
	names := []string{filepath.ToSlash(file)}
	user, _ := os.UserHomeDir()
	for prefix, base := range map[string]string{"": dir, "../": filepath.Dir(dir), "${HOME}/": user} {
		if relative, err := filepath.Rel(base, file); err == nil {
			names = append(names, path.Clean(prefix+filepath.ToSlash(relative)))
		}
	}
	return names
}

// Origins returns, by absolute path, the files that hold a download, decoded data or credentials after the script.
func (s *Script) Origins() map[string]shell.Origin {
	origins := map[string]shell.Origin{}
	for name, origin := range s.origins {
		origins[filepath.Clean(s.place(s.dir, name))] = origin
	}
	for file := range s.earlier {
		// The script verified, ran or replaced it under one of its names.
		if slices.ContainsFunc(spellings(s.dir, file), func(name string) bool { return s.origins[name].Kind == 0 }) {
			delete(origins, file)
		}
	}
	return origins
}

// folder returns where a command runs.
func (s *Script) folder(c *shell.Command) string { return s.place(s.dir, c.Dir) }

// place returns the path that a word names from dir. The host gives the shell the same
// environment as the hook, so variables are filled in from that.
func (s *Script) place(dir, word string) string {
	if strings.Contains(word, "$") {
		word = os.Expand(word, func(name string) string {
			switch name {
			case "PWD":
				return dir
			case "PAWL_HOME":
				return s.home
			}
			if value, ok := os.LookupEnv(name); ok {
				return value
			}
			return "${" + name + "}"
		})
	}
	return checkout.Anchor(dir, word)
}

func texts(words []shell.Word) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = word.Text
	}
	return all
}

func hasAny(words []string, names string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return shell.Among(word, names) })
}

// sortWords splits words, given the space-separated options that take a value.
func sortWords(words []shell.Word, valued string) shell.Arguments {
	return shell.Grammar{Long: valued}.Parse(words)
}

// fragments cuts text in another language into what may be its words and paths.
func fragments(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`()[],;<>|&=+", r) })
}

// runsCode reports whether a program takes code or keystrokes that the shell's parser does not follow.
func runsCode(name string) bool {
	return shell.Among(strings.TrimRight(name, "0123456789."), "python py pypy node deno bun perl ruby php lua osascript awk gawk "+
		"pwsh powershell fish script expect tmux screen socat ssh watch parallel flock sqlite")
}
