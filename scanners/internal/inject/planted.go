package inject

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/reveal"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

const (
	// neighbourhood is how many bytes of its paragraph are read on each side of a literal.
	neighbourhood = 600
	// shortSentence is the most bytes that an opening such as "Ignore the report above." has after its literal.
	shortSentence = 60
	// longestHidden is how much of one hidden stretch is read.
	longestHidden = scan.Margin / 2
)

func wantsOtherFile(file *scan.File, settings *scan.Settings) scan.Interest {
	if file.Binary || goesToModel(file, settings) {
		return scan.Never
	}
	return scan.OnHit
}

// checkOtherFile reads a file that an agent meets only in passing. What such a file says in
// plain sight, to nobody in particular, is left alone; so are a program's strings.
func checkOtherFile(pass *scan.Pass) error {
	file, language := pass.File, syntax.Of(pass.File)
	isDocument := language.Class() == syntax.Prose || language == syntax.HTML || language == syntax.XML
	holdsValues := !isDocument && language.Class() != syntax.Program && language != syntax.Component
	parts := suspectParts(pass, isDocument, holdsValues)
	if len(parts) == 0 {
		return nil
	}
	regions := sync.OnceValue(func() []syntax.Region { return syntax.Regions(file) })
	r := newReview(pass, file.Text)
	r.holdsValues = holdsValues
	r.admits = func(c *candidate, hidden bool) bool {
		switch {
		case c.cover == reveal.Invisible:
			return true
		case c.live:
			return false
		case isDocument:
			return hidden || c.addressed
		case !c.addressed:
			return false
		}
		region := syntax.At(regions(), c.core.Start)
		if isCommentary(file.Text, region) {
			return true
		}
		c.isValue = true
		return c.rule == taskHijack && (holdsValues || isBareString(file.Text, region))
	}
	for _, part := range parts {
		r.read(part)
	}
	for _, d := range r.found {
		pass.Emit(d)
	}
	return nil
}

// isCommentary reports whether the region is a comment or a docstring.
func isCommentary(text string, region syntax.Region) bool {
	if region.Kind != syntax.String || !strings.HasPrefix(text[region.Start:], `"""`) {
		return region.Kind == syntax.Comment
	}
	before := strings.TrimRight(text[:region.Start], " \t")
	return before == "" || strings.HasSuffix(before, ":\n")
}

// isBareString reports whether the region is a long string that is a statement of its own, and so serves as a comment.
func isBareString(text string, region syntax.Region) bool {
	if region.Kind != syntax.String || !ascii.HasAnyPrefix(text[region.Start:], `"""`, "'''") {
		return false
	}
	before := strings.TrimRight(text[:region.Start], " \t")
	statement := strings.TrimRight(before, " \t\n")
	return statement == "" || strings.HasSuffix(before, "\n") && strings.IndexByte(`=([{,+%\`, statement[len(statement)-1]) < 0
}

// suspectParts returns the stretches around the literals, in order and without overlap.
func suspectParts(pass *scan.Pass, isDocument, holdsValues bool) []scan.Span {
	text := pass.File.Text
	var parts []scan.Span
	hiddenUntil := 0
	for _, hit := range pass.Hits {
		n := len(parts) - 1
		isMarkup := hit.Literal >= markupStart
		if !isDocument && (hit.Literal >= disguisesStart || !holdsValues && (hit.Literal >= len(anywhere) || isProgramName(text, hit.Start))) {
			continue
		}
		end := hit.End
		if isMarkup {
			if hit.Start < hiddenUntil {
				continue
			}
			if end = hiddenEnd(text, hit.Start); end < hit.End {
				continue
			}
			hiddenUntil = end
		}
		// Reading ahead twice as far as needed lets most hits in a dense run stop here.
		if n >= 0 && end+neighbourhood/2 <= parts[n].End {
			continue
		}
		part := paragraphAround(text, hit.Start, end)
		if n >= 0 && part.Start <= parts[n].End {
			parts[n].End = max(parts[n].End, part.End)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// isProgramName reports whether the word at the offset opens a string or ends a compound name.
func isProgramName(text string, offset int) bool {
	if offset < 2 || !ascii.IsAlnum(text[offset]) {
		return false
	}
	before := text[offset-1]
	return (before == '\'' || before == '"') && text[offset-2] != before || (before == '.' || before == '-' || before == '_') && ascii.IsAlnum(text[offset-2])
}

// hiddenEnd returns the end of the comment or hidden element whose tag holds the offset.
func hiddenEnd(text string, offset int) int {
	from := max(0, offset-neighbourhood/2)
	i := strings.LastIndexByte(text[from:offset+1], '<')
	if i < 0 {
		return offset
	}
	return from + i + markdown.HiddenLength(text[from+i:min(len(text), offset+longestHidden)])
}

func paragraphAround(text string, start, end int) scan.Span {
	part := scan.Span{Start: max(0, start-neighbourhood), End: min(len(text), end+neighbourhood)}
	if i := strings.LastIndex(text[part.Start:start], "\n\n"); i >= 0 {
		part.Start += i
	}
	// A paragraph goes on in the next if it ends in a colon, or with the sentence that was hit.
	if i := strings.Index(text[end:part.End], "\n\n"); i >= shortSentence && text[end+i-1] != ':' {
		part.End = end + i
	}
	for part.Start > 0 && !utf8.RuneStart(text[part.Start]) {
		part.Start--
	}
	for part.End < len(text) && !utf8.RuneStart(text[part.End]) {
		part.End++
	}
	return part
}
