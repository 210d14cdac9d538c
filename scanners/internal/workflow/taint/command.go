package taint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/workflow/ai"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// command is a simple command with its words expanded.
type command struct {
	args []value
	// parts holds the pieces of each argument.
	parts [][]value
	stdin []value
	at    model.Place
	// viaRunner is set after npx and its like, which prefer the project's own programs.
	viaRunner bool
}

func (c command) name() string { return shell.ProgramName(c.args[0].text) }

// arg returns the text of an argument, or "" past the last.
func (c command) arg(i int) string {
	if i < len(c.args) {
		return c.args[i].text
	}
	return ""
}

func (c command) texts() []string {
	texts := make([]string, len(c.args))
	for i, arg := range c.args {
		texts[i] = arg.text
	}
	return texts
}

// words returns the arguments from an index on, for package shell to sort. Their spans count arguments, not bytes.
func (c command) words(from int) []shell.Word {
	words := make([]shell.Word, 0, len(c.args))
	for i := from; i < len(c.args); i++ {
		words = append(words, shell.Word{Span: shell.Span{Start: i, End: i + 1}, Text: c.args[i].text, Static: c.args[i].known()})
	}
	return words
}

// valueOf returns one of those words, or a part of one, with its taints.
func (c command) valueOf(word shell.Word) value {
	v := concat(c.args[word.Start:word.End]...)
	v.text = word.Text
	return v
}

// tail returns the command that the last of those words make up.
func (c command) tail(words []shell.Word) command { return c.from(len(c.args) - len(words)) }

// option finds a flag of a program whose options the table in package shell does not have, and returns what follows it.
func (c command) option(flags ...string) (value, bool) {
	for i, arg := range c.args[1:] {
		flag, rest, joined := strings.Cut(arg.text, "=")
		if !slices.Contains(flags, flag) {
			continue
		}
		if arg.text = rest; !joined && i+2 < len(c.args) {
			arg = c.args[i+2]
		}
		return arg, true
	}
	return value{}, false
}

// hasLetter reports whether one of the letters is in a group of short flags.
func (c command) hasLetter(letters string) bool {
	return slices.ContainsFunc(c.args[1:], func(arg value) bool {
		return strings.HasPrefix(arg.text, "-") && !strings.HasPrefix(arg.text, "--") && strings.ContainsAny(arg.text, letters)
	})
}

// operands returns the arguments that are not flags.
func (c command) operands() []value {
	return slices.DeleteFunc(slices.Clone(c.args[1:]), func(arg value) bool { return strings.HasPrefix(arg.text, "-") })
}

func (c command) from(i int) command {
	c.args, c.parts = c.args[i:], c.parts[i:]
	return c
}

// unwrapped returns the command that sudo, npx and their like start.
func (c command) unwrapped() command {
	for range shell.MaxNesting {
		var started []shell.Word
		switch name, tool := c.name(), shell.ToolNamed(c.name()); {
		case name == "xargs", name == "command" && c.hasLetter("vV"):
		case tool.Role == shell.Wrapper:
			_, _, started = tool.Unwrap(c.words(1))
		case shell.Among(name, "npx bunx pnpx"):
			c.viaRunner, started = true, shell.ToolNamed("npx").Parse(c.words(1)).Operands
		case shell.Among(name, "pnpm yarn npm") && shell.Among(c.arg(1), "dlx exec"):
			c.viaRunner, started = true, shell.ToolNamed("npx").Parse(c.words(2)).Operands
		}
		if len(started) == 0 {
			return c
		}
		c = c.tail(started)
	}
	return c
}

// exec follows one command, and returns what it prints.
func (sh *bash) exec(c command) []value {
	if agent, ok := ai.Command(c.texts()); ok {
		var prompt []value
		for _, arg := range c.args[1:] {
			prompt = append(prompt, arg, literal(" "))
		}
		answer := sh.runAgent(agent, concat(append(prompt, c.stdin...)...), nil, c.at)
		if file, ok := c.option("--output-last-message"); ok {
			sh.write(file.text, []value{answer}, false, c.at)
		}
		return printed(answer)
	}
	if out := sh.runsFiles(c); out != nil {
		return out
	}
	sh.startsCommand(c)
	if shell.Among(c.name(), "rm tar zip") {
		sh.moveTokens(c)
	}
	if name := c.name(); name == "gh" || name == "curl" {
		sh.askedPermission = sh.askedPermission || slices.ContainsFunc(c.texts(), sh.asksForPermission)
	}
	switch c.name() {
	case "echo":
		return sh.echo(c)
	case "printf":
		return sh.printf(c)
	case "cat":
		return sh.inputOf(c, c.operands())
	case "tee":
		for _, file := range c.operands() {
			sh.write(file.text, c.stdin, c.hasLetter("a"), c.at)
		}
		return c.stdin
	case "printenv":
		return printed(sh.variable(c.arg(1), c.at))
	case "mktemp":
		return printed(literal("/tmp/" + unknown + strconv.Itoa(sh.work.Used())))
	case "git":
		return sh.git(c)
	case "gh", "hub":
		return sh.gh(c)
	case "curl", "wget":
		return sh.download(c, shell.ToolNamed(c.name()).Request(c.words(1)))
	case "awk", "gawk":
		return sh.awk(c)
	case "jq", "yq":
		return printed(sh.jq(c))
	default:
		if sh.builtin(c) {
			return nil
		}
		return printed(sh.filter(c))
	}
}

func printed(v value) []value { return []value{v, literal("\n")} }
