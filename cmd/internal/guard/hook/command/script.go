// Package command finds what the guards care about in an agent's shell command.
package command

import (
	"errors"
	"os"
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
}

// Parse reads a script that would start in dir. home is the value of $PAWL_HOME.
func Parse(text, dir, home string) *Script {
	// Setting the variable lets the parser follow it through defaults and other variables.
	if quoted, err := syntax.Quote(home, syntax.LangBash); err == nil && home != "" {
		text = "PAWL_HOME=" + quoted + "\n" + text
	}
	parsed, err := shell.Parse(text)
	fault, unread := errors.AsType[*shell.Error](err)
	return &Script{Unread: unread, OverLimit: unread && fault.Limit, parsed: parsed, text: text, dir: dir, home: home}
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

// among reports whether word is one of the space-separated names.
func among(word, names string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+names+" ", " "+word+" ")
}

func hasAny(words []string, names string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, names) })
}

// arguments are a command's words, sorted.
type arguments struct {
	operands []string
	// values holds each option's values, and "" for one that takes none.
	values map[string][]string
}

// sortWords splits words, given the space-separated options that take the next word as their value.
func sortWords(words []string, valued string) arguments {
	a := arguments{values: map[string][]string{}}
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, value, attached := strings.Cut(word, "=")
		switch {
		case word == "--":
			a.operands = append(a.operands, words[i+1:]...)
			return a
		case len(word) < 2 || word[0] != '-':
			a.operands = append(a.operands, word)
			continue
		case word[1] != '-':
			name, value, attached = a.cluster(word, valued)
		}
		if !attached && among(name, valued) && i+1 < len(words) {
			i++
			value = words[i]
		}
		a.values[name] = append(a.values[name], value)
	}
	return a
}

// cluster records the flags of "-abc", and returns the last one with any value attached to it.
func (a arguments) cluster(word, valued string) (name, value string, attached bool) {
	for i := 1; ; i++ {
		name, value = "-"+word[i:i+1], word[i+1:]
		if value == "" || among(name, valued) {
			return name, value, value != ""
		}
		a.values[name] = []string{""}
	}
}

// get returns the values of the space-separated options.
func (a arguments) get(names string) (values []string) {
	for name := range strings.FieldsSeq(names) {
		values = append(values, a.values[name]...)
	}
	return values
}

func (a arguments) has(names string) bool { return len(a.get(names)) > 0 }

// fragments cuts text in another language into what may be its words and paths.
func fragments(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\"`()[],;<>|&=+", r) })
}

// runsCode reports whether a program takes code or keystrokes that the shell's parser does not follow.
func runsCode(name string) bool {
	return among(strings.TrimRight(name, "0123456789."), "python py pypy node deno bun perl ruby php lua osascript awk gawk "+
		"pwsh powershell fish script expect tmux screen socat ssh watch parallel flock sqlite")
}
