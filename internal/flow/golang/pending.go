package golang

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

// pending holds the constants, variables and types of a file until they are needed.
type pending struct {
	lowerer      *lowerer
	declarations []*declaration
	byName       map[string][]*declaration
}

func (p *pending) Named(name string) {
	if p.byName == nil {
		p.byName = map[string][]*declaration{}
		for _, d := range p.declarations {
			for _, declared := range declaredNames(p.lowerer.File.Text[int(d.Start)+len(d.keyword) : d.End]) {
				p.byName[declared] = append(p.byName[declared], d)
			}
		}
	}
	for _, d := range p.byName[name] {
		p.lower(d)
	}
}

func (p *pending) Within(needed func(ir.Span) bool) {
	for _, d := range p.declarations {
		if needed(d.Span) {
			p.lower(d)
		}
	}
}

func (p *pending) lower(d *declaration) {
	if !d.lowered {
		d.lowered = true
		p.lowerer.general(*d)
	}
}

// declaredNames returns the names that start each specification, from the text after "const", "var" or "type".
func declaredNames(text string) (names []string) {
	for text = strings.TrimSpace(text); commentEnd(text, 0) > 0; {
		text = strings.TrimSpace(text[commentEnd(text, 0):])
	}
	text, grouped := strings.CutPrefix(text, "(")
	depth, inNames := 0, true
	for i := 0; i < len(text) && (grouped || inNames); i++ {
		switch c := text[i]; {
		case c == '/' && commentEnd(text, i) > i:
			i = commentEnd(text, i) - 1
		case c == '"' || c == '\'' || c == '`':
			i, inNames = literalEnd(text, i)-1, false
		case c == '(' || c == '{' || c == '[':
			depth, inNames = depth+1, false
		case c == ')' || c == '}' || c == ']':
			depth--
		case c == '\n' || c == ';':
			inNames = depth == 0
		case inNames && isWordByte(c):
			end := wordEnd(text, i)
			names, i = append(names, text[i:end]), end-1
			inNames = strings.HasPrefix(text[end:], ",")
		}
	}
	return names
}
