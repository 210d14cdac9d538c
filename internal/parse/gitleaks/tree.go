package gitleaks

import (
	"cmp"
	"errors"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/pawl/pawl/internal/parse/document"
)

// node is a TOML value that knows its line. Keys are in lower case, as gitleaks ignores their case.
type node struct {
	line int
	kind unstable.Kind
	text string
	// spelling is the node's key as it is written.
	spelling string
	items    []*node
	fields   map[string]*node
}

// maxBrackets bounds nesting, on which the TOML parser recurses, by way of a count that is cheap to take.
const maxBrackets = 100_000

func readTree(text string) (*node, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, errorAt(1, "the file has more than %d brackets, which is the limit", maxBrackets)
	}
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	// The decoder finds what the parser lets through, such as a key that is set twice.
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		// The decoder's messages quote a byte of the text, and do not name a stray character.
		if _, err := document.ParseTOML(string(data)); err != nil {
			offset, cause := document.Explain(err)
			return nil, errorAt(1+strings.Count(string(data[:offset]), "\n"), "%s", strings.TrimPrefix(cause, "it is "))
		}
		line := 1
		if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = decode.Position()
		}
		return nil, errorAt(line, "not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	var b treeBuilder
	for i, c := range data {
		if c == '\n' {
			b.newlines = append(b.newlines, i)
		}
	}
	var parser unstable.Parser
	parser.Reset(data)
	root := newTable(1)
	table := root
	for parser.NextExpression() {
		switch expr := parser.Expression(); expr.Kind {
		case unstable.KeyValue:
			b.assign(table, expr)
		case unstable.Table:
			table = b.descend(root, expr)
		case unstable.ArrayTable:
			array := b.descend(root, expr)
			table = newTable(b.keyLine(expr))
			array.kind, array.items = unstable.Array, append(array.items, table)
		}
	}
	return root, cmp.Or(parser.Error(), b.err)
}

func newTable(line int) *node {
	return &node{line: line, kind: unstable.Table, fields: map[string]*node{}}
}

type treeBuilder struct {
	newlines []int
	err      error
}

func (b *treeBuilder) line(n *unstable.Node) int {
	return sort.SearchInts(b.newlines, int(n.Raw.Offset)) + 1
}

func (b *treeBuilder) keyLine(expr *unstable.Node) int {
	keys := expr.Key()
	keys.Next()
	return b.line(keys.Node())
}

// descend returns the node that the expression's dotted key names, making it if need be.
func (b *treeBuilder) descend(at *node, expr *unstable.Node) *node {
	for keys := expr.Key(); keys.Next(); {
		if len(at.items) > 0 {
			at = at.items[len(at.items)-1]
		}
		spelling, line := string(keys.Node().Data), b.line(keys.Node())
		name := strings.ToLower(spelling)
		if at.fields[name] == nil {
			at.fields[name] = newTable(line)
			at.fields[name].spelling = spelling
		}
		if at = at.fields[name]; at.spelling != spelling && b.err == nil {
			b.err = errorAt(line, "the key %q is also written %q", spelling, at.spelling)
		}
	}
	return at
}

func (b *treeBuilder) assign(table *node, expr *unstable.Node) {
	b.fill(b.descend(table, expr), expr.Value())
}

func (b *treeBuilder) fill(n *node, value *unstable.Node) {
	switch value.Kind {
	case unstable.InlineTable:
		for pairs := value.Children(); pairs.Next(); {
			b.assign(n, pairs.Node())
		}
	case unstable.Array:
		n.kind = unstable.Array
		for items := value.Children(); items.Next(); {
			item := newTable(max(n.line, b.line(items.Node())))
			b.fill(item, items.Node())
			n.items = append(n.items, item)
		}
	default:
		n.kind, n.text = value.Kind, string(value.Data)
	}
}

// list returns the items under a key. Like gitleaks, it takes a lone value for a list of one.
func (n *node) list(key string) []*node {
	switch child := n.fields[strings.ToLower(key)]; {
	case child == nil:
		return nil
	case child.kind == unstable.Array:
		return child.items
	default:
		return []*node{child}
	}
}
