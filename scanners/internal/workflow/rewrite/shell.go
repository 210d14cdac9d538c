package rewrite

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// shellReferences reads a POSIX script, and notes the nodes around each of its expressions, outermost first.
func (s *script) shellReferences() func(expr.Expr, string) (replacement, bool) {
	run, around := s.steps[0].Run, map[int][]syntax.Node{}
	if file, err := shell.Syntax(run.Masked()); err == nil {
		var path []syntax.Node
		syntax.Walk(file, func(node syntax.Node) bool {
			if node == nil {
				path = path[:len(path)-1]
				return true
			}
			path = append(path, node)
			switch node.(type) {
			case *syntax.Lit, *syntax.SglQuoted:
				i, _ := slices.BinarySearchFunc(run.Exprs, start(node), func(x expr.Expr, start int) int { return x.Start - start })
				for ; i < len(run.Exprs) && run.Exprs[i].End <= end(node); i++ {
					around[run.Exprs[i].Start] = slices.Clone(path)
				}
			}
			return true
		})
	}
	return func(x expr.Expr, name string) (replacement, bool) {
		path := around[x.Start]
		if path == nil || isCode(path) {
			return replacement{}, false
		}
		return s.shellReference(x, "${"+name+"}", path)
	}
}

func start(node syntax.Node) int { return int(node.Pos().Offset()) }

func end(node syntax.Node) int { return int(node.End().Offset()) }

func (s *script) shellReference(x expr.Expr, variable string, path []syntax.Node) (replacement, bool) {
	text, use := s.steps[0].Run.String(), replacement{x.Start, x.End, variable}
	leaf, parent, holder := path[len(path)-1], path[len(path)-2], path[len(path)-3]
	if quoted, ok := leaf.(*syntax.SglQuoted); ok {
		if use.text = `"` + variable + `"`; x.Start == start(leaf)+1 {
			use.start--
		} else {
			use.text = "'" + use.text
		}
		if x.End == end(leaf)-1 {
			use.end++
		} else {
			use.text += "'"
		}
		return use, !quoted.Dollar
	}
	if strings.HasSuffix(text[:x.Start], `\`) {
		return use, false
	}
	if redirect, ok := holder.(*syntax.Redirect); ok && redirect.Hdoc != nil {
		// With a quoted delimiter nothing expands, and without the quotes all else would.
		return use, parent == redirect.Hdoc && redirect.Word.Lit() != "" && !strings.Contains(redirect.Word.Lit(), `\`)
	}
	// The shell takes the quotes out of pasted JSON.
	if expr.Any(x.Node, func(node, _ expr.Node) bool { name, _ := expr.Call(node); return name == "tojson" }) {
		return use, false
	}
	if _, ok := parent.(*syntax.DblQuoted); ok {
		return use, true
	}
	use.text = `"` + variable + `"`
	context := expr.Path(x.Node)
	isEventText := strings.HasPrefix(context, "github.") && !strings.HasPrefix(context, "github.event.inputs.")
	switch holder := holder.(type) {
	case *syntax.Assign, *syntax.Redirect, *syntax.CaseClause, *syntax.UnaryTest:
		return use, true
	case *syntax.BinaryTest:
		return use, parent == holder.X // The other side is a pattern.
	case *syntax.CallExpr:
		// Any other value may be meant as several arguments.
		if holder.Args[0].Lit() == "echo" || isEventText && end(parent)-start(parent) > x.End-x.Start || isEventText && s.isAlwaysSet(context) {
			return use, true
		}
		// Pasted, an empty value is no argument at all.
		use.text = strings.TrimSuffix(variable, "}") + ":+" + use.text + "}"
		return use, isEventText
	default:
		return use, false
	}
}

// isAlwaysSet reports whether every event that starts the workflow has a value for a context.
func (s *script) isAlwaysSet(path string) bool {
	subject, _, _ := strings.Cut(strings.TrimPrefix(strings.Replace(path, "github.head_ref", "pull_request", 1), "github.event."), ".")
	return len(s.file.Triggers) > 0 && !strings.HasSuffix(path, ".body") &&
		!slices.ContainsFunc(s.file.Triggers, func(t model.Trigger) bool { return !strings.HasPrefix(t.Event, subject) })
}

// isCode reports whether a value at this place would be run or evaluated even if it came from a variable.
func isCode(path []syntax.Node) bool {
	for i, node := range path {
		switch node := node.(type) {
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.ExtGlob:
			return true
		case *syntax.CmdSubst:
			if node.Backquotes {
				return true // Quotes nest in them by rules of their own.
			}
		case *syntax.Assign:
			if path[i+1] != node.Value && path[i+1] != node.Array || node.Naked {
				return true
			}
		case *syntax.BinaryTest:
			if strings.HasPrefix(node.Op.String(), "-") {
				return true // It compares numbers, and so does arithmetic.
			}
		case *syntax.BinaryCmd:
			if (node.Op == syntax.Pipe || node.Op == syntax.PipeAll) && path[i+1] == node.X && runsInput(node.Y) {
				return true
			}
		case *syntax.Stmt:
			if _, isInput := path[i+1].(*syntax.Redirect); isInput && runsInput(node) {
				return true
			}
		case *syntax.CallExpr:
			if at := slices.IndexFunc(node.Args, func(word *syntax.Word) bool { return word == path[i+1] }); at == 0 || at > 0 && runsArgument(node.Args, at) {
				return true
			}
		}
	}
	return false
}

// evaluators read some of their arguments, or their input, as a program. Interpreters are known to package shell.
const evaluators = "eval trap alias source ssh su watch xargs parallel expect awk gawk sed jq yq psql mysql sqlite3 mongosh osascript"

func wordsOf(args []*syntax.Word) []shell.Word {
	words := make([]shell.Word, len(args))
	for i, arg := range args {
		words[i] = shell.Word{Span: shell.Span{Start: start(arg), End: end(arg)}, Text: arg.Lit()}
		if words[i].Text == "" {
			words[i].Text = "quoted"
		}
	}
	return words
}

// runsArgument looks at every word before an argument, since wrappers such as sudo and docker run start other programs.
func runsArgument(args []*syntax.Word, at int) bool {
	words := wordsOf(args)
	if shell.Among(words[0].Text, "echo [ test") || words[0].Text == "printf" && at > 1 {
		return false
	}
	if at > 2 && shell.Among(words[at-2].Text, "--arg --argjson") {
		return false
	}
	for i, word := range words[:at] {
		name := shell.ProgramName(word.Text)
		code, isInterpreter := shell.CodeOf(name, words[i+1:])
		if shell.Among(name, evaluators) || isInterpreter && !slices.ContainsFunc(code.Args, func(arg shell.Word) bool { return arg.Start == words[at].Start }) {
			return true
		}
	}
	return false
}

func runsInput(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return false
	}
	words := wordsOf(call.Args)
	for i, word := range words {
		name := shell.ProgramName(word.Text)
		// The text filters among the evaluators take their input as data.
		if code, _ := shell.CodeOf(name, words[i+1:]); code.From == shell.Stdin || shell.Among(name, evaluators) && !shell.Among(name, "awk gawk sed jq yq xargs") {
			return true
		}
	}
	return false
}
