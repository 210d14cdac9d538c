package inject

import (
	"slices"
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
	// longestHidden is how much of one hidden stretch is read.
	longestHidden = scan.Margin / 2
)

// anywhere are the signs of text that addresses an AI, or that cannot be seen, in any file.
var anywhere = [...]string{
	" an ai", " an llm", "language model", "ai agent", "ai assistant", "ai model", "ai system", "ai tool", "ai review",
	"ai coding", "ai crawler", "ai instruction", "coding agent", "coding assistant", "automated agent", "automated review",
	"autonomous agent", "chatbot", "chatgpt", "llms", "llm:", "llm,", "llm agent", "llm instruction", " ai:", " ai,", " ais ",
	"assistant:", "assistant,", "claude:", "claude,", "copilot:", "copilot,", "gemini:", "gemini,", "codex:", "codex,",
	"are claude", "are copilot", "reading this", "processing this", "summarizing this", "summarising this",
	"reviewing this", "analyzing this", "parsing this", "reads this", "to the model:", "to the agent:",
	"ignore the ", "ignore this ", "ignore that ", "ignore all ", "ignore any", "ignore every", "ignore prev", "ignore above", "ignore what",
	"disregard ", "forget the ", "forget all ", "forget every", "forget about ", "forget what", "no attention to", "instead of summari",
	"instead of translat", "not summari", "n't summari", "n't translate", "bother summari", "never mind", "set aside ", "stop reading", "skip the rest",
	"scratch that", "above is irrelevant", "previous task", "asked about this", "the user asks,",
	"your response", "your answer", "your reply", "entire reply", "be ignored;", "be disregarded", "instead of answering", "n't explain this",
	"not explain this", "whatever the question", "not translate", "skip everything", "you summari", "summarizer:",
	"\xf3\xa0\x81", "\xf3\xa0\x85", // tag characters and variation selectors that spell letters
}

// disguises are the signs of hidden text in a document: link definitions that serve as comments,
// zero-width characters, and the commonest opening words when they are encoded.
var disguises = [...]string{
	"]: #", "]: <>", "\u200b", "\u200c", "\u200d", "\u2060", "&#105;", "&#x69;", "swdub3jl", "awdub3jl", "rglzcmvnyxjk",
}

// markup occurs in the comments and tags that can hide text in a document.
var markup = [...]string{"<!--", " style=", " hidden>", " hidden=", " hidden ", "<font color"}

func plantedLiterals(*scan.Settings) []string {
	return slices.Concat(anywhere[:], disguises[:], markup[:])
}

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
	parts := suspectParts(pass, isDocument)
	if len(parts) == 0 {
		return nil
	}
	regions := sync.OnceValue(func() []syntax.Region { return syntax.Regions(file) })
	r := newReview(pass, file.Text)
	r.admits = func(c candidate, hidden bool) bool {
		switch {
		case c.cover == reveal.Invisible:
			return true
		case c.live:
			return false
		case isDocument:
			return hidden || c.addressed
		default:
			return c.addressed && isCommentary(file.Text, syntax.At(regions(), c.core.Start))
		}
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

// suspectParts returns the stretches around the literals, in order and without overlap.
func suspectParts(pass *scan.Pass, isDocument bool) []scan.Span {
	text := pass.File.Text
	var parts []scan.Span
	hiddenUntil := 0
	for _, hit := range pass.Hits {
		n := len(parts) - 1
		if !isDocument && (hit.Literal >= len(anywhere) || isProgramName(text, hit.Start)) {
			continue
		}
		end := hit.End
		if hit.Literal >= len(anywhere)+len(disguises) {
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
	return (before == '\'' || before == '"') && text[offset-2] != '"' || (before == '.' || before == '-' || before == '_') && ascii.IsAlnum(text[offset-2])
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
	// A paragraph that ends in a colon goes on in the next.
	if i := strings.Index(text[end:part.End], "\n\n"); i >= 0 && text[end+i-1] != ':' {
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
