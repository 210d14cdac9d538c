package python

import (
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/python/library"
	"github.com/pawl/pawl/internal/text/ascii"
)

// partInHandover finds queues, context variables, and the members that middleware adds to a request or to Flask's g.
func partInHandover(before, name, after string) flow.Handover {
	owner := before[len(ascii.TrimQualifier(before)):]
	isOnRequest := (owner == "g." || owner == "flask.g." || strings.HasSuffix(owner, "request.") || strings.HasSuffix(owner, "request.state.")) &&
		!library.IsRequestInput(name) && name != "state" && name != "method"
	switch {
	case isOnRequest && strings.HasPrefix(after, " = "), ascii.HasAnyPrefix(after, ".put(", ".put_nowait(", ".set("):
		return flow.Leaves
	case isOnRequest:
		return flow.Takes
	case ascii.HasAnyPrefix(after, ".get()", ".get_nowait()", ".get(timeout", ".get(block"):
		return flow.TakesNearby
	default:
		return 0
	}
}
