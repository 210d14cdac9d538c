package taint

import (
	"strings"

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
	if p.effect(name, receiver, args, at) {
		return opaque()
	}
	switch method := name[strings.LastIndexByte(name, '.')+1:]; {
	case method == "getenv", receiver.context == "script.env":
		return e.processEnv(first.text)
	case method == "open":
		return first
	case method == "readFileSync", method == "readFile":
		return p.read(first.text, at)
	case method == "read":
		return p.read(receiver.text, at)
	case method == "getInput":
		return p.input(strings.ToLower(first.text))
	case method == "stringify", method == "dumps":
		if len(args[0]) == 1 {
			first = args[0][0]
		}
		return e.flatten(first).with(encoded)
	case method == "parse", method == "loads":
		return first.withoutText().with(decoded)
	case method == "Number", method == "parseInt", method == "parseFloat", method == "int", method == "encodeURIComponent":
		return first.withoutText().with(sanitized)
	case isTestMethod(method):
		return opaque()
	case method == "replace" && removesUnsafe(strings.Trim(p.sign(open+1), "/")) && strings.Contains(p.sign(open+2), "g"),
		method == "match" && isStrictPattern(strings.Trim(p.sign(open+1), "/")) && strings.HasPrefix(p.sign(open+1), "/"):
		return receiver.withoutText().with(sanitized)
	case name == "path.join", name == "path.resolve", name == "os.path.join":
		return concat(first, literal("/"), second, literal("/"), concat(args[2]...))
	case method == "map":
		return first.withoutText()
	case method == "find", method == "filter":
		return receiver
	case strings.HasPrefix(name, "github."), strings.HasPrefix(name, "octokit."):
		if fetchesThread(name + " " + p.place(open, min(open+10, p.after(open))).Source()) {
			return e.fetched()
		}
		return opaque()
	case strings.Contains(name, ".") && len(receiver.taints) > 0, method == "String", method == "str", method == "join", method == "from":
		return concat(receiver, first, second).withoutText()
	default:
		return concat(first, second).withoutText().with(maybeSanitized)
	}
}

// effect handles the calls that have an effect, and reports whether this was one.
func (p *program) effect(name string, receiver value, args [][]value, at model.Place) bool {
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
	case method == "write":
		p.write(receiver.text, args[0], true, at)
	case method == "downloadArtifact":
		p.archive = p.untrustedArtifact(at)
	case name == "eval", name == "Function", name == "exec", name == "exec.exec", name == "exec.getExecOutput",
		method == "execSync", name == "os.system", name == "os.popen":
		p.evaluated(first, at)
		newBash(p.script).runCode(first, nil, nil, command{at: at})
	case name == "require", name == "import":
		if strings.HasPrefix(first.text, ".") || strings.HasPrefix(first.text, "/") {
			p.execute(first.text, true, at)
		}
	case method == "push" && strings.Count(name, ".") == 1:
		p.assign(strings.TrimSuffix(name, ".push"), concat(receiver, first).withoutText(), at)
	default:
		return false
	}
	return true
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
