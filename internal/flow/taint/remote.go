package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/model"
)

// checkRemote judges a command that a program hands to a shell on another machine, on a device or in a container.
// That shell is not the project's to replace, so only untrusted text counts.
func (in *interpreter) checkRemote(program string, args []*item, name string, k *call) {
	var script []*item
	switch program {
	case "docker", "podman", "kubectl", "nerdctl":
		for i, arg := range args {
			if arg.value.kind == constant && coderule.LauncherOf(arg.value.text) == coderule.POSIX {
				script = scriptOf(coderule.POSIX, args[i+1:])
				break
			}
		}
	case "adb":
		if i := slices.IndexFunc(args, func(arg *item) bool { return arg.isOneOf("shell") }); i >= 0 {
			script = args[i+1:]
		}
	case "ssh":
		// Even where the host is not known, a word with a space in it is a command.
		if last := len(args) - 1; last > 0 {
			if start, _ := args[last].value.prefix(); strings.Contains(start, " ") {
				script = args[last:]
			} else if host := sshHost(args); host >= 0 && slices.ContainsFunc(taintsOf(spaced(args[host+1:])), taint.outside) {
				script = args[host+1:]
			}
		}
	}
	if text := spaced(script); len(script) > 0 && isUntrusted(text) {
		in.checkScript(text, ScriptText, name, k)
	}
}

// checkListedShell judges a list such as ["sh", "-c", text] that is given to an unknown function, which can only be there to start it.
func (in *interpreter) checkListedShell(k *call) {
	for _, arg := range k.args {
		words := arg.value.items()
		if len(words) < 3 || words[0].value.kind != constant || coderule.LauncherOf(coderule.ProgramName(words[0].value.text)) != coderule.POSIX {
			continue
		}
		if script := posixScript(words[1:]); len(script) == 1 && isUntrusted(script[0].value) {
			in.checkScript(script[0].value, ScriptText, "(listed shell)", k)
		}
	}
}

// checkNamedRunner judges a call that cannot be traced, as of an injected function, if it is named and called as one that starts a program is.
func (in *interpreter) checkNamedRunner(k *call) {
	const name = "(runner)"
	if len(k.args) == 0 || !namesRunner(k) || !slices.ContainsFunc(taintsOf(k.values()...), taint.outside) {
		return
	}
	first := k.args[0].value
	start, _ := first.prefix()
	switch program, _, isLine := strings.Cut(start, " "); {
	case !isNotPlain(program):
	case isLine && first.kind == concat && !in.language.DetachedMethods: // Go's libraries cut such a line into words.
		in.checkScript(first, ScriptText, name, k)
	case first.kind == constant && !isLine && len(k.args) > 1 && k.args[1].value.kind == list:
		in.checkCommand(&process{entry: &symbol{name: name, Entry: model.Entry{Process: &model.Process{}}}, words: append(k.args[:1:1], k.args[1].value.items()...)}, k)
	}
}

func namesRunner(k *call) bool {
	name := words(k.name)
	return hasAny(name, "exec", "spawn") && (k.receiver == nil || !hasAny(words(k.receiver.text), "log", "logger", "console")) &&
		!slices.ContainsFunc(name, func(word string) bool {
			return !hasAny([]string{word}, "exec", "spawn", "async", "sync", "file", "promise", "command", "cmd", "shell", "process", "child", "remote")
		})
}

// sshHost returns the place of ssh's first operand, or -1 if a list of unknown length hides it.
func sshHost(args []*item) int {
	valued := append(strings.Fields(optionSyntaxOf("ssh").valued), "-o", "-F", "-E")
	for i := 0; i < len(args) && !args[i].many; i++ {
		switch arg := args[i]; {
		case arg.isOneOf(valued...):
			i++
		case !arg.starts(isOption):
			return i
		}
	}
	return -1
}
