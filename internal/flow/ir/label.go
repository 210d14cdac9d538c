package ir

// Labelled returns a statement as one that BreakLabel leaves and, if it ends in a loop, whose round ContinueLabel ends.
func Labelled(label string, statement *Node) *Node {
	if statement == nil {
		return nil
	}
	loop := statement
	if loop.Op == Block && len(loop.Args) > 0 {
		loop = loop.Args[len(loop.Args)-1]
	}
	if loop != nil && loop.Op == Loop {
		condition := 0
		if first := loop.Arg(0); first != nil && first.Op == If && first.Arg(1) != nil && first.Arg(1).Op == Break {
			condition = 1
		}
		loop.Args = append(loop.Args[:condition:condition], NewText(Switch, loop.Span, "continue "+label, loop.Args[condition:]...))
	}
	return NewText(Switch, statement.Span, label, statement)
}

// BreakLabel returns "break label".
func BreakLabel(at Span, label string) *Node { return NewText(Break, at, label) }

// ContinueLabel returns "continue label".
func ContinueLabel(at Span, label string) *Node { return NewText(Break, at, "continue "+label) }
