package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// noteLookup marks an identifier by which a database is asked for a record. Code that goes on to name a file
// by it has as a rule found the record, and the identifier is then one that the program made.
func (in *interpreter) noteLookup(k *call) {
	switch k.name {
	case "where", "Where", "findOne", "findOneBy", "findOneOrFail", "findById", "findByPk", "findUnique", "findUniqueOrThrow", "findFirst",
		"find_one", "filter_by", "get_by_id", "get_or_404", "get_object_or_404":
	default:
		return
	}
	if k.node == nil || k.discarded || len(k.node.Args) < 2 || !slices.ContainsFunc(k.node.Args[1:], namesIdentifier) {
		return
	}
	// Of several values, it is not known which one the name belongs to.
	if input := slices.DeleteFunc(taintsOf(k.values()...), func(t taint) bool { return !t.untrusted() }); len(input) == 1 {
		in.assume([]fact{{origin: input[0].origin, safe: storedKey}})
	}
}

// namesIdentifier reports whether an argument, or a value in it, is called "id", "userId", "uuid" or the like.
func namesIdentifier(n *ir.Node) bool {
	if n == nil {
		return false
	}
	if n.Op == ir.Object || n.Op == ir.Named {
		return slices.ContainsFunc(n.Args, namesIdentifier)
	}
	all := words(nameOf(n))
	return len(all) > 0 && slices.Contains(strings.Fields("id uuid guid pk"), all[len(all)-1])
}
