package taint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// parsedScript is what does not change from one scenario to the next.
type parsedScript struct {
	language model.Language
	// masked is the script with each expression replaced by a word of the same length.
	masked string
	// tree is nil unless the script is valid Bash.
	tree    *syntax.File
	tooDeep bool
	tokens  []token
	// raw are the bodies of the here-documents that the shell does not expand, in order.
	raw []expr.Expr
}

func parseScript(text *model.Text, language model.Language) *parsedScript {
	p := &parsedScript{language: language, masked: text.Masked()}
	switch language {
	case model.JavaScript, model.Python:
		p.tokens = tokenize(p.masked, language)
	case model.Shell:
		p.parseBash()
	case model.PowerShell, model.Cmd:
	}
	return p
}

// parseShell returns nil for a script that is not valid as it stands.
func parseShell(text string) *syntax.File {
	tree, err := shell.Syntax(text)
	if err != nil {
		return nil
	}
	return tree
}

// maxTreeDepth bounds the recursion over a tree, which each link of a chain of && or elif deepens.
const maxTreeDepth = 2000

func (p *parsedScript) parseBash() {
	if p.tree = parseShell(p.masked); p.tree == nil {
		return
	}
	if p.tooDeep = !walk(p.tree, p.noteHeredoc); p.tooDeep {
		p.tree = nil
	}
}

// walk visits the tree, and reports whether all of it is within maxTreeDepth.
func walk(tree *syntax.File, visit func(syntax.Node)) bool {
	depth, complete := 0, true
	syntax.Walk(tree, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		if complete = complete && depth < maxTreeDepth; complete {
			depth++
			visit(node)
		}
		return complete
	})
	return complete
}

func (p *parsedScript) noteHeredoc(node syntax.Node) {
	if r, ok := node.(*syntax.Redirect); ok && r.Hdoc != nil && strings.ContainsAny(p.masked[start(r.Word):end(r.Word)], `'"\`) {
		p.raw = append(p.raw, expr.Expr{Start: start(r.Hdoc), End: end(r.Hdoc)})
	}
}

// takesJSON reports whether JSON pasted at the offset stays data.
func (p *parsedScript) takesJSON(offset int) bool {
	if p.tokens != nil {
		i, _ := slices.BinarySearchFunc(p.tokens, offset, func(t token, offset int) int { return t.start - offset })
		return i < len(p.tokens) && p.tokens[i].start == offset && p.tokens[i].kind == nameToken
	}
	i, _ := slices.BinarySearchFunc(p.raw, offset, endsAfter)
	return i < len(p.raw) && p.raw[i].Start <= offset
}

func endsAfter(x expr.Expr, offset int) int {
	if x.End > offset {
		return 1
	}
	return -1
}

func start(node syntax.Node) int { return int(node.Pos().Offset()) }

func end(node syntax.Node) int { return int(node.End().Offset()) }
