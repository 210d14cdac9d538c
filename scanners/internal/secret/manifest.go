package secret

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/assign"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// checkManifest reads the data of a Kubernetes Secret. It goes by indentation and not by a YAML
// parser, so that it also reads Helm templates, fences in Markdown and indented JSON.
func (s *search) checkManifest(hit scan.Hit) {
	const longestIndent = 100
	lead := s.lineBefore(hit.Start, longestIndent)
	if hit.Start < s.done.manifest || value.Span(s.text, hit.End, ascii.IsAlnum) > hit.End {
		return
	}
	if strings.Trim(lead, " \t-") != "" {
		s.checkFlowManifest(hit)
		return
	}
	object := s.objectAround(hit.Start-len(lead), len(lead))
	s.done.manifest = object.End
	section, entryIndent, at := "", 0, object.Start
	for line := range strings.Lines(s.slice(object)) {
		indent := indentOf(line)
		name := assign.NameAround(s.text, at+indent, at+indent)
		if strings.HasPrefix(line[indent:], `"`) {
			name = assign.NameAround(s.text, at+indent+1, at+indent+1)
		}
		at += len(line)
		switch {
		case name.Start == name.End:
		case indent <= len(lead):
			section, entryIndent = s.slice(name), 0
			s.checkFlowData(name, object.End)
		case isDataSection(section) && (entryIndent == 0 || indent == entryIndent):
			entryIndent = indent
			s.checkEntry(name, section == "data")
		}
	}
}

func isDataSection(name string) bool { return name == "data" || name == "stringData" }

// checkFlowManifest reads a Secret that is written in braces, as compact JSON is.
func (s *search) checkFlowManifest(hit scan.Hit) {
	open, floor := hit.Start-1, max(s.done.manifest, hit.Start-scan.Margin)
	for depth := 0; open >= floor && (depth > 0 || s.text[open] != '{'); open-- {
		switch s.text[open] {
		case '}':
			depth++
		case '{':
			depth--
		}
	}
	s.done.manifest = hit.End
	if open < floor {
		return
	}
	limit := min(len(s.text), hit.End+scan.Margin)
	end := s.eachMember(open, limit, func(name scan.Span) { s.checkFlowData(name, limit) })
	s.done.manifest = max(end, hit.End)
}

// checkFlowData reads a data section whose entries follow its name on the same line, in braces.
func (s *search) checkFlowData(section scan.Span, limit int) {
	open := value.Span(s.text[:limit], section.End, func(c byte) bool { return c == '"' || c == ':' || c == ' ' })
	if !isDataSection(s.slice(section)) || s.after(open, 1) != "{" || s.after(open, 2) == "{{" {
		return
	}
	s.eachMember(open, limit, func(name scan.Span) { s.checkEntry(name, s.slice(section) == "data") })
}

// eachMember visits the keys of the mapping whose brace is at the offset, and returns where it ends.
func (s *search) eachMember(open, limit int, visit func(name scan.Span)) int {
	depth, quoted, atKey := 0, false, false
	for at := open; at < limit; at++ {
		switch c := s.text[at]; {
		case atKey && isHostByte(c):
			if name := assign.NameAround(s.text, at, at); name.End <= limit {
				visit(name)
			}
			atKey = false
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
			atKey = depth == 1
		case c == ',':
			atKey = depth == 1
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return limit
}

// indentOf counts the dash of a list item as indentation.
func indentOf(line string) int {
	indent := value.Span(line, 0, func(c byte) bool { return c == ' ' || c == '\t' })
	if strings.HasPrefix(line[indent:], "- ") {
		return indent + len("- ")
	}
	return indent
}

// objectAround returns the lines of the mapping that has a key at the given line and indentation.
func (s *search) objectAround(lineStart, indent int) scan.Span {
	leaves := func(line string) bool {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' || strings.HasPrefix(text, "{{") {
			return false
		}
		return indentOf(line) < indent || strings.HasPrefix(text, "---") && indentOf(line) == indent || strings.HasPrefix(text, "```")
	}
	startsItem := func(line string) bool {
		return indent >= 2 && indentOf(line) == indent && line[indent-2] == '-'
	}
	object := scan.Span{Start: lineStart, End: lineStart}
	for line := range strings.Lines(s.after(lineStart, scan.Margin)) {
		if object.End > lineStart && (leaves(line) || startsItem(line)) {
			break
		}
		object.End += len(line)
	}
	floor := min(lineStart, max(s.done.manifest, lineStart-scan.Margin))
	for line := s.text[lineStart:object.End]; object.Start > floor && !startsItem(line); {
		start := floor + strings.LastIndexByte(s.text[floor:object.Start-1], '\n') + 1
		if line = s.text[start:object.Start]; leaves(line) {
			break
		}
		object.Start = start
	}
	return object
}

// checkEntry counts a weak password only in a manifest of its own, and not in a manual or a test.
func (s *search) checkEntry(name scan.Span, encoded bool) {
	v, ok := assign.ValueOf(s.text, name)
	if !ok || v.Form == assign.Spaced || strings.HasPrefix(s.text[v.Start:], "{{") {
		return
	}
	text := s.slice(v.Span)
	if encoded {
		s.checkEncoded(v.Span)
		raw, isBase64 := decodeBase64(text)
		if !isBase64 || value.Placeholder(text) {
			return
		}
		if isText(raw) {
			text = strings.TrimSpace(raw)
		}
	}
	meaning := assign.MeaningOf(s.slice(name))
	if meaning == assign.Public || value.Placeholder(text) || value.Public(text) || value.Location(text) || strings.Contains(text, "\n") {
		return
	}
	m := match{Span: v.Span, rule: credentialFile, what: "value of a Kubernetes Secret", id: idManifest, decoded: text}
	m.context = scan.Span{Start: min(name.Start, v.Start), End: v.End}
	s.coverPassphrase(&m, v.Form)
	switch ext := s.file.Ext(); {
	case value.Random(text) && !value.Sample(text) && !value.Stock(text):
		if meaning == assign.Plain && len(text) < 16 || strings.HasSuffix(s.slice(name), ".crt") {
			return
		}
	case meaning < assign.Token || ext != ".yaml" && ext != ".yml" && ext != ".json" || s.isTest():
		return
	}
	s.add(m)
}
