package dynamic

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/scanners/internal/code/program"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// ReportShell reports a call that starts a shell. The problem is the first half of the message.
func (c *Checker) ReportShell(call program.Call, problem string) {
	// The key leaves out the later arguments, which can be whole callbacks.
	key := call.Callee.String()
	if len(call.Args) > 0 {
		key += call.Args[0].String()
	}
	d := scan.Diagnostic{Rule: rules.ShellSpawn, Span: call.Span(), Message: problem + "; " + c.Spawn, Key: key}
	if rules.InTest(c.pass.File) && slices.ContainsFunc(call.Args, c.holdsUntrusted) {
		d.Severity = finding.Error // A handler that tests a connection is named like a test.
	}
	rules.Emit(c.pass, d)
}

func (c *Checker) holdsUntrusted(arg program.Expr) bool {
	return slices.ContainsFunc(flatten(arg), func(word program.Expr) bool {
		_, ok := c.source(word)
		return ok
	})
}

// CheckScript reports a call that hands a shell a script that is not fixed.
func (c *Checker) CheckScript(call program.Call, script program.Expr) {
	if script.Len() > 0 && !c.IsFixed(script) {
		c.ReportShell(call, builtScript)
	}
}

const builtScript = "a shell parses text built at run time"

// MayBeTrue reports whether any of the values is not known to be false.
func MayBeTrue(values []program.Expr) bool {
	return slices.ContainsFunc(values, func(value program.Expr) bool {
		return value.Any(func(e program.Expr) bool {
			if assignments := e.Assignments(); len(assignments) > 0 {
				return slices.ContainsFunc(assignments, func(a program.Assignment) bool { return a.Origin != "" || a.Path != "" })
			}
			switch e.String() {
			case "false", "False", "null", "None", "undefined", "0", "!1", "void0", `""`, "''":
				return false
			default:
				return true
			}
		})
	})
}

// CheckCommand reports a call whose program, given with the lists of its arguments, is a shell or a
// batch file that gets text that is not fixed.
func (c *Checker) CheckCommand(call program.Call, words []program.Expr, list program.Expr) {
	check := func(rest []program.Expr) bool {
		problem := c.judge(slices.Concat(words, rest))
		if problem != "" {
			c.ReportShell(call, problem)
		}
		return problem != ""
	}
	if list.Len() == 0 {
		check(nil)
		return
	}
	// What is appended to a list is taken to come last.
	var added []program.Expr
	for _, a := range slices.Backward(list.Assignments()) {
		if a.Adds {
			added = append(added, flatten(list.File.Value(a))...)
		}
	}
	list.Any(func(value program.Expr) bool {
		return !value.IsAlias() && check(append(flatten(value), added...))
	})
}

// flatten returns the elements of a list or of a sum of lists. Anything else is one element.
func flatten(list program.Expr) []program.Expr {
	terms := list.Split("+")
	if !slices.ContainsFunc(terms, func(term program.Expr) bool { return term.First() == "[" }) {
		terms = []program.Expr{list}
	}
	var words []program.Expr
	for _, term := range terms {
		if elements, ok := term.Bare().Elements(); ok {
			words = append(words, elements...)
		} else {
			words = append(words, term)
		}
	}
	return words
}

// judge returns what is wrong with a command line, or "".
func (c *Checker) judge(words []program.Expr) string {
	wrapped := false
	for i := 0; i+1 < len(words) && (i == 0 || wrapped); i++ {
		for _, launcher := range launchers(words[i]) {
			switch args := words[i+1:]; launcher {
			case coderule.Wrapper:
				wrapped = true
			case coderule.Batch:
				if !c.allFixed(args) {
					return "cmd.exe parses the arguments of a batch file"
				}
			default:
				if c.runsBuiltScript(launcher, args) {
					return builtScript
				}
			}
		}
	}
	return ""
}

func (c *Checker) runsBuiltScript(launcher coderule.Launcher, args []program.Expr) bool {
	switch launcher {
	case coderule.POSIX:
		return c.hasBuiltScript(args)
	case coderule.Cmd:
		return c.isBuiltAfter(args, "/c", "/k")
	case coderule.PowerShell, coderule.WindowsPowerShell:
		return c.isBuiltAfter(args, "-c", "-command", "/c", "-encodedcommand")
	default:
		return false
	}
}

// launchers returns the kinds of program that a word may name.
func launchers(word program.Expr) []coderule.Launcher {
	var kinds []coderule.Launcher
	word.Any(func(value program.Expr) bool {
		// Of a path that is put together or looked up, the last part is the name.
		values := []program.Expr{value}
		if call, ok := value.Call(); ok && len(call.Args) > 0 {
			values = []program.Expr{call.Args[0], call.Args[len(call.Args)-1]}
		}
		for _, value := range values {
			kinds = append(kinds, launcherOf(value))
		}
		return false
	})
	return kinds
}

func launcherOf(value program.Expr) coderule.Launcher {
	pieces, _ := value.Pieces()
	_, name, isVariable := value.Member()
	if len(pieces) > 0 {
		name = pieces[len(pieces)-1].Text
	}
	switch {
	case name == "SHELL":
		return coderule.POSIX
	case strings.EqualFold(name, "comspec"):
		return coderule.Cmd
	case isVariable:
		return coderule.Plain
	default:
		return coderule.LauncherOf(name)
	}
}

// hasBuiltScript looks at the first operand after -c. The later ones are positional parameters, which are safe.
func (c *Checker) hasBuiltScript(args []program.Expr) bool {
	takesScript := false
	for i := 0; i < len(args); i++ {
		texts := args[i].Strings()
		if len(texts) == 0 || !strings.HasPrefix(texts[len(texts)-1], "-") && !strings.HasPrefix(texts[0], "-") {
			return takesScript && !c.IsFixed(args[i])
		}
		for _, flag := range texts {
			takesScript = takesScript || !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c")
		}
		if flag := texts[0]; !strings.HasPrefix(flag, "--") && strings.HasSuffix(strings.ToLower(flag), "o") {
			i++ // as in -o pipefail
		}
	}
	return false
}

// isBuiltAfter is for the Windows shells, which parse all that follows their flag.
func (c *Checker) isBuiltAfter(args []program.Expr, flags ...string) bool {
	i := slices.IndexFunc(args, func(arg program.Expr) bool {
		return slices.ContainsFunc(arg.Strings(), func(text string) bool { return slices.Contains(flags, strings.ToLower(text)) })
	})
	return i >= 0 && !c.allFixed(args[i+1:])
}
