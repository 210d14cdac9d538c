package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// scenario is one way for a run to start. A workflow is analysed once for each, so that a
// condition needs no special reading as a gate: it is simply false for an outsider.
//
// The zero scenario is any event caused by anyone with write access. It finds what is
// fragile and not yet exploitable.
type scenario struct {
	// event is "" when it is not known.
	event string
	// actions are the activity types that can occur, or nil for any.
	actions []string
	// externallyTriggered is set when the actor is an outsider, and externallyAuthored when an outsider wrote
	// the issue, pull request or commit that the event is about.
	externallyTriggered, externallyAuthored bool
	// unlikely is set when the outsider would first have to add a workflow of their own.
	unlikely bool
	// namedBranch is set when the run that this one follows was on a branch that the workflow names.
	namedBranch bool
	// runEvents are the events by which an outsider can have started that run.
	runEvents []string
}

// privileged reports whether the run is known to get the repository's secrets and cache.
func (s scenario) privileged() bool {
	fromFork := s.externallyAuthored && strings.HasPrefix(s.event, "pull_request") && s.event != "pull_request_target"
	return s.event != "" && !fromFork
}

// reviewed reports whether a maintainer has accepted the very commit that the event names.
func (s scenario) reviewed() bool {
	return !s.externallyTriggered && s.actions != nil && !slices.ContainsFunc(s.actions, isOwnersAction)
}

// isOwnersAction reports whether the author of an issue or pull request can cause the activity.
func isOwnersAction(action string) bool {
	switch action {
	case "opened", "edited", "reopened", "synchronize", "ready_for_review", "converted_to_draft", "created", "answered":
		return true
	}
	return false
}

func scenariosOf(trigger model.Trigger, workflows func() []*model.File) []scenario {
	both := scenario{event: trigger.Event, actions: trigger.Types, externallyTriggered: true, externallyAuthored: true}
	byMaintainer, onMaintainers := both, both
	byMaintainer.externallyTriggered, onMaintainers.externallyAuthored = false, false

	switch trigger.Event {
	case "issues", "discussion", "pull_request", "pull_request_target":
		if trigger.Types == nil {
			both.actions = []string{"opened", "edited", "reopened", "synchronize", "closed", "created", "answered"}
		} else {
			both.actions = slices.DeleteFunc(slices.Clone(trigger.Types), func(action string) bool {
				return !isOwnersAction(action) && action != "closed"
			})
		}
		if len(both.actions) == 0 {
			return []scenario{byMaintainer}
		}
		return []scenario{both, byMaintainer}
	case "issue_comment", "discussion_comment", "pull_request_review", "pull_request_review_comment":
		return []scenario{both, onMaintainers, byMaintainer}
	case "workflow_run":
		both.namedBranch, byMaintainer.namedBranch = trigger.NamedBranches, trigger.NamedBranches
		// A fork can also bring a workflow of the same name, with any trigger.
		ownWorkflow := both
		ownWorkflow.unlikely, ownWorkflow.runEvents = true, externalEvents()
		events := externalEventsOf(trigger.Workflows, workflows())
		if len(events) == 0 {
			byMaintainer.unlikely, byMaintainer.runEvents = true, externalEvents()
			return []scenario{ownWorkflow, byMaintainer}
		}
		both.runEvents, byMaintainer.runEvents = events, events
		if len(events) == len(externalEvents()) {
			return []scenario{both, byMaintainer}
		}
		return []scenario{both, byMaintainer, ownWorkflow}
	case "commit_comment", "fork", "gollum", "watch":
		return []scenario{both}
	case "push", "merge_group":
		return []scenario{byMaintainer}
	default:
		return nil
	}
}

// externalEventsOf returns the events by which an outsider can start one of the named workflows.
// One that is not in the tree, or that follows another, is taken to have them all.
func externalEventsOf(names []string, workflows []*model.File) []string {
	return slices.DeleteFunc(externalEvents(), func(event string) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
			named := slices.DeleteFunc(slices.Clone(workflows), func(f *model.File) bool { return f.Name != name })
			return len(named) == 0 || slices.ContainsFunc(named, func(f *model.File) bool {
				return slices.ContainsFunc(f.Triggers, func(t model.Trigger) bool { return t.Event == "workflow_run" || t.Event == event })
			})
		})
	})
}

func externalEvents() []string {
	return []string{
		"pull_request", "pull_request_target", "pull_request_review", "pull_request_review_comment",
		"issues", "issue_comment", "discussion", "discussion_comment",
	}
}

// party is who chooses a part of the event.
type party uint8

const (
	absent party = iota
	trusted
	// insider is anyone with write access, or an outsider in a run that is not known to occur.
	insider
	external
)

// author says who wrote the named member of the event's payload.
func (s scenario) author(member string) party {
	supplied, byOutsider := false, s.externallyAuthored
	switch member {
	case "issue":
		supplied = strings.HasPrefix(s.event, "issue")
	case "pull_request", "number":
		supplied = strings.HasPrefix(s.event, "pull_request")
	case "discussion", "answer":
		supplied = strings.HasPrefix(s.event, "discussion")
	case "comment":
		supplied, byOutsider = strings.HasSuffix(s.event, "_comment"), s.externallyTriggered
	case "review":
		supplied, byOutsider = s.event == "pull_request_review", s.externallyTriggered
	case "sender", "changes":
		supplied, byOutsider = true, s.externallyTriggered
	case "commits", "head_commit":
		supplied = s.event == "push"
	case "pages":
		supplied = s.event == "gollum"
	case "forkee":
		supplied = s.event == "fork"
	case "workflow_run", "merge_group":
		supplied = s.event == member
	case "check_run", "check_suite", "release", "client_payload":
		if s.event == "" {
			return insider
		}
	default:
		return trusted
	}
	switch {
	case s.event == "" && !s.externallyTriggered:
		return insider
	case s.event != "" && !supplied:
		return absent
	case byOutsider:
		return external
	default:
		return trusted
	}
}
