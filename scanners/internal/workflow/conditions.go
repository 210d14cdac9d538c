package workflow

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/taint"
)

//go:embed doc/constant-condition.md
var constantConditionDoc string

var constantCondition = &finding.Rule{
	ID:       "workflow/constant-condition",
	Severity: finding.Error,
	Message:  "text outside the braces makes this condition a string, which is always true; remove the braces",
	Doc:      constantConditionDoc,
	CWE:      571,
}

//go:embed doc/spoofable-condition.md
var spoofableConditionDoc string

var spoofableCondition = &finding.Rule{
	ID:       "workflow/spoofable-condition",
	Severity: finding.Error,
	Message:  "an outsider can make this bot the actor of their own pull request; test github.event.pull_request.user.login",
	Doc:      spoofableConditionDoc,
	CWE:      290,
}

const (
	and = actionlint.LogicalOpNodeKindAnd
	or  = actionlint.LogicalOpNodeKindOr
)

// guarded is what a condition stands in front of.
type guarded struct {
	steps []*model.Step
	// authorKnown is set when another test has made sure of the pull request's author.
	authorKnown bool
}

func (c *check) conditions() {
	for _, step := range c.file.Steps {
		c.condition(step.If, guarded{steps: []*model.Step{step}})
	}
	for _, job := range c.file.Jobs {
		c.condition(job.If, guarded{steps: job.Steps})
		whole, ok := job.If.Whole()
		authorKnown := ok && testsAuthor(whole.Node)
		for _, step := range job.Steps {
			c.condition(step.If, guarded{steps: []*model.Step{step}, authorKnown: authorKnown})
		}
	}
}

func (c *check) condition(text *model.Text, g guarded) {
	if text == nil || len(text.Exprs) == 0 {
		return
	}
	whole, ok := text.Whole()
	switch {
	case !ok && strings.TrimSpace(text.Masked()) == strings.Repeat("_", text.Exprs[0].End-text.Exprs[0].Start):
		c.reportAs(constantCondition, text.Place(), 0,
			"white space outside the braces makes this condition a string, which is always true; remove the braces")
	case !ok:
		c.report(constantCondition, text.Place())
	case isPhrase(whole.Node):
		c.reportAs(constantCondition, text.Place(), 0, "this condition is a string, which is always true; write the test outside quotes")
	case isTautology(whole.Node):
		c.reportAs(constantCondition, text.Place(), 0,
			"one side of this || is true whatever happens; compare each alternative in full, and join exclusions with &&")
	default:
		c.spoofing(whole.Node, text.Place(), g)
	}
}

// isPhrase finds a test that is written inside a string, or inside the pattern of format.
func isPhrase(node actionlint.ExprNode) bool {
	if name, args := expr.Call(node); name == "format" && len(args) > 0 {
		pattern, _ := expr.Literal(args[0])
		return strings.Trim(pattern, "{}0123456789") != ""
	}
	text, _ := expr.Literal(node)
	return text != "" && text != "true"
}

// isTautology finds a == 'x' || 'y' and a != 'x' || a != 'y', alone or as a term of &&.
// A plain true is left alone: its author can see what it does.
func isTautology(node actionlint.ExprNode) bool {
	return slices.ContainsFunc(expr.Operands(node, and), func(term actionlint.ExprNode) bool {
		alternatives := expr.Operands(term, or)
		excluded := map[string]string{}
		for _, alternative := range alternatives {
			if text, ok := expr.Literal(alternative); ok && text != "" && len(alternatives) > 1 {
				return true
			}
			if path, text := comparison(alternative, actionlint.CompareOpNodeKindNotEq); path != "" && text != "" {
				if other, ok := excluded[path]; ok && other != text {
					return true
				}
				excluded[path] = text
			}
		}
		return false
	})
}

// comparison returns the context and the lower-case literal that the node compares, in either order.
func comparison(node actionlint.ExprNode, kind actionlint.CompareOpNodeKind) (path, text string) {
	if op, ok := node.(*actionlint.CompareOpNode); ok && op.Kind == kind {
		if text, ok := expr.Literal(op.Right); ok {
			return expr.Path(op.Left), strings.ToLower(text)
		}
		if text, ok := expr.Literal(op.Left); ok {
			return expr.Path(op.Right), strings.ToLower(text)
		}
	}
	return "", ""
}

// testsAuthor reports whether the condition holds only for a known author, or for a branch of this repository.
func testsAuthor(node actionlint.ExprNode) bool {
	return slices.ContainsFunc(expr.Operands(node, and), func(term actionlint.ExprNode) bool {
		op, ok := term.(*actionlint.CompareOpNode)
		return ok && op.Kind == actionlint.CompareOpNodeKindEq &&
			ascii.ContainsAny(expr.Path(op.Left)+" "+expr.Path(op.Right), "pull_request.user.", ".head.repo.full_name", ".head_repository.full_name")
	})
}

// admitsForks reports whether one alternative lets every fork in, so that no other is a guard.
func admitsForks(node actionlint.ExprNode) bool {
	return slices.ContainsFunc(expr.Operands(node, or), func(term actionlint.ExprNode) bool {
		op, ok := term.(*actionlint.CompareOpNode)
		return ok && op.Kind == actionlint.CompareOpNodeKindNotEq &&
			ascii.ContainsAny(expr.Path(op.Left)+" "+expr.Path(op.Right), ".head.repo.full_name", ".head_repository.full_name")
	})
}

// trustsBot finds a test that the actor is a bot that outsiders can summon: by login, by id or in a list.
func trustsBot(node actionlint.ExprNode) bool {
	if name, args := expr.Call(node); name == "contains" && len(args) == 2 && isActor(expr.Path(args[1])) {
		if name, args = expr.Call(args[0]); name == "fromjson" && len(args) == 1 {
			list, _ := expr.Literal(args[0])
			return slices.ContainsFunc(strings.Split(strings.ToLower(list), `"`), taint.IsSummonableBot)
		}
	}
	const dependabotID, renovateID = "49699333", "29139614"
	path, who := comparison(node, actionlint.CompareOpNodeKindEq)
	return isActor(path) && taint.IsSummonableBot(who) || path == "github.actor_id" && (who == dependabotID || who == renovateID)
}

// spoofing looks at the tests that let a run in. A negated test only keeps someone out.
func (c *check) spoofing(node actionlint.ExprNode, at model.Place, g guarded) {
	if op, ok := node.(*actionlint.LogicalOpNode); ok {
		g.authorKnown = g.authorKnown || op.Kind == and && testsAuthor(node) || op.Kind == or && admitsForks(node)
		for _, term := range expr.Operands(node, op.Kind) {
			c.spoofing(term, at, g)
		}
		return
	}
	severity, matters := finding.Warning, !gainsLittle(g.steps)
	if matters && c.hasTrigger("pull_request_target", "workflow_run") {
		severity = finding.Error
	}
	if trustsBot(node) {
		if !g.authorKnown && c.hasTrigger("pull_request_target", "workflow_run", "pull_request", "workflow_call") {
			// A fork's run under pull_request has no secrets and a token that only reads, whoever its actor is.
			isAdvice := !c.hasTrigger("pull_request_target", "workflow_run", "workflow_call")
			c.emit(scan.Diagnostic{Rule: spoofableCondition, Severity: severity, Pedantic: isAdvice}, at, nil)
		}
		return
	}
	name, args := expr.Call(node)
	if len(args) != 2 || g.authorKnown || name != "contains" && name != "startswith" && name != "endswith" {
		return
	}
	if matters && c.hasTrigger("issue_comment", "issues") {
		severity = finding.Error
	}
	_, inString := expr.Literal(args[0])
	part, _ := expr.Literal(args[1])
	switch subject := expr.Path(args[1]); {
	case inString && (isLogin(subject) || isRef(subject)):
		if isRef(subject) && subject != "github.head_ref" {
			severity = finding.Warning // Only someone with write access can name such a ref.
		}
		c.reportAs(spoofableCondition, at, severity,
			"any name that is a part of this string passes the test; give contains a list, made with fromJSON")
	case isLogin(expr.Path(args[0])) && part != "" && !strings.Contains(part, "["):
		c.reportAs(spoofableCondition, at, severity,
			"anyone can register a login that passes this test; compare the whole login with ==")
	}
}

// hasTrigger reports whether one of the events can start the file. An action can run under any.
func (c *check) hasTrigger(events ...string) bool {
	return slices.ContainsFunc(events, func(event string) bool {
		return c.file.Trigger(event) != nil || c.file.IsAction && event == "workflow_call"
	})
}

func isActor(path string) bool {
	return path == "github.actor" || path == "github.triggering_actor" || path == "github.event.sender.login" ||
		strings.HasSuffix(path, "actor.login")
}

func isLogin(path string) bool { return isActor(path) || strings.HasSuffix(path, ".user.login") }

func isRef(path string) bool {
	return slices.Contains([]string{"github.ref", "github.ref_name", "github.head_ref", "github.base_ref"}, path)
}
