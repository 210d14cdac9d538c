package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// noteIdentity remembers that a script has looked at who the outsider is.
func (t *task) noteIdentity(v value) {
	t.sawLogin = t.sawLogin || v.isOutsider()
	t.sawAuthor = t.sawAuthor || !v.isOutsider() &&
		(v.context == "github.event.issue.user.login" || v.context == "github.event.pull_request.user.login")
	t.sawAssociation = t.sawAssociation || v.role == association
}

// applyAccessCheck trusts a script that looks up the outsider's permission to act on it: to
// fail if it can, and to refuse in its outputs.
func (t *task) applyAccessCheck(script string) {
	comparesRank := t.sawAssociation && ascii.ContainsAny(script, "OWNER", "MEMBER", "COLLABORATOR")
	if comparesRank || t.asksForPermission(script) {
		t.fails = t.fails || ascii.ContainsAny(script, "exit 1", "exit(1)", "setFailed", "throw ")
		t.refuse()
	}
}

// asksForPermission reports whether the code asks GitHub what the outsider, and nobody else, may do.
func (t *task) asksForPermission(code string) bool {
	return (t.externallyTriggered && !t.sawAuthor || t.sawLogin) && ascii.ContainsAny(code, "getCollaboratorPermissionLevel", "checkCollaborator",
		"checkMembershipForUser", "getMembershipForUser", "/collaborators/", "/memberships/", "/members/")
}

// report only warns of what a script does after it has had the chance to turn the outsider away.
func (t *task) report(flow Flow, u taint, sink Hop) {
	flow.Exploitable = flow.Exploitable && !t.mayHaveRefused
	t.run.report(flow, u, sink)
}

// refuse makes each output of the step that is not the outsider's own text a refusal.
func (t *task) refuse() {
	t.outputs.role = refusal
	for name, v := range t.outputs.fields {
		if len(v.taints) == 0 {
			delete(t.outputs.fields, name)
		}
	}
}

// useAccessCheck handles the actions whose job is to check the actor's permission.
func (t *task) useAccessCheck(action string) bool {
	var fails bool
	switch action {
	case "actions-cool/check-user-permission":
		fails = t.input("error-if-missing").text == "true"
	case "tspascoal/get-user-teams-membership", "github/command", "github/branch-deploy", "scherermichael-oss/action-has-permission":
	case "lannonbr/repo-permission-check-action", "prince-chrismc/check-actor-permissions-action",
		"sushichop/action-repository-permission", "xt0rted/slash-command-action":
		fails = true
	default:
		return false
	}
	admitsReaders := slices.ContainsFunc(t.step.With, func(input model.Var) bool {
		return input.Value.String() == "read" || input.Value.String() == "none"
	})
	if !admitsReaders && (t.externallyTriggered || t.input("username").isOutsider()) {
		t.fails = fails
		t.refuse()
	}
	return true
}
