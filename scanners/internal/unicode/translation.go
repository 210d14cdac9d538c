package unicode

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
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
	if slices.Contains([]string{"package.json", "composer.json", "pyproject.toml", "Cargo.toml"}, file.Name()) {
		return false // A package of translations has scripts and dependencies like any other.
	}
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

// isEnglishCatalogue wants the language for a whole name, since a package such as lang-en has settings too.
func (d *document) isEnglishCatalogue() bool {
	return d.language.Class() == syntax.Data && d.File.Path[0] != '.' && ascii.ContainsAny("/"+d.File.Path, "/en/", "/en.") && isCatalogue(d.File)
}

// holdsMessages reports whether the file is a translation though its path does not say so:
// it stands among files that are named for languages, and most of its lines start as theirs do.
func (d *document) holdsMessages() bool {
	stem, _, _ := strings.Cut(d.File.Name(), ".")
	in := func(language string) string { return path.Join(d.File.Dir(), language+d.File.Name()[len(stem):]) }
	others := slices.DeleteFunc([]string{"de", "es", "fr", "it", "ja", "ru"}, func(language string) bool { return language == stem })
	if d.File.Path[0] == '.' || d.isTranslated() || slices.ContainsFunc(others, func(language string) bool { return !d.Tree.IsFile(in(language)) }) {
		return false
	}
	other, err := d.Tree.Open(in(others[0]))
	if err != nil {
		return false
	}
	own, theirs, shared := keysOf(d.text), keysOf(other.Text), 0
	for key := range own {
		if theirs[key] {
			shared++
		}
	}
	return 2*shared > len(own)
}

// keysOf returns what stands before the = or : of each line.
func keysOf(text string) map[string]bool {
	keys := map[string]bool{}
	for line := range strings.Lines(text) {
		if end := strings.IndexAny(line, "=:"); end > 0 {
			keys[line[:end]] = true
		}
	}
	return keys
}
