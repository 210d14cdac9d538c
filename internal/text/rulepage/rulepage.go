// Package rulepage reads a rule's page, whose fenced examples are also its tests. It imports nothing
// else of pawl.
package rulepage

import (
	"strings"
)

// Role is what an example is for. It is the second word after the opening fence.
type Role string

// The roles of examples.
const (
	// Bad must raise the rule, and Good must not.
	Bad  Role = "bad"
	Good Role = "good"
	// With is a further file of the tree, and Base a file before the change, for the examples after it.
	With Role = "with"
	Base Role = "base"
)

// Block is prose, or one fenced example.
type Block struct {
	Text string
	// Fence is empty for prose.
	Fence, Language string
	Role            Role
	// Path is empty where the file's name does not matter.
	Path string
}

// Parse splits a page at its fences.
func Parse(page string) []Block {
	blocks := []Block{{}}
	for line := range strings.Lines(strings.ReplaceAll(page, "\r\n", "\n")) {
		last := &blocks[len(blocks)-1]
		switch info := strings.TrimLeft(line, "`"); {
		case last.Fence != "" && strings.TrimSpace(line) == last.Fence:
			blocks = append(blocks, Block{})
		case last.Fence == "" && strings.HasPrefix(line, "```"):
			words := append(strings.Fields(info), "", "", "")
			blocks = append(blocks, Block{Fence: line[:len(line)-len(info)], Language: words[0], Role: Role(words[1]), Path: words[2]})
		default:
			last.Text += line
		}
	}
	return blocks
}

// Caption introduces an example to a reader, or is empty.
func (b Block) Caption() string {
	switch {
	case b.Path == "":
		return ""
	case b.Role == Base:
		return "`" + b.Path + "`, before the change:"
	default:
		return "`" + b.Path + "`:"
	}
}

// Markdown returns the page for readers, with its headings lowered by depth levels.
func Markdown(page string, depth int) string {
	var out strings.Builder
	for _, block := range Parse(page) {
		if block.Fence == "" {
			out.WriteString(strings.ReplaceAll(block.Text, "\n## ", "\n##"+strings.Repeat("#", depth)+" "))
			continue
		}
		if caption := block.Caption(); caption != "" {
			if !strings.HasSuffix(out.String(), "\n\n") {
				out.WriteString("\n")
			}
			out.WriteString(caption + "\n")
		}
		out.WriteString(block.Fence + block.Language + "\n" + block.Text + block.Fence + "\n")
	}
	return out.String()
}

// Plain returns the page for a terminal, with examples indented.
func Plain(page string) string {
	var out strings.Builder
	for _, block := range Parse(page) {
		if block.Fence == "" {
			out.WriteString(strings.ReplaceAll(block.Text, "\n## ", "\n"))
			continue
		}
		out.WriteString("\n")
		if caption := block.Caption(); caption != "" {
			out.WriteString("  " + strings.ReplaceAll(caption, "`", "") + "\n")
		}
		for line := range strings.Lines(block.Text) {
			out.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
		}
		out.WriteString("\n")
	}
	return strings.TrimSpace(strings.ReplaceAll(out.String(), "\n\n\n", "\n\n")) + "\n"
}
