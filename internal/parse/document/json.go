package document

import (
	"encoding/json"
	"strings"
)

// ParseJSON reads one JSON value. Comments and trailing commas are allowed.
// A text of only white space and comments gives nil and no error.
func ParseJSON(text string) (*Node, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	p := jsonParser{text: text}
	if err := p.skipSpace(); err != nil || p.at == len(text) {
		return nil, err
	}
	root, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if err := p.skipSpace(); err != nil {
		return nil, err
	}
	if p.at < len(text) {
		return nil, p.fail("more text follows the value")
	}
	return root, nil
}

// jsonParser allocates in blocks and leaves strings in place, since lockfiles
// run to hundreds of thousands of nodes.
type jsonParser struct {
	text string
	at   int
	// open holds the members read so far of every unclosed object and array.
	open []Entry

	nodes    pool[Node]
	children pool[children]
	entries  pool[Entry]
}

// pool hands out values from blocks that grow with the document.
type pool[T any] struct {
	free  []T
	block int
}

func (p *pool[T]) take(n int) []T {
	const smallestBlock, largestBlock = 16, 2048
	if n > len(p.free) {
		p.block = min(max(2*p.block, smallestBlock), largestBlock)
		p.free = make([]T, max(n, p.block))
	}
	taken := p.free[:n:n]
	p.free = p.free[n:]
	return taken
}

func (p *jsonParser) fail(cause string) error {
	if p.at >= len(p.text) {
		cause = "it ends early, as if truncated"
	}
	return invalid(p.text, "JSON", p.at, cause)
}

// node returns a node that ends at the current place.
func (p *jsonParser) node(kind Kind, start int, text string) *Node {
	n := &p.nodes.take(1)[0]
	n.kind, n.start, n.end, n.text = kind, int32(start), int32(p.at), text
	return n
}

func (p *jsonParser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *jsonParser) skipSpace() error {
	for {
		text, at := p.text, p.at
		for at < len(text) && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r') {
			at++
		}
		p.at = at
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			p.at += len(line)
		case strings.HasPrefix(rest, "/*"):
			body, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return p.fail("a comment is not closed")
			}
			p.at += len(body) + len("/**/")
		default:
			return nil
		}
	}
}

func (p *jsonParser) value(depth int) (*Node, error) {
	switch p.peek() {
	case '"':
		return p.string()
	case '{':
		return p.collection(Mapping, '}', depth+1)
	case '[':
		return p.collection(Sequence, ']', depth+1)
	default:
		return p.literal()
	}
}

func (p *jsonParser) literal() (*Node, error) {
	start := p.at
	for p.at < len(p.text) && strings.IndexByte(",]} \n\t\r/", p.text[p.at]) < 0 {
		p.at++
	}
	switch word := p.text[start:p.at]; {
	case word == "true", word == "false":
		return p.node(Bool, start, word), nil
	case word == "null":
		return p.node(Null, start, ""), nil
	case word != "" && (word[0] == '-' || '0' <= word[0] && word[0] <= '9') && json.Valid([]byte(word)):
		return p.node(Number, start, word), nil
	}
	if p.at < len(p.text) {
		p.at = start
	}
	return nil, p.fail("expected a value")
}

func (p *jsonParser) string() (*Node, error) {
	text, start, escaped := p.text, p.at, false
	at := start + 1
	for ; at < len(text) && text[at] != '"' && text[at] >= ' '; at++ {
		if text[at] == '\\' {
			escaped = true
			at++
		}
	}
	if p.at = at; p.peek() != '"' {
		return nil, p.fail("a string holds a raw line break or control character")
	}
	p.at++
	n := p.node(String, start, text[start+1:at])
	n.quoting = doubleQuoted
	if escaped && json.Unmarshal([]byte(text[start:p.at]), &n.text) != nil {
		p.at = start
		return nil, p.fail("a string has a bad escape")
	}
	return n, nil
}

func (p *jsonParser) collection(kind Kind, closer byte, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, tooDeep(p.at)
	}
	start, first := p.at, len(p.open)
	for more := true; more; more = p.peek() == ',' {
		p.at++
		if err := p.skipSpace(); err != nil {
			return nil, err
		}
		if p.peek() == closer {
			break
		}
		member, err := p.member(kind, depth)
		if err != nil {
			return nil, err
		}
		p.open = append(p.open, member)
	}
	if p.peek() != closer {
		return nil, p.fail("expected a comma or a closing bracket")
	}
	p.at++
	n := p.node(kind, start, "")
	p.adopt(n, p.open[first:])
	p.open = p.open[:first]
	return n, nil
}

func (p *jsonParser) adopt(n *Node, members []Entry) {
	n.children = &p.children.take(1)[0]
	if n.kind == Mapping {
		n.children.entries = p.entries.take(len(members))
		copy(n.children.entries, members)
		return
	}
	n.children.items = make([]*Node, len(members))
	for i, member := range members {
		n.children.items[i] = member.Value
	}
}

func (p *jsonParser) member(of Kind, depth int) (member Entry, err error) {
	if of == Mapping {
		if member.Key, err = p.key(); err != nil {
			return member, err
		}
	}
	if member.Value, err = p.value(depth); err != nil {
		return member, err
	}
	return member, p.skipSpace()
}

func (p *jsonParser) key() (*Node, error) {
	if p.peek() != '"' {
		return nil, p.fail("expected a key in double quotes")
	}
	key, err := p.string()
	if err != nil {
		return nil, err
	}
	if err := p.skipSpace(); err != nil {
		return nil, err
	}
	if p.peek() != ':' {
		return nil, p.fail("expected a colon")
	}
	p.at++
	return key, p.skipSpace()
}
