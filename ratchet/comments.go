package ratchet

import (
	"fmt"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/internal/text/suggest"
)

func allowException(request allow.Request) Exception {
	e := Exception{Kind: Allow, Location: request.Location, Rule: finding.Selector(request.Rule), Target: request.Path, Reason: request.Reason}
	if request.Gitleaks {
		e.Kind, e.Rule = Gitleaks, finding.Selector(finding.Secret)
	}
	return e
}

// grant is a well-formed allow comment, and the finding that it excuses.
// When its rule did not run, the finding has no identity.
type grant struct {
	Exception
	finding finding.Finding
}

// applyComments returns the findings that no comment excuses, and what is wrong with the comments.
func (j *judgement) applyComments(findings []finding.Finding, comments []finding.Comment) []finding.Finding {
	requests := allow.ParseAll(comments)
	excused := make([]bool, len(findings))
	secrets := map[finding.Location]finding.Finding{}
	for i := 0; i < len(findings) && len(requests) > 0; i++ {
		if f := findings[i]; f.Rule.ID.Family() == finding.Secret {
			for _, line := range []finding.Location{lineKey(f.Path, f.Start), lineKey(f.Path, f.End)} {
				if f.Severity >= secrets[line].Severity {
					secrets[line] = f
				}
			}
		}
	}
	var left []finding.Finding
	requests = slices.DeleteFunc(requests, func(request allow.Request) bool {
		id := finding.Selector(request.Rule)
		refused := !j.permits(Allow, id) && j.rule(request.Rule) != nil
		if refused && j.scope.Covers(request.Path) {
			j.report(j.refusal(allowException(request), id))
		}
		return refused
	})
	for i, paired := range allow.Pair(requests, findings) {
		request := requests[i]
		secret := secrets[lineKey(request.Path, request.Start)]
		if paired != allow.Unpaired {
			excused[paired] = true
			j.grants = append(j.grants, grant{allowException(request), findings[paired]})
			j.Excused = append(j.Excused, Excused{Finding: findings[paired], By: new(allowException(request))})
		} else if rule, message := j.faultOf(request, secret.Rule); rule != nil && j.scope.Covers(request.Path) {
			fault := j.commentFault(request, rule, message)
			if request.Gitleaks { // Another tool's comment makes a warning no worse.
				fault.Severity = min(fault.Severity, secret.Severity)
			}
			left = append(left, fault)
		}
	}
	for i, f := range findings {
		if !excused[i] {
			left = append(left, f)
		}
	}
	slices.SortStableFunc(left, finding.Compare)
	return left
}

func (j *judgement) commentFault(request allow.Request, rule *finding.Rule, message string) finding.Finding {
	// The comment's text may hold a secret.
	f := problem(rule, request.Location, message, j.screen(request.Text))
	f.Known.KeyV1 = problem(rule, request.Location, message, request.Text).Identity
	if rule == unusedAllow && j.commentMayBeOutgrown(request) {
		j.lower(&f)
	}
	if rule == unusedAllow {
		j.needless(f, func(r *remover) *finding.Fix { return r.comment(request.Location, request.Rule) })
	}
	f.Severity = j.levels[rule.ID].apply(f.Severity)
	return f
}

func lineKey(path string, at finding.Position) finding.Location {
	return finding.Location{Path: path, Start: finding.Position{Line: at.Line}}
}

// faultOf says why a comment excused nothing. secret is the rule of a secret on its line.
func (j *judgement) faultOf(request allow.Request, secret *finding.Rule) (*finding.Rule, string) {
	if request.Gitleaks {
		if secret == nil {
			return nil, "" // It may still serve that tool.
		}
		return missingReason, fmt.Sprintf("gitleaks:allow gives no reason, so it excuses nothing; write instead: pawl:allow %s: REASON", secret.ID)
	}
	rule := j.rule(request.Rule)
	switch {
	case rule == nil:
		ids := make([]finding.RuleID, len(j.known))
		for i, known := range j.known {
			ids[i] = known.ID
		}
		return unknownRule, fmt.Sprintf("this allow comment names no known rule; write pawl:allow RULE: REASON (the nearest rule is %s)", suggest.Nearest(request.Rule, ids))
	case request.Reason == "":
		return missingReason, missingReason.Message
	case rule.ID.Family() == finding.Ratchet || j.canJudge(rule, request.Path):
		return unusedAllow, unusedAllow.Message
	}
	idle := finding.Finding{Rule: rule, Location: request.Location}
	j.grants = append(j.grants, grant{allowException(request), idle})
	return nil, ""
}

func (p *Policy) rule(id finding.RuleID) *finding.Rule {
	if i := slices.IndexFunc(p.known, func(rule *finding.Rule) bool { return rule.ID == id }); i >= 0 {
		return p.known[i]
	}
	return nil
}
