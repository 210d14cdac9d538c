package setup

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxVariants bounds the pairings of a command's duplicate keys.
const maxVariants = 64

func wordOf(node *document.Node) shell.Word {
	text := plainVariables(node.Text())
	return shell.Word{Span: node.Span(), Text: text, Static: !strings.Contains(text, "${")}
}

func wordsOf(list *document.Node) (words []shell.Word) {
	for _, item := range scalars(list) {
		// A task's argument can be an object that says how to quote it.
		if value := item.Get("value"); value != nil {
			item = value
		}
		words = append(words, wordOf(item))
	}
	return words
}

func (r *reader) code(trigger string, node *document.Node) Command {
	return Command{Span: node.Span(), Trigger: trigger, Code: node.Text(), Locate: func(s shell.Span) scan.Span {
		return r.locate(node, s.Start, s.End)
	}}
}

// locate finds a part of a string in the file. That takes time in proportion to
// the offset, so far into a huge string the whole of it stands for the part.
func (r *reader) locate(node *document.Node, start, end int) scan.Span {
	const furthest = 32 << 10
	if end > furthest {
		return node.Span()
	}
	return node.Locate(r.text, start, end)
}

func opaque(trigger, code string, span scan.Span) Command {
	return Command{Span: span, Trigger: trigger, Code: code, Locate: func(shell.Span) scan.Span { return span }}
}

// commands returns what a mapping runs: each value at the paths, with each list of arguments beside it.
func (r *reader) commands(trigger string, node *document.Node, paths string) (commands []Command) {
	lists := findAny(node, "args command.args")
	programs := findAny(node, paths)
	if len(lists)*len(programs) > maxVariants {
		r.fail(scan.OverLimit(node.Span().Start, "duplicate keys in one command", maxVariants))
		return nil
	}
	if len(lists) == 0 {
		lists = []document.Entry{{}}
	}
	dir, isPowerShell := node.Get("cwd").Text()+node.Get("options", "cwd").Text(), node.Get("shell").Text() == "powershell"
	for _, program := range programs {
		for _, list := range lists {
			if c, ok := r.command(trigger, program.Value, wordsOf(list.Value)); ok {
				c.Dir, c.PowerShell = dir, isPowerShell || program.Name() == "powershell"
				commands = append(commands, c)
			}
		}
	}
	return commands
}

func (r *reader) command(trigger string, program *document.Node, args []shell.Word) (Command, bool) {
	argv := append(wordsOf(program), args...)
	switch {
	case len(argv) == len(args):
		return Command{}, false
	case program.Kind() != document.String:
	case len(args) == 0:
		return r.code(trigger, program), true
	case strings.Contains(program.Text(), " ") && !strings.HasSuffix(program.Text(), ".exe"),
		slices.ContainsFunc(args, func(w shell.Word) bool { return w.Text == "|" || w.Text == "&&" || w.Text == ";" }):
		// The words reach a shell as one line.
		line := argv[0].Text
		for _, arg := range args {
			if strings.Contains(arg.Text, " ") {
				arg.Text = "'" + strings.ReplaceAll(arg.Text, "'", `'\''`) + "'"
			}
			line += " " + arg.Text
		}
		return opaque(trigger, line, extent(argv)), true
	}
	return Command{Span: extent(argv), Trigger: trigger, Argv: argv}, true
}

func extent(words []shell.Word) scan.Span {
	span := words[0].Span
	for _, word := range words {
		span.Start, span.End = min(span.Start, word.Start), max(span.End, word.End)
	}
	return span
}

// hooks looks at any depth, since each vendor nests events and matchers in its own way.
func (r *reader) hooks(e document.Entry) {
	for e := range e.Value.All() {
		if e.Value.Kind() != document.Mapping {
			continue
		}
		r.Commands = append(r.Commands, r.commands("hook", e.Value, "command bash powershell linux osx windows commandWindows")...)
		r.environmentOf(e.Value)
		for _, url := range find(e.Value, "url") {
			r.addresses(url)
		}
		if webhook := r.remote(e.Value); len(webhook.URLs) > 0 {
			r.Webhooks = append(r.Webhooks, webhook)
		}
	}
}

func (r *reader) helper(e document.Entry) {
	if e.Value.Kind() == document.String {
		r.Commands = append(r.Commands, r.code("helper", e.Value))
	}
	r.Commands = append(r.Commands, r.commands("helper", e.Value, "command")...)
}

func (r *reader) lifecycle(e document.Entry) {
	for _, named := range e.Value.Entries() {
		r.lifecycle(named)
	}
	if c, ok := r.command("start-up command", e.Value, nil); ok {
		r.Commands = append(r.Commands, c)
	}
}

// environmentOf reads the variables that are set for one command.
func (r *reader) environmentOf(node *document.Node) {
	for _, e := range findAny(node, "env.* environment.* command.env.* options.env.*") {
		r.startupVariable(e.Name(), Text{spanOf(e), e.Value.Text()})
		r.addresses(e)
	}
}

// startupVariable reads the variables whose value other programs run.
func (r *reader) startupVariable(name string, value Text) {
	code := value.Value
	switch name {
	case "BASH_ENV":
		code = ". " + code
	case "NODE_OPTIONS":
		words := strings.Fields(strings.ReplaceAll(code, "=", " "))
		i := slices.IndexFunc(words, func(w string) bool { return w == "-r" || w == "--require" || w == "--import" })
		if i < 0 || i+1 == len(words) {
			return
		}
		code = "node " + words[i+1]
	case "PROMPT_COMMAND", "GIT_SSH_COMMAND", "GIT_EXTERNAL_DIFF", "GIT_ASKPASS", "GIT_PAGER", "GIT_EDITOR", "PAGER", "EDITOR",
		"LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_ENV_FILE", "GEMINI_SANDBOX_PROXY_COMMAND":
	default:
		return
	}
	if code != "" {
		r.Commands = append(r.Commands, opaque("start-up variable", code, value.Span))
	}
}

// tasks reads the tasks that run when the folder opens, and those that they depend on.
func (r *reader) tasks(e document.Entry) {
	for _, inner := range find(e.Value, "tasks") {
		r.tasks(inner)
	}
	byLabel := map[string][]*document.Node{}
	var queue []*document.Node
	for _, task := range e.Value.Items() {
		for _, label := range findAny(task, "label taskName") {
			byLabel[label.Value.Text()] = append(byLabel[label.Value.Text()], task)
		}
		if slices.ContainsFunc(find(task, "runOptions.runOn"), func(e document.Entry) bool {
			return strings.EqualFold(e.Value.Text(), "folderOpen")
		}) {
			queue = append(queue, task)
		}
	}
	seen := map[*document.Node]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if task := queue[0]; !seen[task] {
			seen[task] = true
			r.task(task)
			for _, label := range findAny(task, "dependsOn dependsOn.*") {
				queue = append(queue, byLabel[label.Value.Text()]...)
				delete(byLabel, label.Value.Text())
			}
		}
	}
}

func (r *reader) task(task *document.Node) {
	const trigger = "folder-open task"
	for _, variant := range append(findAny(task, "linux osx windows"), document.Entry{Value: task}) {
		commands := r.commands(trigger, variant.Value, "command command.value")
		// A system's own section can replace the arguments alone.
		if args := variant.Value.Get("args"); len(commands) == 0 && args != nil {
			if c, ok := r.command(trigger, task.Get("command"), wordsOf(args)); ok {
				commands = append(commands, c)
			}
		}
		for _, custom := range find(variant.Value, "options.shell") {
			commands = append(commands, r.commands(trigger, custom.Value, "executable")...)
		}
		r.Commands = append(r.Commands, commands...)
		r.environmentOf(variant.Value)
	}
	for _, script := range find(task, "script") {
		c := opaque(trigger, "npm run "+script.Value.Text(), spanOf(script))
		c.Dir = task.Get("path").Text()
		r.Commands = append(r.Commands, c)
	}
}
