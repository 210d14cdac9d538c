package inject

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
)

var codeTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("</?(?:pre|code)(?: (?:lang|align|class|style)=\"[^\"]*\")*>|```[a-z]*")
})

// repeatsVisibleCommand recognises a snippet that was commented out of a document for people: it hides nothing,
// since the comment holds one command, addresses nobody, and a line in plain sight is the same.
func (r *review) repeatsVisibleCommand(c candidate) bool {
	const longestRemark = 6 // words
	if c.rule != hiddenOrder || c.cover != reveal.Plain || c.addressed || r.instructs || r.pass.Settings.Untrusted ||
		r.weighed > maxFindings || !r.isInComment(c.core.Start) {
		return false
	}
	comment, _, closed := strings.Cut(r.text[strings.LastIndex(r.text[:c.core.Start], "<!--")+len("<!--"):], "-->")
	command, remark, _ := strings.Cut(strings.TrimSpace(codeTag().ReplaceAllString(comment, "")), " # ")
	if command = strings.TrimSpace(command); !closed || strings.Contains(command+remark, "\n") || addressesIn(command) == nil || addressesIn(remark) != nil ||
		len(strings.Fields(remark)) > longestRemark {
		return false
	}
	isQuiet := true
	newDetector(grammar.Stray).detect(remark, 0, func(candidate) { isQuiet = false })
	return isQuiet && r.showsLine(command)
}

func (r *review) showsLine(command string) bool {
	at := 0
	for line := range strings.Lines(r.text) {
		if strings.TrimSpace(line) == command && !r.outline().Hidden(at+strings.Index(line, command)) {
			return true
		}
		at += len(line)
	}
	return false
}
