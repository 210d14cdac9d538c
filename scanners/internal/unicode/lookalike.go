package unicode

import (
	_ "embed" // for the rules' pages
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/purpose"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

var (
	//go:embed doc/lookalike-identifier.md
	lookalikeIdentifierDoc string
	//go:embed doc/lookalike-word.md
	lookalikeWordDoc string
)

var lookalikeIdentifier = &finding.Rule{
	ID:       "unicode/lookalike-identifier",
	Severity: finding.Error,
	Message:  "this name looks like another name in the file but is spelt with other characters; retype or rename it",
	Doc:      lookalikeIdentifierDoc,
	CWE:      1007,
}

var lookalikeWord = &finding.Rule{
	ID:       "unicode/lookalike-word",
	Severity: finding.Error,
	Message:  "this word has a letter that imitates one of another script; retype it",
	Doc:      lookalikeWordDoc,
	CWE:      1007,
}

// wordChecker judges each word by itself, and then against the file's other names.
type wordChecker struct {
	*document
	twins twins
}

func checkWords(d *document) {
	c := wordChecker{document: d, twins: twins{document: d}}
	for span := range nonASCIIWords(d.text) {
		if !d.inJunk(span) && !c.check(span) && d.program && !isFormulaName(d.text[span.Start:span.End]) {
			c.twins.note(span)
		}
	}
	for _, span := range c.twins.nonASCII() {
		diagnostic := scan.Diagnostic{Rule: lookalikeIdentifier, Span: span}
		if d.isTableKey(span) || d.after(span.End) == ':' && d.inCharacterTable(span, scan.Span{End: len(d.text)}) {
			diagnostic.Severity, diagnostic.Value = finding.Warning, "table"
		}
		d.Emit(diagnostic)
	}
}

// isFormulaName recognises a short name with a Greek letter that readers of formulas tell from its Latin neighbour, as gamma from y.
func isFormulaName(word string) bool {
	return utf8.RuneCountInString(word) <= 2 && strings.ContainsAny(word, formulaGreek)
}

// check reports whether it found the word at fault.
func (c *wordChecker) check(span scan.Span) bool {
	word := c.text[span.Start:span.End]
	if intruder, ok := latinIntruder(word); ok {
		return c.checkIntruder(span, intruder)
	}
	d, ok := disguiseOf(word)
	// Formulas have short Greek names, and other alphabets have one-letter words and tables of their letters.
	if !ok || d.best < identical && d.letters() < 3 || d.letters() == 1 && !c.mayBeName(span) {
		return false
	}
	rule, severity, value := lookalikeWord, finding.Error, ""
	if c.inCode(span.Start) {
		rule, ok = lookalikeIdentifier, c.deceivesAsName(span, d)
		if c.isGeneratedName(word, d) || c.isTableKey(span) {
			severity, value = finding.Warning, "table"
		}
	} else if ok = c.deceivesAsWord(span, d); ok && (c.isSlip(span) || c.isListedClick(span, d) || c.isForeignWord(span, d) || c.isSubject(span) || c.inTestComment(span) || d.ascii == 0 && c.isWholeDatum(span)) {
		severity, value = finding.Warning, word
	}
	if ok {
		c.Emit(scan.Diagnostic{Rule: rule, Span: span, Severity: severity, Value: value, Message: fmt.Sprintf(
			"this reads as %s but is spelt with %U; retype it in ASCII", scan.Quote(reading(word)), d.culprit)})
	}
	return ok
}

func (c *wordChecker) checkIntruder(span scan.Span, intruder rune) bool {
	diagnostic := scan.Diagnostic{Rule: lookalikeIdentifier, Span: span, Message: fmt.Sprintf(
		"a Latin %q passes for a letter of another script here; retype the word in one script", intruder)}
	if !c.inCode(span.Start) {
		if c.isTranslated() || c.regionAt(span.Start).Kind == syntax.Comment {
			return false
		}
		diagnostic.Rule, diagnostic.Severity = lookalikeWord, finding.Warning
	}
	c.Emit(diagnostic)
	return true
}

func (c *wordChecker) deceivesAsName(span scan.Span, d disguise) bool {
	switch {
	case d.mixesScripts(), d.styled && d.letters() >= 4, d.culprit == retroflexClick:
		return true
	case d.ascii > 0 && d.best == identical && d.foreign <= 2:
		// An underscore or a digit parts the scripts, but the foreign part is too short to be a word.
		return true
	default:
		return c.twins.hasASCII(c.text[span.Start:span.End], syntax.Code)
	}
}

// mayBeName rules out a lone letter among others of its alphabet, or where code holds bare text, as after echo.
func (c *wordChecker) mayBeName(span scan.Span) bool {
	switch c.language {
	case syntax.Shell, syntax.Dockerfile, syntax.Makefile, syntax.PowerShell, syntax.Batch:
		return false
	default:
		return c.program && c.lineAt(span.Start).native == 0
	}
}

func (c *wordChecker) deceivesAsWord(span scan.Span, d disguise) bool {
	word := c.text[span.Start:span.End]
	switch {
	case c.inHost(span):
		return d.letters() >= 3 && (d.best > homely || d.ascii >= 3) && (d.ascii > 0 || ascii.IsLetter(c.after(span.End+1)))
	case c.isTranslated():
		return false
	case strings.Count(word, kelvinSign) == d.foreign && (d.letters() == 2 || c.foldsCase()):
		// A unit such as the millikelvin, or the one sign that folds to an ASCII letter.
		return false
	case d.ascii == 0:
		// Short words of other languages look like ASCII by chance.
		return d.best == identical && d.foreign >= 4 && !c.inProse(span.Start) &&
			c.lineAt(span.Start).native == 0 && c.twins.hasASCII(word, syntax.String)
	case !d.mixesScripts():
		return false
	case d.letters() == 2:
		// Two ranges meet like this in a character class.
		return !strings.ContainsRune("-[", c.before(span.Start)) && !c.inProse(span.Start) && c.lineAt(span.Start).native == 0
	default:
		// Russian and Serbian add case endings to Latin names.
		stem := strings.TrimRightFunc(word, func(r rune) bool { return r > unicode.MaxASCII })
		return nextNonASCII(stem, 0) < len(stem) ||
			c.lineAt(span.Start).native == 0 && !strings.ContainsFunc(word, isLookalikeCyrillic)
	}
}

// foldsCase recognises a test of case folding.
func (d *document) foldsCase() bool { return d.purposes().Has(purpose.Test) && d.namesFolding() }

func namesFolding(text string) bool {
	return slices.ContainsFunc([]string{"Fold", "fold", "ToLower", "toLower", "lower(", "nsensitive", "Kelvin", "kelvin"},
		func(word string) bool { return strings.Contains(text, word) })
}

// inHost reports whether the word is a label of a host in a URL or an address, other than the last.
func (c *wordChecker) inHost(span scan.Span) bool {
	const longestHost = 253
	before := strings.TrimRightFunc(c.text[max(span.Start-longestHost, 0):span.Start],
		func(r rune) bool { return ascii.IsWord(r) || r == '.' || r == '-' })
	return strings.ContainsRune(".-", c.after(span.End)) && isWordPart(c.after(span.End+1)) &&
		(strings.HasSuffix(before, "://") || strings.HasSuffix(before, "@") || strings.HasSuffix(c.text[:span.Start], "www."))
}

// isSlip recognises the work of a keyboard in the wrong layout, where no program reads the word.
func (c *wordChecker) isSlip(span scan.Span) bool {
	if c.isHistory() || c.inListedPhrase(span) || c.showsMessages() {
		return !c.inHost(span)
	}
	return !c.inHost(span) && c.inProse(span.Start) &&
		(c.lineAt(span.Start).native > 0 || c.program && c.regionAt(span.Start).Kind == syntax.Comment)
}

// isForeignWord recognises a word of another script that only has Latin letters joined to it, or that is among other words of that script.
func (c *wordChecker) isForeignWord(span scan.Span, d disguise) bool {
	const reach, fewestForeign = 40, 4
	word := c.text[span.Start:span.End]
	foreign := strings.TrimFunc(word, ascii.IsWord)
	near := c.text[max(0, span.Start-reach):min(len(c.text), span.End+reach)]
	isNative := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) && likenessOf(r) == distinct }
	return d.foreign >= fewestForeign && !strings.ContainsFunc(foreign, ascii.IsLetter) && !c.inHost(span) && !c.twins.hasASCII(word, syntax.String) &&
		(strings.ContainsFunc(near, isNative) || strings.ContainsFunc(foreign, func(r rune) bool { return likenessOf(r) < identical }))
}

// isGeneratedName recognises how Go's generators keep their names apart from a package's own: with a digit that looks like
// a dot, after their own name, which names nothing in the file.
func (c *wordChecker) isGeneratedName(word string, d disguise) bool {
	prefix, _, ok := strings.Cut(word, "\u06f0")
	return ok && d.foreign == 1 && c.isGeneratedBy(prefix) && !c.twins.hasASCII(prefix, syntax.Code)
}
