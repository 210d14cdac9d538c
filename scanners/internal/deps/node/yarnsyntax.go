package node

import (
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// classicEntry is one block of a Yarn 1 lockfile, whose syntax is not YAML.
type classicEntry struct {
	patterns []string
	header   scan.Span
	// fields are the block's own, and dependencies those of its two sections of them.
	fields, dependencies []classicField
}

type classicField struct {
	key, value      string
	line, valueSpan scan.Span
	optional        bool
}

func (e *classicEntry) field(key string) classicField {
	var last classicField
	for _, field := range e.fields {
		if field.key == key {
			last = field
		}
	}
	return last
}

type classicParser struct {
	entries []classicEntry
	// section is the open section's name, and sectionIndent the depth of its heading.
	section       string
	sectionIndent int
}

func parseClassic(text string) ([]classicEntry, error) {
	if err := document.CheckConflict(text); err != nil {
		return nil, scan.Unparsable(document.Explain(err))
	}
	var p classicParser
	offset := 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		indent := strings.Index(line, content)
		span := scan.Span{Start: offset + indent, End: offset + indent + len(content)}
		offset += len(line)
		if version, ok := strings.CutPrefix(content, "# yarn lockfile v"); ok && version != "1" {
			return nil, scan.Unparsable(span.Start, "its format version is unknown (pawl reads 1, and those of Yarn 2 and later)")
		}
		if content == "" || content[0] == '#' || p.line(content, indent, span) {
			continue
		}
		if offset == len(text) {
			return nil, scan.Unparsable(span.Start, "it ends early, as if truncated")
		}
		return nil, scan.Unparsable(span.Start, "a line is neither an entry's heading nor one of its fields")
	}
	for _, entry := range p.entries {
		if entry.field("version").key == "" {
			return nil, scan.Unparsable(entry.header.Start, "an entry has no version, as if truncated")
		}
	}
	return p.entries, nil
}

// line reads one line, and reports whether it is well formed.
func (p *classicParser) line(content string, indent int, span scan.Span) bool {
	if indent <= p.sectionIndent {
		p.section = ""
	}
	if indent == 0 {
		patterns, ok := classicPatterns(content)
		p.entries = append(p.entries, classicEntry{patterns: patterns, header: scan.Span{Start: span.Start, End: span.End - len(":")}})
		return ok
	}
	key, rest, ok := classicWord(content)
	if !ok || len(p.entries) == 0 {
		return false
	}
	if rest == ":" {
		if p.section == "" {
			p.section, p.sectionIndent = key, indent
		}
		return true
	}
	rest = strings.TrimLeft(rest, ": ")
	field := classicField{key: key, value: rest, line: span, valueSpan: scan.Span{Start: span.End - len(rest), End: span.End}}
	if strings.HasPrefix(rest, `"`) {
		field.value, _, ok = classicWord(rest)
	}
	switch entry := &p.entries[len(p.entries)-1]; p.section {
	case "":
		entry.fields = append(entry.fields, field)
	case "dependencies", "optionalDependencies":
		field.optional = p.section != "dependencies"
		entry.dependencies = append(entry.dependencies, field)
	}
	return ok && rest != ""
}

// classicPatterns reads a heading such as `a@^1.0.0, "a@>= 1":`.
func classicPatterns(heading string) (patterns []string, ok bool) {
	for rest := heading; ; rest = strings.TrimLeft(rest[1:], " ") {
		var pattern string
		if pattern, rest, ok = classicWord(rest); !ok || rest != ":" && !strings.HasPrefix(rest, ",") {
			return nil, false
		}
		if patterns = append(patterns, pattern); rest == ":" {
			return patterns, true
		}
	}
}

// classicWord reads a quoted or bare word.
func classicWord(text string) (word, rest string, ok bool) {
	if !strings.HasPrefix(text, `"`) {
		end := strings.IndexAny(text, " ,")
		if end < 0 {
			end = len(text)
		}
		word = strings.TrimSuffix(text[:end], ":")
		return word, text[len(word):], word != ""
	}
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil {
		return "", "", false
	}
	word, err = strconv.Unquote(quoted)
	return word, text[len(quoted):], err == nil
}
