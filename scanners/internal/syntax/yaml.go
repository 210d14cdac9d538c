package syntax

import "strings"

// yamlReader follows YAML just far enough to know where a scalar starts.
type yamlReader struct {
	source
	pos int
	// flow counts the open brackets and braces.
	flow int
	// parentColumn is that of the last key or dash. What is indented further belongs to it.
	parentColumn int
	// inPlain is set inside a scalar with no quotes, and inBlock inside one after "|" or ">".
	inPlain, inBlock bool
}

func (s source) readYAML() {
	y := yamlReader{source: s, parentColumn: -1}
	for ; y.pos < len(s.text); y.pos++ {
		lineStart, end := y.pos, s.lineEnd(y.pos)
		content := strings.TrimLeft(s.text[lineStart:end], " \t")
		y.pos = end - len(content)
		if content == "" {
			continue
		}
		if y.pos-lineStart <= max(y.parentColumn, 0) {
			y.inPlain, y.inBlock = false, false
		}
		if y.inBlock {
			s.slice(y.pos, end).readGrammar(scriptLine)
			y.pos = end
		} else {
			y.readLine(lineStart)
		}
	}
}

func (y *yamlReader) spaceAt(i int) bool { return i < 0 || i >= len(y.text) || y.text[i] <= ' ' }

// readLine reads to the end of the line, or of the last line of a quoted scalar that starts on it.
func (y *yamlReader) readLine(lineStart int) {
	node := y.pos
	for y.pos < len(y.text) && y.text[y.pos] != '\n' {
		start, c := y.pos, y.text[y.pos]
		y.pos++
		switch {
		case c <= ' ':
		case c == '#' && y.spaceAt(start-1):
			y.pos = y.lineEnd(start)
			y.add(Comment, start, y.pos)
		case c == ':' && (y.spaceAt(y.pos) || y.flow > 0 && !y.inPlain):
			y.inPlain = false
			if y.flow == 0 {
				y.parentColumn = node - lineStart
			}
		case y.flow > 0 && (c == ',' || c == ']' || c == '}'):
			y.inPlain = false
			if c != ',' {
				y.flow--
			}
		case y.inPlain:
		case (c == '-' || c == '?') && y.spaceAt(y.pos):
			y.parentColumn = start - lineStart
			node = y.pos + 1
		default:
			y.startNode(start)
		}
	}
}

func (y *yamlReader) startNode(start int) {
	switch c := y.text[start]; c {
	case '"', '\'':
		y.pos = y.quotedEnd(c)
		y.add(String, start, y.pos)
	case '[', '{':
		y.flow++
	case '|', '>':
		y.inBlock = y.flow == 0
	case '&', '!':
		for !y.spaceAt(y.pos) {
			y.pos++
		}
	default:
		y.inPlain = true
	}
}

func (y *yamlReader) quotedEnd(quote byte) int {
	for i := y.pos; i < len(y.text); i++ {
		switch c := y.text[i]; {
		case quote == '"' && c == '\\', quote == '\'' && strings.HasPrefix(y.text[i:], "''"):
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(y.text)
}
