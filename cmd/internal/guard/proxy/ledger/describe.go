package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/flow"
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
	case flow.Allowed:
		return fmt.Sprintf("%s (%s) allowed on a clean connection", e.Tool, e.SinkClass)
	case flow.AllowedByAuthorMatch:
		outcome = "allowed as a reply to " + e.MatchedAuthor
	case flow.AllowedByDestination:
		outcome = "allowed to trusted destinations"
	default:
	}
	return fmt.Sprintf("%s (%s) %s after %s", e.Tool, e.SinkClass, outcome, NameSources(e.TaintedBy, e.TaintCount))
}

// NameSources lists the named sources of taint, and counts the others.
func NameSources(named []string, count int) string {
	text := strings.Join(named, ", ")
	if count > len(named) {
		text += fmt.Sprintf(" and %d more", count-len(named))
	}
	return text
}
