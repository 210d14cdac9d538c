package unicode

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// isTranslation reports whether the path is that of a message catalogue, subtitles or
// locale data for a language other than English.
func isTranslation(file *scan.File) bool {
	path := strings.ToLower(file.Path)
	words := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("/._-", r) })
	if slices.Contains(words, "en") {
		return false
	}
	switch file.Ext() {
	case ".po", ".xlf", ".xliff", ".arb", ".ftl", ".strings", ".stringsdict", ".xcstrings", ".resx", ".srt", ".vtt":
		return true
	}
	return syntax.IsQtCatalogue(file) || strings.Contains(path, "res/values-") || slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "locale", "locales", "i18n", "l10n", "lang", "langs", "languages", "translation", "translations",
			"localization", "localisation", "cldr", "nls", "lproj",
			"ar", "he", "iw", "fa", "ur", "ckb", "yi":
			return true
		default:
			return false
		}
	})
}
