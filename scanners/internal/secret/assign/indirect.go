package assign

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// argument reads the value in setPassword("value").
func (c *cursor) argument() (Value, bool) {
	c.at++
	v, ok := c.quoted()
	if !ok || !strings.HasPrefix(c.text[v.End+1:], ")") {
		return v, false
	}
	name := c.text[c.name.Start:c.name.End]
	method := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	// The argument of a getter is the secret's name.
	return v, !slices.ContainsFunc([]string{"get", "has", "is", "contains", "find", "load", "read", "fetch", "lookup", "delete", "remove"},
		func(verb string) bool { return strings.HasPrefix(method, verb) })
}

// secondArgument reads the value in define("NAME", "value") or {"name": "NAME", "value": "value"}.
func (c *cursor) secondArgument() (Value, bool) {
	if v, ok := c.labelled(); ok {
		return v, true
	}
	c.skip(ascii.IsSpace)
	c.eatAny("default=", "default: ")
	v, ok := c.quoted()
	if !ok {
		return v, false
	}
	c.at = v.End + 1
	c.skip(ascii.IsSpace)
	// An option is followed by its value in a list of arguments, and a flag's default by its help.
	isOption := c.text[c.name.Start] == '-' && !strings.HasPrefix(c.text[v.Start:], "-")
	return v, c.peek() == ')' || isOption || c.peek() == ',' && c.definesFlag()
}

func (c *cursor) definesFlag() bool {
	lead := c.lead()
	return strings.Contains(lead, ".String(") || strings.Contains(lead, ".StringVar(")
}

// firstItem reads the first string of a list, whose bracket the cursor has passed.
func (c *cursor) firstItem() (Value, bool) {
	c.skip(ascii.IsSpace)
	v, ok := c.quoted()
	if !ok {
		return v, false
	}
	c.at = v.End + 1
	c.skip(ascii.IsSpace)
	return v, c.peek() == ',' || c.peek() == ']'
}

// NextItem returns the value that follows one in a list.
func NextItem(text string, previous Value) (Value, bool) {
	c := cursor{text: text, at: previous.End}
	if !previous.Listed {
		return Value{}, false
	}
	if previous.Form == Quoted {
		c.at++
	}
	if c.eat(",") {
		return listed(c.firstItem())
	}
	c.skip(ascii.IsSpace)
	return c.dashedItem()
}

// dashedItem reads an item of a YAML list that is alone on its line.
func (c *cursor) dashedItem() (Value, bool) {
	if !c.eat("- ") {
		return Value{}, false
	}
	v, ok := c.quoted()
	end := v.End + 1
	if !ok {
		v, ok = c.bare(Setting)
		end = v.End
	}
	return listed(v, ok && c.text[v.End-1] != ':' && (end == len(c.text) || c.text[end] == '\n'))
}

func listed(v Value, ok bool) (Value, bool) {
	v.Listed = true
	return v, ok
}

// labelled reads a value that has a label of its own: value="..." in XML, or a "value:" line in YAML.
func (c *cursor) labelled() (Value, bool) {
	next := *c
	if next.eatAny("</key>", "</name>") { // a property list, or Hadoop's configuration
		next.skip(ascii.IsSpace)
		if !next.eatAny("<string", "<value") {
			return Value{}, false
		}
		return next.element()
	}
	if next.peek() == '>' && isQuote(c.text[c.at-1]) { // <entry name="NAME">value</entry>
		return next.element()
	}
	next.skip(ascii.IsSpace)
	if !next.eatAny("value:", "value=", "Value=", `"value":`, `"Value":`, "value =", `"ParameterValue":`, "ParameterValue:", "ParameterValue=") {
		return Value{}, false
	}
	next.skip(ascii.IsBlank)
	if v, ok := next.quoted(); ok {
		return v, true
	}
	return next.bare(Setting)
}

// element reads the text of the XML element whose start tag holds the cursor.
func (c *cursor) element() (Value, bool) {
	const longestAttributes = 60
	attributes, _, closed := strings.Cut(c.ahead(longestAttributes), ">")
	if !closed || attributes != "" && (attributes[0] != ' ' || strings.HasSuffix(attributes, "/")) {
		return Value{}, false
	}
	c.at += len(attributes) + 1
	c.skip(ascii.IsSpace)
	closer := "</"
	if c.eat("<![CDATA[") {
		closer = "]]>"
	}
	rest := c.ahead(MaxValue)
	end := strings.IndexAny(rest, "<>"+closer[:1])
	if end < 0 || !strings.HasPrefix(rest[end:], closer) {
		return Value{}, false
	}
	return Value{Span: scan.Span{Start: c.at, End: c.at + len(strings.TrimRight(rest[:end], " \t\n"))}, Form: Quoted}, true
}

// shellDefault reads the value in ${NAME:-value}, or in Spring's ${name:value}.
func (c *cursor) shellDefault() (Value, bool) {
	if c.eat(":?") || !c.eatAny(":-", ":=", ":") {
		return Value{}, false
	}
	if v, ok := c.quoted(); ok {
		return v, true
	}
	return c.bare(Inline)
}

// blockDefault reads the default of a Terraform variable.
func (c *cursor) blockDefault() (Value, bool) {
	const longestBlock = 300
	block, _, _ := strings.Cut(c.ahead(longestBlock), "}")
	i := strings.Index(block, " default ")
	if i < 0 {
		return Value{}, false
	}
	c.at += i + len(" default ")
	c.skip(func(b byte) bool { return b == ' ' || b == '=' })
	return c.quoted()
}

// afterSpace reads the value in "--password value", "ENV NAME value" or "#define NAME "value"".
func (c *cursor) afterSpace() (Value, bool) {
	if next := c.peek(); next == '-' || next == '`' || !c.takesSpacedValue() {
		return Value{}, false
	}
	v, ok := c.quoted()
	if !ok {
		v, ok = c.bare(Inline)
	}
	v.Form = Spaced
	return v, ok
}

// takesSpacedValue tells an option or a directive from a word in a sentence.
func (c *cursor) takesSpacedValue() bool {
	name := c.text[c.name.Start:c.name.End]
	if name[0] == '-' || isQuote(c.peek()) && strings.HasSuffix(strings.ToLower(name), "password") {
		return true
	}
	if strings.HasSuffix(c.text[:c.name.Start], "/:") { // npm config set //host/:_authToken value
		return true
	}
	if c.name.Start > 0 && !ascii.IsSpace(c.text[c.name.Start-1]) {
		return false
	}
	lead := strings.TrimSpace(c.lead())
	if lead == "" && strings.HasSuffix(name, "_pass") { // nginx's proxy_pass and its like
		return false
	}
	switch lead[strings.LastIndexByte(lead, ' ')+1:] {
	case "", "ENV", "#define", "setenv", "SetEnv", "setx", "set", "-x", "-gx", "-Ux", "variable":
		return true
	}
	return false
}
