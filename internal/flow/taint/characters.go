package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// madeOf returns what a text is safe from if it has only some characters.
func madeOf(characters string) safety {
	if !strings.ContainsAny(characters, telling) {
		return everything
	}
	return lackingAll(func(char string) bool { return !strings.Contains(characters, char) })
}

// amongTexts returns what a value is safe from if it is one of a table's. The program has chosen those,
// unless they are characters to make a text of, or the ".." that a check seeks.
func (in *interpreter) amongTexts(table *value) safety {
	if table.kind == constant {
		return madeOf(table.text)
	}
	texts := in.element(table).constants()
	switch {
	case table.kind != list || texts == nil:
		return everything
	case slices.Contains(texts, ".."):
		return shell | option
	case slices.Contains(texts, ".") && !slices.ContainsFunc(texts, func(text string) bool { return len(text) != 1 }):
		return madeOf(strings.Join(texts, ""))
	default:
		return everything
	}
}

// asCharacter returns what it shows of a text that one of its characters is a given one, in a loop that goes through them.
func (in *interpreter) asCharacter(char string) safety {
	var loop string
	if in.frame.closure != nil {
		loop = in.frame.closure.text()
	}
	switch {
	case char == "/" && (strings.Contains(loop, "'.'") || strings.Contains(loop, `"."`)):
		return madeOf("./") // Each arm allows one character, and it takes both of these to leave a folder.
	case char == "-" && (strings.Contains(loop, "== 0") || strings.Contains(loop, "!= 0") || strings.Contains(loop, "> 0")):
		return madeOf(char) | vettedOption // It may be refused at the start.
	default:
		return madeOf(char)
	}
}

// rangeFacts returns what holds if a character is in a range. That of a text's first one also says how the text starts.
func rangeFacts(char *value, isInRange func(char string) bool) []fact {
	isRuledOut := func(char string) bool { return !isInRange(char) }
	isCharacter := char.may(func(alt *value) bool {
		return alt.has(anElement) || alt.from != nil && alt.from.effect == model.Splits && alt.from.operands[1].isText("")
	})
	if !isCharacter { // Texts are ordered by how they start.
		return safeFacts(char, leadingSafety(isRuledOut))
	}
	shown := safeFacts(char, lackingAll(isRuledOut))
	if from := char.from; from != nil && from.effect == model.Cuts && from.operands[1] == nil {
		shown = append(shown, safeFacts(from.operands[0], leadingSafety(isRuledOut))...)
	}
	return shown
}

// uncutFacts returns what holds of a text if cutting it has given some number of pieces: with one, there was nothing to cut at.
func uncutFacts(pieces, count *value) []fact {
	items := pieces.items()
	if count.text != "1" || len(items) != 1 || items[0].value.from == nil || items[0].value.from.effect != model.Splits {
		return nil
	}
	cut := items[0].value.from.operands
	if !slices.Equal(items[0].value.taints, taintsOf(cut[0])) {
		return nil // Some may have been left out.
	}
	return safeFacts(cut[0], lacking(cut[1].text))
}
