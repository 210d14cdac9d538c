// Package workflow has the rules for GitHub Actions workflows and actions, and for GitLab pipelines.
// It may import its own subpackages and what the scanners share, but no other rule family.
package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/rewrite"
)

// Scanners are the scanners of the workflow family.
var Scanners = []*scan.Scanner{{
	Name: "workflow",
	Rules: []*finding.Rule{
		scriptInjection, envInjection, forkCode, artifactCode, agentFlow,
		unpinnedAction, misspeltAction, downloadExecuted, constantCondition, spoofableCondition,
		allSecrets, unmaskedSecret, insecureCommands, releaseCache,
		broadPermissions, persistedCredentials, selfHostedRunner,
	},
	Wants:      wants,
	MaxSize:    model.MaxSize,
	Dependents: dependents,
	Follows:    func(name string, _ *scan.Settings) bool { return isOurs(name) },
	WorthFollowing: func(_ *scan.Tree, changed []string) bool {
		return slices.ContainsFunc(changed, model.MayBeScript) || origin.DependsOn(changed)
	},
	Run: run,
}, gitLabScanner}

// maxFindings bounds the time spent on finding places in one file.
const maxFindings = 2000

func isOurs(name string) bool { return model.IsWorkflowPath(name) || model.IsActionPath(name) }

func wants(file *scan.File, _ *scan.Settings) scan.Interest {
	if isOurs(file.Path) {
		return scan.Always
	}
	return scan.Never
}

// dependents follows calls in both directions, as a caller's data can end in its callee and
// a callee's outputs in its caller.
func dependents(tree *scan.Tree, changed []string) []string {
	var names []string
	for _, name := range changed {
		if !isOurs(name) {
			continue
		}
		repo := sharedProject(tree).repo
		for _, related := range append(repo.Callers(name), name) {
			names = append(append(names, related), repo.Callees(related)...)
		}
		for _, workflow := range repo.Workflows(name) {
			if workflow.Trigger("workflow_run") != nil && model.IsWorkflowPath(name) {
				names = append(names, workflow.Source.Path)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// check is one pass over a parsed file.
type check struct {
	pass     *scan.Pass
	file     *model.File
	repo     *model.Repo
	reported int
	// leaked holds the checkouts whose token is uploaded.
	leaked map[model.Place]bool
	// accounts are those that the file compares its own repository with, once they are needed.
	accounts map[string]bool
	fixes    rewrite.Fixer
}

func run(pass *scan.Pass) error {
	project := projectOf(pass)
	file, err := project.repo.Load(pass.File.Path)
	if file == nil {
		return err
	}
	c := &check{pass: pass, file: file, repo: project.repo, leaked: map[model.Place]bool{}}
	err = cmp.Or(c.flows(project), c.unclosedExpression(), c.downloads())
	c.pins()
	c.misspeltOwners()
	c.conditions()
	c.secrets()
	c.releaseCaches()
	c.hardening()
	if c.reported > maxFindings {
		return scan.OverLimit(0, "findings", maxFindings)
	}
	return err
}

// unclosedExpression finds a script that GitHub would refuse, and whose rest was therefore not read as expressions.
func (c *check) unclosedExpression() error {
	for _, step := range c.file.AllSteps() {
		if step.Run == nil {
			continue
		}
		read := 0
		if n := len(step.Run.Exprs); n > 0 {
			read = step.Run.Exprs[n-1].End
		}
		if i := strings.Index(step.Run.String()[read:], "${{"); i >= 0 {
			return scan.Unparsable(step.Run.At(read+i, read+i+1).Span().Start, "an expression has no closing braces")
		}
	}
	return nil
}

// emit reports a diagnostic at a place. complete, if not nil, adds to it once it is known to be wanted.
func (c *check) emit(d scan.Diagnostic, at model.Place, complete func(*scan.Diagnostic)) {
	if !c.pass.Enabled(d.Rule) {
		return
	}
	if c.reported++; c.reported > maxFindings {
		return
	}
	d.Span, d.File = at.Span(), c.companion(at)
	if isFixture(c.repo, at.Text.File) {
		d.Severity = finding.Warning
	}
	if complete != nil {
		complete(&d)
	}
	c.pass.Emit(d)
}

func (c *check) report(rule *finding.Rule, at model.Place) {
	c.emit(scan.Diagnostic{Rule: rule}, at, nil)
}

func (c *check) reportAs(rule *finding.Rule, at model.Place, severity finding.Severity, message string) {
	c.emit(scan.Diagnostic{Rule: rule, Severity: severity, Message: message}, at, nil)
}

// companion returns the file of a place, or nil if that is the pass's own.
func (c *check) companion(at model.Place) *scan.File {
	if at.Text.File == c.file {
		return nil
	}
	return at.Text.File.Source
}
