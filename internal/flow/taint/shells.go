package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
)

// starts reports whether the constant start of an argument can match.
func (it *item) starts(match func(text string) bool) bool {
	return it.value.may(func(alt *value) bool {
		text, _ := alt.prefix()
		return text != "" && match(text)
	})
}

func (it *item) isOneOf(texts ...string) bool {
	return it.value.may(func(alt *value) bool { return alt.kind == constant && slices.Contains(texts, alt.text) })
}

func isOption(text string) bool { return text[0] == '-' }

// scriptOf returns the arguments that a launcher parses as commands.
func scriptOf(launcher coderule.Launcher, args []*item) []*item {
	switch launcher {
	case coderule.POSIX:
		return posixScript(args)
	case coderule.Cmd:
		return cmdScript(args)
	case coderule.WindowsPowerShell, coderule.PowerShell:
		return powerShellScript(args, launcher == coderule.WindowsPowerShell)
	case coderule.Batch:
		return args
	default:
		return nil
	}
}

// readsScript reports whether a shell is given neither a command nor a file, and so reads its standard input.
func readsScript(launcher coderule.Launcher, args []*item) bool {
	if launcher <= coderule.Wrapper || launcher == coderule.Batch {
		return false
	}
	return slices.ContainsFunc(args, func(arg *item) bool { return arg.isOneOf("-s", "-") }) ||
		!slices.ContainsFunc(args, func(arg *item) bool { return !arg.starts(isOption) || arg.starts(isCommandFlag) })
}

// unwrap skips a wrapper's options, their values and its NAME=value settings.
func unwrap(args []*item) []*item {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg.isOneOf("-u", "-g", "-s", "-C", "--user"):
			if i+1 < len(args) && !namesProgram(args[i+1].value) {
				i++
			}
		case arg.starts(func(text string) bool {
			return strings.ContainsAny(text[:1], "-0123456789") || strings.Contains(text, "=")
		}):
		case programs(arg.value) != nil:
			return args[i:]
		}
	}
	return nil
}

// posixScript returns the first operand, if -c comes before it. Later ones are positional parameters.
func posixScript(args []*item) []*item {
	command := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case command && (arg.value.constants() == nil || !arg.starts(isOption)):
			return args[i : i+1]
		case arg.starts(func(text string) bool { return text[0] == '-' || text[0] == '+' }):
			command = command || arg.starts(isCommandFlag)
			if arg.starts(shellOptionTakesValue) {
				i++
			}
		case !arg.many:
			return nil
		}
	}
	return nil
}

func isCommandFlag(text string) bool {
	return text == "--command" || isOption(text) && !strings.HasPrefix(text, "--") && strings.Contains(text, "c")
}

func shellOptionTakesValue(text string) bool {
	return text == "--rcfile" || text == "--init-file" || !strings.HasPrefix(text, "--") && strings.ContainsAny(text, "oO")
}

// cmdScript returns everything after /c: cmd.exe has no positional parameters.
func cmdScript(args []*item) []*item {
	for i, arg := range args {
		if arg.starts(func(text string) bool {
			flag, _, _ := strings.Cut(strings.ToLower(text), " ")
			return strings.HasSuffix(flag, "/c") || strings.HasSuffix(flag, "/k") || flag == "/r"
		}) {
			return afterFlag(args[i:])
		}
	}
	return nil
}

// afterFlag drops the first argument, unless the command goes on within it.
func afterFlag(args []*item) []*item {
	if args[0].value.constants() != nil {
		return args[1:]
	}
	return args
}

// powerShellScript returns everything after -Command, which PowerShell joins into one script.
func powerShellScript(args []*item, operandIsCommand bool) []*item {
	for i := 0; i < len(args); i++ {
		is := func(parameters ...string) bool {
			return args[i].starts(func(text string) bool { return abbreviates(text, parameters) })
		}
		switch {
		case is("c|ommand", "e|ncodedcommand", "ec|"):
			return afterFlag(args[i:])
		case is("commandw|ithargs", "cwa|"):
			return afterFlag(args[i:min(i+2, len(args))])
		case is("f|ile"):
			return nil
		case is("ex|ecutionpolicy", "ep|", "w|indowstyle", "wo|rkingdirectory", "wd|", "v|ersion", "inp|utformat",
			"o|utputformat", "config|urationname", "psc|onsolefile", "settings|file"):
			i++
		case args[i].many || args[i].starts(isOption):
		case operandIsCommand:
			return args[i:]
		default:
			return nil
		}
	}
	return nil
}

// abbreviates reports whether an argument names one of the parameters, each of which
// has a bar after its shortest form.
func abbreviates(text string, parameters []string) bool {
	flag, _, _ := strings.Cut(strings.ToLower(text), " ")
	name := strings.TrimLeft(flag, "-/")
	return name != flag && slices.ContainsFunc(parameters, func(parameter string) bool {
		shortest, rest, _ := strings.Cut(parameter, "|")
		return strings.HasPrefix(name, shortest) && strings.HasPrefix(shortest+rest, name)
	})
}
