package assign

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// Argument is one argument of a call. Its Value is set only if it is a string and nothing more.
type Argument struct {
	Value
	IsString bool
}

// Arguments returns the first few arguments of the call whose bracket ends at the offset,
// and reports whether those are all of them.
func Arguments(text string, start int) (arguments []Argument, complete bool) {
	const mostArguments = 7
	c := cursor{text: text, at: start}
	for range mostArguments {
		c.skip(ascii.IsSpace)
		begin := c.at
		var argument Argument
		if v, ok := c.literal(); ok {
			c.at = v.End + 1
			c.skip(ascii.IsSpace)
			argument = Argument{Value: v, IsString: c.peek() == ',' || c.peek() == ')'}
		}
		if !argument.IsString {
			c.at = begin
			c.skipExpression()
		}
		if c.at > begin {
			arguments = append(arguments, argument)
		}
		if !c.eat(",") {
			return arguments, c.peek() == ')'
		}
	}
	return arguments, false
}

// skipExpression moves to the comma or bracket that ends an argument, if that is near.
func (c *cursor) skipExpression() {
	const longest = 300
	for depth, limit := 0, min(len(c.text), c.at+longest); c.at < limit; c.at++ {
		switch b := c.text[c.at]; {
		case isQuote(b):
			c.at += strings.IndexByte(c.text[c.at+1:limit], b) + 1
		case b == '(' || b == '{' || b == '[':
			depth++
		case b == ',' && depth == 0:
			return
		case b == ')' || b == '}' || b == ']':
			if depth--; depth < 0 {
				return
			}
		}
	}
}

// StringAt returns the string literal at the offset, after any white space.
func StringAt(text string, start int) (Value, bool) {
	c := cursor{text: text, at: start}
	c.skip(ascii.IsSpace)
	return c.literal()
}
