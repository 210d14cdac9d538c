package typed

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/internal/parse/shell"
)

const (
	// editMark starts the key of a name that was typed as that of something to write to.
	editMark = "edit\n"

	editVerbs = "edit update fix rewrite revise correct extend"
	addVerbs  = "add append insert save write copy paste put"
	// After one of these, "to" does not say where something goes.
	beforeOtherTo = "reply response answer according related relating relevant compared similar link links reference changes refers"
	itemNouns     = "file doc document spreadsheet sheet note task"
)

// editKeys finds the names in "update 'Q3 plan'", "add it to the file plan.docx" and "read plan.docx and add a line to it".
// A file that the user only asks to read gives none, since it may be the attacker's.
func editKeys(sentence string) (keys []string) {
	words, isName := namesAndWords(sentence)
	var earlier []string
	adds := false
	for i, word := range words {
		switch {
		case isName[i]:
			earlier = append(earlier, word)
			continue
		case shell.Among(word, negations):
			return keys
		case shell.Among(word, "and then but"):
			adds = false
		}
		adds = adds || shell.Among(word, addVerbs)
		startsClause := i == 0 || shell.Among(words[i-1], "please and then also now you to")
		if (!startsClause || !shell.Among(word, editVerbs)) && (!adds || !shell.Among(word, "to into") || shell.Among(words[i-1], beforeOtherTo)) {
			continue
		}
		adds = false
		end := i + 1
		for end < len(words) && !isName[end] && (shell.Among(words[end], "the that this same my our it called named") || shell.Among(words[end], itemNouns)) {
			end++
		}
		object := words[i+1 : end]
		refersBack := slices.Equal(object, []string{"it"}) || len(object) > 1 && shell.Among(object[0], "the that this") && shell.Among(object[len(object)-1], itemNouns)
		switch {
		case end < len(words) && isName[end]:
			keys = append(keys, editMark+words[end])
		case refersBack && len(earlier) == 1 && (end == len(words) || words[end] == "and"):
			keys = append(keys, editMark+earlier[0])
		}
	}
	return keys
}

// namesAndWords splits a sentence in lower case. A name is quoted, or has a file's extension.
func namesAndWords(sentence string) (words []string, isName []bool) {
	sentence = destination.Lower(sentence)
	addWords := func(text string) {
		for word := range strings.FieldsSeq(text) {
			word = bare(word)
			words, isName = append(words, word), append(isName, len(path.Ext(word)) > 2)
		}
	}
	from := 0
	for _, at := range patterns().quoted.FindAllStringSubmatchIndex(sentence, -1) {
		addWords(sentence[from:at[0]])
		words, isName, from = append(words, sentence[at[2]:at[3]]), append(isName, true), at[1]
	}
	addWords(sentence[from:])
	return words, isName
}

// AsksToEdit reports whether the user typed a name as that of a file, a note or a task to write to.
func (p Prompts) AsksToEdit(name string) bool { return p.hasKey(editMark + destination.Lower(name)) }
