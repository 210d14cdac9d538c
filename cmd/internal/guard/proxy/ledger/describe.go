package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/policy"
)

// Describe says in one phrase what the entry records. The text is not escaped.
func (e Entry) Describe() string {
	var text string
	switch e.Kind {
	case Call:
		text = e.Tool
		if e.Decision == Deny {
			text += " DENIED"
		}
	case Taint:
		text = fmt.Sprintf("untrusted data from %s, %s", e.Server, e.cause())
	case Flow:
		text = e.describeFlow()
	case Approval:
		text = fmt.Sprintf("no grant for %s, %s", e.SinkClass, e.cause())
		if e.Granted != nil && *e.Granted {
			text = fmt.Sprintf("grant spent on %s, %s", e.SinkClass, e.cause())
		}
	case Metadata:
		text = fmt.Sprintf("%s %s of %s", e.Event, cmp.Or(e.Tool, "every tool"), e.Server)
	case Profile:
		text = fmt.Sprintf("%s DENIED by its profile, %s", e.Tool, e.cause())
	case Checkpoint:
		return "signed by " + e.Key
	default:
		return e.Detail
	}
	for _, note := range []string{e.Reason, e.Detail} {
		if note != "" {
			text += ": " + note
		}
	}
	return text
}

func (e Entry) cause() string {
	if e.CausedByCall == nil {
		return "an unknown call"
	}
	return fmt.Sprint("call ", *e.CausedByCall)
}

func (e Entry) describeFlow() string {
	outcome := strings.ToUpper(string(e.Outcome))
	switch e.Outcome {
	case policy.Allowed:
		return fmt.Sprintf("%s (%s) allowed on a clean connection", e.Tool, e.SinkClass)
	case policy.AllowedByAuthorMatch:
		outcome = "allowed as a reply to " + e.MatchedAuthor
	case policy.AllowedByDestination:
		outcome = "allowed to trusted destinations"
	case policy.AllowedByUser:
		outcome = "allowed to what the user typed"
	case policy.AllowedByAddressList:
		outcome = "allowed to listed addresses"
	case policy.AllowedByLink:
		outcome = "allowed as a choice among links"
	case policy.AllowedAsPrivate:
		outcome = "allowed into what is shared with nobody"
	default:
	}
	text := fmt.Sprintf("%s (%s) %s after %s", e.Tool, e.SinkClass, outcome, e.sources())
	if len(e.Carries) > 0 {
		text += ", with text from " + strings.Join(e.Carries, ", ")
	}
	return text
}

// Grounds says why a flow entry's call was stopped. It names the sources, and nothing that they said.
func (e Entry) Grounds() string {
	text := "this connection has read untrusted data from " + e.sources()
	if e.Reason != "" {
		text += "; no exemption holds (" + e.Reason + ")"
	}
	if len(e.Carries) == 0 {
		return text + ". No text of an earlier result was recognised in its arguments, though they may reword one."
	}
	return text + ". Its arguments carry text from " + strings.Join(e.Carries, ", ") + "."
}

// sources lists the named sources of taint, and counts the others.
func (e Entry) sources() string {
	text := strings.Join(e.TaintedBy, ", ")
	if e.TaintCount > len(e.TaintedBy) {
		text += fmt.Sprintf(" and %d more", e.TaintCount-len(e.TaintedBy))
	}
	return text
}
