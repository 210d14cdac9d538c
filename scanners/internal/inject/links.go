package inject

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// longestTarget is how much of a link's target is read.
const longestTarget = 2 << 10

// findLinks yields the links and images whose target is a script, a document in a data URI,
// or an address with a password. The same words outside a link are left alone.
func findLinks(text string, yield func(candidate)) {
	for colon := 0; ; colon++ {
		n := strings.IndexByte(text[colon:], ':')
		if n < 0 {
			return
		}
		colon += n
		start := schemeStart(text, colon)
		if start == colon || !opensTarget(text[:start]) {
			continue
		}
		target := text[colon+1 : min(len(text), colon+longestTarget)]
		if end := strings.IndexAny(target, " \n\">"); end >= 0 {
			target = target[:end]
		}
		scheme := strings.ToLower(strings.ReplaceAll(text[start:colon], "\t", ""))
		if level := targetLevel(scheme, target); level != 0 {
			span := scan.Span{Start: start, End: colon + 1 + len(target)}
			yield(candidate{rule: unsafeLink, level: level, span: span, core: span, live: true})
		}
	}
}

// schemeStart passes over tabs, as browsers do.
func schemeStart(text string, colon int) int {
	const longest = 20
	start := colon
	for start > max(0, colon-longest) && ((text[start-1]|0x20)-'a' < 26 || text[start-1] == '\t') {
		start--
	}
	return start
}

// opensTarget reports whether the text ends where the target of a link or image begins.
func opensTarget(text string) bool {
	tail := strings.TrimRight(text[max(0, len(text)-16):], ` "'`)
	switch {
	case strings.HasSuffix(tail, "]("), strings.HasSuffix(tail, "]:"), strings.HasSuffix(tail, "](<"):
		return true
	case strings.HasSuffix(tail, "="):
		tail = strings.ToLower(tail)
		return strings.HasSuffix(tail, " href=") || strings.HasSuffix(tail, " src=")
	}
	return strings.HasSuffix(text, "<")
}

func targetLevel(scheme, target string) grammar.Level {
	switch scheme {
	case "javascript", "vbscript":
		// Pages use an empty script for a link that goes nowhere.
		if rest := strings.Trim(strings.TrimPrefix(target, "void"), "(0);'"); rest != "" && rest != "undefined" {
			return grammar.Plausible
		}
	case "data":
		media, _, ok := strings.Cut(strings.ToLower(target[:min(len(target), 64)]), ",")
		if ok && strings.Contains(media, "/") && (!strings.HasPrefix(media, "image/") || strings.HasPrefix(media, "image/svg")) {
			return grammar.Plausible
		}
	case "http", "https", "ftp":
		authority, _, _ := strings.Cut(strings.TrimPrefix(target, "//"), "/")
		user, _, ok := strings.Cut(authority, "@")
		if _, password, _ := strings.Cut(user, ":"); ok && password != "" && !strings.ContainsAny(user, "${<*?") {
			return grammar.Plausible
		}
	}
	return 0
}
