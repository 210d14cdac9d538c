package install

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// layout is how a file is laid out. With no newline it is all on one line.
type layout struct {
	newline, indent string
}

func layoutOf(root *hujson.Object, text []byte) layout {
	l := layout{newline: newlineOf(text), indent: "  "}
	if len(root.Members) == 0 {
		return l
	}
	before, indent := cutLastLine(root.Members[0].Name.BeforeExtra)
	if len(before) == len(root.Members[0].Name.BeforeExtra) {
		return layout{}
	}
	l.indent = strings.TrimLeft(string(indent), "\r\n")
	return l
}

func newlineOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// cutLastLine splits white space and comments before a last line break that only blanks follow.
func cutLastLine(extra hujson.Extra) (before, last hujson.Extra) {
	trimmed := bytes.TrimRight(extra, " \t")
	if !bytes.HasSuffix(trimmed, []byte("\n")) {
		return extra, nil
	}
	n := len(bytes.TrimSuffix(trimmed[:len(trimmed)-1], []byte("\r")))
	return extra[:n:n], extra[n:]
}

func (l layout) line(depth int) string { return l.newline + strings.Repeat(l.indent, depth) }

// parse returns JSON that pawl built, laid out for a place at this depth.
func (l layout) parse(value safejson.Value, depth int) hujson.Value {
	if l.newline != "" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, value, "", l.indent) // A Value is valid.
		value = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(l.line(depth)))
	}
	parsed, _ := hujson.Parse(value)
	return parsed
}

// slot is one child of an object or array. first and last are a member's name and value, or an element twice.
type slot struct {
	first, last *hujson.Value
}

// children returns a container's slots, and what precedes its closing bracket.
func children(container hujson.ValueTrimmed) (slots []slot, closing *hujson.Extra) {
	switch c := container.(type) {
	case *hujson.Object:
		for i := range c.Members {
			slots = append(slots, slot{&c.Members[i].Name, &c.Members[i].Value})
		}
		closing = &c.AfterExtra
	case *hujson.Array:
		for i := range c.Elements {
			slots = append(slots, slot{&c.Elements[i], &c.Elements[i]})
		}
		closing = &c.AfterExtra
	}
	return slots, closing
}

// add appends a member, or to an array an element, whose depth is given. It returns the new value.
func (l layout) add(container hujson.ValueTrimmed, name string, value safejson.Value, depth int) hujson.ValueTrimmed {
	child := l.parse(value, depth)
	switch c := container.(type) {
	case *hujson.Object:
		if l.newline != "" {
			child.BeforeExtra = hujson.Extra(" ")
		}
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: child})
	case *hujson.Array:
		c.Elements = append(c.Elements, child)
	}
	slots, closing := children(container)
	added := slots[len(slots)-1]
	// A comment after the former last child stays with that child.
	comments, last := cutLastLine(*closing)
	if last == nil && l.newline != "" {
		last = hujson.Extra(l.line(depth - 1))
	} else if last == nil && !hasComment(comments) {
		comments, last = nil, comments
	}
	lead := l.line(depth)
	if lead == "" && bytes.Contains(comments, []byte("//")) {
		lead = "\n"
	}
	added.first.BeforeExtra, *closing = append(slices.Clip(comments), lead...), last
	if len(slots) > 1 && slots[len(slots)-2].last.AfterExtra != nil {
		added.last.AfterExtra = hujson.Extra{} // The container has trailing commas.
	}
	return child.Value
}

// remove deletes a container's child, and keeps the comments in and around it.
func remove(container hujson.ValueTrimmed, index int) {
	slots, closing := children(container)
	gone, next := slots[index], closing
	if index+1 < len(slots) {
		next = &slots[index+1].first.BeforeExtra
	} else if index > 0 {
		// The child before becomes the last, and has a trailing comma only if this one had.
		previous := slots[index-1].last
		gone.first.BeforeExtra, previous.AfterExtra = slices.Concat(previous.AfterExtra, gone.first.BeforeExtra), nil
		if gone.last.AfterExtra != nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	kept := commentsOf(gone)
	if bytes.Contains(kept, []byte("//")) && !bytes.HasPrefix(bytes.TrimPrefix(*next, []byte("\r")), []byte("\n")) {
		kept = append(kept, newlineOf(gone.first.BeforeExtra)...) // A line comment must end.
	}
	if *next = append(kept, *next...); len(slots) == 1 && !hasComment(*next) {
		*next = nil
	}
	switch c := container.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, index, index+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, index, index+1)
	}
}

// commentsOf returns the comments before and within a child, without a final line break.
func commentsOf(child slot) (comments hujson.Extra) {
	keep := func(extra hujson.Extra) {
		if !hasComment(extra) {
			return
		}
		if len(comments) > 0 {
			comments = append(comments, newlineOf(child.first.BeforeExtra)...)
		}
		before, _ := cutLastLine(extra)
		comments = append(comments, before...)
	}
	for _, top := range slices.Compact([]*hujson.Value{child.first, child.last}) {
		for value := range top.All() {
			keep(value.BeforeExtra)
			if _, closing := children(value.Value); closing != nil {
				keep(*closing)
			}
			keep(value.AfterExtra)
		}
	}
	return comments
}

func hasComment(extra hujson.Extra) bool { return !extra.IsStandard() }

// find returns an object's member, and its index. The last of a name wins, as it does for the hosts.
func find(container hujson.ValueTrimmed, name string) (value hujson.ValueTrimmed, index int) {
	if object, ok := container.(*hujson.Object); ok {
		for i, member := range slices.Backward(object.Members) {
			if textOf(member.Name.Value) == name {
				return member.Value.Value, i
			}
		}
	}
	return nil, -1
}

func textOf(value hujson.ValueTrimmed) string {
	if literal, ok := value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func textAt(container hujson.ValueTrimmed, name string) string {
	value, _ := find(container, name)
	return textOf(value)
}

// setText gives an existing member another string.
func setText(container hujson.ValueTrimmed, name, text string) {
	if old, i := find(container, name); textOf(old) != text {
		slots, _ := children(container)
		slots[i].last.Value = hujson.Literal(safejson.Quote(text))
	}
}
