package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// run records a command, judges it, and returns what it prints.
func (w *walker) run(c *Command, argv []Word, stdin data) data {
	if len(argv) == 0 || w.err != nil {
		return data{}
	}
	stdin = w.unwrap(c, argv, stdin)
	c.Dir, c.Input, c.input = w.dir, stdin.literal.Text, stdin.text
	w.commands = append(w.commands, c)
	if f := w.functions[c.Program.Text]; f != nil && !f.running && c.Program == argv[0] {
		if w.summaries != nil {
			return w.invokeOrReplay(f, c.Args, stdin)
		}
		return w.invoke(f, c.Args, stdin)
	}
	w.execute(c, w.whole(c.Program))
	if stdout, ok := w.interpret(c, stdin); ok {
		return stdout
	}
	w.runProgram(c)
	if stdout, ok := w.builtin(c, stdin); ok {
		return stdout
	}
	if stdout, ok := w.network(c, stdin); ok {
		return stdout
	}
	if w.verify(c) {
		return data{}
	}
	return w.filter(c, stdin)
}

// execute judges data that the command runs as code.
func (w *walker) execute(c *Command, code data) {
	if c.Runs.Text == "" && code.file != "" {
		c.Runs = Word{Span: c.Span, Text: code.file}
	}
	switch {
	case code.socket != nil:
		w.report(ReverseShell, c, code.socket)
	case code.download != nil:
		w.report(Download, c, code.download)
	case code.decoded != nil:
		w.report(Obfuscation, c, code.decoded)
	}
}

// runProgram judges a program that the script itself put on disk.
func (w *walker) runProgram(c *Command) {
	name := c.Program.Text
	// Windows also looks for a program in the working folder.
	saved := Among(path.Ext(name), ".exe .bat .cmd") && w.files[w.key(name)] != data{}
	if strings.Contains(name, "/") || strings.HasPrefix(name, "${") || saved {
		w.runFile(c, c.Program, isShellFile, data{})
		return
	}
	if len(w.files) == 0 {
		return
	}
	for _, dir := range [...]string{"/usr/local/bin/", "/usr/bin/", "/bin/", "${HOME}/.local/bin/", "${HOME}/bin/"} {
		if _, ok := w.files[dir+name]; ok {
			w.runFile(c, Word{Span: c.Program.Span, Text: dir + name}, isShellFile, data{})
		}
	}
}

func isShellFile(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return !strings.HasPrefix(line, "#!") || strings.HasSuffix(line, "sh")
}

func (w *walker) runFile(c *Command, file Word, isShell func(text string) bool, stdin data) {
	if !isStdin(file.Text) && !strings.HasPrefix(file.Text, processFile) {
		c.Runs = file
		w.note(access{place: place{w.key(file.Text), true}, act: runs})
	}
	code := w.read(c, file, stdin)
	w.execute(c, code)
	// One finding for each download is enough, however often it is run.
	w.setFile(w.key(file.Text), data{})
	if code.literal.Text != "" && isShell(code.literal.Text) && code.download == nil && code.decoded == nil {
		w.nested(code.literal, nil, data{})
	}
}

func (w *walker) builtin(c *Command, stdin data) (stdout data, ok bool) {
	switch c.Name {
	case "echo", "printf":
		return w.echo(c), true
	case "cd", "pushd":
		if a := (Grammar{}).Parse(c.Args); len(a.Operands) > 0 {
			if w.dir = w.key(a.Operands[0].Text); len(w.dir) > maxPath {
				w.dir = w.unknown(data{})
			}
		}
	case "popd":
		w.dir = ""
	case "shift":
		if len(c.Args) > 0 {
			w.arguments = nil
		} else if len(w.arguments) > 0 {
			w.arguments = w.arguments[1:]
		}
	case "read", "mapfile", "readarray":
		for _, name := range (Grammar{Short: "dinNptu"}).Parse(c.Args).Operands {
			if syntax.ValidName(name.Text) {
				w.setVariable(name.Text, Word{Text: w.unknown(stdin.filtered())})
			}
		}
	case "trap":
		if len(c.Args) > 1 {
			w.nested(c.Args[0], nil, data{})
		}
	case "which", "command", "type":
		if len(c.Args) > 0 {
			stdout.literal = c.Args[len(c.Args)-1]
		}
	case "pwd":
		stdout.literal = Word{Span: c.Span, Text: "${PWD}"}
	case "basename":
		if len(c.Args) == 1 && strings.Contains(c.Args[0].Text, "/") {
			stdout.literal = Word{Span: c.Span, Text: path.Base(c.Args[0].Text)}
		}
	case "cp", "mv", "install", "ln":
		w.copyFiles(c, stdin)
	case "[", "test", "chmod", "chown", "rm", "ls", "stat", "wc", "mkdir", "touch", "true", "false", ":", "dirname", "sleep",
		"exit", "return", "break", "continue":
	default:
		return data{}, false
	}
	return stdout, true
}

// maxPath is the longest working folder that is tracked.
const maxPath = 1024

func (w *walker) echo(c *Command) data {
	args, escapes := c.Args, c.Name == "printf"
	for len(args) > 0 && Among(args[0].Text, "-n -e -ne -en -E --") {
		args, escapes = args[1:], escapes || strings.Contains(args[0].Text, "e")
	}
	if c.Name == "printf" && len(args) > 1 && Among(args[0].Text, `%s %s\n %b %b\n`) {
		args, escapes = args[1:], args[0].Text[1] == 'b'
	}
	text := joinWords(args)
	// A handful of numeric escapes is a colour; more than that spell something out.
	const mostEscapes = 5
	numeric := strings.Count(text.Text, `\x`) + strings.Count(text.Text, `\1`)
	if escapes {
		text.Text = unescapeC(text.Text)
	}
	stdout := w.spelled(text)
	if escapes && numeric > mostEscapes && !strings.Contains(text.Text, "\x1b") {
		stdout.decoded = c
	}
	return stdout
}

func (w *walker) copyFiles(c *Command, stdin data) {
	files := Grammar{Short: "mogS", Long: "--mode --owner --group"}.Parse(c.Args).Operands
	if len(files) < 2 {
		return
	}
	target := files[len(files)-1].Text
	for _, file := range files[:len(files)-1] {
		d := w.read(c, file, stdin)
		// The target may be a file or a folder.
		w.write(target, d)
		w.write(target+"/"+path.Base(file.Text), d)
	}
}
