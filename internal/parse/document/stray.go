package document

import "strings"

// strayCause names what pasting or an editor left in a text that stops parsing at offset.
// A parser's own words for these, such as "unexpected character", point at nothing that shows.
func strayCause(text, format string, offset int) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	// The YAML parser gives only a line, often the one before or after the fault.
	suspect := text[offset:min(len(text), offset+len("\u201c"))]
	if format == "YAML" {
		before := max(0, strings.LastIndexByte(text[:offset], '\n'))
		suspect = text[strings.LastIndexByte(text[:before], '\n')+1:offset] + firstLines(text[offset:], 2)
	}
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return "it holds a Markdown code fence"
	case format == "YAML" && strings.Contains("\n"+strings.ReplaceAll(suspect, " ", ""), "\n\t"):
		return "a tab indents a line here, and YAML takes only spaces"
	case strings.Contains(suspect, "\u00a0"):
		return "there is a no-break space (U+00A0) here"
	case format != "YAML" && strings.ContainsAny(suspect, "\u2018\u2019\u201c\u201d"):
		return "there is a curly quote here"
	case format == "TOML" && strings.HasPrefix(suspect, "\r") && !strings.HasPrefix(suspect, "\r\n"):
		return "a line ends in a carriage return with no line feed"
	}
	return ""
}

func firstLines(text string, count int) string {
	end := 0
	for line := range strings.Lines(text) {
		if count--; count < 0 {
			break
		}
		end += len(line)
	}
	return text[:end]
}
