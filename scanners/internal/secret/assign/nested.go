package assign

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// skipProperties passes a YAML node's anchor and standard tag, in either order.
func (c *cursor) skipProperties() {
	for range 2 {
		if c.eatAny("&", "!!", "!unsafe") {
			c.skip(func(b byte) bool { return isNameByte(b) || b == '/' })
			c.skip(ascii.IsBlank)
		}
	}
}

// eatBlockHeader passes the line that opens a YAML block scalar.
func (c *cursor) eatBlockHeader() bool {
	next := *c
	if !next.eatAny("|", ">") {
		return false
	}
	if next.skip(func(b byte) bool { return b == '-' || b == '+' || ascii.IsDigit(b) }); !next.eat("\n") {
		return false
	}
	*c = next
	return true
}

// indented reads what YAML puts under a key: a plain scalar, or a mapping that starts with "value".
// The cursor is on the first byte of the line below the key's.
func (c *cursor) indented() (Value, bool) {
	const longestIndent = 120
	above := c.text[max(0, c.at-longestIndent):c.at]
	lead := strings.TrimRight(c.lead(), `"'`)
	if strings.Trim(lead, " \t-") != "" || len(above)-1-strings.LastIndexByte(above, '\n') <= len(lead) {
		return Value{}, false
	}
	if v, ok := c.labelled(); ok {
		return v, true
	}
	c.skipProperties()
	v, ok := c.bare(Setting)
	return v, ok && c.text[v.End-1] != ':' && strings.IndexByte("-[{", c.text[v.Start]) < 0 && c.endsBlock(v)
}

// member reads the value in {"type": "string", "value": "..."}, as Terraform and Azure write
// outputs and parameters. The cursor has passed the brace.
func (c *cursor) member() (Value, bool) {
	const longestLead = 120
	object := c.ahead(longestLead)
	if end := strings.IndexAny(object, "{}"); end >= 0 {
		object = object[:end]
	}
	for _, label := range [...]string{`"value":`, `"defaultValue":`} {
		if i := strings.Index(object, label); i >= 0 {
			return StringAt(c.text, c.at+i+len(label))
		}
	}
	return Value{}, false
}

// valueBefore reads a pair whose value comes first: "value: ..." and then "name: NAME", in YAML, JSON or XML.
func valueBefore(text string, name scan.Span) (Value, bool) {
	const reach = 400
	from := max(0, name.Start-reach)
	head := strings.TrimRight(text[from:name.Start], `"' `)
	if !strings.HasSuffix(head, ":") && !strings.HasSuffix(head, "=") {
		return Value{}, false
	}
	head = strings.TrimSuffix(head[:len(head)-1], `"`)
	if !strings.HasSuffix(head, "name") && !strings.HasSuffix(head, "key") {
		return Value{}, false
	}
	head = strings.TrimRight(head[:len(head)-len("key")], `n"`)
	label := strings.LastIndex(head, "value")
	if label < 0 {
		return Value{}, false
	}
	c := cursor{text: text, at: from + label}
	c.eat("value")
	if !c.eatAny(":", `":`, "=") {
		return Value{}, false
	}
	c.skip(ascii.IsBlank)
	v, ok := c.quoted()
	end := v.End + 1
	if !ok {
		v, ok = c.bare(Setting)
		end = v.End
	}
	// A dash or a brace between the two would start another pair.
	return v, ok && value.Span(text, end, func(b byte) bool { return ascii.IsSpace(b) || b == ',' }) == from+len(head)
}

// EndOfLine returns where a bare value that starts or goes on at the offset ends, if it may hold spaces:
// before a comment, or at the end of its line.
func EndOfLine(text string, at int) int {
	rest, _, _ := strings.Cut(text[at:min(len(text), at+MaxValue)], "\n")
	for _, comment := range [...]string{" #", "\t#", " ;"} {
		rest, _, _ = strings.Cut(rest, comment)
	}
	return at + len(strings.TrimRight(rest, " \t"))
}
