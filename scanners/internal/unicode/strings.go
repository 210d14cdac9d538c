package unicode

import (
	"regexp"
	"strings"
	"sync"

	parsed "github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/jstoken"
	"github.com/pawl/pawl/internal/parse/pytoken"
	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// takesEscapes reports whether the region is a string in which an escape for r stands for r.
func (d *document) takesEscapes(region syntax.Region, r rune) bool {
	if region.Kind != syntax.String {
		return false
	}
	text := d.text[region.Start:region.End]
	switch d.language {
	case syntax.JavaScript, syntax.TypeScript, syntax.TSX, syntax.Python, syntax.YAML:
		if d.escapable == nil {
			d.escapable = escapableStrings(d.language, d.text)
		}
		return d.escapable[region.Start]
	case syntax.Go, syntax.JSON, syntax.Java, syntax.CSS, syntax.SCSS, syntax.Lua:
		return text[0] == '"' || text[0] == '\''
	case syntax.TOML:
		return text[0] == '"'
	case syntax.C:
		// C has no escape by code point for a control, and none in the name of a header.
		if before := strings.TrimRight(d.text[:region.Start], " \t"); r < 0xa0 || strings.HasSuffix(before, "include") || strings.HasSuffix(before, "import") {
			return false
		}
	case syntax.Kotlin, syntax.CSharp:
		if strings.HasPrefix(text, `"""`) {
			return false
		}
	}
	// A prefix, as in b"", raw"" or $"", brings rules of its own.
	if before := d.before(region.Start); ascii.IsWord(before) || before == '$' || before == '@' {
		return false
	}
	return text[0] == '"' || text[0] == '\'' && (d.language == syntax.Rust || d.language == syntax.Groovy)
}

// escapableStrings returns the starts of the strings that have escapes, where their context decides that.
func escapableStrings(language syntax.Language, text string) map[int]bool {
	switch language {
	case syntax.Python:
		return pythonStrings(text)
	case syntax.YAML:
		return yamlStrings(text)
	case syntax.TypeScript:
		return scriptStrings(text, jstoken.TypeScript)
	default:
		return scriptStrings(text, jstoken.JSX)
	}
}

// scriptStrings leaves out JSX, which has no escapes, and tagged templates, whose tag sees them unread.
func scriptStrings(text string, dialect jstoken.Dialect) map[int]bool {
	starts := map[int]bool{}
	var last token.Token
	var untagged []bool
	for tok := range jstoken.All(text, dialect) {
		switch {
		case tok.Kind == token.Comment:
			continue
		case tok.Kind == token.Head:
			untagged = append(untagged, !mayBeTag(last))
			fallthrough
		case tok.Kind == token.Middle, tok.Kind == token.Tail:
			if n := len(untagged); n > 0 {
				if starts[tok.Start] = untagged[n-1]; tok.Kind == token.Tail {
					untagged = untagged[:n-1]
				}
			}
		case tok.Kind == token.String && tok.Text[0] == '`':
			starts[tok.Start] = !mayBeTag(last)
		case tok.Kind == token.String, tok.Kind == token.Regexp:
			starts[tok.Start] = last.Kind != token.Markup || last.Text == "{"
		}
		last = tok
	}
	return starts
}

func mayBeTag(before token.Token) bool {
	switch before.Text {
	case "return", "throw", "case", "yield", "await", "default", "else", "in", "of":
		return false
	case ")", "]", ">", "!":
		return true
	}
	return before.Kind == token.Name || before.Kind == token.String || before.Kind == token.Tail
}

var codingLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)`) })

// pythonStrings leaves out raw strings and bytes, and strings inside an f-string, where only Python 3.12 allows a backslash.
func pythonStrings(text string) map[int]bool {
	starts := map[int]bool{}
	if coding := codingLine().FindStringSubmatch(text); coding != nil && !strings.HasPrefix(strings.ToLower(coding[1]), "utf") {
		return starts
	}
	depth, cooked := 0, false
	for tok := range pytoken.All(text) {
		switch tok.Kind {
		case token.String, token.Head:
			if depth == 0 {
				cooked = !strings.ContainsAny(tok.Text[:max(strings.IndexAny(tok.Text, `"'`), 0)], "rRbB")
				starts[tok.Start] = cooked
			}
			if tok.Kind == token.Head {
				depth++
			}
		case token.Middle, token.Tail:
			if starts[tok.Start] = cooked && depth == 1; tok.Kind == token.Tail {
				depth--
			}
		}
	}
	return starts
}

// yamlStrings leaves out quotes inside a block scalar, which are another language's.
func yamlStrings(text string) map[int]bool {
	starts := map[int]bool{}
	documents, _ := parsed.ParseYAMLStream(text) // What does not parse gets no fix.
	for _, root := range documents {
		for entry := range root.All() {
			for _, node := range []*parsed.Node{entry.Key, entry.Value} {
				if start := node.Span().Start; node.Kind() == parsed.String && text[start] == '"' {
					starts[start] = true
				}
			}
		}
	}
	return starts
}
