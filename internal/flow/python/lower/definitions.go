package lower

import py "github.com/pawl/pawl/internal/parse/pysyntax"

// definitionsIn returns the value or the def of each name that a file assigns or defines. It is nil for one that it does so twice.
func definitionsIn(body *py.Node) map[string]*py.Node {
	all := map[string]*py.Node{}
	define := func(name string, value *py.Node) {
		if _, again := all[name]; again {
			value = nil
		}
		all[name] = value
	}
	py.Walk(body, func(n *py.Node) bool {
		switch n.Kind {
		case py.Def:
			define(n.Text, n)
		case py.Assign:
			if n.List[0].Kind == py.Name {
				define(n.List[0].Text, n.X)
			}
		case py.AugAssign:
			define(lastName(n.X), nil)
		}
		return n.Kind >= py.Block
	})
	return all
}

// definition returns what a name stands for if the file says so once, and otherwise the expression itself.
func (l *lowerer) definition(n *py.Node) *py.Node {
	if n.Is(py.Name) && l.definitions()[n.Text] != nil {
		return l.definitions()[n.Text]
	}
	return n
}
