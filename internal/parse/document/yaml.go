package document

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// ParseYAML reads the first document of a YAML text, which is nil if there is none.
// The other documents must be valid too.
func ParseYAML(text string) (*Node, error) {
	documents, err := ParseYAMLStream(text)
	if len(documents) == 0 {
		return nil, err
	}
	return documents[0], nil
}

// ParseYAMLStream reads every document of a YAML text. Aliases and merge keys are
// resolved by sharing nodes, and a text that passes MaxDepth, MaxAliasNodes or
// MaxAliasBytes is refused, so that any tree returned is safe to walk.
func ParseYAMLStream(text string) ([]*Node, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	b := yamlBuilder{text: text, places: newYAMLPlaces(text), anchors: map[*yaml.Node]yamlValue{}}
	decoder := yaml.NewDecoder(strings.NewReader(asVersion11(text)))
	var documents []*Node
	for {
		var raw yaml.Node
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, b.syntaxError(err)
		}
		value, err := b.value(raw.Content[0], 0)
		if err != nil {
			return nil, err
		}
		documents = append(documents, value.node)
	}
}

// asVersion11 rewrites an opening "%YAML 1.2" directive, keeping every offset.
// The library reads that version's syntax, but refuses its name.
func asVersion11(text string) string {
	offset := 0
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line[:min(len(line), 80)]); {
		case len(words) > 1 && words[0] == "%YAML" && words[1] == "1.2":
			return text[:offset] + strings.Replace(text[offset:], "1.2", "1.1", 1)
		case len(words) > 0 && words[0][0] != '#' && words[0][0] != '%':
			return text
		}
		offset += len(line)
	}
	return text
}

// FrontMatter returns the span of the YAML between a Markdown file's opening "---" line
// and the closing one, and the offset at which the body starts.
func FrontMatter(text string) (matter Span, body int, ok bool) {
	for line := range strings.Lines(text) {
		fence := strings.TrimRight(line, " \t\n")
		switch {
		case body == 0 && fence != "---":
			return Span{}, 0, false
		case body == 0:
			matter.Start = len(line)
		case fence == "---", fence == "...":
			matter.End = body
			return matter, body + len(line), true
		}
		body += len(line)
	}
	return Span{}, 0, false
}

// ParseFrontMatter reads a Markdown file's front matter, with spans that count from the
// start of the file. It gives nil and no error when there is none.
func ParseFrontMatter(text string) (*Node, error) {
	matter, _, ok := FrontMatter(text)
	if !ok {
		return nil, nil
	}
	return ParseYAML(text[:matter.End])
}

type yamlBuilder struct {
	text    string
	places  *yamlPlaces
	anchors map[*yaml.Node]yamlValue
	// aliased is what all the aliases so far stand for.
	aliased yamlWeight
}

// yamlWeight is the size of a value with its aliases expanded.
type yamlWeight struct {
	nodes, bytes, height int
}

func (w *yamlWeight) add(child yamlWeight) {
	w.nodes, w.bytes, w.height = w.nodes+child.nodes, w.bytes+child.bytes, max(w.height, child.height+1)
}

type yamlValue struct {
	node *Node
	yamlWeight
	// end is where the value stops here, which for an alias is not where its node does.
	end int
}

func (b *yamlBuilder) syntaxError(err error) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return invalid(b.text, "YAML", 0, "it cannot be parsed")
	}
	line := max(1, fault.Mark.Line)
	switch {
	case strings.HasPrefix(fault.Message, "unknown anchor"):
		// The library's message quotes the anchor.
		return invalid(b.text, "YAML", b.places.offset(line, fault.Mark.Column), "an alias has no anchor")
	case strings.HasPrefix(fault.Message, "exceeded max depth"):
		return tooDeep(b.places.offset(line, 1))
	case fault.Message == "could not find expected ':'", fault.Message == "found unexpected end of stream":
		// These are noticed only after the key or the quote that is at fault.
		line = max(1, fault.ContextMark.Line)
	}
	return invalid(b.text, "YAML", b.places.offset(line, 1), fault.Message)
}

func (b *yamlBuilder) value(raw *yaml.Node, depth int) (value yamlValue, err error) {
	start := b.places.offset(raw.Line, raw.Column)
	switch raw.Kind {
	case yaml.AliasNode:
		return b.alias(raw, start, depth)
	case yaml.ScalarNode:
		n := yamlScalar(b.text, raw, start)
		value = yamlValue{node: n, yamlWeight: yamlWeight{nodes: 1, bytes: len(n.text)}, end: int(n.end)}
	default:
		value, err = b.collection(raw, start, depth+1)
	}
	if raw.Anchor != "" {
		b.anchors[raw] = value
	}
	return value, err
}

func (b *yamlBuilder) alias(raw *yaml.Node, start, depth int) (yamlValue, error) {
	value, finished := b.anchors[raw.Alias]
	b.aliased.add(value.yamlWeight)
	switch {
	case !finished:
		return value, invalid(b.text, "YAML", start, "an alias refers to a value that holds it")
	case depth+value.height > MaxDepth:
		return value, tooDeep(start)
	case b.aliased.nodes > MaxAliasNodes:
		return value, overLimit(start, "values behind aliases", MaxAliasNodes)
	case b.aliased.bytes > MaxAliasBytes:
		return value, overLimit(start, "bytes behind aliases", MaxAliasBytes)
	}
	value.end = min(start+len("*")+len(raw.Value), len(b.text))
	return value, nil
}

func (b *yamlBuilder) collection(raw *yaml.Node, start, depth int) (yamlValue, error) {
	if depth > MaxDepth {
		return yamlValue{}, tooDeep(start)
	}
	value := yamlValue{yamlWeight: yamlWeight{nodes: 1, height: 1}, end: start}
	members := make([]*Node, len(raw.Content))
	for i, child := range raw.Content {
		member, err := b.value(child, depth)
		if err != nil {
			return value, err
		}
		members[i], value.end = member.node, max(value.end, member.end)
		value.add(member.yamlWeight)
	}
	if raw.Style&yaml.FlowStyle != 0 {
		value.end = flowEnd(b.text, start, value.end)
	}
	value.node = newNode(Sequence, start, value.end)
	if raw.Kind == yaml.MappingNode {
		value.node.kind, value.node.children.entries = Mapping, pairUp(raw.Content, members)
	} else {
		value.node.children.items = members
	}
	return value, nil
}

// pairUp turns alternating keys and values into entries. What a merge key brings in
// comes last, and only for keys that the mapping lacks.
func pairUp(raw []*yaml.Node, members []*Node) []Entry {
	entries := make([]Entry, 0, len(members)/2)
	var merged []*Node
	for i := 0; i+1 < len(members); i += 2 {
		switch value := members[i+1]; {
		case raw[i].Tag == "!!merge" && value.kind == Mapping:
			merged = append(merged, value)
		case raw[i].Tag == "!!merge" && value.kind == Sequence:
			merged = append(merged, value.Items()...)
		default:
			entries = append(entries, Entry{Key: members[i], Value: value})
		}
	}
	if merged == nil {
		return entries
	}
	present := make(map[string]bool, len(entries))
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	for _, mapping := range merged {
		for _, entry := range mapping.Entries() {
			if !present[entry.Name()] {
				entries = append(entries, entry)
			}
		}
		for _, entry := range mapping.Entries() {
			present[entry.Name()] = true
		}
	}
	return entries
}
