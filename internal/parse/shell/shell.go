// Package shell reads shell scripts without running them: it has the one walker of their control flow,
// the one table of programs and their options, and the analysis that lists commands and hazards. Of pawl
// it may import only budget, ascii and span.
package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/text/span"
)

// Span is the bytes from Start to End of a text.
type Span = span.Span

// Word is one argument, with quotes removed and the script's own variables filled in.
type Word struct {
	Span
	// Text holds "${NAME}" for a variable that the script does not set,
	// and "${_1}", "${_2}" and so on for other values known only at run time.
	Text string
	// Static is set when Text is the whole truth.
	Static bool
}

// Command is a simple command, seen through wrappers such as sudo, env and xargs.
// The commands in the text of "sh -c" or eval follow the command that holds them. Where
// quoting hides their exact place, their spans are that of the whole text.
type Command struct {
	// Span includes the wrappers and redirections.
	Span
	// Name is the program in lower case, without its folder or ".exe".
	Name string
	// Program is the word that names the program, and Args are the words after it.
	Program Word
	Args    []Word
	// Env holds the NAME=value words before the program.
	Env []Word
	// Reads and Writes are the files that the command's own redirections name.
	Reads, Writes []Word
	// Runs is the file that the command executes: an interpreter's script, a sourced
	// file, or a program named by its path. Its Text is empty when there is none.
	Runs Word
	// Dir is where the script's last cd went, or "" when there was none.
	Dir string
	// Input is the start of the standard input, if the script spells it out.
	Input string

	// Address is the other machine that the command talks to, as the command spells it.
	Address string

	input *textTree
}

// Kind is a sort of hazard.
type Kind uint8

// The kinds of hazard.
const (
	// Download is code fetched from the network and run with no check.
	Download Kind = iota + 1
	// Exfiltration is credentials, or the whole environment, sent to another machine.
	Exfiltration
	// ReverseShell is a shell handed to whoever is at the other end of a connection.
	ReverseShell
	// Obfuscation is code that is decoded and then run.
	Obfuscation
)

// String says what the script does, as in "this command <String>".
func (k Kind) String() string {
	switch k {
	case Download:
		return "runs a download without verifying it"
	case Exfiltration:
		return "sends credentials or the environment to another machine"
	case ReverseShell:
		return "gives another machine a shell"
	default:
		return "decodes hidden code and runs it"
	}
}

// Hazard is something dangerous that a script does.
type Hazard struct {
	Kind Kind
	// Span is the pipeline or command that does it.
	Span
	// Source is the command that downloads, decodes or reads the data.
	// It lies outside Span when a file or a variable carries the data.
	Source Span
	// URL is the address of a download, as far as it is known.
	URL string
	// OneToken is set for an Exfiltration of one token whose issuer cannot be told, and so may be its recipient.
	OneToken Token
}

// Token is a credential and where it is sent. The zero value is none.
type Token struct {
	// Name is a variable's, or "keychain".
	Name, Host string
}

// Script is what is known about a parsed script.
type Script struct {
	// File is the syntax tree. It is nil for other languages than the shell's.
	File *syntax.File
	// Commands are in the order in which they would run. A function's commands
	// appear for each call, or once if it is never called.
	Commands []*Command
	// Hazards are ordered by place.
	Hazards []Hazard
	// Outputs include those of blocks, loops and empty commands.
	Outputs []Output
	// Exports are the NAME=value words of export and its kin.
	Exports []Word

	// Uploads are in the order of their commands.
	Uploads []Upload

	choices map[string][]string
	values  []data
}

// Parse reads a POSIX, Bash or Zsh script. Any error is an *Error. The script is never
// nil: after an error it describes the statements before the error, which a shell would run.
func Parse(text string) (*Script, error) { return newWalker(text).script(riskyPrograms) }

// script walks the whole text. An error is suspect if what was not read names one of the programs.
func (w *walker) script(programs string) (*Script, error) {
	text := w.text
	file, err := parse(text)
	w.control.List(file.Stmts, data{})
	w.uncalledFunctions()
	script := &Script{File: file, Commands: w.commands, Hazards: sortHazards(w.hazards), Outputs: w.outputs, Exports: w.exports, choices: w.choices}
	script.Uploads, script.values = w.uploads, w.values
	if err = cmp.Or(err, w.err); err != nil {
		read := 0
		if n := len(file.Stmts); n > 0 && !err.Limit {
			read = min(int(file.Stmts[n-1].End().Offset()), err.Offset)
		}
		err.Suspect = names(text[read:], programs)
		return script, err
	}
	return script, nil
}

// ParseArgv reads a command that is started without a shell. Every span is one of the
// given words' spans, lies inside one, or joins several.
func ParseArgv(argv []Word) (*Script, error) {
	w := newWalker("")
	if len(argv) > 0 {
		w.run(&Command{Span: argv[0].Join(argv[len(argv)-1].Span)}, argv, data{})
	}
	script := &Script{Commands: w.commands, Hazards: sortHazards(w.hazards), Uploads: w.uploads}
	if w.err != nil {
		return script, w.err
	}
	return script, nil
}

// sortHazards sorts them by place, and keeps one of each kind for each place.
func sortHazards(hazards []Hazard) []Hazard {
	slices.SortStableFunc(hazards, func(a, b Hazard) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.OneToken.Name, b.OneToken.Name))
	})
	var kept []Hazard
	for _, h := range hazards {
		if last := len(kept) - 1; last < 0 || kept[last].Start != h.Start || kept[last].Kind != h.Kind {
			kept = append(kept, h)
		} else if kept[last].URL != h.URL {
			kept[last].URL = "" // A function runs several downloads.
		}
	}
	return kept
}
