package unicode

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// isTranslation reports whether the path is that of a message catalogue, subtitles or
// locale data for a language other than English.
func isTranslation(file *scan.File) bool {
	return !slices.Contains(pathWords(file), "en") && isCatalogue(file)
}

func pathWords(file *scan.File) []string {
	return strings.FieldsFunc(strings.ToLower(file.Path), func(r rune) bool { return strings.ContainsRune("/._-", r) })
}

// isCatalogue is isTranslation for any language.
func isCatalogue(file *scan.File) bool {
	switch file.Ext() {
	case ".po", ".xlf", ".xliff", ".arb", ".ftl", ".strings", ".stringsdict", ".xcstrings", ".resx", ".srt", ".vtt":
		return true
	}
	return syntax.IsQtCatalogue(file) || strings.Contains(strings.ToLower(file.Path), "res/values-") || slices.ContainsFunc(pathWords(file), func(word string) bool {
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

// holdsMessages reports whether the file's text is only shown, though its path does not call it a translation:
// it is the English catalogue, or one of many files that are named for languages.
func (d *document) holdsMessages() bool {
	if d.File.Path[0] == '.' || d.isTranslated() {
		return false
	}
	stem, _, _ := strings.Cut(d.File.Name(), ".")
	language, _, _ := strings.Cut(strings.ReplaceAll(stem, "_", "-"), "-")
	return d.language.Class() == syntax.Data && isCatalogue(d.File) || len(language) <= len("inh") &&
		!slices.ContainsFunc([]string{"de", "es", "fr", "it", "ja", "ru"}, func(other string) bool {
			return !d.Tree.IsFile(path.Join(d.File.Dir(), other+d.File.Name()[len(stem):]))
		})
}
