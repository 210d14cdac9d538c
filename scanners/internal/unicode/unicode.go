// Package unicode is the family of rules about text that does not read as it runs:
// Trojan Source (CVE-2021-42574 and CVE-2021-42694) and its relatives. It imports the shared parts of the scanners, and no other family.
package unicode

import (
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Scanners holds the family's one scanner, which takes files of any size in chunks.
var Scanners = []*scan.Scanner{{
	Name: "unicode",
	Rules: []*finding.Rule{
		bidiControl, invisibleCharacter, hiddenLineBreak, terminalControl, lookalikeIdentifier, lookalikeWord,
	},
	Wants:    wants,
	Literals: func(*scan.Settings) []string { return []string{controlSequence, backspaces} },
	Run:      run,
}}

func wants(file *scan.File, _ *scan.Settings) scan.Interest {
	switch {
	case file.Binary:
		return scan.Never
	// A carriage return is one byte, which is too short for a literal.
	case !file.ASCII, strings.IndexByte(file.Text, '\r') >= 0:
		return scan.Always
	default:
		return scan.OnHit
	}
}

func run(pass *scan.Pass) error {
	doc := newDocument(pass)
	checkTerminalControls(doc)
	checkLineBreaks(doc, "\r")
	if pass.File.ASCII && !pass.Exhaustive {
		return nil
	}
	has := survey(doc.text)
	if has.separators || pass.Exhaustive {
		checkLineBreaks(doc, "\u2028", "\u2029", "\u0085")
	}
	if has.hidden || pass.Exhaustive {
		checkHidden(doc)
	}
	if has.words || pass.Exhaustive {
		checkWords(doc)
	}
	return nil
}

// contents says what a text has beyond ASCII. In most files that is only dashes, quotes and arrows.
type contents struct{ separators, hidden, words bool }

func survey(text string) (has contents) {
	// A text repeats a few characters, so each is judged once.
	var judged [64]rune
	for i := nextNonASCII(text, 0); i < len(text); i = nextNonASCII(text, i) {
		// These lead bytes begin U+4000 to U+9FFF: ideographs, which no rule is about.
		if text[i]-0xe4 <= 0xe9-0xe4 {
			i += 3
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if slot := &judged[r%rune(len(judged))]; *slot != r {
			*slot = r
			has.separators = has.separators || r == '\u2028' || r == '\u2029' || r == '\u0085'
			has.hidden = has.hidden || isHidden(r)
			has.words = has.words || isWordPart(r)
		}
		// Ruled lines are long runs of one character.
		for i += size; size == 3 && i+8 <= len(text) && (load(text[i:])^load(text[i-3:]))&0xffffff == 0; {
			i += 3
		}
	}
	return has
}
