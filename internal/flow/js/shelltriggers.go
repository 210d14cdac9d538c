package js

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/text/ascii"
)

// mayImportExec rules out an import that lists its names, with no exec among them.
func mayImportExec(before, after string) bool {
	const reach = 400
	near := strings.TrimRight(strings.TrimSuffix(tail(before, reach), "node:"), "\"' ")
	for _, keyword := range []string{"} from", "} = require("} {
		open := strings.LastIndexByte(near, '{')
		if strings.HasSuffix(near, keyword) && open >= 0 && !strings.HasSuffix(strings.TrimRight(near[:open], " "), ",") {
			return find(near[open:], isWholeWord, "exec") != nil || hasAny(near[open:], "execSync", "default", "...")
		}
	}
	return inModuleName(before, after) || strings.HasPrefix(after, ".")
}

// execCalls passes over the exec of a regular expression, which is written out or named as one.
func execCalls(text string) []ir.Span {
	return find(text, func(before, after string) bool {
		if ascii.HasAnyPrefix(after, "Sync", "Async") {
			return true
		}
		receiver, dotted := strings.CutSuffix(tail(before, 12), ".")
		return isWholeWord(before, after) && (!dotted || !strings.HasSuffix(strings.TrimRight(receiver, "dgimsuvy"), "/") &&
			!hasAnySuffix(receiver, " re", "Re", "RE", "egex", "EGEX", "egExp", "attern", "ATTERN"))
	}, "exec")
}

// shellRequests finds where a file that starts programs from lists may set the shell option, or name a shell.
func shellRequests(text string) []ir.Span {
	spans := slices.Concat(find(text, setsOption, "shell"), find(text, endsString, ".cmd", ".bat", ".CMD", ".BAT"))
	if hasAny(text, "c'", `c"`, "/C", "/k", "/K", "ommand'", `ommand"`, "stdin", "input:", "owershell") {
		spans = slices.Concat(spans, find(text, isWholeWord, "SHELL", "ComSpec", "COMSPEC", "comspec"), find(text, endsShellName, "sh", "cmd", "hell", ".exe"))
	}
	return spans
}

func endsString(_, after string) bool { return after != "" && isQuote(after[0]) }

func setsOption(before, after string) bool {
	if !isWholeWord(before, after) {
		return false
	}
	if rest := strings.TrimLeft(after, "\"'] \t"); ascii.HasAnyPrefix(rest, ":", "=") {
		return !strings.HasPrefix(rest, ": false")
	}
	return hasAnySuffix(strings.TrimRight(before, " \t\n"), "{", ",") && ascii.HasAnyPrefix(strings.TrimLeft(after, " \t\n"), ",", "}")
}

// endsShellName accepts the last letters of a string that names a shell.
func endsShellName(before, after string) bool {
	if !endsString(before, after) {
		return false
	}
	start := tail(before, len("'powershell"))
	start = start[strings.LastIndexAny(start, "\"'`}")+1:]
	return slices.ContainsFunc([]string{"sh", "cmd", "hell", ""}, func(end string) bool { return coderule.LauncherOf(start+end) > coderule.Wrapper })
}

// startsArgument accepts a text that is a call's first argument, or a tagged template.
func startsArgument(before, _ string) bool {
	return hasAnySuffix(strings.TrimRight(tail(before, 40), " \t\r\n"), "(", "$", "execa", ")") && !hasAnySuffix(before, "Error(", "log(")
}

// choosesProgram accepts a call whose program is in a variable, and may be git or the like.
func choosesProgram(_, after string) bool {
	after = strings.TrimLeft(after[:min(len(after), 80)], " \t\r\n")
	return after != "" && !isQuote(after[0]) && !ascii.HasAnyPrefix(after, "process.execPath", ")")
}
