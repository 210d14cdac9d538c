package codefix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	py "github.com/pawl/pawl/internal/parse/pysyntax"
	"github.com/pawl/pawl/internal/parse/shell"
)

type pythonSource struct {
	text  string
	body  *py.Node
	calls map[ir.Span]*py.Node
	// statements are the calls whose value nothing uses.
	statements map[*py.Node]bool
	quote      string
}

func parsePython(text string) *pythonSource {
	file := py.Parse(text)
	s := &pythonSource{text: text, body: file.Body, calls: map[ir.Span]*py.Node{}, statements: map[*py.Node]bool{}, quote: usualQuote(text)}
	if len(file.Errors) > 0 {
		return s
	}
	py.Walk(s.body, func(node *py.Node) bool {
		if node.Is(py.Call) {
			s.calls[ir.Span{Start: node.Start, End: node.End}] = node
		}
		for _, child := range node.List {
			if node.Is(py.Block) && child.Is(py.Call) {
				s.statements[child] = true
			}
		}
		return true
	})
	return s
}

// usualQuote returns the one that a file has most of.
func usualQuote(text string) string {
	if strings.Count(text, "'") > strings.Count(text, `"`) {
		return "'"
	}
	return `"`
}

// quoteWith is for printable ASCII, which every language here escapes alike.
func quoteWith(quote string) func(string) string {
	return func(text string) string {
		if strings.ContainsAny(text, `"'\`) {
			return strconv.Quote(text)
		}
		return quote + text + quote
	}
}

func (s *pythonSource) written(node *py.Node) string { return s.text[node.Start:node.End] }

func (s *pythonSource) spell(w word) string {
	format := ""
	for _, p := range w.pieces {
		if len(w.pieces) == 1 || strings.ContainsAny(p.text+p.value, "\"'\\{}\n") || strings.ContainsAny(p.value, ":!=#") {
			return w.join(quoteWith(s.quote))
		}
		if format += p.text; p.value != "" {
			format += "{" + p.value + "}"
		}
	}
	return "f" + s.quote + format + s.quote
}

func keyword(call *py.Node, name string) int {
	return slices.IndexFunc(call.List, func(arg *py.Node) bool { return arg.Is(py.Keyword) && arg.Text == name })
}

// plainCall returns the call at a span, unless it has arguments that cannot be seen, or in brackets that have no node.
func (s *pythonSource) plainCall(at ir.Span) *py.Node {
	call := s.calls[at]
	if call == nil {
		return nil
	}
	end := call.X.End
	for i, arg := range call.List {
		if gap := s.text[end:arg.Start]; arg.Is(py.Star) || strings.Contains(gap, ")") || strings.Count(gap, "(") > 1-min(i, 1) {
			return nil
		}
		end = arg.End
	}
	if strings.Count(s.text[end:call.End], ")") != 1 {
		return nil
	}
	return call
}

func (s *pythonSource) command(at ir.Span, _ string) *command {
	call := s.plainCall(at)
	if call == nil || len(call.List) == 0 || call.List[0].Is(py.Keyword) || keyword(call, "executable") >= 0 {
		return nil
	}
	first, callee := call.List[0], s.written(call.X)
	c := &command{words: s.words(first)}
	with := func(list string, others ...Edit) *Fix {
		return &Fix{Edits: append(others, Edit{int(first.Start), int(first.End), list})}
	}
	asList := func(words []string) string { return "[" + strings.Join(words, ", ") + "]" }
	rename := func(name string) Edit { return Edit{int(call.X.Start), int(call.X.End), name} }
	switch option := keyword(call, "shell"); {
	case callee == "asyncio.create_subprocess_exec":
		c.words = s.words(slices.DeleteFunc(slices.Clone(call.List), func(arg *py.Node) bool { return arg.Is(py.Keyword) })...)
	case callee == "asyncio.create_subprocess_shell":
		c.hasShell = true
		c.replace = func(words []string) *Fix {
			return with(strings.Join(words, ", "), rename("asyncio.create_subprocess_exec"))
		}
	case callee == "os.system" && s.statements[call]:
		// Its result is a wait status, so only a call that ignores it has an equal.
		c.hasShell = true
		c.replace = func(words []string) *Fix {
			imports, ok := s.importSubprocess()
			if !ok {
				return nil
			}
			return with(asList(words), append(imports, rename("subprocess.call"))...)
		}
	case !shell.Among(callee[strings.LastIndexByte(callee, '.')+1:], "run call check_call check_output Popen"):
		return nil
	case first.Is(py.List) && option < 0:
		c.words, c.replace = s.words(first.List...), func(words []string) *Fix { return with(asList(words)) }
	case option > 0 && call.List[option].X.Text == "True" && !first.Is(py.List) && !first.Is(py.Tuple):
		removal := Edit{int(call.List[option-1].End), int(call.List[option].End), ""}
		if c.hasShell = true; !strings.Contains(s.text[removal.Start:removal.End], "#") {
			c.replace = func(words []string) *Fix { return with(asList(words), removal) }
		}
	default:
		return nil
	}
	return c
}

// importSubprocess returns the edit, if one is needed, that imports subprocess below os.
func (s *pythonSource) importSubprocess() ([]Edit, bool) {
	find := func(statement string) int {
		return slices.IndexFunc(s.body.List, func(node *py.Node) bool { return s.written(node) == statement })
	}
	if find("import subprocess") >= 0 {
		return nil, true
	}
	i := find("import os")
	if i < 0 {
		return nil, false
	}
	rest, _, _ := strings.Cut(s.text[s.body.List[i].End:], "\n")
	end := int(s.body.List[i].End) + len(rest)
	return []Edit{{end, end, "\nimport subprocess"}}, !strings.Contains(rest, ";")
}

func (s *pythonSource) words(nodes ...*py.Node) []word {
	words := make([]word, len(nodes))
	for i, node := range nodes {
		words[i] = word{pieces: s.pieces(node), start: int(node.Start), end: int(node.End)}
	}
	return words
}

func (s *pythonSource) pieces(node *py.Node) (pieces []piece) {
	ok := false
	switch {
	case node.Is(py.String):
		pieces, ok = []piece{{text: node.Text}}, !strings.ContainsAny(s.text[node.Start:node.Start+1], "bB")
	case node.Is(py.Format):
		ok = true
		for _, part := range node.List {
			if part.Is(py.String) {
				pieces = append(pieces, piece{text: part.Text})
				continue
			}
			pieces = append(pieces, s.values(part.X)...)
			// A conversion or a format follows the expression.
			ok = ok && strings.HasPrefix(strings.TrimSpace(s.text[part.X.End:node.End]), "}")
		}
	case node.Is(py.Binary) && node.Text == "+":
		for _, term := range node.List {
			pieces, ok = append(pieces, s.pieces(term)...), true
		}
	case node.Is(py.Binary) && node.Text == "%" && len(node.List) == 2 && node.List[0].Is(py.String) && !strings.Contains(node.List[0].Text, "%d"):
		values := node.List[1:]
		if values[0].Is(py.Tuple) {
			values = values[0].List
		}
		pieces, ok = interleave(node.List[0].Text, percentVerb(), "%", s.values(values...))
	case node.Is(py.Call) && node.X.Is(py.Attribute) && node.X.Text == "format" && node.X.X.Is(py.String):
		pieces, ok = interleave(node.X.X.Text, emptyBraces(), "{}", s.values(node.List...))
	}
	if !ok {
		return []piece{s.value(node)}
	}
	return pieces
}

func (s *pythonSource) value(node *py.Node) piece {
	if node.Is(py.Name) || node.Is(py.Attribute) || node.Is(py.Index) || node.Is(py.Call) {
		return piece{value: s.written(node)}
	}
	return piece{value: s.written(node), isOpaque: true}
}

// values are for a format, which makes a string of anything.
func (s *pythonSource) values(nodes ...*py.Node) []piece {
	pieces := make([]piece, len(nodes))
	for i, node := range nodes {
		pieces[i] = s.value(node)
		pieces[i].asText = "str(" + valueMark + ")"
	}
	return pieces
}

// withFilter has tarfile refuse the entries that lead out of the folder.
func (s *pythonSource) withFilter(at ir.Span) *Fix {
	call := s.plainCall(at)
	if call == nil || !call.X.Is(py.Attribute) || !shell.Among(call.X.Text, "extract extractall") || keyword(call, "filter") >= 0 {
		return nil
	}
	edit := Edit{int(call.End) - 1, int(call.End) - 1, "filter=" + s.quote + "data" + s.quote}
	if n := len(call.List); n > 0 {
		edit = Edit{int(call.List[n-1].End), int(call.List[n-1].End), ", " + edit.Text}
		if last := call.List[n-1]; last.Is(py.Comprehension) && last.End == call.End {
			return nil // It shares the call's brackets.
		}
	}
	return &Fix{Title: "Extract with the data filter", Edits: []Edit{edit}}
}
