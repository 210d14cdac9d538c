package taint

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// arguments returns the pieces of each argument of the call whose bracket is at an index.
func (p *program) arguments(open int, receiver value) [][]value {
	var args [][]value
	if !p.tooDeep() {
		p.depth, p.callbacks, p.branches = p.depth+1, p.callbacks+1, p.branches+1
		defer func() { p.depth, p.callbacks, p.branches = p.depth-1, p.callbacks-1, p.branches-1 }()
		from, to := open+1, p.tokens[open].close
		// A callback's parameter is an item of the receiver.
		if item := (evaluator{p.scope, p.place(open, to)}).member(receiver, "*"); p.sign(from+1) == "=>" {
			p.vars[p.sign(from)], from = item, from+2
		} else if p.sign(from) == "(" && p.sign(from+3) == "=>" {
			p.vars[p.sign(from+1)], from = item, from+4
		}
		for i := from; i < to; i = p.after(i) {
			if p.sign(i) == "," {
				args, from = append(args, p.expression(from, i)), i+1
			}
		}
		args = append(args, p.expression(from, to))
	}
	return append(args, nil, nil)
}

// invoke follows a call of the function or method with the dotted name.
func (p *program) invoke(name string, receiver value, open int, at model.Place) value {
	args := p.arguments(open, receiver)
	first, second := concat(args[0]...), concat(args[1]...)
	e := evaluator{p.scope, at}
	if p.effect(name, receiver, args, open, at) {
		return opaque()
	}
	switch method := name[strings.LastIndexByte(name, '.')+1:]; {
	case method == "getenv", receiver.context == "script.env":
		return p.environ(e, first.text)
	case method == "get" && strings.HasPrefix(receiver.context, "github.event") && first.known():
		return p.property(e, receiver, first.text)
	case method == "open":
		return first
	case method == "readFileSync", method == "readFile", name == "json.load", name == "require" && strings.HasSuffix(first.text, ".json"):
		return p.load(first.text, e)
	case method == "read":
		return p.load(receiver.text, e)
	case method == "getInput":
		return p.input(strings.ToLower(first.text))
	case method == "stringify", method == "dumps":
		if len(args[0]) == 1 {
			first = args[0][0]
		}
		return e.flatten(first).with(encoded)
	case method == "parse", method == "loads":
		if len(args[0]) == 1 && args[0][0].context != "" {
			return args[0][0]
		}
		return first.withoutText().with(decoded)
	case method == "Number", method == "parseInt", method == "parseFloat", method == "int", method == "encodeURIComponent":
		return first.withoutText().with(sanitized)
	case isTestMethod(method):
		return opaque()
	case method == "replace" && removesUnsafe(strings.Trim(p.sign(open+1), "/")) && strings.Contains(p.sign(open+2), "g"),
		method == "match" && isStrictPattern(strings.Trim(p.sign(open+1), "/")) && strings.HasPrefix(p.sign(open+1), "/"):
		return receiver.withoutText().with(sanitized)
	case name == "process.cwd":
		return literal(p.cwd)
	case (name == "path.resolve" || name == "require.resolve") && first.known():
		return concat(literal(p.resolve(first.text)+"/"), second, literal("/"), concat(args[2]...))
	case name == "path.join", name == "path.resolve", name == "require.join", name == "os.path.join":
		return concat(first, literal("/"), second, literal("/"), concat(args[2]...))
	case method == "map":
		return first.withoutText()
	case method == "find", method == "filter":
		return receiver
	case strings.HasPrefix(name, "github."), strings.HasPrefix(name, "octokit."):
		if fetchesThread(name + " " + p.parsed.masked[p.tokens[open].start:p.tokens[min(open+10, p.after(open), len(p.tokens))-1].end]) {
			return e.fetched()
		}
		return opaque()
	case strings.Contains(name, ".") && len(receiver.taints) > 0, method == "String", method == "str", method == "join", method == "from":
		return concat(receiver, first, second).withoutText()
	case name == "re.sub" && removesUnsafe(strings.TrimPrefix(strings.TrimSuffix(first.text, "+"), unknown)):
		return concat(second, concat(args[2]...).with(sanitized)).withoutText()
	default:
		// The receiver is a function of the script's own, with all that its body mentions.
		return concat(receiver, first, second, concat(args[2]...)).withoutText().with(maybeSanitized)
	}
}

// load reads a file. The event's is an object, so that each member is judged by itself.
func (p *program) load(name string, e evaluator) value {
	if name == eventFile {
		return e.github("event")
	}
	return p.read(name, e.at)
}

// option returns the index of the value that the call at an index gives a named option, or -1.
func (p *program) option(open int, name string) int {
	p.work.Spend(p.after(open) - open)
	for i := open; i < p.after(open); i++ {
		if p.sign(i) == name && (p.sign(i+1) == "=" || p.sign(i+1) == ":") && i+2 < len(p.tokens) {
			return i + 2
		}
	}
	return -1
}

// runsInShell reports whether a call gives its first argument to a shell.
func (p *program) runsInShell(name, method string, open int) bool {
	if strings.HasPrefix(name, "subprocess.") || shell.Among(method, "spawn spawnSync execFile execFileSync") {
		return shell.Among(p.sign(p.option(open, "shell")), "True true") || method == "getoutput"
	}
	if name == "exec" && p.sign(open-2) == "." {
		return false // It is the method of a regular expression.
	}
	return method == "execSync" || shell.Among(name, "eval Function exec exec.exec exec.getExecOutput os.system os.popen cp.exec child_process.exec require.exec")
}

// effect handles the calls that have an effect, and reports whether this was one.
func (p *program) effect(name string, receiver value, args [][]value, open int, at model.Place) bool {
	first, second := concat(args[0]...), concat(args[1]...)
	switch method := name[strings.LastIndexByte(name, '.')+1:]; {
	case name == "core.setOutput":
		if len(args[1]) == 1 && !second.known() {
			second = evaluator{p.scope, at}.flatten(args[1][0])
		}
		p.set("output", first.text, second, false, at)
	case name == "core.exportVariable":
		// The toolkit writes the value behind a random delimiter, so only the name can do harm.
		p.injectEnv(first, isText, "GITHUB_ENV", at)
		p.set("env", first.text, second, false, at)
	case name == "core.addPath":
		p.addPath(first, at)
	case strings.HasPrefix(method, "writeFile"), strings.HasPrefix(method, "appendFile"):
		p.write(first.text, args[1], method[0] == 'a', at)
	case name == "sys.stdout.write", name == "process.stdout.write":
		p.stdout = append(p.stdout, args[0]...)
	case method == "write":
		p.write(receiver.text, args[0], true, at)
	case method == "downloadArtifact":
		p.archive = p.untrustedArtifact(at)
	case name == "print" && p.option(open, "file") >= 0:
		file, _ := p.chain(p.option(open, "file"))
		p.write(file.text, append(args[0], literal("\n")), true, at)
	case name == "print", name == "console.log":
		p.stdout = append(append(p.stdout, args[0]...), literal("\n"))
	case shell.IsShell(first.text) && strings.HasPrefix(second.text, "-c") && (strings.Contains(method, "xec") || strings.HasPrefix(method, "spawn")):
		p.evaluated(second, at)
	case p.runsInShell(name, method, open):
		p.evaluated(first, at)
		newBash(p.script).runCode(first, nil, nil, command{at: at})
	case (name == "require" || name == "import") && !strings.HasSuffix(first.text, ".json"):
		if strings.HasPrefix(first.text, ".") || strings.HasPrefix(first.text, "/") {
			p.execute(first.text, true, at)
		} else if module, _, _ := strings.Cut(first.text, "/"); name == "require" && first.known() && !isNodeModule(module) {
			p.execute("node_modules/"+first.text, true, at) // A fork can commit that folder.
		}
	case method == "push" && strings.Count(name, ".") == 1:
		p.assign(strings.TrimSuffix(name, ".push"), concat(receiver, first).withoutText(), at)
	default:
		return false
	}
	return true
}

// isNodeModule reports whether Node has the module built in.
func isNodeModule(name string) bool {
	return strings.HasPrefix(name, "node:") || shell.Among(name, "assert async_hooks buffer child_process cluster console constants crypto dgram "+
		"diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline "+
		"repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib")
}

func isTestMethod(name string) bool {
	switch name {
	case "includes", "startsWith", "endsWith", "startswith", "endswith", "test", "some", "every", "has", "indexOf",
		"existsSync", "isArray", "isInteger", "isNaN", "Boolean", "len", "digest", "if", "while", "switch":
		return true
	}
	return false
}

// fetchesThread reports whether the beginning of an Octokit call asks for issues, pull requests or comments.
func fetchesThread(call string) bool {
	return !ascii.ContainsAny(call, "Label", "Event", "Milestone", "Assignee", "Reviewers") &&
		ascii.ContainsAny(call, "pulls.get", "pulls.list", "issues.get", "issues.list", "search.issues", "listPullRequestsAssociated")
}
