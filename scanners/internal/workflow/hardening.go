package workflow

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

//go:embed doc/broad-permissions.md
var broadPermissionsDoc string

var broadPermissions = &finding.Rule{
	ID:       "workflow/broad-permissions",
	Severity: finding.Warning,
	Message:  "this job's token has the repository's default permissions; list the ones that it needs",
	Doc:      broadPermissionsDoc,
	CWE:      250,
	Pedantic: true,
}

//go:embed doc/persisted-credentials.md
var persistedCredentialsDoc string

var persistedCredentials = &finding.Rule{
	ID:       "workflow/persisted-credentials",
	Severity: finding.Warning,
	Message:  "the token that this checkout stores is uploaded in an artifact; set persist-credentials: false",
	Doc:      persistedCredentialsDoc,
	CWE:      522,
}

//go:embed doc/self-hosted-runner.md
var selfHostedRunnerDoc string

var selfHostedRunner = &finding.Rule{
	ID:       "workflow/self-hosted-runner",
	Severity: finding.Warning,
	Message:  "a fork's pull request can run on your own machine; use a hosted runner, or one that is made anew for each job",
	Doc:      selfHostedRunnerDoc,
	CWE:      668,
	Pedantic: true,
}

func (c *check) hardening() {
	c.permissions(c.file.Permissions, len(c.file.Jobs) > 1)
	for _, job := range c.file.Jobs {
		c.permissions(job.Permissions, false)
		// A workflow that is only ever called gets its caller's permissions.
		if job.Permissions == nil && c.file.Permissions == nil &&
			slices.ContainsFunc(c.file.Triggers, func(t model.Trigger) bool { return t.Event != "workflow_call" }) {
			c.report(broadPermissions, job.Key.Place())
		}
		for _, label := range job.RunsOn {
			if label.String() == "self-hosted" && c.hasTrigger("pull_request", "pull_request_target") {
				c.report(selfHostedRunner, label.Place())
			}
		}
	}
	for _, step := range c.file.AllSteps() {
		if step.Uses.Action == "actions/checkout" && step.With.Get("persist-credentials") == nil && !c.leaked[step.Uses.Name()] {
			c.emit(scan.Diagnostic{
				Rule: persistedCredentials, Pedantic: true,
				Message: "the checkout leaves the token on the disk for every later step; set persist-credentials: false",
			}, step.Uses.Name(), nil)
		}
	}
}

func (c *check) permissions(permissions *model.Permissions, shared bool) {
	if permissions == nil {
		return
	}
	if strings.EqualFold(permissions.All.String(), "write-all") {
		c.reportAs(broadPermissions, permissions.All.Place(), 0, "the token can write to everything; list the permissions that are needed")
	}
	for _, scope := range permissions.Scopes {
		if shared && scope.Value.String() == "write" {
			c.reportAs(broadPermissions, scope.Key.Place(), 0, "every job gets this write permission; move it to the jobs that need it")
		}
	}
}
