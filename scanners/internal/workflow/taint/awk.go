package taint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
)

var awkPatterns = sync.OnceValue(func() (p struct{ text, print, number, operand, clean *regexp.Regexp }) {
	p.text = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	p.print = regexp.MustCompile(`\bprint(f?)\b((?:"(?:[^"\\\n]|\\.)*"|[^;}\n"])*)`)
	p.number = regexp.MustCompile(`\b(?:length|int|index)\([^()]*\)|\$?\w+ *\+ *0\b`)
	p.operand = regexp.MustCompile(`\$\(|\$\w+|\b[A-Za-z_]\w*`)
	p.clean = regexp.MustCompile(`\bgsub\( */(\[\^[^/]*)/ *, *"[\w-]*" *(?:, *(\$?\w+) *)?\)`)
	return p
})

// awk returns what a program prints of its input. It knows two safe kinds of output:
// numbers and cleaned fields, and lines that begin with a fixed NAME=.
func (sh *bash) awk(c command) []value {
	a := shell.ToolNamed("awk").Parse(c.words(1))
	if len(a.Operands) == 0 || a.Has("-f") {
		return printed(concat(sh.inputOf(c, c.tail(a.Operands).args)...).withoutText())
	}
	input, program := concat(sh.inputOf(c, c.tail(a.Operands[1:]).args)...).withoutText(), a.Operands[0].Text
	if len(input.taints) == 0 || !sh.work.Spend(len(program)) {
		return printed(input)
	}
	p := awkPatterns()
	clean := map[string]bool{"NR": true, "NF": true, "FNR": true, "length": true}
	for _, edit := range p.clean.FindAllStringSubmatch(program, -1) {
		clean[cmp.Or(edit[2], "$0")] = removesUnsafe(edit[1])
	}
	code := p.text.ReplaceAllString(program, `""`)
	if printsRecord(code) && !clean["$0"] || ascii.ContainsAny(program, "system(", "getline", "RS") {
		return printed(input)
	}
	out := printed(opaque())
	for _, statement := range p.print.FindAllStringSubmatch(program, -1) {
		arguments := cmp.Or(strings.Trim(statement[2], " \t"), "$0")
		first := p.text.FindString(arguments)
		safe := statement[1] == "f" && strings.HasPrefix(strings.TrimLeft(arguments, "("), first) && first != "" && !ascii.ContainsAny(first, "s", "c")
		if !safe {
			operands := p.operand.FindAllString(p.number.ReplaceAllString(p.text.ReplaceAllString(arguments, " "), " "), -1)
			safe = !slices.ContainsFunc(operands, func(name string) bool {
				return !clean[name] && (name[0] != '$' || !clean["$0"]) && (!sh.work.Spend(len(program)/bytesPerUnit) || !isCounter(code, name))
			})
		}
		switch name, _, assigns := strings.Cut(strings.Trim(first, `"`), "="); {
		case safe:
			out = append(out, input.with(sanitized), literal("\n"))
		case assigns && statement[1] == "" && strings.HasPrefix(arguments, first) && !strings.Contains(program, `\n`):
			out = append(out, literal(name+"="), input.with(flattened), literal("\n"))
		default:
			return printed(input)
		}
	}
	return out
}

// printsRecord reports whether an awk program has a pattern with no action, which prints the line.
func printsRecord(program string) bool {
	depth, pending := 0, false
	for _, c := range program + "\n" {
		switch {
		case c == '{':
			depth, pending = depth+1, false
		case c == '}':
			depth--
		case depth > 0, c == ' ', c == '\t':
		case c != '\n' && c != ';':
			pending = true
		case pending:
			return true
		}
	}
	return false
}

// isCounter reports whether an awk variable is added to, and is never given anything but 0.
func isCounter(program, name string) bool {
	program = strings.ReplaceAll(program, " ", "")
	assignments := strings.Count(program, name+"=") - strings.Count(program, name+"==") - strings.Count(program, name+"=0")
	return name[0] != '$' && assignments == 0 && ascii.ContainsAny(program, name+"++", "++"+name, name+"+=")
}
