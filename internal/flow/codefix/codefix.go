// Package codefix works out the fixes for the code rules, for pawl scan and the analyzers alike.
// It may import the flow engine and internal/parse.
package codefix

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
)

// maxSize is the largest file that gets fixes. A larger one is a bundle, which nobody edits.
const maxSize = 1 << 20

// Fix is the one right way to resolve a finding.
type Fix struct {
	Title string
	Edits []Edit
	// Last is set when the fix takes away the last use of an import in the file, and is better made after the others.
	Last bool
}

// Edit replaces the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// source is a parsed file in one language. One with a syntax error has no commands.
type source interface {
	// command returns the call at a span if it spells out what it starts, and otherwise nil.
	command(at ir.Span, sink string) *command
	// spell writes a word as an expression.
	spell(word) string
}

// command is a call that starts a program.
type command struct {
	// words are as they are written. If the call has a shell, that reads them joined by spaces.
	words    []word
	hasShell bool
	// replace returns the fix, without a title, that has the call start these words with no shell. It may be nil.
	replace func(words []string) *Fix
}

// Fixer parses each file once, when a finding in it first needs that. The zero value is ready.
type Fixer struct {
	files map[string]*file
}

type file struct {
	source
	text string
	// assigned holds the values that each variable is given, once one is asked about, and composite the answers.
	assigned  map[string][]string
	composite map[string]bool
}

// Fix returns nil unless the finding is at the sink itself: a wrapper has other callers.
func (x *Fixer) Fix(language, text string, f *taint.Finding) *Fix {
	isAtSink := f.Path == f.Sink.Path && f.Sink.Start <= f.Start && f.End <= f.Sink.End
	if !isAtSink || len(text) > maxSize || int(f.Sink.End) > len(text) {
		return nil
	}
	switch {
	case f.Kind == taint.ShellText && f.Detail == taint.ScriptText:
		return x.open(language, f.Path, text).withoutShell(f)
	case f.Kind == taint.OptionValue && f.Detail == "":
		return x.open(language, f.Path, text).withEndOfOptions(f)
	case f.Kind == taint.UntrustedPath && strings.HasPrefix(f.Name, "tarfile.") && f.Detail != "" && f.Detail != taint.WholePath:
		if python, ok := x.open(language, f.Path, text).source.(*pythonSource); ok {
			return python.withFilter(f.Sink.Span)
		}
	}
	return nil
}

func (x *Fixer) open(language, name, text string) *file {
	if x.files == nil {
		x.files = map[string]*file{}
	}
	if x.files[name] == nil {
		f := &file{text: text}
		switch language {
		case "Go":
			f.source = parseGo(text)
		case "Python":
			f.source = parsePython(text)
		default:
			f.source = parseScript(text, path.Ext(name))
		}
		x.files[name] = f
	}
	return x.files[name]
}

func (f *file) withoutShell(found *taint.Finding) *Fix {
	c := f.command(found.Sink.Span, found.Name)
	if c == nil || c.replace == nil || f.hasComment(c.words) {
		return nil
	}
	var script []piece
	switch {
	case c.hasShell:
		for _, w := range c.words {
			script = append(append(script, w.pieces...), piece{text: " "})
		}
	case len(c.words) == 3 && coderule.LauncherOf(c.words[0].constant()) == coderule.POSIX && c.words[1].constant() == "-c":
		script = c.words[2].pieces
	}
	words, ok := f.split(script)
	if !ok || !isPlainProgram(words) {
		return nil
	}
	// Without the shell, an outsider's value could still be an option.
	at, marker, ok := endOfOptions(words)
	if !ok && found.Source != "" {
		return nil
	}
	var spelled []string
	for i, w := range words {
		if i == at && marker != "" && found.Source != "" {
			spelled = append(spelled, f.spell(constantWord(marker)))
		}
		spelled = append(spelled, f.spell(w))
	}
	fix := c.replace(spelled)
	if fix != nil {
		fix.Title = "Start the program from an argument list"
	}
	return fix
}

// hasComment reports whether respelling the words would lose one.
func (f *file) hasComment(words []word) bool {
	if len(words) == 0 {
		return false
	}
	written, meant := f.text[words[0].start:words[len(words)-1].end], ""
	for _, w := range words {
		for _, p := range w.pieces {
			meant += p.text + p.value
		}
	}
	signs := func(text string) int {
		return strings.Count(text, "#") + strings.Count(text, "//") + strings.Count(text, "/*")
	}
	return signs(written) > signs(meant)
}

func (f *file) withEndOfOptions(found *taint.Finding) *Fix {
	c := f.command(found.Sink.Span, found.Name)
	if c == nil || c.hasShell {
		return nil
	}
	at, marker, _ := endOfOptions(c.words)
	if marker == "" || f.mayBeOption(c.words[at:]) {
		return nil
	}
	start, gap := c.words[at].start, " "
	if above := strings.TrimRight(f.text[:start], " \t"); strings.HasSuffix(above, "\n") {
		gap = f.text[len(strings.TrimSuffix(above[:len(above)-1], "\r")):start]
	}
	return &Fix{Title: "End the options before the value", Edits: []Edit{{start, start, f.spell(constantWord(marker)) + "," + gap}}}
}
