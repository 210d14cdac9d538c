package document

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// ParseTOML reads a TOML document into a mapping. As TOML requires, a key or table
// that is defined twice is an error.
func ParseTOML(text string) (*Node, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	b := tomlBuilder{text: text}
	root := &tomlTable{node: newNode(Mapping, 0, len(text))}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for current := root; parser.NextExpression(); {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			_, err = b.assign(current, expression)
		} else {
			current, err = b.header(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := parser.Error(); err != nil {
		offset := len(text)
		if located, ok := errors.AsType[*unstable.ParserError](err); ok && len(located.Highlight) > 0 {
			offset = max(0, cap(parser.Data())-cap(located.Highlight))
		}
		return nil, b.fail(offset, tomlCause(err.Error(), offset >= len(strings.TrimSpace(text))-1))
	}
	return root.node, nil
}

// tomlCause drops the character that some of the parser's messages quote.
func tomlCause(message string, atEnd bool) string {
	message, _, _ = strings.Cut(message, "U+")
	message, _, _ = strings.Cut(message, ":")
	if message = strings.TrimSuffix(strings.TrimSpace(message), " but got"); atEnd {
		return message + " at the end of the file"
	}
	return message
}

// tomlOrigin is how a key came to exist, which decides what may add to it.
type tomlOrigin uint8

const (
	byLongerHeader tomlOrigin = iota
	byHeader
	byDottedKey
	byArrayHeader
	byValue
)

// tomlTable is a table under construction.
type tomlTable struct {
	node   *Node
	origin tomlOrigin
	depth  int
	keys   map[string]*tomlTable
	// array is the sequence whose last item is node, for an array of tables.
	array *Node
}

// tomlValue stands for any key that has been given a value, and so is closed.
var tomlValue = tomlTable{origin: byValue}

func (t *tomlTable) add(key, value *Node, child *tomlTable) {
	if t.keys == nil {
		t.keys = map[string]*tomlTable{}
	}
	t.keys[key.text] = child
	t.node.children.entries = append(t.node.children.entries, Entry{Key: key, Value: value})
}

type tomlBuilder struct {
	text string
}

func (b *tomlBuilder) fail(offset int, cause string) error {
	return invalid(b.text, "TOML", offset, cause)
}

func (b *tomlBuilder) redefined(key *Node) error {
	return b.fail(int(key.start), "a key or table is defined twice")
}

// descend follows all but the last part of a dotted key, making tables as needed.
func (b *tomlBuilder) descend(table *tomlTable, parts unstable.Iterator, origin tomlOrigin) (*tomlTable, *Node, error) {
	for parts.Next(); ; parts.Next() {
		key := b.scalar(String, parts.Node())
		if table.depth >= MaxDepth {
			return nil, nil, tooDeep(int(key.start))
		}
		if parts.IsLast() {
			return table, key, nil
		}
		child := table.keys[key.text]
		switch {
		case child == nil:
			child = &tomlTable{node: newNode(Mapping, int(key.start), int(key.end)), origin: origin, depth: table.depth + 1}
			table.add(key, child.node, child)
		case child.origin == byValue, origin == byDottedKey && child.origin != byDottedKey:
			return nil, nil, b.redefined(key)
		}
		table = child
	}
}

func (b *tomlBuilder) header(root *tomlTable, header *unstable.Node) (*tomlTable, error) {
	parent, key, err := b.descend(root, header.Key(), byLongerHeader)
	if err != nil {
		return nil, err
	}
	start := strings.LastIndexByte(b.text[:header.Child().Raw.Offset], '[')
	end := int(key.end) + strings.IndexByte(b.text[key.end:], ']') + 1
	table := parent.keys[key.text]
	switch {
	case header.Kind == unstable.ArrayTable && table == nil:
		table = &tomlTable{origin: byArrayHeader, depth: parent.depth + 2, array: newNode(Sequence, start-1, end+1)}
		parent.add(key, table.array, table)
		fallthrough
	case header.Kind == unstable.ArrayTable && table.origin == byArrayHeader:
		table.node = newNode(Mapping, start-1, end+1)
		table.keys = nil
		table.array.children.items = append(table.array.children.items, table.node)
	case table == nil:
		table = &tomlTable{node: newNode(Mapping, start, end), origin: byHeader, depth: parent.depth + 1}
		parent.add(key, table.node, table)
	case header.Kind == unstable.Table && table.origin == byLongerHeader:
		table.origin, table.node.start, table.node.end = byHeader, int32(start), int32(end)
	default:
		return nil, b.redefined(key)
	}
	return table, nil
}

// assign adds a key and its value to the table, and returns the value.
func (b *tomlBuilder) assign(table *tomlTable, pair *unstable.Node) (*Node, error) {
	table, key, err := b.descend(table, pair.Key(), byDottedKey)
	if err != nil {
		return nil, err
	}
	if table.keys[key.text] != nil {
		return nil, b.redefined(key)
	}
	value, err := b.value(pair.Value(), int(key.end), table.depth+1)
	if err == nil {
		table.add(key, value, &tomlValue)
	}
	return value, err
}

// value converts the first value after the offset.
func (b *tomlBuilder) value(raw *unstable.Node, after, depth int) (*Node, error) {
	switch raw.Kind {
	case unstable.Array, unstable.InlineTable:
		return b.collection(raw, b.nextToken(after), depth)
	case unstable.String:
		return b.scalar(String, raw), nil
	case unstable.Bool:
		return b.scalar(Bool, raw), nil
	case unstable.Float:
		return b.scalar(Number, raw), nil
	case unstable.Integer:
		n := b.scalar(Number, raw)
		if _, err := strconv.ParseInt(n.text, 0, 64); err != nil {
			return nil, b.fail(int(n.start), "a number is out of range")
		}
		return n, nil
	default:
		// The parser only finds where a date ends; the decoder knows the calendar.
		n := b.scalar(Date, raw)
		var decoded struct{ V any }
		if toml.Unmarshal([]byte("V="+n.text), &decoded) != nil {
			return nil, b.fail(int(n.start), "a date or time does not exist")
		}
		return n, nil
	}
}

func (b *tomlBuilder) collection(raw *unstable.Node, start, depth int) (*Node, error) {
	if depth >= MaxDepth {
		return nil, tooDeep(start)
	}
	n := newNode(Mapping, start, start+1)
	if raw.Kind == unstable.Array {
		n.kind = Sequence
	}
	table := tomlTable{node: n, depth: depth}
	for members := raw.Children(); members.Next(); {
		var value *Node
		var err error
		if n.kind == Mapping {
			value, err = b.assign(&table, members.Node())
		} else {
			value, err = b.value(members.Node(), int(n.end), depth+1)
			n.children.items = append(n.children.items, value)
		}
		if err != nil {
			return nil, err
		}
		n.end = value.end
	}
	n.end = int32(b.nextToken(int(n.end)) + 1)
	return n, nil
}

// nextToken finds the brackets, whose places the parser does not record.
func (b *tomlBuilder) nextToken(at int) int { return skipFiller(b.text, at, " \t\r\n,=") }

func (b *tomlBuilder) scalar(kind Kind, raw *unstable.Node) *Node {
	n := newNode(kind, int(raw.Raw.Offset), int(raw.Raw.Offset+raw.Raw.Length))
	written := b.text[n.start:n.end]
	switch {
	case strings.HasPrefix(written, `"""`):
		n.quoting = tripleDoubleQuoted
	case strings.HasPrefix(written, `'''`):
		n.quoting = tripleSingleQuoted
	case written[0] == '"':
		n.quoting, written = doubleQuoted, written[1:len(written)-1]
	case written[0] == '\'':
		n.quoting, written = singleQuoted, written[1:len(written)-1]
	}
	if n.text = written; written != string(raw.Data) {
		n.text = string(raw.Data)
	}
	return n
}

// skipFiller returns the offset of the first byte that is neither filler nor in a "#" comment.
func skipFiller(text string, at int, filler string) int {
	for at < len(text) {
		switch {
		case text[at] == '#':
			line, _, _ := strings.Cut(text[at:], "\n")
			at += len(line)
		case strings.IndexByte(filler, text[at]) >= 0:
			at++
		default:
			return at
		}
	}
	return len(text)
}
