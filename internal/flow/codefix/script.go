package codefix

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
	"github.com/pawl/pawl/internal/parse/shell"
)

// scriptSource is JavaScript or TypeScript.
type scriptSource struct {
	text  string
	calls map[ir.Span]js.Node
	// names holds every place of each name, but for those after a dot.
	names map[string][]js.Node
	// modules are the names for child_process itself, and imported the places where its functions get their own names.
	modules  map[string]bool
	imported map[string]js.Node
	quote    string
}

func parseScript(text, extension string) *scriptSource {
	dialect := js.JavaScript
	if extension == ".tsx" {
		dialect = js.TSX
	} else if strings.HasSuffix(extension, "ts") {
		dialect = js.TypeScript
	}
	s := &scriptSource{
		text: text, calls: map[ir.Span]js.Node{}, names: map[string][]js.Node{}, modules: map[string]bool{}, imported: map[string]js.Node{}, quote: usualQuote(text),
	}
	if tree := js.Parse(text, 0, dialect); len(tree.Errors) == 0 && tree.Limit == "" {
		s.index(tree.Root())
	}
	return s
}

func isChildProcess(module js.Node) bool {
	if module.Kind() == js.Call && module.Child(0).Source() == "require" {
		module = module.Child(1)
	}
	return module.Kind() == js.String && strings.TrimPrefix(module.Value(), "node:") == "child_process"
}

func (s *scriptSource) index(node js.Node) {
	switch first := node.Child(0); {
	case node.Kind() == js.Call:
		s.calls[ir.At(node.Start(), node.End())] = node
	case node.Kind() == js.Name:
		if places := s.names[node.Source()]; len(places) == 0 || places[len(places)-1].Start() != node.Start() {
			s.names[node.Source()] = append(places, node)
		}
	case node.Kind() == js.Member:
		s.index(first)
		return
	case node.Kind() == js.Import && isChildProcess(first):
		for specifier := range node.From(1) {
			if name := specifier.Child(1); specifier.Child(0).Kind() == js.Star || specifier.Child(0).Kind() == js.Default {
				s.modules[name.Source()] = true
			} else if specifier.Child(0).Start() == name.Start() {
				s.imported[name.Source()] = name
			}
		}
	case node.Kind() == js.Param && node.Child(2).Kind() == js.Call && isChildProcess(node.Child(2)):
		s.modules[first.Source()] = true
		for property := range first.Children() {
			if name := property.Child(1); name.Kind() == js.Name && name.Start() == property.Start() {
				s.imported[name.Source()] = name
			}
		}
	}
	for child := range node.Children() {
		s.index(child)
	}
}

func (s *scriptSource) spell(w word) string {
	template := ""
	for _, p := range w.pieces {
		if len(w.pieces) == 1 || strings.ContainsAny(p.text, "`$") {
			return w.join(quoteWith(s.quote))
		}
		if template += p.text; p.value != "" {
			template += "${" + p.value + "}"
		}
	}
	return "`" + template + "`"
}

func (s *scriptSource) command(at ir.Span, sink string) *command {
	call := s.calls[at]
	function, isBuiltIn := strings.CutPrefix(sink, "child_process.")
	args := slices.Collect(call.From(1))
	if len(args) == 0 || slices.ContainsFunc(args, func(arg js.Node) bool { return arg.Kind() == js.Spread }) {
		return nil
	}
	c, rest := &command{words: []word{s.word(args[0])}, hasShell: isBuiltIn && shell.Among(function, "exec execSync")}, args[1:]
	if len(rest) > 0 && rest[0].Kind() == js.Array && !c.hasShell {
		for element := range rest[0].Children() {
			c.words = append(c.words, s.word(element))
		}
		rest = rest[1:]
	}
	list := Edit{Start: args[0].Start(), End: args[len(args)-len(rest)-1].End()}
	fix, ok := s.withoutShellOption(c, list.End, rest)
	if isBuiltIn && shell.Among(function, "exec execSync") {
		ok = ok && len(fix.Edits) == 0 && s.rename(fix, call.Child(0), function, strings.Replace(function, "exec", "execFile", 1))
	}
	if ok && isBuiltIn && !strings.ContainsAny(s.text[call.Child(0).End():list.Start], ")") && strings.Count(s.text[call.Child(0).End():list.Start], "(") == 1 {
		c.replace = func(words []string) *Fix {
			list.Text = words[0] + ", [" + strings.Join(words[1:], ", ") + "]"
			fix.Edits = append(fix.Edits, list)
			return fix
		}
	}
	return c
}

// withoutShellOption notes "shell: true" in the command, and returns the fix that deletes it.
// It reports false if the arguments after the command, which ends at an offset, may hold any other shell option.
func (s *scriptSource) withoutShellOption(c *command, end int, rest []js.Node) (*Fix, bool) {
	fix := &Fix{}
	if len(rest) == 0 || rest[0].Kind() != js.Object {
		return fix, len(rest) == 0 || rest[0].Kind() == js.Function
	}
	properties := slices.Collect(rest[0].Children())
	for i, property := range properties {
		if property.Kind() != js.Property || property.Has(js.Computed) {
			return fix, false
		}
		if property.Child(0).Value() != "shell" {
			continue
		}
		removal := Edit{Start: end, End: rest[0].End()}
		if i > 0 {
			removal = Edit{Start: properties[i-1].End(), End: property.End()}
		} else if len(properties) > 1 {
			removal = Edit{Start: property.Start(), End: properties[1].Start()}
		}
		if c.hasShell, fix.Edits = true, []Edit{removal}; property.Child(1).Source() != "true" || strings.ContainsAny(s.text[removal.Start:removal.End], "/)") {
			return fix, false
		}
	}
	return fix, true
}

// rename has a call use another function of child_process, and sees to the import.
func (s *scriptSource) rename(fix *Fix, callee js.Node, from, to string) bool {
	if callee.Kind() == js.Member {
		name := callee.Child(1)
		fix.Edits = append(fix.Edits, Edit{name.Start(), name.End(), to})
		return name.Source() == from && (s.modules[callee.Child(0).Source()] || isChildProcess(callee.Child(0)))
	}
	binding, places := s.imported[from], s.names[from]
	if callee.Source() != from || !binding.Exists() || len(s.names[to]) > 0 && !s.imported[to].Exists() {
		return false
	}
	fix.Edits, fix.Last = append(fix.Edits, Edit{callee.Start(), callee.End(), to}), places[len(places)-1].Start() == callee.Start()
	switch isOnlyUse := len(places) == 2; {
	case isOnlyUse && s.imported[to].Exists():
		// An import of its own is left, unused.
		after := s.text[binding.End():]
		if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " "), ","); ok {
			fix.Edits = append(fix.Edits, Edit{binding.Start(), len(s.text) - len(strings.TrimLeft(rest, " \t\n")), ""})
		} else if before, ok := strings.CutSuffix(strings.TrimRight(s.text[:binding.Start()], " \t\n"), ","); ok {
			fix.Edits = append(fix.Edits, Edit{len(before), binding.End(), ""})
		}
	case isOnlyUse:
		fix.Edits = append(fix.Edits, Edit{binding.Start(), binding.End(), to})
	case !s.imported[to].Exists():
		fix.Edits = append(fix.Edits, Edit{binding.End(), binding.End(), ", " + to})
	}
	return true
}

func (s *scriptSource) word(node js.Node) word {
	return word{pieces: s.pieces(node, ""), start: node.Start(), end: node.End()}
}

func (s *scriptSource) pieces(node js.Node, asText string) (pieces []piece) {
	switch kind := node.Kind(); {
	case kind == js.String, kind == js.Text:
		return []piece{{text: node.Value()}}
	// A sum that starts with a string adds no numbers.
	case kind == js.Template, kind == js.Binary && node.Operator() == js.Plus && (node.Child(0).Kind() == js.String || node.Child(0).Kind() == js.Template):
		for part := range node.Children() {
			pieces = append(pieces, s.pieces(part, "String("+valueMark+")")...)
		}
		return pieces
	default:
		return []piece{{value: node.Source(), asText: asText, isOpaque: kind != js.Name && kind != js.Member && kind != js.Index && kind != js.Call}}
	}
}
