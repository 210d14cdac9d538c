package taint

import (
	"errors"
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
	tree   *syntax.File
	tokens []token
	// raw are the bodies of the here-documents that the shell does not expand, in order.
	raw []expr.Expr
}

func (a *analysis) parseScript(text *model.Text, language model.Language) *parsedScript {
	p := &parsedScript{language: language, masked: text.Masked()}
	switch language {
	case model.JavaScript, model.Python:
		p.tokens = tokenize(p.masked, language)
	case model.Shell:
		p.tree = a.parseShell(p.masked, p.noteHeredoc)
	case model.PowerShell, model.Cmd:
	}
	return p
}

// maxTreeDepth bounds the recursion over a tree, which each link of a chain of && or elif deepens.
const maxTreeDepth = 2000

// parseShell shows each node to visit. It returns nil for a script that is not valid as it stands,
// and for one past a limit, which also ends the analysis.
func (a *analysis) parseShell(text string, visit func(syntax.Node)) *syntax.File {
	tree, err := shell.Syntax(text)
	if failure, ok := errors.AsType[*shell.Error](err); ok {
		if failure.Limit {
			a.work.Exhaust()
		}
		return nil
	}
	depth := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch {
		case node == nil:
			depth--
		case depth == maxTreeDepth:
			a.work.Exhaust()
			tree = nil
		case tree != nil:
			depth++
			a.noteConditions(node)
			visit(node)
		}
		return tree != nil
	})
	return tree
}

func (a *analysis) noteConditions(node syntax.Node) {
	var tested []*syntax.Stmt
	switch c := node.(type) {
	case *syntax.IfClause:
		tested = c.Cond
	case *syntax.WhileClause:
		tested = c.Cond
	case *syntax.BinaryCmd:
		tested = []*syntax.Stmt{c.X}
		if earlier, ok := c.X.Cmd.(*syntax.BinaryCmd); ok {
			tested = append(tested, earlier.Y)
		}
		if test, ok := c.Y.Cmd.(*syntax.TestClause); ok && c.Op == syntax.OrStmt {
			a.alternatives[test] = true
		}
	}
	for _, stmt := range tested {
		a.conditions[stmt] = true
	}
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
