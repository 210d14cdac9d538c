package archive

import (
	"bytes"
	"html"
	"path"
	"strings"
)

// maxDocumentBody is the largest part of a document whose text is joined. A larger one is read as XML.
const maxDocumentBody = 32 << 20

// isDocumentBody recognises the parts of Office and OpenDocument files that hold what people type.
func isDocumentBody(name string) bool {
	name = "/" + name
	return path.Ext(name) == ".xml" && (strings.HasSuffix(name, "/content.xml") ||
		strings.Contains(name, "/word/") || strings.Contains(name, "/xl/") || strings.Contains(name, "/ppt/"))
}

// textFirst returns a document's text, a paragraph to a line, and then its tags, whose
// attributes hold links and connection strings. Editors split a word over several runs
// of XML wherever its formatting, spelling mark or revision changes.
func textFirst(markup []byte) []byte {
	var text, tags []byte
	for len(markup) > 0 {
		var typed, tag []byte
		typed, markup, _ = bytes.Cut(markup, []byte("<"))
		tag, markup, _ = bytes.Cut(markup, []byte(">"))
		text = append(append(text, typed...), separator(tag)...)
		if bytes.IndexByte(tag, '=') >= 0 {
			tags = append(append(append(tags, "\n<"...), tag...), '>')
		}
	}
	return []byte(html.UnescapeString(string(append(text, tags...))))
}

// separator returns the white space that a tag stands for.
func separator(tag []byte) string {
	name, closes := bytes.CutPrefix(tag, []byte("/"))
	if end := bytes.IndexAny(name, " \t\r\n/"); end >= 0 {
		name = name[:end]
	}
	switch string(name[bytes.IndexByte(name, ':')+1:]) {
	case "p", "h", "si", "c", "f", "comment", "instrText", "del":
		if closes {
			return "\n"
		}
	case "br", "cr", "line-break":
		return "\n"
	case "tab", "s":
		return " "
	}
	return ""
}
