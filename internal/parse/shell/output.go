package shell

import (
	"cmp"
	"strings"
)

// Output is a file that a script redirects into, or hands to tee.
type Output struct {
	// Span is the command that writes it.
	Span
	// File is relative to Dir, which is as in Command.
	File, Dir string

	text *textTree
}

// textTree is text that a script spells out: one piece, or two textTrees in a row.
type textTree struct {
	piece         string
	first, second *textTree
}

func (p *textTree) then(q *textTree) *textTree {
	if p == nil || q == nil {
		return cmp.Or(p, q)
	}
	return &textTree{first: p, second: q}
}

// InputText returns all that the script spells out of the command's standard input, as Output.Text does.
func (c *Command) InputText() string { return Output{text: c.input}.Text() }

// Text returns what the script spells out of the file's new content, with each piece on its own lines.
// A piece that is written twice appears once, since a short script can double its text many times.
func (o Output) Text() string {
	var text strings.Builder
	seen := map[*textTree]bool{nil: true}
	for stack := []*textTree{o.text}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[p] {
			continue
		}
		seen[p], stack = true, append(stack, p.second, p.first)
		if p.piece != "" {
			text.WriteString(strings.TrimSuffix(p.piece, "\n") + "\n")
		}
	}
	return text.String()
}
