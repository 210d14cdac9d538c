package unicode

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Odd characters are what some tests, bundles and documents are about. There they are warnings,
// as long as they stay within one literal, spell no hidden text, and move no code.

// isSubject reports whether the span is in one literal of a test or a minified bundle, or in a document that discusses it.
func (d *document) isSubject(span scan.Span) bool {
	return d.inTestData(span) || d.inLiteral(span) && d.isMinified(span) || d.isDiscussed(span)
}

// inLiteral reports whether the span lies within one string or regular expression.
func (d *document) inLiteral(span scan.Span) bool {
	region := d.regionAt(span.Start)
	return region.Kind == syntax.String && span.End <= region.End
}

// inTestData reports whether the span is in a test's literal, or in a file of data that tests read.
func (d *document) inTestData(span scan.Span) bool {
	switch purposes := d.purposes(); {
	case d.program:
		isBenchmark := slices.ContainsFunc(strings.Split(d.File.Dir(), "/"), func(folder string) bool {
			return slices.Contains([]string{"bench", "benches", "benchmark", "benchmarks", "fuzz"}, folder)
		})
		return d.inLiteral(span) && (purposes.Has(purpose.Test) || isBenchmark || d.testModules().Hold(span.Start))
	case d.language == syntax.Markdown, d.language == syntax.YAML && strings.HasPrefix(d.File.Path, "."):
		// An agent's instructions or a workflow can have "test" for a name.
		return purposes.Has(purpose.Fixture) || purpose.Of(d.File.Dir()).Has(purpose.Test) && d.File.Path[0] != '.'
	default:
		return purposes.Has(purpose.Test)
	}
}

// isWholeDatum reports whether the span is all of a string in a file of data, as a word is in a table of translations.
func (d *document) isWholeDatum(span scan.Span) bool {
	return d.language.Class() == syntax.Data && d.before(span.Start) == '"' && d.after(span.End) == '"' &&
		!strings.HasPrefix(strings.TrimLeft(d.text[span.End+1:], " "), ":")
}

// inTestComment reports whether the span is in a test's comment, which often shows the input of the next line.
func (d *document) inTestComment(span scan.Span) bool {
	return d.program && d.purposes().Has(purpose.Test) && d.regionAt(span.Start).Kind == syntax.Comment
}

// readsAsBundle recognises a minifier's output however its lines are wrapped: much punctuation, and less white space than anyone types.
// A picture in base64 has no spaces either, but lacks the punctuation.
func (d *document) readsAsBundle() bool {
	const shortest, bytesPerMark, bytesPerBlank = 50_000, 40, 16
	count := func(parts ...string) (n int) {
		for _, part := range parts {
			n += strings.Count(d.text, part)
		}
		return n
	}
	size := len(d.text)
	return d.language == syntax.JavaScript && size >= shortest && count(";", "{", `",`, "',")*bytesPerMark >= size && count(" ", "\t")*bytesPerBlank < size
}

// inWrappedBundle keeps out the project's own lines beside a pasted library, and its lists of names:
// the line is longer and tighter than a typed one, or the string has no ASCII word to disguise.
func (d *document) inWrappedBundle(l line, span scan.Span) bool {
	const reach, longestTyped, bytesPerBlank = 32, 200, 16
	if !d.isBundle() {
		return false
	}
	near := d.text[max(l.Start, span.Start-longestTyped):min(l.End, span.End+longestTyped)]
	if len(near) > longestTyped && strings.Count(near, " ")*bytesPerBlank < len(near) {
		return true
	}
	literal := d.regionAt(span.Start)
	return !strings.ContainsFunc(unescaped(d.text[max(literal.Start, span.Start-reach):min(literal.End, span.End+reach)]), ascii.IsLetter)
}

// isMinified goes by content and not by the file's name: the line is long and dense with the punctuation of code, or is part of a bundle.
func (d *document) isMinified(span scan.Span) bool {
	const shortestLine, bytesPerMark = 500, 40
	l := d.lineAt(span.Start)
	if d.File.Ext() == ".map" && strings.HasPrefix(d.text[l.Start:], `{"version":`) { // It holds the sources with their comments and indentation.
		return l.End-l.Start >= shortestLine
	}
	return d.inWrappedBundle(l, span) || l.End-l.Start >= shortestLine && l.marks*bytesPerMark >= l.End-l.Start &&
		(slices.Contains([]syntax.Language{syntax.JavaScript, syntax.CSS, syntax.HTML}, d.language) || d.File.Ext() == ".map")
}

// isDiscussed reports whether a document has the span alone in quotes, names such characters beside it, or names them anywhere and has it in a short sample.
func (d *document) isDiscussed(span scan.Span) bool {
	const reach, longestSample = 160, 12
	if d.language.Class() != syntax.Prose {
		return false
	}
	quoted := func(side string) bool { return strings.Contains(side, "`") }
	return d.before(span.Start) == '`' && d.after(span.End) == '`' || namesOddCharacters(d.text[max(0, span.Start-reach):min(len(d.text), span.End+reach)]) ||
		quoted(d.text[max(0, span.Start-longestSample):span.Start]) && quoted(d.text[span.End:min(len(d.text), span.End+longestSample)]) && d.namesOddCharacters()
}

func namesOddCharacters(text string) bool {
	return ascii.ContainsAny(strings.ToLower(text), "u+2", "u+fe", "u+00a", "\\u20", "zero-width", "zero width", "zwsp", "zwnj", "zwj", "soft hyphen",
		"invisible char", "byte order mark", "homoglyph", "homograph", "confusable", "punycode", "bidi", "right-to-left")
}

// canSpell reports whether invisible characters could carry text. A list of them, as in a character class, repeats none.
func canSpell(chars string) bool {
	const longestPlain, mostSelectors = 6, 2
	seen, selectors := map[rune]bool{}, 0
	for _, r := range chars {
		switch {
		case 0xe0020 <= r && r < 0xe007f:
			return true
		case unicode.Is(unicode.Variation_Selector, r):
			selectors++
		}
		seen[r] = true
	}
	count := utf8.RuneCountInString(chars)
	return selectors > mostSelectors && len(seen) > 1 || count > longestPlain && len(seen) > 1 && len(seen) < count
}

// keepsOrder reports whether the span only isolates left-to-right text within literals, on a line that has no other.
func (d *document) keepsOrder(l line, span scan.Span) bool {
	text := d.text[span.Start:span.End]
	quoted := d.regionAt(span.Start).Kind == syntax.String && d.regionAt(span.End-1).Kind == syntax.String
	return (l.rtl == 0 || d.purposes().Has(purpose.Test)) && quoted && !l.hasRTLMark && !strings.ContainsFunc(text, isRTL) && !mimicsSyntax(text) &&
		strings.Count(text, string(lri)) == strings.Count(text, string(pdi)) &&
		!strings.ContainsFunc(text, func(r rune) bool { return isBidiControl(r) && r != lri && r != pdi })
}

// movesNoCode reports whether the bidi controls in the span, which is within one literal, leave the code around it as it is shown.
func (d *document) movesNoCode(l line, span scan.Span) bool {
	if d.inTestVector(span) || d.runsLeftToRight(l) {
		return true
	}
	literal := d.regionAt(span.Start).Span
	if literal.End < span.End {
		literal = l.Span
	}
	literal.End = min(literal.End, l.End)
	const reach = 256
	governed := d.text[span.Start:min(max(span.End, literal.End-1), span.End+reach)]
	if list, _, closed := strings.Cut(governed, "]"); closed && span.Start+len(list) >= span.End && d.opensClass(span.Start) {
		governed = list
		if d.isMinified(span) && !strings.ContainsFunc(unescaped(list), ascii.IsLetter) {
			return true
		}
	}
	if len(openScopes(d.text[span.Start:span.End])) == 0 && d.language.Class() == syntax.Prose {
		governed = d.text[span.Start:span.End]
	}
	rest := d.text[literal.End:min(l.End, literal.End+reach)]
	return !mimicsSyntax(governed) && (!leavesReversed(d.text[span.Start:literal.End]) || !strings.ContainsFunc(rest, ascii.IsWord))
}

// inTestVector reports whether the span starts in a string of a list of cases in JSON, where there is no code to move.
// Manifests and settings, which can hold commands, are objects.
func (d *document) inTestVector(span scan.Span) bool {
	return d.File.Ext() == ".json" && strings.HasPrefix(strings.TrimSpace(d.text), "[") && d.regionAt(span.Start).Kind == syntax.String &&
		purpose.Of(d.File.Dir()).Has(purpose.Test)
}

// runsLeftToRight reports whether nothing on a short line can run from right to left, so that its controls reorder nothing.
// The punctuation of those scripts sets a direction as their letters do.
func (d *document) runsLeftToRight(l line) bool {
	const longestLine, firstRTL = 500, 0x590
	return l.End-l.Start <= longestLine && !strings.ContainsFunc(d.text[l.Start:l.End], func(r rune) bool {
		return r >= firstRTL && !slices.Contains([]rune{lre, lro, lri, fsi, pdf, pdi}, r)
	})
}

// mimicsSyntax reports whether a literal's own text can be made to look like its end, or like a comment.
func mimicsSyntax(text string) bool {
	return ascii.ContainsAny(text, "//", "/*", "*/", "#", "--", `"`, "'", "`")
}

func (d *document) opensClass(offset int) bool {
	const reach = 256
	head := d.text[max(0, offset-reach):offset]
	return strings.LastIndexByte(head, '[') > strings.LastIndexByte(head, ']')
}

// unescaped drops the letters of escapes such as \t and \xa0.
func unescaped(text string) string {
	parts := strings.Split(strings.ReplaceAll(text, `\\`, `\`), `\`) // A source map escapes them again.
	for i := 1; i < len(parts); i++ {
		if parts[i] != "" {
			parts[i] = strings.TrimLeft(parts[i][1:], "0123456789abcdefABCDEF")
		}
	}
	return strings.Join(parts, "")
}

// leavesReversed reports whether a scope that can run from right to left is still open at the end of the text.
func leavesReversed(text string) bool {
	return slices.ContainsFunc(openScopes(text), func(r rune) bool { return r != lre && r != lro && r != lri })
}

// openScopes returns the controls that the text does not close.
func openScopes(text string) (open []rune) {
	for _, r := range text {
		switch {
		case r != pdf && r != pdi:
			if isBidiControl(r) {
				open = append(open, r)
			}
		case len(open) > 0 && isIsolate(open[len(open)-1]) == (r == pdi):
			open = open[:len(open)-1]
		}
	}
	return open
}
