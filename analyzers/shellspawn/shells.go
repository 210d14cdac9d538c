package shellspawn

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

// maxWrappers is how many programs such as env and sudo are looked through.
const maxWrappers = 4

// parserOf returns the launcher that parses text of the vector that is not constant, or Plain.
func (c checker) parserOf(v vector) coderule.Launcher {
	for range maxWrappers + 1 {
		if len(v) < 2 {
			break
		}
		launchers := c.launchers(v[0])
		for _, launcher := range launchers {
			if slices.ContainsFunc(c.script(launcher, v[1:]), c.varies) {
				return launcher
			}
		}
		if !slices.Contains(launchers, coderule.Wrapper) {
			break
		}
		v = c.unwrap(v[1:])
	}
	return coderule.Plain
}

func (c checker) varies(w word) bool { return !c.Fixed(w.Expr) }

// script returns the arguments that the launcher parses as commands.
func (c checker) script(launcher coderule.Launcher, args vector) vector {
	switch launcher {
	case coderule.POSIX:
		return c.posixScript(args)
	case coderule.Cmd:
		return c.cmdScript(args)
	case coderule.WindowsPowerShell, coderule.PowerShell:
		return c.powerShellScript(args, launcher == coderule.WindowsPowerShell)
	case coderule.Batch:
		return args
	default:
		return nil
	}
}

// launchers returns what a program may be, other than Plain.
func (c checker) launchers(program word) []coderule.Launcher {
	if program.many {
		return nil
	}
	return c.launchersOf(map[ast.Expr]bool{}, program.Expr)
}

func (c checker) launchersOf(seen map[ast.Expr]bool, program ast.Expr) []coderule.Launcher {
	var found []coderule.Launcher
	for _, form := range c.Forms(program) {
		_, whole := form.Prefix()
		if suffix := form.Suffix(); whole || strings.ContainsAny(suffix, `/\.`) {
			if launcher := coderule.LauncherOf(suffix); launcher != coderule.Plain {
				found = append(found, launcher)
			}
		} else if len(form) == 1 {
			found = append(found, c.launchersByOrigin(seen, form[0])...)
		}
	}
	return found
}

func (c checker) launchersByOrigin(seen map[ast.Expr]bool, part govalue.Part) []coderule.Launcher {
	var inner []ast.Expr
	switch call, name := c.Call(part.Expr, "os/exec", "golang.org/x/sys/execabs", "path/filepath", "path", "os", "cmp"); name {
	case "LookPath", "Join", "Abs", "Clean", "FromSlash":
		inner = call.Args[len(call.Args)-1:]
	case "Or":
		inner = call.Args
	case "Getenv", "LookupEnv":
		if variable, _ := c.Literal(call.Args[0]); strings.EqualFold(variable, "ComSpec") {
			return []coderule.Launcher{coderule.Cmd}
		} else if strings.HasSuffix(variable, "SHELL") {
			return []coderule.Launcher{coderule.POSIX}
		}
	}
	var found []coderule.Launcher
	for _, e := range inner {
		if !seen[e] && len(seen) < maxVectorSteps {
			seen[e] = true
			found = append(found, c.launchersOf(seen, e)...)
		}
	}
	if inner == nil && (govalue.NamesShell(part.Name) || govalue.NamesShell(govalue.Name(part.Expr))) {
		return []coderule.Launcher{coderule.POSIX, coderule.Cmd, coderule.PowerShell}
	}
	return found
}

// may reports whether the known start of an argument can match.
func (c checker) may(w word, match func(text string) bool) bool {
	return !w.many && slices.ContainsFunc(c.Forms(w.Expr), func(form govalue.Form) bool {
		text, _ := form.Prefix()
		return text != "" && match(text)
	})
}

func isOption(text string) bool { return text[0] == '-' }

// unwrap skips a wrapper's options, their values and its NAME=value settings.
func (c checker) unwrap(args vector) vector {
	for i := 0; i < len(args); i++ {
		switch {
		case c.launchers(args[i]) != nil && !c.may(args[i], func(text string) bool { return strings.Contains(text, "=") }):
			return args[i:]
		case c.may(args[i], func(text string) bool { return slices.Contains([]string{"-u", "-g", "-s", "-C", "--user"}, text) }):
			if i+1 < len(args) && c.launchers(args[i+1]) == nil {
				i++
			}
		case c.may(args[i], func(text string) bool {
			return !strings.ContainsAny(text[:1], "-0123456789") && !strings.Contains(text, "=")
		}):
			return nil // Another program, with arguments of its own.
		}
	}
	return nil
}

// posixScript returns the first operand, if -c comes before it. Later ones are positional parameters.
func (c checker) posixScript(args vector) vector {
	command := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case command && c.varies(arg):
			return args[i : i+1]
		case c.may(arg, func(text string) bool { return text[0] == '-' || text[0] == '+' }):
			command = command || c.may(arg, isCommandFlag)
			if c.may(arg, takesValue) {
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

func takesValue(text string) bool {
	return text == "--rcfile" || text == "--init-file" || !strings.HasPrefix(text, "--") && strings.ContainsAny(text, "oO")
}

// cmdScript returns everything from /c on: cmd.exe has no positional parameters.
func (c checker) cmdScript(args vector) vector {
	for i, arg := range args {
		if c.may(arg, func(text string) bool {
			flag, _, _ := strings.Cut(strings.ToLower(text), " ")
			return strings.HasSuffix(flag, "/c") || strings.HasSuffix(flag, "/k") || flag == "/r"
		}) {
			return args[i:]
		}
	}
	return nil
}

// powerShellScript returns everything after -Command, which PowerShell joins into one script.
func (c checker) powerShellScript(args vector, operandIsCommand bool) vector {
	for i := 0; i < len(args); i++ {
		is := func(parameters ...string) bool {
			return c.may(args[i], func(text string) bool { return abbreviates(text, parameters) })
		}
		switch {
		case is("c|ommand", "e|ncodedcommand", "ec|"):
			return args[i:]
		case is("commandw|ithargs", "cwa|"):
			return args[i:min(i+2, len(args))]
		case is("f|ile"):
			return nil
		case is("ex|ecutionpolicy", "ep|", "w|indowstyle", "wo|rkingdirectory", "wd|", "v|ersion", "inp|utformat",
			"o|utputformat", "config|urationname", "psc|onsolefile", "settings|file"):
			i++
		case args[i].many || c.may(args[i], isOption):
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
