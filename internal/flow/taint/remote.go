package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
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
		// Which word is the host is not known, but one with a space in it is a command.
		if last := len(args) - 1; last > 0 {
			if start, _ := args[last].value.prefix(); strings.Contains(start, " ") {
				script = args[last:]
			}
		}
	}
	if text := spaced(script); len(script) > 0 && isUntrusted(text) {
		in.checkScript(text, ScriptText, name, k)
	}
}
