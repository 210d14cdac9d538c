package unicode

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// escapeFix spells out the chosen characters of a span, which leaves the value of their string as it was.
// It returns nil unless each is in a string that has escapes: elsewhere only the author knows if it can go.
func (d *document) escapeFix(span scan.Span, chosen func(rune) bool) *scan.Fix {
	spell := spellingOf(d.language, d.File.Ext())
	// In a legacy encoding the compiler may see other characters than pawl does.
	if spell == nil || d.File.Legacy || d.File.Chunk {
		return nil
	}
	fix := &scan.Fix{Title: "Write the invisible characters as escapes"}
	for i, r := range d.text[span.Start:span.End] {
		if at := span.Start + i; chosen(r) {
			if !d.takesEscapes(d.regionAt(at), r) || d.continuesToken(at) {
				return nil
			}
			fix.Edits = append(fix.Edits, scan.Replace(at, at+utf8.RuneLen(r), spell(r)))
		}
	}
	return fix
}

// continuesToken reports whether the character ends an escape, or may be part of an interpolated name such as $user.
func (d *document) continuesToken(at int) bool {
	const longestName = 100
	before := d.text[max(at-longestName, 0):at]
	if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 1 || backslashes == longestName {
		return true
	}
	switch d.language {
	case syntax.PHP, syntax.Ruby, syntax.Kotlin, syntax.Groovy, syntax.SCSS:
		before = strings.TrimRightFunc(before, func(r rune) bool {
			return r >= utf8.RuneSelf || ascii.IsWord(byte(r)) || strings.ContainsRune(`->['"`, r)
		})
		return strings.HasSuffix(before, "$") || strings.HasSuffix(before, "#@")
	default:
		return false
	}
}

// spellingOf returns how a language escapes a character, or nil if it has no way that every version reads.
func spellingOf(language syntax.Language, extension string) func(rune) string {
	switch extension {
	case ".bzl", ".bazel", ".star", ".strings", ".m", ".sass":
		return nil // These only share their comments and quotes with a language below.
	}
	switch language {
	case syntax.Go, syntax.Python, syntax.C, syntax.CSharp, syntax.YAML, syntax.TOML, syntax.HCL:
		return asCodePoint
	case syntax.JavaScript, syntax.TypeScript, syntax.TSX, syntax.JSON, syntax.Java, syntax.Kotlin, syntax.Groovy:
		return asUTF16
	case syntax.Rust, syntax.Swift, syntax.Ruby, syntax.PHP, syntax.Elixir:
		return func(r rune) string { return fmt.Sprintf(`\u{%x}`, r) }
	case syntax.CSS, syntax.SCSS:
		return func(r rune) string { return fmt.Sprintf(`\%x `, r) }
	case syntax.Lua:
		return asDecimalBytes
	default:
		return nil
	}
}

func asCodePoint(r rune) string {
	if r > 0xffff {
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

func asUTF16(r rune) (escape string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		escape += fmt.Sprintf(`\u%04x`, unit)
	}
	return escape
}

func asDecimalBytes(r rune) (escape string) {
	for _, b := range utf8.AppendRune(nil, r) {
		escape += fmt.Sprintf(`\%03d`, b)
	}
	return escape
}
