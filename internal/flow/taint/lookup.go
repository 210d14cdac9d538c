package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// soughtIdentifier returns what holds if a call finds a record by an identifier from input: that is one which the program made.
func soughtIdentifier(k *call) []fact {
	if k.node == nil || len(k.node.Args) < 2 || !slices.ContainsFunc(k.values(), isUntrusted) || !seeksRecord(k) ||
		!slices.ContainsFunc(k.node.Args[1:], namesIdentifier) {
		return nil
	}
	// Of several values, it is not known which one the name belongs to.
	if input := vettedFacts(k.values()); len(input) == 1 {
		return input
	}
	return nil
}

// lookedUp returns the result of a call that is not followed. If that is a query by an identifier, or the next step of one,
// the result vets the identifier where it is true, and a query that throws does so at once.
func (in *interpreter) lookedUp(result *value, k *call) *value {
	found := append(soughtIdentifier(k), in.soughtSample(k)...)
	if found == nil && k.receiver != nil && k.receiver.has(query) && k.receiver.proof != nil {
		found = k.receiver.proof.ifTrue
	}
	if found == nil || result.kind != unknown {
		return result
	}
	if strings.HasSuffix(k.name, "404") || hasAny(words(k.name), "fail", "throw", "must") || k.name == "one" || k.name == "get" && k.receiver != nil && k.receiver.text == "objects" {
		in.assume(found)
	}
	result = result.proving(func(p *proof) { p.ifTrue = latest(p.ifTrue, found) })
	result.marks |= verdict | query
	return result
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
	case hasAny(first, "from", "by", "load") && isIdentifier(k.name):
		return true
	default:
		return k.receiver != nil && hasAny(words(k.receiver.text), "db", "database", "store", "repository", "dao", "objects",
			"prepare", "query", "stmt", "statement")
	}
}

// namesIdentifier reports whether an argument, or a value in it, is called "id", "userId", "uuid" or the like.
func namesIdentifier(n *ir.Node) bool {
	if n == nil {
		return false
	}
	if n.Op == ir.Object || n.Op == ir.Named || n.Op == ir.Field && n.Text == "value" {
		return slices.ContainsFunc(n.Args, namesIdentifier)
	}
	return isIdentifier(nameOf(n))
}

func isIdentifier(name string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(strings.Fields("id uuid guid pk cid uid"), all[len(all)-1])
}
