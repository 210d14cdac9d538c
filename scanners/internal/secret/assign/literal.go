package assign

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// literal reads a string literal, looking through a prefix such as b or @ and through
// a conversion such as []byte(...) or SecretStr(...).
func (c *cursor) literal() (Value, bool) {
	if v, ok := c.quoted(); ok {
		return v, true
	}
	c.eatAny("[]byte(", "String::from(", "new String(", "SecretStr(", "Secret(", "Buffer.from(", "aws.String(", "ConvertTo-SecureString ",
		"bytes.fromhex(", "b64decode(", "base64.b64decode(", "atob(", "Some(", "br", "rb", "r#", "b", "r", "u", "L", "N", "@")
	return c.quoted()
}

// quoted reads a string that ends on its line. The value's End is the closing quote's offset.
func (c *cursor) quoted() (Value, bool) {
	start := c.at
	if !c.eatAny(`"""`, `'''`, `"`, `'`, "`", `\"`, "&quot;") {
		return Value{}, false
	}
	quote := c.text[start:c.at]
	if len(quote) == len(`"""`) && c.eatAny("\n", "\\\n") {
		v, ok := c.soleLine(quote)
		if !ok {
			c.at = start
		}
		return v, ok
	}
	rest := c.ahead(MaxValue)
	for i := 0; i < len(rest) && rest[i] != '\n'; i++ {
		if rest[i] == quote[0] && strings.HasPrefix(rest[i:], quote) {
			return Value{Span: scan.Span{Start: c.at, End: c.at + i}, Form: Quoted}, true
		}
		if rest[i] == '\\' {
			i++
		}
	}
	c.at = start
	return Value{}, false
}

// soleLine reads a multi-line string that holds one line, whose opening line the cursor has passed.
func (c *cursor) soleLine(quote string) (Value, bool) {
	c.skip(ascii.IsSpace)
	body, _, closed := strings.Cut(c.ahead(MaxValue), quote)
	body = strings.TrimRight(body, " \t\n\\")
	return Value{Span: scan.Span{Start: c.at, End: c.at + len(body)}, Form: Quoted}, closed && !strings.Contains(body, "\n")
}

// bare reads a value that has no quotes.
func (c *cursor) bare(form Form) (Value, bool) {
	// A value with more operators than this is a chain of assignments, and to stop keeps the work linear.
	const mostOperators = 6
	rest, end, operators := c.ahead(MaxValue), 0, 0
	if rest == "" || isQuote(rest[0]) || rest[0] == '#' {
		return Value{}, false
	}
	for ; end < len(rest) && !ascii.IsSpace(rest[end]); end++ {
		b := rest[end]
		if ascii.IsAlnum(b) {
			continue
		}
		if form == Inline && (isQuote(b) || strings.IndexByte(";&,<>)]}\\", b) >= 0) {
			break
		}
		if strings.IndexByte("=:|?", b) >= 0 {
			if operators++; operators > mostOperators {
				return Value{}, false
			}
		}
	}
	if form == Setting && isConnectionString(rest[:end]) {
		return c.bare(Inline)
	}
	end = len(strings.TrimRight(rest[:end], ",;"))
	return Value{Span: scan.Span{Start: c.at, End: c.at + end}, Form: form}, end > 0
}

// isConnectionString recognises "value;Name=more", where a semicolon ends the value.
func isConnectionString(s string) bool {
	_, after, _ := strings.Cut(s, ";")
	name := value.Span(after, 0, ascii.IsLetter)
	return name >= 3 && strings.HasPrefix(after[name:], "=")
}
