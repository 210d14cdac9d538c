package unicode

import (
	_ "embed" // for the rule's page
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

//go:embed doc/bidi-control.md
var bidiControlDoc string

var bidiControl = &finding.Rule{
	ID:       "unicode/bidi-control",
	Severity: finding.Error,
	Message:  "an invisible character changes the order in which this line is shown; delete or escape it",
	Doc:      bidiControlDoc,
	CWE:      451,
}

// The explicit formatting characters of UAX #9. Each takes controlSize bytes.
const (
	lre, rle, pdf, lro, rlo = '\u202a', '\u202b', '\u202c', '\u202d', '\u202e'
	lri, rli, fsi, pdi      = '\u2066', '\u2067', '\u2068', '\u2069'

	controlSize = 3
)

func isBidiControl(r rune) bool { return lre <= r && r <= rlo || isIsolate(r) || r == pdi }

func isIsolate(r rune) bool { return lri <= r && r <= fsi }

// scope is the text that one control governs.
type scope struct {
	opener rune
	start  int
	// latin and rtl are the counts of such letters on the line before the scope.
	latin, rtl int
}

// reverses reports whether an override turns letters around, given the line's counts at its end.
func (s scope) reverses(latin, rtl int) bool {
	return s.opener == rlo && latin > s.latin || s.opener == lro && rtl > s.rtl
}

// checkBidi judges the controls of one line, and reports those that are close together as one finding.
func checkBidi(d *document, l line) {
	const farApart = 256
	offenders := slices.DeleteFunc(bidiOffenders(d, l), func(at int) bool {
		return d.inJunk(scan.Span{Start: at, End: at + controlSize})
	})
	slices.Sort(offenders)
	for len(offenders) > 0 {
		n := 1
		for n < len(offenders) && offenders[n]-offenders[n-1] < farApart {
			n++
		}
		diagnostic := scan.Diagnostic{
			Rule: bidiControl,
			Span: scan.Span{Start: offenders[0], End: offenders[n-1] + controlSize},
			Message: fmt.Sprintf("invisible %U can change the order in which this line is shown; delete or escape it",
				d.after(offenders[0])),
		}
		switch span := diagnostic.Span; {
		case d.isSubject(span) && d.movesNoCode(l, span), d.keepsOrder(l, span), d.inTableString(span):
			diagnostic.Severity = finding.Warning
		case d.steersTranslation(l, span), d.embedsInRTL(l, span):
			diagnostic.Severity = finding.Warning
			diagnostic.Message = fmt.Sprintf("invisible %U steers right-to-left text, and moves no code; delete or escape it", d.after(span.Start))
		}
		diagnostic.Fix = d.escapeFix(diagnostic.Span, isBidiControl)
		d.Emit(diagnostic)
		offenders = offenders[n:]
	}
}

// bidiOffenders pairs controls as UAX #9 does, and returns the offsets of those with no honest purpose.
func bidiOffenders(d *document, l line) []int {
	var offenders []int
	var open []scope
	latin, rtl := 0, 0
	for i, r := range d.text[l.Start:l.End] {
		at := l.Start + i
		switch {
		case ascii.IsWord(r):
			latin++
		case isRTL(r):
			rtl++
		case r == pdf || r == pdi:
			if len(open) == 0 || isIsolate(open[len(open)-1].opener) != (r == pdi) {
				if !d.toleratesUnpaired(l) {
					offenders = append(offenders, at)
				}
				continue
			}
			s := open[len(open)-1]
			open = open[:len(open)-1]
			if s.reverses(latin, rtl) || !d.isHonestPair(l, s, at, rtl > s.rtl) {
				offenders = append(offenders, s.start, at)
			}
		case isBidiControl(r):
			open = append(open, scope{opener: r, start: at, latin: latin, rtl: rtl})
		}
	}
	for _, s := range open {
		if s.reverses(latin, rtl) || !d.toleratesUnpaired(l) {
			offenders = append(offenders, s.start)
		}
	}
	return offenders
}

// steersTranslation reports whether, in a translation that is no program, each override starts no word, or one in the direction that it has anyway.
func (d *document) steersTranslation(l line, span scan.Span) bool {
	const reach = 32
	if !d.isTranslated() || !d.toleratesUnpaired(l) || l.rtl == 0 {
		return false
	}
	for i, r := range d.text[span.Start:span.End] {
		if r == rlo || r == lro {
			rest := d.text[span.Start+i+controlSize : min(l.End, span.Start+i+reach)]
			if tag, ok := strings.CutPrefix(rest, "</"); ok && strings.HasPrefix(strings.TrimLeftFunc(tag, ascii.IsLetter), ">") {
				rest = strings.TrimLeftFunc(tag, ascii.IsLetter) // The reader sees no tag.
			}
			first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(rest, func(r rune) bool { return !ascii.IsWord(r) && !isRTL(r) && r != lro }))
			if first != lro && isRTL(first) != (r == rlo) {
				return false
			}
		}
	}
	return true
}

// toleratesUnpaired accepts right-to-left writing, whose authors often let the line's end close a scope.
func (d *document) toleratesUnpaired(l line) bool {
	return !d.program && (d.isTranslated() && d.hasRTL() || l.rtl > l.ascii)
}

// isHonestPair accepts a closed scope that serves right-to-left text and cannot move code.
func (d *document) isHonestPair(l line, s scope, end int, holdsRTL bool) bool {
	if d.toleratesUnpaired(l) {
		return true
	}
	region := d.regionAt(s.start)
	if region != d.regionAt(end) && d.language.Class() != syntax.Prose || d.inCode(s.start) {
		return false
	}
	switch {
	case s.opener == rle || s.opener == rli || s.opener == rlo:
		return holdsRTL
	case l.rtl > 0, d.isTranslated():
		return true
	default:
		// What fills a placeholder may be in any script.
		first, _ := utf8.DecodeRuneInString(d.text[s.start+controlSize:])
		return s.opener == fsi && strings.ContainsRune("{%$", first)
	}
}
