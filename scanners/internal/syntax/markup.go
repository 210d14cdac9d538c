package syntax

import (
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
)

// readMarkup reads HTML or XML.
func (s source) readMarkup(language Language) {
	i := 0
	if body, ok := s.frontMatter("---"); ok && language == Component {
		s.slice(body.Start, body.End).read(TypeScript)
		i = body.End
	}
	for i = s.after(i, "<"); i < len(s.text); i = s.after(i, "<") {
		start := i - 1
		switch rest := s.text[i:]; {
		case strings.HasPrefix(rest, "!--"):
			i = s.after(i+1, "-->")
			s.add(Comment, start, i)
		case strings.HasPrefix(rest, "![CDATA["):
			i = s.after(i, "]]>")
			s.add(String, start, i)
		case ascii.IsWord(rest[0]) && !ascii.IsDigit(rest[0]):
			i = s.readTag(i)
			if inner, ok := contentOf(s.text[start:i]); ok && language != XML {
				end := s.closingTag(i, leadingWord(rest))
				s.slice(i, end).read(inner)
				i = end
			}
		}
	}
}

// readTag records the attribute values from i on, and returns the end of the tag.
func (s source) readTag(i int) int {
	for afterEquals := false; i < len(s.text); {
		c := s.text[i]
		switch {
		case c == '>':
			return i + 1
		case afterEquals && (c == '"' || c == '\''):
			start := i
			i = s.after(i+1, s.text[i:i+1])
			s.add(String, start, i)
		default:
			i++
		}
		afterEquals = c == '=' || afterEquals && c <= ' '
	}
	return i
}

// contentOf returns the language inside a script or style element, given its opening tag.
func contentOf(tag string) (Language, bool) {
	switch name := leadingWord(tag[1:]); {
	case strings.HasSuffix(tag, "/>"), strings.HasPrefix(tag[1+len(name):], "-"):
		return Unknown, false
	case strings.EqualFold(name, "style"):
		return SCSS, true
	case !strings.EqualFold(name, "script"):
		return Unknown, false
	}
	switch attributes := strings.NewReplacer(`"`, "", "'", "").Replace(strings.ToLower(tag)); {
	case strings.Contains(attributes, "lang=tsx"):
		return TSX, true
	case strings.Contains(attributes, "lang=ts"), strings.Contains(attributes, "typescript"):
		return TypeScript, true
	case strings.Contains(attributes, "type=text/html"), strings.Contains(attributes, "template"):
		return Unknown, false
	default:
		return JavaScript, true
	}
}

// closingTag returns where the next closing tag of that name starts, or the end of the text.
func (s source) closingTag(i int, name string) int {
	for i = s.after(i, "</"); i < len(s.text); i = s.after(i, "</") {
		if strings.EqualFold(leadingWord(s.text[i:]), name) {
			return i - len("</")
		}
	}
	return len(s.text)
}

// readPHP takes a text with no "<?" for code, as a chunk or a snippet would be.
func (s source) readPHP() {
	start := 0
	if strings.Contains(s.text, "<?") {
		start = s.phpStart(0)
	}
	s.slice(start, len(s.text)).readGrammar(grammars[PHP])
}

// phpStart reads the markup from i on, and returns where the next PHP code starts.
func (s source) phpStart(i int) int {
	end := s.after(i, "<?")
	s.slice(i, end).readMarkup(XML)
	return end
}
