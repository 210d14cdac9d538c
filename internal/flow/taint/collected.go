package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
)

// weighCollected follows validators that gather their complaints, and then leave if there are any. For an arm that goes on,
// it notes the checks that have failed there. For one that leaves, it returns what the gathered checks vet in the other arm.
func (in *interpreter) weighCollected(branching *ir.Node, condition *value, goesOn bool) (vetted []fact) {
	if !goesOn {
		if !asksForAny(branching.Arg(0)) {
			return nil
		}
		for _, known := range in.run.collected {
			if findWord(in.textOf(branching.Arg(0)), known.condition, nil) {
				vetted = append(vetted, known.vetted...)
			}
		}
		return vetted
	}
	collector := collectorIn(branching.Arg(1))
	if collector == "" || len(in.run.collected) >= maxAlternatives {
		return nil
	}
	passed, _ := condition.shows(falsy)
	for _, f := range passed {
		if f.origin != nil && isOutside(f.origin.source) {
			vetted = addVetted(vetted, f.origin, f.safe)
		}
	}
	if len(vetted) > 0 {
		in.run.collected = append(in.run.collected, conditionalCheck{condition: collector, vetted: vetted})
	}
	return nil
}

// asksForAny reports whether a condition is true when there are any complaints, rather than none or some number of them.
func asksForAny(n *ir.Node) bool {
	isNothing := func(n *ir.Node) bool { return n != nil && (n.Op == ir.Nil || n.Op == ir.Number && n.Text == "0") }
	isAny := true
	for ; n != nil && n.Op == ir.Not; n = n.Arg(0) {
		isAny = !isAny
	}
	switch {
	case n == nil:
		return false
	case n.Op == ir.Equal:
		return !isAny && (isNothing(n.Arg(0)) || isNothing(n.Arg(1)))
	case n.Op == ir.Less:
		return isAny && isNothing(n.Arg(0))
	default:
		return isAny != hasAny(words(nameOf(n)), "valid", "ok", "empty")
	}
}

// collectorIn returns the name of the variable to which an arm's last statement adds something, or "".
func collectorIn(arm *ir.Node) string {
	n := lastStatement(arm)
	switch {
	case n == nil:
		return ""
	case n.Op == ir.Append:
		return nameOf(n.Arg(0))
	case n.Op == ir.Assign && n.Arg(0) != nil && n.Arg(0).Op == ir.Index:
		return nameOf(n.Arg(0))
	case n.Op == ir.Assign && n.Arg(1) != nil && n.Arg(1).Op == ir.Call && nameOf(n.Arg(1)) == "append":
		return nameOf(n.Arg(0))
	case n.Op == ir.Call && n.Arg(0) != nil && n.Arg(0).Op == ir.Field && slices.ContainsFunc(words(n.Arg(0).Text), adds):
		return nameOf(n.Arg(0).Arg(0))
	default:
		return ""
	}
}

func adds(verb string) bool { return verb == "add" || verb == "append" || verb == "push" }

func lastStatement(n *ir.Node) *ir.Node {
	for n != nil && (n.Op == ir.Block || n.Op == ir.Discard) && len(n.Args) > 0 {
		n = n.Args[len(n.Args)-1]
	}
	return n
}
