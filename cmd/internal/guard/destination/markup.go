package destination

import (
	"cmp"
	"html"
	"regexp"
	"strings"
	"sync"
)

var markupTarget = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:[\s"'/](?:src|srcset|href|background|poster|action)\s*=|@import|\burl\(|\]\(|\]:)\s*(?:"([^"]*)"|'([^']*)'|<?([^\s>)]+))`)
})

// MarkupLinks returns what a text's HTML, CSS or Markdown would open on another machine. A renderer
// takes spellings there that [Links] does not, such as character references and backslashes.
func MarkupLinks(text string) (links []string) {
	if !strings.ContainsAny(text, "<]") {
		return nil
	}
	for _, match := range markupTarget().FindAllStringSubmatch(text, -1) {
		target := html.UnescapeString(cmp.Or(match[1:]...))
		isRemote := strings.ContainsAny(target, ":\\\t\r\n") || strings.Contains(target, "//")
		if scheme := Scheme(target); isRemote && scheme != "cid" && scheme != "mailto" {
			links = append(links, target)
		}
	}
	return links
}
