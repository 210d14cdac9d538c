package js

import (
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/js/library"
	"github.com/pawl/pawl/internal/text/ascii"
)

// partInHandover finds events, and the members that middleware adds to a request.
func partInHandover(before, name, after string) flow.Handover {
	head := strings.TrimRight(ascii.TrimQualifier(before), "'\"`")
	isOnRequest := hasAnySuffix(before, "req.", "request.", "ctx.", "locals.", "ctx.state.", "req as any).", "c.var.", "c.get('", `c.get("`) && !library.IsRequestPart(name)
	_, source, _ := strings.Cut(after[:min(len(after), 80)], "} = ")
	source = source[:strings.IndexAny(source+";", "; \r\n")]
	switch {
	case hasAnySuffix(head, ".emit(", "c.set("), isOnRequest && strings.HasPrefix(after, " = "):
		return flow.Leaves
	case isOnRequest, hasAnySuffix(head, ".on(", ".once(", ".addListener("):
		return flow.Takes
	case hasAnySuffix(before, "{ ", ", ") && (source == "req" || source == "res.locals" || source == "ctx.state") && !library.IsRequestPart(name):
		return flow.Takes
	default:
		return 0
	}
}
