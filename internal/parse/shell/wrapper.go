package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ProgramName returns the program that a word names: in lower case, without its folder or ".exe".
func ProgramName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	// Scripts often keep a program in a variable named after it.
	if variable, ok := placeholder(name); ok {
		variable = strings.TrimSuffix(strings.TrimSuffix(variable, "_bin"), "_cmd")
		switch {
		case variable == "shell":
			return "sh"
		case strings.Contains(variable, "sudo"):
			return "sudo"
		case Among(variable, "bash sh python python3 node perl ruby php curl wget"):
			return variable
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// Unwrap sorts a wrapper's arguments into its options, the NAME=value words after them, and the command that it starts.
func (t Tool) Unwrap(args []Word) (own Arguments, env, command []Word) {
	own = t.Parse(args)
	words := own.Operands[min(t.skip, len(own.Operands)):]
	n := 0
	for n < len(words) && (isAssignment(words[n].Text) || words[n].Text == "-") {
		n++
	}
	return own, words[:n], words[n:]
}

// unwrap fills in the command that argv finally runs, and returns that command's input.
func (w *walker) unwrap(c *Command, argv []Word, stdin data) data {
	for range MaxNesting {
		c.Name, c.Program, c.Args = ProgramName(argv[0].Text), argv[0], argv[1:]
		tool := ToolNamed(c.Name)
		if tool.Role != Wrapper || w.functions[c.Program.Text] != nil {
			return stdin
		}
		a, env, command := tool.Unwrap(c.Args)
		c.Env, argv = append(c.Env, env...), command
		switch split, isSplit := a.Get("-S --split-string"); {
		case c.Name == "env" && isSplit:
			argv = append([]Word{{c.Program.Span, "eval", true}, split}, argv...)
		case c.Name == "command" && a.Has("-v -V"):
			return stdin
		case c.Name == "sudo" && len(argv) == 0 && a.Has("-s -i --shell --login"):
			argv = []Word{{c.Program.Span, "sh", true}}
		case c.Name == "xargs" && len(argv) > 0:
			argv, stdin = w.xargs(a, argv, stdin), data{}
		}
		if len(argv) == 0 {
			return stdin
		}
	}
	w.err = tooDeep(c.Start)
	return stdin
}

// xargs returns the command with the input among its arguments.
func (w *walker) xargs(a Arguments, argv []Word, stdin data) []Word {
	input := w.unknown(stdin.filtered())
	marker, replaces := a.Get("-I")
	words := make([]Word, len(argv), len(argv)+1)
	for i, word := range argv {
		if replaces && marker.Text != "" && strings.Contains(word.Text, marker.Text) && w.spend(word.Span, len(word.Text)) {
			word.Text, word.Static = strings.ReplaceAll(word.Text, marker.Text, input), false
		}
		words[i] = word
	}
	if replaces {
		return words
	}
	return append(words, Word{Span: argv[len(argv)-1].Span, Text: input})
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && syntax.ValidName(name)
}
