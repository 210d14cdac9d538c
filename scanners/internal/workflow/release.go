package workflow

import (
	"slices"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// releaseEvents lists the events under which the file runs for a tag.
func (c *check) releaseEvents() (events []string) {
	for _, t := range c.file.Triggers {
		if t.Event == "release" || t.Event == "push" && (t.Tags || !t.Branches) {
			events = append(events, t.Event)
		}
	}
	return events
}

// mayHoldOnRelease reports whether a condition or a switch can be true in a run for a tag,
// and holdsOnRelease whether it is known to be.
func (c *check) mayHoldOnRelease(text *model.Text) bool {
	whole, ok := text.Whole()
	return ok && slices.ContainsFunc(c.releaseEvents(), func(event string) bool { return canBe(true, whole.Node, event) })
}

func (c *check) holdsOnRelease(text *model.Text) bool {
	whole, ok := text.Whole()
	return ok && slices.ContainsFunc(c.releaseEvents(), func(event string) bool { return !canBe(false, whole.Node, event) })
}

// canBe reports whether the expression can have the wanted truth when the event is for a tag.
func canBe(want bool, node actionlint.ExprNode, event string) bool {
	switch n := node.(type) {
	case *actionlint.BoolNode:
		return n.Value == want
	case *actionlint.StringNode:
		return (n.Value != "" && n.Value != "false") == want
	case *actionlint.NotOpNode:
		return canBe(!want, n.Operand, event)
	case *actionlint.LogicalOpNode:
		if (n.Kind == and) == want {
			return canBe(want, n.Left, event) && canBe(want, n.Right, event)
		}
		return canBe(want, n.Left, event) || canBe(want, n.Right, event)
	case *actionlint.CompareOpNode:
		if !n.Kind.IsEqualityOp() {
			return true
		}
		wantsEqual := want == (n.Kind == actionlint.CompareOpNodeKindEq)
		switch path, text := comparison(n, n.Kind); {
		case path == "github.event_name":
			return (text == event) == wantsEqual
		case path == "github.ref_type":
			return (text == "tag") == wantsEqual
		case path == "github.ref" && strings.HasPrefix(text, "refs/heads/"):
			return !wantsEqual
		}
	}
	if name, args := expr.Call(node); (name == "startswith" || name == "contains") && len(args) == 2 && strings.HasSuffix(expr.Path(args[0]), ".ref") {
		if part, _ := expr.Literal(args[1]); ascii.ContainsAny(part, "tags", "heads") {
			return strings.Contains(part, "tags") == want
		}
	}
	return true
}
