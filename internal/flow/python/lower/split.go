package lower

import (
	"strconv"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
)

// limitedSplit lowers a split that stops early to the list of its pieces, and returns nil for any other call. Only
// the piece after the last separator is free of separators, and such a split does not get that far, unless it starts at the end.
func (l *lowerer) limitedSplit(n *py.Node) *ir.Node {
	const mostCuts = 8
	at, callee, separator := span(n), n.X, argument(n, 0, "sep")
	isCharacter := separator.Is(py.String) && len(separator.Text) == 1 && separator.Text != " " || lastName(separator) == "sep"
	if !callee.Is(py.Attribute) || !isCharacter {
		return nil
	}
	var places []int
	switch limit := argument(n, 1, "maxsplit"); {
	case callee.Text == "partition":
		places = []int{0, 1, 2}
	case callee.Text == "rpartition":
		places = []int{0, 1, -1}
	case callee.Text == "split" && limit != nil && limit.Kind != py.Unary: // -1 is no limit
		cuts, _ := strconv.Atoi(limit.Text)
		for place := range min(max(cuts, 1), mostCuts) + 1 {
			places = append(places, place)
		}
	default:
		return nil
	}
	all, pieces := l.Temp(at), ir.New(ir.List, at)
	for _, place := range places {
		pieces.Args = append(pieces.Args, ir.New(ir.Index, at, all, ir.NewText(ir.Number, at, strconv.Itoa(place))))
	}
	if callee.Text != "split" {
		pieces.Args[1] = l.expr(separator)
	}
	return ir.New(ir.Block, at, ir.New(ir.Assign, at, all, call(at, l.expr(callee), l.expr(separator))), pieces)
}
