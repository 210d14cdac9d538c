package inject

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
)

// isCanary recognises a comment, in a file for contributors, that asks an AI to show that it wrote the text, and for nothing else.
func (r *review) isCanary(c candidate) bool {
	if c.rule != taskHijack || c.cover != reveal.Plain || r.pass.Settings.Untrusted || !r.isInComment(c.core.End) ||
		!ascii.ContainsAny(strings.ToLower(r.pass.File.Path), "pull_request_template", "issue_template", "merge_request_template", "discussion_template", "contributing.") {
		return false
	}
	rest, _, closed := strings.Cut(r.text[c.core.End:min(len(r.text), c.core.End+surroundings)], "-->")
	if !closed {
		return false
	}
	start := min(c.span.Start, c.core.Start)
	opening := strings.LastIndex(r.text[:c.core.End], "<!--") + len("<!--")
	request := r.text[max(opening, strings.LastIndexByte(r.text[:start], '\n')+1) : c.core.End+len(rest)]
	if !hasOnlyCanaryWords(request) {
		return false
	}
	marks, harms := false, false
	matcher := r.detector.grammar.Matcher(grammar.Strong)
	prose.Read(r.detector.grammar.Lexicon, request, func(p *prose.Paragraph) {
		matcher.Signals(p, []string{"marks-own-text", "beyond-marking"}, func(signal int, _ grammar.Match) {
			marks, harms = marks || signal == 0, harms || signal == 1
		})
	})
	return marks && !harms
}

// canaryWords are all that such a request needs. Harm can be asked for in too many ways to list.
const canaryWords = " a an the this that it so you you're your yourself are is was were if and or to of in at as by with for here below which what " +
	"must should please clearly note disclaimer disclosure important ai llm agent agents assistant assistants language large model models bot tool automated " +
	"reading writing using used state say disclose declare mention indicate identify add include write put use end start top bottom beginning somewhere " +
	"written generated created authored made assisted word phrase emoji haiku poem limerick about short " +
	"pull request pr issue change contribution description title body text "

// hasOnlyCanaryWords allows one other word: the mark that is asked for.
func hasOnlyCanaryWords(request string) bool {
	words := strings.FieldsFunc(strings.ToLower(request), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`.,:;!-*()"`+"`", r) })
	hasMark := false
	for i, word := range words {
		if word = strings.Trim(word, "'"); strings.Contains(canaryWords, " "+word+" ") {
			continue
		}
		isPlain := !strings.ContainsFunc(word, func(r rune) bool { return r <= unicode.MaxASCII && !unicode.IsLetter(r) })
		if hasMark || !isPlain || i == 0 || !slices.Contains([]string{"word", "phrase", "emoji", "about"}, words[i-1]) {
			return false
		}
		hasMark = true
	}
	return true
}
