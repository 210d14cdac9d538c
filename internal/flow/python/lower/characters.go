package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
	"github.com/pawl/pawl/internal/text/ascii"
)

// isSetOfValue recognises set(x), where x is not written out.
func isSetOfValue(n *py.Node) bool {
	return n.Is(py.Call) && lastName(n) == "set" && len(n.List) == 1 && n.List[0].Kind != py.String
}

// testedSet lowers a set whose elements are tested. Those of set(mapping) are its keys, which say nothing of its values.
func (l *lowerer) testedSet(n *py.Node) *ir.Node {
	const reach = 2000
	if !isSetOfValue(n) {
		return l.expr(n)
	}
	at, text, of := span(n), l.File.Text, span(n.List[0])
	name, after := text[of.Start:of.End], text[of.End:min(int(of.End)+reach, len(text))]
	isMapping := slices.Contains([]string{"args", "form", "GET", "POST", "query_params"}, lastName(n.List[0])) && n.List[0].Kind == py.Attribute ||
		slices.ContainsFunc([]string{`["`, `['`, ".get(", ".values()", ".items()"}, func(use string) bool {
			before, _, found := strings.Cut(after, name+use)
			return found && (before == "" || !ascii.IsWord(before[len(before)-1]))
		})
	if isMapping {
		return ir.New(ir.Key, at, l.expr(n.List[0]))
	}
	return l.expr(n)
}

// overlap lowers the intersection of two sets to the question whether there is any. What it holds is in the known one.
func (l *lowerer) overlap(at ir.Span, a, b *py.Node) *ir.Node {
	if !isSetOfValue(a) {
		a, b = b, a
	}
	other := l.Temp(at)
	known := ir.New(ir.Element, at, call(at, fromLibrary(at, "itertools.chain"), ir.New(ir.List, at), ir.New(ir.Assign, at, other, l.expr(b))))
	overlaps := call(at, fromLibrary(at, "<python>.overlaps"), l.expr(a), known)
	return ir.New(ir.If, at, overlaps, ir.New(ir.Or, at, other, ir.New(ir.True, at)), ir.New(ir.Nil, at))
}

// difference lowers a set less another. It holds elements of the first, and is empty only if the second has them all.
func (l *lowerer) difference(at ir.Span, a, b *py.Node) *ir.Node {
	all := l.Temp(at)
	isSubset := ir.New(ir.In, at, ir.New(ir.Assign, at, all, l.testedSet(a)), l.expr(b))
	return ir.New(ir.If, at, isSubset, ir.New(ir.Nil, at), ir.New(ir.Or, at, all, ir.New(ir.True, at)))
}

// translation lowers text.translate(table) to its replacements. It returns nil if the table is not written out in the file.
func (l *lowerer) translation(n *py.Node) *ir.Node {
	at := span(n)
	pairs, known := l.replacements(n.List[0])
	if !known {
		return nil
	}
	list := ir.New(ir.List, at)
	for i := 0; i < len(pairs); i += 2 {
		// A long list is cut short, and other characters make no difference.
		if len(pairs[i]) == 1 && strings.ContainsAny(pairs[i], "/;|&$`'\".-\n") || strings.Contains(pairs[i+1], "/") {
			list.Args = append(list.Args, ir.NewText(ir.String, at, pairs[i]), ir.NewText(ir.String, at, pairs[i+1]))
		}
	}
	return call(at, fromLibrary(at, "<python>.replace"), ir.New(ir.Unknown, at, l.expr(n.X.X)), list)
}

// replacements returns each character of a table for translate, and after it what it becomes.
func (l *lowerer) replacements(table *py.Node) (pairs []string, known bool) {
	switch table = l.definition(table); {
	case table.Is(py.Call) && lastName(table) == "maketrans" && len(table.List) == 1 && table.List[0].Kind == py.Dict:
		return l.replacements(table.List[0])
	case table.Is(py.Call) && lastName(table) == "maketrans" && len(table.List) > 1:
		from, to := l.definition(table.List[0]), []rune(textOf(l.definition(table.List[1])))
		for i, char := range []rune(textOf(from)) {
			pairs = append(pairs, string(char), string(to[min(i, len(to)):min(i+1, len(to))]))
		}
		dropped := l.definition(argument(table, 2))
		for _, char := range textOf(dropped) {
			pairs = append(pairs, string(char), "")
		}
		return pairs, from.Is(py.String) && (dropped == nil || dropped.Kind == py.String)
	case table.Is(py.Dict):
		for _, pair := range table.List {
			char := characterOf(pair.X)
			if pair.Kind != py.Pair || char == "" {
				return nil, false
			}
			pairs = append(pairs, char, textOf(pair.Y))
		}
		return pairs, true
	default:
		return nil, false
	}
}

// characterOf returns the character that "a", ord("a") or 97 stands for, or "".
func characterOf(n *py.Node) string {
	if n.Is(py.Call) && lastName(n) == "ord" {
		n = argument(n, 0)
	}
	if n.Is(py.Number) {
		if code, err := strconv.ParseInt(n.Text, 0, 32); err == nil {
			return string(rune(code))
		}
	}
	return textOf(n)
}

func textOf(n *py.Node) string {
	if n.Is(py.String) {
		return n.Text
	}
	return ""
}

// startsWithText reports whether an expression is seen to start with a literal.
func startsWithText(n *py.Node) bool {
	if (n.Is(py.Format) || n.Is(py.Binary)) && len(n.List) > 0 {
		return startsWithText(n.List[0])
	}
	return textOf(n) != ""
}

// spellsPath reports whether a text is put together with a literal that has a slash, or that ends it with an extension.
func spellsPath(n *py.Node) bool {
	if !n.Is(py.Format) && (!n.Is(py.Binary) || n.Text != "+") {
		return false
	}
	for i, part := range n.List {
		text := textOf(part)
		if strings.Contains(text, "://") {
			return false
		}
		dot := strings.LastIndexByte(text, '.')
		if !strings.ContainsAny(text, " <{") && (strings.Contains(text, "/") || i == len(n.List)-1 && dot >= 0 && dot < len(text)-1) {
			return true
		}
	}
	return false
}
