package python

import (
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/python/lower"
)

// trigger is a literal without which a file cannot hold some source, process or containment test.
type trigger struct {
	literal string
	// matters, if set, looks at the line before and the text after an occurrence.
	matters func(before, after string) bool
	// wholeFile is set where what the literal stands for can be used elsewhere in the file, under any name.
	wholeFile bool
}

// The triggers, in the order of Language.Triggers.
var (
	// sinkTriggers are those of containment tests, processes and archives.
	sinkTriggers = []trigger{
		{literal: ".startswith", matters: mayTestContainment}, {literal: ".find(", matters: mayTestStart},
		{literal: "relpath"}, {literal: "commonprefix"}, {literal: "is_relative_to", matters: mayBeDiscarded},

		{literal: "subprocess", matters: mayStartProcess}, {literal: "system", matters: isFunction}, {literal: "popen", matters: isFunction},
		{literal: "execv", matters: isMember}, {literal: "execl", matters: isMember}, {literal: "spawn", matters: isMember},
		{literal: ".run_process("}, {literal: ".open_process("}, {literal: "import pexpect", wholeFile: true}, {literal: "exec_command("},
		{literal: "getoutput("}, {literal: "getstatusoutput("}, {literal: "from fabric "}, {literal: "fabric.Connection"}, {literal: "from invoke "},
		{literal: "import git", matters: endsWord, wholeFile: true}, {literal: "from git "}, {literal: ".git.", matters: isCalled},
		{literal: "import sh", matters: endsWord, wholeFile: true}, {literal: "from sh "},

		{literal: "tarfile", matters: isNotQuoted, wholeFile: true}, {literal: ".namelist("}, {literal: ".infolist("}, {literal: ".getmembers()"},
		{literal: ".getnames("}, {literal: ".filelist"}, {literal: "unpack_archive"},
	}

	// programTriggers name programs that a wrapper in another file may start.
	programTriggers = []trigger{
		{literal: `"git"`}, {literal: "'git'"}, {literal: `"hg"`}, {literal: "'hg'"}, {literal: `"svn"`}, {literal: "'svn'"},
		{literal: `"ssh"`}, {literal: "'ssh'"}, {literal: `"rsync"`}, {literal: "'rsync'"}, {literal: `"curl"`}, {literal: "'curl'"},
		{literal: `"bash"`}, {literal: "'bash'"}, {literal: `"sh"`}, {literal: "'sh'"},
	}

	// inputTriggers are those of outside input. They do not count in a test, where the test itself sends it.
	inputTriggers = []trigger{
		{literal: "request", matters: isRequest}, {literal: "req.", matters: readsRequest}, {literal: ": Request", matters: endsWord},
		{literal: "HttpRequest"}, {literal: "web.Request"}, {literal: "UploadFile"}, {literal: "PATH_INFO"}, {literal: "QUERY_STRING"}, {literal: "Servicer)", wholeFile: true},
		{literal: "route("}, {literal: "websocket(", matters: isDecorator}, {literal: "expose", matters: isDecorator}, {literal: "whitelist(", matters: isDecorator},
		{literal: "get(", matters: isRoute}, {literal: "post(", matters: isRoute}, {literal: "put(", matters: isRoute},
		{literal: "patch(", matters: isRoute}, {literal: "delete(", matters: isRoute}, {literal: "urlpatterns"},
		{literal: "Handler)", matters: isBase, wholeFile: true}, {literal: "Resource)", matters: isBase, wholeFile: true}, {literal: "MethodView)", wholeFile: true},
		{literal: "_argument", matters: isGetter}, {literal: "get_json_body"}, {literal: ".cleaned_data"}, {literal: ".validated_data"}, {literal: "add_url_rule("},
		{literal: ".validate_on_submit("},
		{literal: "import gradio", wholeFile: true}, {literal: "import streamlit", wholeFile: true}, {literal: "socketio"},
		{literal: "WebSocketResponse("}, {literal: "WebsocketConsumer)", wholeFile: true},

		{literal: ".tool", matters: isDecoratorOrCalled}, {literal: "@tool"}, {literal: "@mcp_tool"}, {literal: "add_tool("}, {literal: "from_function("},
		{literal: "call_tool", matters: isRegistration}, {literal: "CallToolRequest"}, {literal: ".resource(", matters: isDecorator},
		{literal: ".prompt", matters: isDecorator}, {literal: ".read_resource(", matters: isDecorator}, {literal: ".get_prompt(", matters: isDecorator},
	}

	// toolTriggers count in a file of an MCP server.
	toolTriggers = []trigger{{literal: ": Context", matters: endsWord}}

	// replyTriggers are those of servers' replies. They count in a file that also writes files.
	replyTriggers = []trigger{
		{literal: "requests.", matters: startsWord}, {literal: "from requests "}, {literal: "httpx."}, {literal: "ClientSession("},
		{literal: "urlopen("}, {literal: "getresponse("},
	}
)

func literals() []string {
	var all []string
	for _, group := range [][]trigger{sinkTriggers, programTriggers, inputTriggers, toolTriggers, replyTriggers} {
		for _, t := range group {
			all = append(all, t.literal)
		}
	}
	return all
}

// holdsTrigger looks at a line that has a syntax error. A process may have been imported under any name.
func holdsTrigger(line string) bool {
	holds := func(t trigger) bool {
		before, after, found := strings.Cut(line, t.literal)
		return found && (t.matters == nil || t.matters(before[strings.LastIndexByte(before, '\n')+1:], after))
	}
	return strings.Contains(line, "shell=") || slices.ContainsFunc(sinkTriggers, holds) || slices.ContainsFunc(inputTriggers, holds)
}

func writesFiles(text string) bool {
	return slices.ContainsFunc([]string{`"wb"`, "'wb'", `"w"`, "'w'", ".write_bytes(", ".write_text(", "urlretrieve("}, func(sign string) bool {
		return strings.Contains(text, sign)
	})
}

// focus returns the occurrences of triggers that matter. One that an import may rename makes the whole file matter.
func focus(file, text string, hits []ir.Span) (spans []ir.Span) {
	const reach = 200
	inTest := isTest(file)
	savesReplies := sync.OnceValue(func() bool { return writesFiles(text) })
	servesTools := sync.OnceValue(func() bool { return lower.ImportsMCP(text) })
	for _, hit := range hits {
		found := text[hit.Start:hit.End]
		before, after := text[max(hit.Start-reach, 0):hit.Start], text[hit.End:min(int(hit.End)+reach, len(text))]
		before = strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
		var t trigger
		among := func(triggers []trigger) bool {
			i := slices.IndexFunc(triggers, func(t trigger) bool { return len(t.literal) == len(found) && strings.EqualFold(t.literal, found) })
			if i >= 0 {
				t = triggers[i]
			}
			return i >= 0 && (t.matters == nil || t.matters(before, after))
		}
		counts := among(sinkTriggers) ||
			!inTest && (among(inputTriggers) || among(programTriggers) && startsCommand(before, after) ||
				among(toolTriggers) && servesTools() || among(replyTriggers) && savesReplies())
		if !counts || strings.HasPrefix(before, "#") {
			continue
		}
		line, _, _ := strings.Cut(before+found+after, "\n")
		if t.wholeFile || isImport(line) || strings.Contains(line, "import ") && strings.Contains(line, " as ") {
			return []ir.Span{ir.At(0, len(text))}
		}
		spans = append(spans, hit)
	}
	return spans
}
