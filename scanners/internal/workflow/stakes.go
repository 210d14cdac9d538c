package workflow

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// gainsLittle reports whether an outsider who gets past the condition of these steps could at most have a label or a comment added.
func gainsLittle(steps []*model.Step) bool {
	for i, step := range steps {
		if verifiesDependabot(step) {
			return !slices.ContainsFunc(steps[i+1:], runsAfterFailure)
		}
		if !onlyAnnotates(step) {
			return false
		}
	}
	return len(steps) > 0
}

// verifiesDependabot recognises the action that fails the job unless Dependabot opened the pull request.
func verifiesDependabot(step *model.Step) bool {
	return step.Uses.Action == "dependabot/fetch-metadata" && step.With.Get("skip-verification") == nil && step.If == nil && !step.ContinueOnError
}

func runsAfterFailure(step *model.Step) bool {
	return ascii.ContainsAny(strings.ToLower(step.If.String()), "always(", "failure(", "cancelled(")
}

func onlyAnnotates(step *model.Step) bool {
	if step.Uses.Action != "actions/github-script" {
		return step.Uses.Action == "actions/labeler"
	}
	script := step.With.Get("script").String()
	calls := strings.Split(script, "github.")[1:]
	// A label can itself approve a change or start its tests.
	return len(calls) > 0 && !ascii.ContainsAny(strings.ToLower(script), "exec", "require(", "import(", "fetch(", "octokit",
		"merge", "approve", "lgtm", "safe", "trust", "ok-to", "deploy") &&
		!slices.ContainsFunc(calls, func(call string) bool {
			return !ascii.HasAnyPrefix(call, "rest.issues.addLabels(", "rest.issues.createComment(")
		})
}
