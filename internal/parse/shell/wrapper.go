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
		case among(variable, "bash sh python python3 node perl ruby php curl wget"):
			return variable
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// wrapper describes a program that runs the command after its own arguments.
// The command comes after skip operands.
func wrapper(name string) (g grammar, skip int, ok bool) {
	g.ordered = true
	switch name {
	case "sudo", "doas":
		g.short, g.long = "CDghpRrTtUu", "--user --group --host --prompt --chdir --role --type"
	case "env", "cross-env":
		g.short, g.long = "uCSP", "--unset --chdir --split-string"
	case "exec":
		g.short = "a"
	case "time":
		g.short, g.long = "fo", "--format --output"
	case "nice", "ionice":
		g.short, g.long = "nc", "--adjustment --class"
	case "stdbuf":
		g.short = "ioe"
	case "xargs":
		g.short, g.long = "adEILnPs", "--arg-file --delimiter --max-args --max-procs --max-chars"
	case "timeout", "gtimeout":
		g.short, g.long, skip = "ks", "--kill-after --signal", 1
	case "chroot", "gosu", "su-exec", "taskset":
		skip = 1
	case "command", "builtin", "nohup", "setsid", "busybox", "caffeinate", "unbuffer", "noglob", "wsl", "retry":
	default:
		return g, 0, false
	}
	return g, skip, true
}

// unwrap fills in the command that argv finally runs, and returns that command's input.
func (w *walker) unwrap(c *Command, argv []Word, stdin data) data {
	for range MaxNesting {
		c.Name, c.Program, c.Args = ProgramName(argv[0].Text), argv[0], argv[1:]
		g, skip, ok := wrapper(c.Name)
		if !ok || w.functions[c.Program.Text] != nil {
			return stdin
		}
		a := g.parse(c.Args)
		argv = a.operands[min(skip, len(a.operands)):]
		for len(argv) > 0 && (isAssignment(argv[0].Text) || argv[0].Text == "-") {
			c.Env, argv = append(c.Env, argv[0]), argv[1:]
		}
		switch split, isSplit := a.get("-S --split-string"); {
		case c.Name == "env" && isSplit:
			argv = append([]Word{{c.Program.Span, "eval", true}, split}, argv...)
		case c.Name == "command" && a.has("-v -V"):
			return stdin
		case c.Name == "sudo" && len(argv) == 0 && a.has("-s -i --shell --login"):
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
func (w *walker) xargs(a arguments, argv []Word, stdin data) []Word {
	input := w.unknown(stdin.filtered())
	marker, replaces := a.get("-I")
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
