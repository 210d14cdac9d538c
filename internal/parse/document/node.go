// Package document reads JSON, TOML and YAML into one tree in which every key and value knows its place
// in the text. It imports only span and the libraries for those formats.
//
// Input is UTF-8 with LF line ends. A tree can share memory with its text. Every method accepts a nil *Node, which
// stands for "absent", so look-ups can be chained without checks.
package document

import (
	"iter"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/text/span"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	// Absent is the kind of a nil *Node.
	Absent Kind = iota
	Null
	Bool
	Number
	String
	// Date is a TOML date, time or both, or a YAML timestamp.
	Date
	Sequence
	Mapping
)

// String names the kind as a message would, such as "a string".
func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "a date", "a list", "a table"}[k]
}

// Span is the bytes from Start to End of a text.
type Span = span.Span

// Node is a value or a key.
type Node struct {
	kind       Kind
	quoting    quoting
	start, end int32
	text       string
	children   *children
}

type children struct {
	entries []Entry
	items   []*Node
}

// Entry is one member of a mapping.
type Entry struct {
	Key, Value *Node
}

// Name returns the key's text.
func (e Entry) Name() string { return e.Key.Text() }

// Span runs from the start of the key to the end of the value. It is the key's
// alone when the value is written earlier, as that of a YAML alias is.
func (e Entry) Span() Span {
	key := e.Key.Span()
	return Span{Start: key.Start, End: max(key.End, e.Value.Span().End)}
}

func newNode(kind Kind, start, end int) *Node {
	n := &Node{kind: kind, start: int32(start), end: int32(end)}
	if kind == Mapping || kind == Sequence {
		n.children = new(children)
	}
	return n
}

// Kind returns the node's type, which is Absent for nil.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// Span returns where the node is written, with its quotes or brackets. A TOML table
// that is not inline has the span of its header or of the key that implies it, and a
// YAML alias has the span of the value that it refers to.
func (n *Node) Span() Span {
	if n == nil {
		return Span{}
	}
	return Span{Start: int(n.start), End: int(n.end)}
}

// Text returns a string's decoded value, and a number, boolean or date as it is written.
// It is "" for every other kind.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// IsTrue reports whether the node is the boolean true.
func (n *Node) IsTrue() bool { return n.Kind() == Bool && strings.EqualFold(n.text, "true") }

// IsFalse reports whether the node is the boolean false.
func (n *Node) IsFalse() bool { return n.Kind() == Bool && !n.IsTrue() }

// Int returns the value of a whole number.
func (n *Node) Int() (int, bool) {
	if n.Kind() != Number {
		return 0, false
	}
	value, err := strconv.ParseInt(n.text, 0, 0)
	return int(value), err == nil
}

// Entries returns a mapping's members in order, with any duplicate keys.
// Callers must not change the list.
func (n *Node) Entries() []Entry {
	if n.Kind() != Mapping {
		return nil
	}
	return n.children.entries
}

// Items returns a sequence's members. Callers must not change the list.
func (n *Node) Items() []*Node {
	if n.Kind() != Sequence {
		return nil
	}
	return n.children.items
}

// Entry returns the last member with the key, which is the one that JSON readers keep,
// or the zero Entry. It takes time in proportion to the mapping.
func (n *Node) Entry(key string) Entry {
	entries := n.Entries()
	for i := len(entries) - 1; i >= 0; i-- {
		if entries[i].Key.text == key {
			return entries[i]
		}
	}
	return Entry{}
}

// Get follows keys through nested mappings, and returns nil if one is absent.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.Entry(key).Value
	}
	return n
}

// Strings returns the strings in a sequence, or a lone string as a list of one.
func (n *Node) Strings() []string {
	if n.Kind() == String {
		return []string{n.text}
	}
	var texts []string
	for _, item := range n.Items() {
		if item.kind == String {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// All yields the node and every value below it, parents first, each with its key.
// The key is nil for the node itself and for the items of a sequence.
func (n *Node) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if n != nil {
			walk(Entry{Value: n}, yield)
		}
	}
}

func walk(e Entry, yield func(Entry) bool) bool {
	if !yield(e) {
		return false
	}
	for _, entry := range e.Value.Entries() {
		if !walk(entry, yield) {
			return false
		}
	}
	for _, item := range e.Value.Items() {
		if !walk(Entry{Value: item}, yield) {
			return false
		}
	}
	return true
}
