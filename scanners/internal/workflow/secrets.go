package workflow

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

//go:embed doc/all-secrets.md
var allSecretsDoc string

var allSecrets = &finding.Rule{
	ID:       "workflow/all-secrets",
	Severity: finding.Error,
	Message:  "this hands over every secret of the repository and its organisation; name the ones that are needed",
	Doc:      allSecretsDoc,
	CWE:      200,
}

//go:embed doc/unmasked-secret.md
var unmaskedSecretDoc string

var unmaskedSecret = &finding.Rule{
	ID:       "workflow/unmasked-secret",
	Severity: finding.Warning,
	Message:  "the parts of a secret are not masked in logs; store each part as a secret of its own",
	Doc:      unmaskedSecretDoc,
	CWE:      532,
}

//go:embed doc/insecure-commands.md
var insecureCommandsDoc string

var insecureCommands = &finding.Rule{
	ID:       "workflow/insecure-commands",
	Severity: finding.Error,
	Message:  "this lets any line in the log set variables and PATH; remove it, and write to GITHUB_ENV",
	Doc:      insecureCommandsDoc,
	CWE:      74,
}

func (c *check) secrets() {
	for _, text := range c.file.Texts {
		for _, x := range text.Exprs {
			if expr.Any(x.Node, isWholeContext) {
				c.report(allSecrets, text.At(x.Start, x.End))
			}
			if expr.Any(x.Node, parsesSecret) {
				c.report(unmaskedSecret, text.At(x.Start, x.End))
			}
		}
	}
	c.insecureCommands(c.file.Env)
	for _, step := range c.file.AllSteps() {
		c.insecureCommands(step.Env)
	}
	for _, job := range c.file.Jobs {
		c.insecureCommands(job.Env)
		// A local workflow is reviewed with its caller, and could read the secrets by itself.
		if job.Inherit != nil && job.Uses.Action != "" {
			c.emit(scan.Diagnostic{
				Rule: allSecrets, Severity: finding.Warning, Key: job.Uses.Action, Pedantic: c.owns(job.Uses.Owner()),
				Message: "a workflow in another repository gets every secret; name the ones that it needs",
			}, job.Inherit.Place(), nil)
		}
		for _, container := range job.Containers {
			c.insecureCommands(container.Env)
		}
	}
}

// isWholeContext finds secrets as a value of its own, or filtered with "*". An index picks one secret.
func isWholeContext(node, parent actionlint.ExprNode) bool {
	if variable, ok := node.(*actionlint.VariableNode); !ok || variable.Name != "secrets" {
		return false
	}
	switch parent.(type) {
	case nil, *actionlint.FuncCallNode, *actionlint.ArrayDerefNode:
		return true
	default:
		return false
	}
}

func parsesSecret(node, _ actionlint.ExprNode) bool {
	name, args := expr.Call(node)
	return name == "fromjson" && slices.ContainsFunc(args, func(arg actionlint.ExprNode) bool {
		return strings.HasPrefix(expr.Path(arg), "secrets.")
	})
}

func (c *check) insecureCommands(env model.Vars) {
	for _, entry := range env {
		if entry.Name == "actions_allow_unsecure_commands" && strings.EqualFold(entry.Value.String(), "true") {
			c.report(insecureCommands, entry.Key.Place())
		}
	}
}
