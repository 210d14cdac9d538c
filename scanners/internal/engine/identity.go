package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// identify sets what the ratchet and code scanning know f by. Its location and excerpt are already set.
func identify(f *finding.Finding, d scan.Diagnostic, text masked) {
	// Indentation can decide whether an excerpt is cut.
	id, line := string(d.Rule.ID), strings.Trim(f.Excerpt.Before+f.Excerpt.Match+f.Excerpt.After, cut)
	switch {
	case d.Rule.ID.Family() == finding.Secret:
		f.Identity = digest.Of(withoutSpace(cmp.Or(d.Key, text.text[d.Start:d.End])))[:secretDigits]
		f.Fingerprint = digest.Of(id, f.Location.Path, withoutSpace(line))
	case d.Rule == Incomplete:
		// Whatever is added to a file that nothing can read is new.
		content := sha256.Sum256([]byte(text.text))
		f.Identity = digest.Of(id, d.Message, hex.EncodeToString(content[:]))
		f.Fingerprint = digest.Of(id, f.Location.Path)
	default:
		f.Identity = digest.Of(id, withoutSpace(keyOf(d, text, line)))
		f.Fingerprint = digest.Of(f.Location.Path, f.Identity)
	}
}

// secretDigits is 32 bits: enough to notice a replaced secret, too few to confirm a guess.
const secretDigits = 8

func keyOf(d scan.Diagnostic, text masked, line string) string {
	if d.Key != "" {
		return text.scrub(d.Key, d.Span)
	}
	match := text.slice(d.Start, d.End)
	if !strings.ContainsFunc(match, func(r rune) bool { return r > ' ' && r <= '~' }) {
		// One invisible character is like any other, so its line tells them apart.
		return match + line
	}
	return match
}

func withoutSpace(s string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, s)
}
