// Package assign reads "name = value" in the many ways that code, configuration, markup and command
// lines write it, without knowing the file's language. It imports only scan, value and ascii.
package assign

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// The longest name and value, in bytes, that are read.
const (
	MaxName  = 80
	MaxValue = 8 << 10
)

// Form is how a value is written.
type Form uint8

// The forms of a value.
const (
	// Quoted is a string literal, an attribute or the text of an element.
	Quoted Form = iota
	// Setting is a bare value whose name starts its line, as in YAML, INI and .env files.
	Setting
	// Inline is a bare value within a line, as in a query, a connection string or a command.
	Inline
	// Spaced is a value with only white space between it and the name, which may be prose.
	Spaced
)

// Value is a literal that is given to a name.
type Value struct {
	scan.Span
	Form Form
	// Listed is set for an item of a list under a name in the plural.
	Listed bool
}

func isNameByte(c byte) bool { return ascii.IsAlnum(c) || c == '_' || c == '-' || c == '.' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }

// NameAround returns the name that holds text[start:end].
func NameAround(text string, start, end int) scan.Span {
	for limit := min(len(text), start+MaxName); end < limit && isNameByte(text[end]); {
		end++
	}
	for limit := max(0, end-MaxName); start > limit && isNameByte(text[start-1]); {
		start--
	}
	return scan.Span{Start: start, End: end}
}

// ValueOf returns the literal that the text gives to the name.
func ValueOf(text string, name scan.Span) (Value, bool) {
	if v, ok := valueAfter(text, name); ok {
		return v, true
	}
	return valueBefore(text, name)
}

func valueAfter(text string, name scan.Span) (Value, bool) {
	c := cursor{text: text, at: name.End, name: name}
	if c.at == len(text) {
		return Value{}, false
	}
	if c.peek() == '(' {
		return c.argument()
	}
	if strings.HasSuffix(text[:name.Start], "<") {
		return c.element()
	}
	quotedName := c.closeName()
	spaced := c.skip(ascii.IsBlank)
	switch {
	case c.eatAny("===", "==", "!==", "!="):
		c.skip(ascii.IsBlank)
		v, ok := c.literal()
		return v, ok && !quotedName
	case !spaced && strings.HasSuffix(text[:name.Start], "${"):
		return c.shellDefault()
	case c.eatAny(":=", "=>", "?=", "||=", "??=", "<-", "="):
		return c.assigned()
	case c.eatAny("||", "??", "or ", "?:"): // the fallback of a lookup
		c.skip(ascii.IsSpace)
		return c.literal()
	case c.eat(":"):
		c.skipType()
		return c.assigned()
	case quotedName && c.eat(","):
		return c.secondArgument()
	case c.eatAny("{ get; set; } =", "{ get; } =", "{ get; init; } ="):
		return c.assigned()
	case quotedName && c.eat("{"):
		return c.blockDefault()
	}
	if v, ok := c.labelled(); ok || !spaced {
		return v, ok
	}
	if c.skipType() {
		return c.assigned()
	}
	return c.afterSpace()
}

// cursor is a place in the text after a name.
type cursor struct {
	text string
	at   int
	name scan.Span
}

func (c *cursor) peek() byte {
	if c.at < len(c.text) {
		return c.text[c.at]
	}
	return 0
}

func (c *cursor) eat(s string) bool {
	if c.peek() != s[0] || !strings.HasPrefix(c.text[c.at:], s) {
		return false
	}
	c.at += len(s)
	return true
}

func (c *cursor) eatAny(options ...string) bool {
	for _, s := range options {
		if c.eat(s) {
			return true
		}
	}
	return false
}

// skip passes over a short run of bytes, and reports whether there was one.
func (c *cursor) skip(test func(byte) bool) bool {
	const longest = 120
	start := c.at
	c.at = value.Span(c.text[:min(len(c.text), start+longest)], start, test)
	return c.at > start
}

// ahead returns up to n bytes from the cursor.
func (c *cursor) ahead(n int) string { return c.text[c.at:min(len(c.text), c.at+n)] }

// closeName passes what ends a name in env["NAME"], getenv('NAME') or NAME[].
func (c *cursor) closeName() (quoted bool) {
	if quoted = c.eatAny(`"`, `'`, "`", `\"`, "&quot;"); quoted {
		c.eatAny("]", ")")
	} else {
		c.eatAny("[]", "]")
	}
	return quoted
}

// skipType passes the type and the equals sign of a declaration such as "name: &str =".
func (c *cursor) skipType() bool {
	const longestType = 32
	ahead := c.ahead(longestType)
	end := value.Span(ahead, 0, func(b byte) bool { return ascii.IsAlnum(b) || strings.IndexByte(" &'[]<>?|.", b) >= 0 })
	if end == 0 || ahead[end-1] != ' ' || !strings.HasPrefix(ahead[end:], "= ") {
		return false
	}
	c.at += end + 1
	return true
}

// assigned reads what follows an operator.
func (c *cursor) assigned() (Value, bool) {
	colon := c.text[c.at-1] == ':'
	if c.skip(ascii.IsBlank) && colon {
		c.skipProperties()
	}
	if c.text[c.name.End-1]|0x20 == 's' {
		if v, ok := c.list(); ok {
			return v, true
		}
	}
	if c.eatBlockHeader() {
		c.skip(ascii.IsSpace)
		v, ok := c.bare(Setting)
		return v, ok && c.endsBlock(v)
	}
	if colon && c.eat("# ") {
		c.skip(func(b byte) bool { return b != '\n' })
	}
	if c.eatAny("\n", "\\\n", "(\n") {
		c.skip(ascii.IsSpace)
		below := *c
		v, ok := c.literal()
		if !ok && colon {
			return below.indented()
		}
		// A quoted key on the next line begins a nested mapping.
		return v, ok && !strings.HasPrefix(c.text[v.End+1:], ":")
	}
	start := c.at
	if colon && c.eat("{") {
		if v, ok := c.member(); ok {
			return v, true
		}
		c.at = start
	}
	if v, ok := c.literal(); ok {
		return v, true
	}
	c.at = start
	if c.startsLine() {
		return c.bare(Setting)
	}
	return c.bare(Inline)
}

// list reads the first item of a list, and leaves the cursor where it was.
func (c *cursor) list() (Value, bool) {
	next := *c
	if next.eatAny("[]string{", "[") {
		return listed(next.firstItem())
	}
	if next.eat("\n") {
		next.skip(ascii.IsBlank)
		return next.dashedItem()
	}
	return Value{}, false
}

// endsBlock reports whether the value is the only line of its YAML block scalar.
func (c *cursor) endsBlock(v Value) bool {
	indent := v.Start - 1 - strings.LastIndexByte(c.text[:v.Start], '\n')
	next := cursor{text: c.text, at: v.End}
	if !next.eat("\n") {
		return v.End == len(c.text)
	}
	next.skip(ascii.IsBlank)
	return next.at-v.End-1 < indent
}

// lead returns what is on the line before the name.
func (c *cursor) lead() string {
	const longest = 100
	lead := c.text[max(0, c.name.Start-longest):c.name.Start]
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

func (c *cursor) startsLine() bool {
	lead := strings.Trim(c.lead(), " \t-#")
	// An .npmrc puts its registry in front of the name.
	return lead == "" || lead == "export" || strings.HasPrefix(lead, "//") && strings.HasSuffix(lead, "/:")
}
