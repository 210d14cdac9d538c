package shell

import "strings"

// interpret handles the commands that run code.
func (w *walker) interpret(c *Command, stdin data) (stdout data, ok bool) {
	switch {
	case c.Name == "eval":
		return w.shellCode(c, joinWords(c.Args), w.arguments, stdin), true
	case c.Name == "source" || c.Name == ".":
		if len(c.Args) > 0 {
			w.runFile(c, c.Args[0], isShellFile, stdin)
		}
	case c.Name == "su" || c.Name == "runuser":
		if code, ok := (Grammar{Short: "cgGsu", Long: "--command"}).Parse(c.Args).Get("-c --command"); ok {
			return w.shellCode(c, code, nil, stdin), true
		}
		w.execute(c, stdin)
	case c.Name == "cmd":
		if len(c.Args) > 1 && Among(strings.ToLower(c.Args[0].Text), "/c /k") {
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
	case c.Name == "iex" || c.Name == "invoke-expression":
		w.execute(c, stdin.with(w.within(c.Args...)))
	case Among(c.Name, "uv poetry pipenv pdm") && len(c.Args) > 1 && c.Args[0].Text == "run":
		return w.runner(c, stdin), true
	default:
		code, ok := CodeOf(c.Name, c.Args)
		switch {
		case !ok:
			return data{}, false
		case IsShell(c.Name):
			return w.shell(c, code, stdin), true
		}
		return w.foreign(c, code, stdin), true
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
	argv := ToolNamed("uvx").Parse(c.Args[1:]).Operands
	if len(argv) > 0 && (argv[0].Text == "-" || strings.HasSuffix(argv[0].Text, ".py")) {
		argv = append([]Word{{argv[0].Span, "python", true}}, argv...)
	}
	return w.runInner(c, argv, stdin)
}

func (w *walker) shell(c *Command, code Code, stdin data) data {
	switch code.From {
	case Inline:
		return w.shellCode(c, code.Word, code.Args[min(1, len(code.Args)):], stdin)
	case Stdin:
		w.runFile(c, Word{Text: "-"}, func(string) bool { return true }, stdin)
		if code.Interactive || stdin == (data{file: stdin.file}) {
			return data{session: c}
		}
	case File:
		w.runFile(c, code.Word, isShellFile, stdin)
	default:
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
func (w *walker) foreign(c *Command, code Code, stdin data) data {
	switch {
	case code.From == Inline:
		w.execute(c, w.whole(code.Word))
		return w.program(c, code.Word, stdin)
	case code.From == Stdin:
		w.execute(c, stdin)
		return w.program(c, stdin.literal, data{})
	case code.From == Encoded:
		w.report(Obfuscation, c, c)
	case code.From != File:
		return stdin.filtered()
	case isRemote(code.Text):
		c.Address = code.Text
		w.report(Download, c, c)
	default:
		w.runFile(c, code.Word, func(string) bool { return false }, stdin)
	}
	return data{}
}

// program judges a short program in another language.
func (w *walker) program(c *Command, code Word, stdin data) data {
	if !w.spend(c.Span, len(code.Text)) {
		return data{}
	}
	read := Program
	if c.Name == "pwsh" || c.Name == "powershell" {
		read = PowerShell
	}
	for _, hazard := range read(code.Text).Hazards {
		c.Address = hazard.URL
		w.report(hazard.Kind, c, c)
	}
	if stdin.download != nil || stdin.decoded != nil {
		if evaluatesInput(code.Text) {
			w.execute(c, stdin)
		}
	}
	return stdin.filtered()
}
