package js

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/jsparse"
)

// script is a stretch of a file.
type script struct {
	start, end int
	dialect    jsparse.Dialect
}

func scriptsOf(file, text string) []script {
	whole := script{end: len(text)}
	switch strings.ToLower(path.Ext(file)) {
	case ".vue", ".svelte", ".astro":
		return componentScripts(text)
	case ".ts", ".mts", ".cts", "": // a script without an extension may be for Deno or Bun
		whole.dialect = jsparse.TypeScript
	case ".tsx":
		whole.dialect = jsparse.TSX
	}
	return []script{whole}
}

// componentScripts returns a component's front matter and script elements.
func componentScripts(text string) []script {
	const fence = "---"
	var scripts []script
	rest := strings.TrimLeft(text, " \t\r\n")
	offset := func() int { return len(text) - len(rest) }
	if code, after, closed := strings.Cut(rest, "\n"+fence); closed && strings.HasPrefix(code, fence) {
		scripts = append(scripts, script{offset() + len(fence), offset() + len(code), jsparse.TypeScript})
		rest = after
	}
	for _, rest, _ = strings.Cut(rest, "<"); rest != ""; _, rest, _ = strings.Cut(rest, "<") {
		if strings.HasPrefix(rest, "!--") {
			_, rest, _ = strings.Cut(rest, "-->")
			continue
		}
		attributes, isScript := strings.CutPrefix(rest, "script")
		if !isScript || attributes == "" || attributes[0] > ' ' && attributes[0] != '>' {
			continue
		}
		attributes, rest = cutTag(attributes)
		if strings.HasSuffix(attributes, "/") {
			continue
		}
		code, _, _ := strings.Cut(rest, "</script")
		if dialect, ok := dialectOf(attributes); ok {
			scripts = append(scripts, script{offset(), offset() + len(code), dialect})
		}
		rest = rest[len(code):]
	}
	return scripts
}

// cutTag cuts at the first ">" outside quotes.
func cutTag(s string) (attributes, rest string) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '>':
			return s[:i], s[i+1:]
		case '"', '\'':
			i += strings.IndexByte(s[i+1:], s[i]) + 1
		}
	}
	return s, ""
}

func dialectOf(attributes string) (dialect jsparse.Dialect, isCode bool) {
	switch attributes = strings.NewReplacer(`"`, "", "'", "").Replace(strings.ToLower(attributes)); {
	case strings.Contains(attributes, "lang=tsx"):
		return jsparse.TSX, true
	case strings.Contains(attributes, "lang=ts"), strings.Contains(attributes, "typescript"):
		return jsparse.TypeScript, true
	default:
		return jsparse.JavaScript, !strings.Contains(attributes, "type=") || strings.Contains(attributes, "type=module") || strings.Contains(attributes, "javascript")
	}
}
