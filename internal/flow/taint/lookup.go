package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// noteLookup marks an identifier by which a database is asked for a record. Code that goes on to name a file
// by it has as a rule found the record, and the identifier is then one that the program made.
func (in *interpreter) noteLookup(k *call) {
	if k.node == nil || k.discarded || len(k.node.Args) < 2 || !slices.ContainsFunc(k.values(), isUntrusted) || !seeksRecord(k) ||
		!slices.ContainsFunc(k.node.Args[1:], namesIdentifier) {
		return
	}
	// Of several values, it is not known which one the name belongs to.
	if input := slices.DeleteFunc(taintsOf(k.values()...), func(t taint) bool { return !t.untrusted() }); len(input) == 1 {
		in.assume([]fact{{origin: input[0].origin, safe: vettedPath}})
	}
}

// seeksRecord reports whether a call is named as a query is, or is made on a database. A cache's "get" is none.
func seeksRecord(k *call) bool {
	name := words(k.name)
	first := name[:min(1, len(name))]
	switch {
	case hasAny(name, "path", "file", "dir", "directory", "folder", "filename", "name", "url", "cache", "cached", "create", "insert", "save", "add"):
		return false
	case hasAny(first, "where", "find", "exists", "lookup"), hasAny(first, "get", "fetch", "filter") && len(name) > 1:
		return true
	default:
		return k.receiver != nil && hasAny(words(k.receiver.text), "db", "database", "store", "repository", "dao", "objects")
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
	return isIdentifier(nameOf(n))
}

func isIdentifier(name string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(strings.Fields("id uuid guid pk cid uid"), all[len(all)-1])
}
