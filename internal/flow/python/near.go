package python

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/python/library"
	"github.com/pawl/pawl/internal/text/ascii"
)

// The functions here look at the text around a trigger, to spare parsing a file.

func startsWord(before, _ string) bool {
	return before == "" || !ascii.IsWord(before[len(before)-1])
}

func endsWord(_, after string) bool { return after == "" || !ascii.IsWord(after[0]) }

func firstWord(text string) string { return text[:ascii.WordEnd(text, 0)] }

func isImport(line string) bool { return strings.HasPrefix(line, "from ") }

// isNotQuoted rules out the dotted names that tests give to mock.patch.
func isNotQuoted(before, _ string) bool {
	const nameBytes = "abcdefghijklmnopqrstuvwxyz0123456789_."
	before = strings.TrimRight(before, nameBytes)
	return !strings.HasSuffix(before, `"`) && !strings.HasSuffix(before, "'")
}

func isMember(before, after string) bool {
	return strings.HasSuffix(before, ".") && isNotQuoted(before, after) || isImport(before)
}

func isDecorator(before, _ string) bool { return strings.HasPrefix(before, "@") }

func isDecoratorOrCalled(before, after string) bool {
	return isDecorator(before, after) || strings.HasPrefix(after, "(")
}

func isRoute(before, after string) bool {
	return isDecorator(before, after) || strings.HasSuffix(before, ".add_") || strings.HasSuffix(before, "web.")
}

func isBase(before, _ string) bool {
	return strings.HasPrefix(before, "class ") || !strings.Contains(before, "(")
}

func isCalled(_, after string) bool { return strings.HasPrefix(after[len(firstWord(after)):], "(") }

// startsCommand accepts the first element of a list or of a call's arguments.
func startsCommand(before, after string) bool {
	return (before == "" || strings.HasSuffix(before, "[") || strings.HasSuffix(before, "(")) && (strings.HasPrefix(after, ",") || strings.HasPrefix(after, "] +"))
}

func isGetter(before, _ string) bool { return strings.Contains(before, "self.get") }

// isFunction tells os.system from platform.system and from the word.
func isFunction(before, after string) bool {
	if !startsWord(before, after) || strings.HasSuffix(before, "platform.") || !isNotQuoted(before, after) {
		return false
	}
	return isCalled(before, after) && len(firstWord(after)) < 2 || strings.HasPrefix(after, " as ") || strings.HasSuffix(before, "os.")
}

// mayStartProcess rules out a plain import, and the module's constants and exceptions.
func mayStartProcess(before, after string) bool {
	member, isMember := strings.CutPrefix(after, ".")
	switch name := firstWord(member); {
	case !isNotQuoted(before, after):
		return false
	case isMember:
		return slices.Contains([]string{"run", "call", "check_call", "check_output", "Popen", "getoutput", "getstatusoutput"}, name)
	default:
		return name == "_shell" || name == "_exec" || strings.HasPrefix(after, " import") || strings.HasPrefix(after, " as ")
	}
}

// mayBeDiscarded rules out a line that starts by using the answer.
func mayBeDiscarded(before, _ string) bool {
	return !slices.Contains([]string{"if", "elif", "assert", "return", "not", "and", "or"}, firstWord(before))
}

// isRegistration tells a server's call_tool from a client's, which is given arguments.
func isRegistration(before, after string) bool {
	return isDecorator(before, after) || strings.HasPrefix(after, "()") || strings.HasPrefix(after, "=")
}

func readsRequest(before, after string) bool {
	return startsWord(before, after) && (library.IsRequestInput(firstWord(after)) || ascii.HasAnyPrefix(after, "url.path", "url.query"))
}

// isRequest accepts a read of a request, and Flask's request where it is renamed or passed on.
func isRequest(before, after string) bool {
	if member, ok := strings.CutPrefix(after, "."); ok {
		return readsRequest(before, member)
	}
	return strings.HasPrefix(before, "from flask ") && startsWord(before, after) && endsWord(before, after)
}

// mayTestContainment rules out a prefix test with a plain literal, unless that is ".." or the subject is a slice.
func mayTestContainment(before, after string) bool {
	argument := strings.TrimLeft(after, "(\n\t bru")
	if argument == "" || argument[0] != '"' && argument[0] != '\'' {
		return true
	}
	literal, rest, _ := strings.Cut(argument[1:], argument[:1])
	if strings.HasPrefix(literal, "..") || strings.HasSuffix(before, ":]") || len(literal) > 1 && literal[0] == '/' && strings.Contains(before, "path(") {
		return true
	}
	rest = strings.TrimLeft(rest, ", \n")
	return rest != "" && !strings.ContainsAny(rest[:1], `)"'`)
}

// mayTestStart accepts a search whose result is compared with 0.
func mayTestStart(before, after string) bool {
	line, _, _ := strings.Cut(after, "\n")
	line = strings.ReplaceAll(before+line, " ", "")
	return mayTestContainment(before, after) && slices.ContainsFunc([]string{")==0", ")!=0", "0==", "0!="}, func(test string) bool {
		return strings.Contains(line, test)
	})
}
