package python

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/parse/token"
)

// trigger is a literal without which a file cannot hold some source, process or containment test.
type trigger struct {
	literal string
	// matters, if set, looks at the line before and the text after an occurrence.
	matters func(before, after string) bool
	// wholeFile is set where what the literal stands for can be used elsewhere in the file, under any name.
	wholeFile bool
}

var triggers = []trigger{
	{literal: ".startswith", matters: mayTestContainment}, {literal: ".find(", matters: mayTestStart},
	{literal: "relpath"}, {literal: "commonprefix"}, {literal: "is_relative_to"},

	{literal: "subprocess"}, {literal: "system", matters: isFunction}, {literal: "popen"}, {literal: "execv"}, {literal: "execl"},
	{literal: "spawn", matters: isMember}, {literal: "getoutput"}, {literal: "getstatusoutput"}, {literal: "_process(", matters: isAsyncStarter},
	{literal: "pexpect", wholeFile: true}, {literal: "exec_command("}, {literal: "from fabric "}, {literal: "fabric."}, {literal: "from invoke "},
	{literal: "import git", wholeFile: true}, {literal: "from git "}, {literal: ".git.", matters: isCalled}, {literal: `"git"`}, {literal: "'git'"},

	{literal: "tarfile", wholeFile: true}, {literal: ".namelist("}, {literal: ".infolist("}, {literal: ".getmembers()"}, {literal: ".getnames("},
	{literal: ".filelist"}, {literal: "unpack_archive"},

	{literal: "request", matters: mayBeRequest}, {literal: "req.", matters: startsWord}, {literal: "route("}, {literal: "websocket("},
	{literal: ".get(", matters: isDecorator}, {literal: ".post(", matters: isDecorator}, {literal: ".put(", matters: isDecorator},
	{literal: ".patch(", matters: isDecorator}, {literal: ".delete(", matters: isDecorator}, {literal: "@get("}, {literal: "@post("},
	{literal: ".add_get("}, {literal: ".add_post("}, {literal: "aiohttp"}, {literal: "urlpatterns"}, {literal: "UploadFile"}, {literal: "expose", matters: isDecorator},
	{literal: "def get(self, "}, {literal: "def post(self, "}, {literal: "def put(self, "}, {literal: "def delete(self, "},
	{literal: "_argument", matters: isGetter}, {literal: "get_json_body"}, {literal: "def do_", wholeFile: true, matters: isVerb},
	{literal: "gradio"}, {literal: "streamlit"}, {literal: "socketio"},
	{literal: "httpx"}, {literal: "urlopen"}, {literal: "getresponse("},

	{literal: ".tool", matters: isDecoratorOrCalled}, {literal: "@tool"}, {literal: "@mcp_tool"}, {literal: "add_tool("}, {literal: "from_function("},
	{literal: "call_tool", matters: isRegistration}, {literal: "CallToolRequest"}, {literal: ".resource(", matters: isDecorator},
	{literal: ".prompt", matters: isDecorator}, {literal: ".read_resource(", matters: isDecorator}, {literal: ".get_prompt(", matters: isDecorator},
}

func literals() []string {
	all := make([]string, len(triggers))
	for i, t := range triggers {
		all[i] = t.literal
	}
	return all
}

// focus returns the occurrences of triggers that matter. One that an import may rename makes the whole file matter.
func focus(_, text string, hits []ir.Span) (spans []ir.Span) {
	const reach = 200
	for _, hit := range hits {
		found := text[hit.Start:hit.End]
		i := slices.IndexFunc(triggers, func(t trigger) bool { return len(t.literal) == len(found) && strings.EqualFold(t.literal, found) })
		before, after := text[max(hit.Start-reach, 0):hit.Start], text[hit.End:min(int(hit.End)+reach, len(text))]
		before = strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
		if i < 0 || strings.HasPrefix(before, "#") || triggers[i].matters != nil && !triggers[i].matters(before, after) {
			continue
		}
		line, _, _ := strings.Cut(before+found+after, "\n")
		if triggers[i].wholeFile || strings.HasPrefix(line, "from ") || strings.Contains(line, "import ") && strings.Contains(line, " as ") {
			return []ir.Span{ir.At(0, len(text))}
		}
		if !strings.HasPrefix(line, "import ") || strings.Contains(line, ";") {
			spans = append(spans, hit)
		}
	}
	return spans
}

func startsWord(before, _ string) bool {
	return before == "" || !token.IsWordByte(before[len(before)-1])
}

func isMember(before, _ string) bool { return strings.HasSuffix(before, ".") || isImport(before) }

func isImport(before string) bool { return strings.HasPrefix(before, "from ") }

func isDecorator(before, _ string) bool { return strings.HasPrefix(before, "@") }

func isDecoratorOrCalled(before, after string) bool {
	return isDecorator(before, after) || strings.HasPrefix(after, "(")
}

func isCalled(_, after string) bool {
	return strings.HasPrefix(strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz_"), "(")
}

// isFunction tells os.system from platform.system and from the word.
func isFunction(before, after string) bool {
	if !startsWord(before, after) || strings.HasSuffix(before, "platform.") {
		return false
	}
	return strings.HasPrefix(after, "(") || strings.HasPrefix(after, " as ") || strings.HasSuffix(before, "os.")
}

func isAsyncStarter(before, _ string) bool {
	return strings.HasSuffix(before, ".run") || strings.HasSuffix(before, ".open")
}

func isGetter(before, _ string) bool { return strings.Contains(before, ".get") }

func isVerb(_, after string) bool { return len(after) > 1 && 'A' <= after[1] && after[1] <= 'Z' }

// isRegistration tells a server's call_tool from a client's, which is given arguments.
func isRegistration(before, after string) bool {
	return isDecorator(before, after) || strings.HasPrefix(after, "()") || strings.HasPrefix(after, "=")
}

// mayBeRequest accepts a use of a request's member, a parameter's type, an import, and the requests package.
func mayBeRequest(before, after string) bool {
	after = strings.TrimPrefix(after, "s")
	switch {
	case isImport(before):
		return strings.Contains(before, "from flask") || strings.Contains(before, "from quart") || before == "from "
	case strings.HasPrefix(after, " as "):
		return true
	case strings.HasSuffix(before, ": "), strings.HasSuffix(before, "Http"), strings.HasSuffix(before, "web."):
		return true
	default:
		return startsWord(before, after) && len(after) > 1 && after[0] == '.' && token.IsWordByte(after[1])
	}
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
	return rest != "" && !strings.Contains(`)"'`, rest[:1])
}

// mayTestStart accepts a search whose result is compared with 0.
func mayTestStart(before, after string) bool {
	line, _, _ := strings.Cut(after, "\n")
	line = strings.ReplaceAll(before+line, " ", "")
	return mayTestContainment(before, after) && slices.ContainsFunc([]string{")==0", ")!=0", "0==", "0!="}, func(test string) bool {
		return strings.Contains(line, test)
	})
}
