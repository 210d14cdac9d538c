package shell

import "strings"

// IsShell reports whether a program, as named by ProgramName, reads the language that Parse does.
func IsShell(name string) bool { return among(name, "sh bash zsh dash ash ksh mksh bats") }

// interpreter describes how a program is told which code to run.
type interpreter struct {
	grammar
	// inline names the options whose value is code, and other those that name a module or only check.
	inline, other string
}

func interpreterNamed(name string) (interpreter, bool) {
	name, _, _ = strings.Cut(name, "${") // a version
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pypy", "py":
		return interpreter{grammar{"cmWX", "", true}, "-c", "-m -V --version"}, true
	case "node", "nodejs", "bun", "deno", "tsx", "ts-node":
		return interpreter{grammar{"epr", "--eval --print --require --import --loader", true}, "-e -p --eval --print", "-c --check -v --version"}, true
	case "perl":
		return interpreter{grammar{"eEIMm", "", true}, "-e -E", "-c -v"}, true
	case "ruby":
		return interpreter{grammar{"eIr", "", true}, "-e", "-c -v --version"}, true
	case "php":
		return interpreter{grammar{"rdcR", "", true}, "-r -R", "-l -v --version"}, true
	case "lua", "osascript", "rscript", "julia":
		return interpreter{grammar{"el", "", true}, "-e", "-v --version"}, true
	case "fish", "csh", "tcsh", "nu":
		return interpreter{grammar{"c", "", true}, "-c", "-n --version"}, true
	}
	return interpreter{}, false
}

// interpret handles the commands that run code.
func (w *walker) interpret(c *Command, stdin data) (stdout data, ok bool) {
	switch {
	case IsShell(c.Name):
		return w.shell(c, stdin), true
	case c.Name == "eval":
		return w.shellCode(c, joinWords(c.Args), w.arguments, stdin), true
	case c.Name == "source" || c.Name == ".":
		if len(c.Args) > 0 {
			w.runFile(c, c.Args[0], isShellFile, stdin)
		}
	case c.Name == "su" || c.Name == "runuser":
		if code, ok := (grammar{short: "cgGsu", long: "--command"}).parse(c.Args).get("-c --command"); ok {
			return w.shellCode(c, code, nil, stdin), true
		}
		w.execute(c, stdin)
	case c.Name == "cmd":
		if len(c.Args) > 1 && among(strings.ToLower(c.Args[0].Text), "/c /k") {
			if len(c.Args) == 2 {
				return w.shellCode(c, c.Args[1], nil, stdin), true
			}
			return w.runInner(c, c.Args[1:], stdin), true
		}
		w.execute(c, stdin)
	case c.Name == "crontab" && (len(c.Args) == 0 || isStdin(c.Args[0].Text)):
		w.execute(c, stdin.filtered())
	case c.Name == "mshta" && len(c.Args) > 0 && isRemote(c.Args[0].Text):
		w.report(Download, c, c)
	case c.Name == "pwsh" || c.Name == "powershell":
		w.powerShell(c, stdin)
	case c.Name == "iex" || c.Name == "invoke-expression":
		w.execute(c, stdin.with(w.within(c.Args...)))
	case among(c.Name, "uv poetry pipenv pdm") && len(c.Args) > 1 && c.Args[0].Text == "run":
		return w.runner(c, stdin), true
	default:
		language, ok := interpreterNamed(c.Name)
		if !ok {
			return data{}, false
		}
		return w.foreign(c, language, stdin), true
	}
	return data{}, true
}

func (w *walker) runInner(c *Command, argv []Word, stdin data) data {
	w.depth++
	defer func() { w.depth-- }()
	if !w.spend(c.Span, len(argv)) {
		return data{}
	}
	return w.run(&Command{Span: c.Span}, argv, stdin)
}

// runner handles "uv run" and its kin, which take a command or a Python script.
func (w *walker) runner(c *Command, stdin data) data {
	argv := grammar{"pw", "--with --python --project --directory --package --extra --group --env-file", true}.parse(c.Args[1:]).operands
	if len(argv) > 0 && (argv[0].Text == "-" || strings.HasSuffix(argv[0].Text, ".py")) {
		argv = append([]Word{{argv[0].Span, "python", true}}, argv...)
	}
	return w.runInner(c, argv, stdin)
}

func (w *walker) shell(c *Command, stdin data) data {
	a := grammar{"oO", "--rcfile --init-file", true}.parse(c.Args)
	switch {
	case a.has("-n --version --help"):
	case a.has("-c"):
		if len(a.operands) > 0 {
			return w.shellCode(c, a.operands[0], a.operands[min(2, len(a.operands)):], stdin)
		}
	case a.has("-s") || len(a.operands) == 0 || isStdin(a.operands[0].Text):
		w.runFile(c, Word{Text: "-"}, func(string) bool { return true }, stdin)
		if a.has("-i") || stdin == (data{file: stdin.file}) {
			return data{session: c}
		}
	default:
		w.runFile(c, a.operands[0], isShellFile, stdin)
	}
	return data{}
}

// shellCode judges a word that is run as shell code.
func (w *walker) shellCode(c *Command, code Word, arguments []Word, stdin data) data {
	if _, isOneValue := placeholder(strings.TrimSpace(code.Text)); isOneValue && !code.Static {
		w.execute(c, w.whole(code))
		return data{}
	}
	return w.nested(code, arguments, stdin)
}

// foreign handles the interpreter of another language.
func (w *walker) foreign(c *Command, language interpreter, stdin data) data {
	a := language.parse(c.Args)
	code, inline := a.get(language.inline)
	if (c.Name == "deno" || c.Name == "bun") && len(a.operands) > 0 && among(a.operands[0].Text, "run eval") {
		isEval := a.operands[0].Text == "eval"
		if a = (grammar{ordered: true}).parse(a.operands[1:]); isEval {
			code, inline = joinWords(a.operands), true
		}
	}
	never := func(string) bool { return false }
	switch {
	case inline:
		w.execute(c, w.whole(code))
		return w.program(c, code, stdin)
	case a.has(language.other):
		return stdin.filtered()
	case len(a.operands) == 0 || isStdin(a.operands[0].Text) || c.Name == "php" && hasWord(c.Args[:1], "--"):
		w.execute(c, stdin)
		return w.program(c, stdin.literal, data{})
	case isRemote(a.operands[0].Text):
		w.report(Download, c, c)
	default:
		w.runFile(c, a.operands[0], never, stdin)
	}
	return data{}
}

// program judges a short program in another language.
func (w *walker) program(c *Command, code Word, stdin data) data {
	if !w.spend(c.Span, len(code.Text)) {
		return data{}
	}
	for _, hazard := range Program(code.Text).Hazards {
		w.report(hazard.Kind, c, c)
	}
	if stdin.download != nil || stdin.decoded != nil {
		if evaluatesInput(code.Text) {
			w.execute(c, stdin)
		}
	}
	return stdin.filtered()
}
