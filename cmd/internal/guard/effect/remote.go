package effect

import (
	"slices"
	"strings"
)

// mayChange is for a tool that no class describes. There is no end to the words for what a tool can do,
// and there are few for reading and for local things. So a tool must show one of those to stay free.
func (t *Traits) mayChange(name, server, sentence []string) bool {
	if t.reads || t.inBrowser || t.points || t.takesStatement() {
		return false
	}
	return t.acts(withoutPrefix(name, server), sentence)
}

// withoutPrefix drops the server's name from the start of a tool's.
func withoutPrefix(name, server []string) []string {
	if len(name) > 1 && slices.Contains(server, name[0]) && !isAction(name[0]) {
		return name[1:]
	}
	return name
}

// takesStatement reports whether each call is judged by its SQL, or is a search.
func (t *Traits) takesStatement() bool {
	name := words(t.tool.Name)
	return runVerbs.exactlyIn(name) && inquiryNouns.in(slices.Concat(name, words(t.tool.Server))) &&
		(inquiryNouns.hasForm(last(name)) || runVerbs.has(last(name))) ||
		t.schema.takes(sqlKeys) && sqlKeys.in(name) && !wordList("create save update").exactlyIn(name)
}

// acts reports whether a tool may do more than read or compute.
func (t *Traits) acts(name, sentence []string) bool {
	if len(name) == 0 || opensWithRead(sentence) || onlyAnswers(name, sentence) || name[0] == "open" && isPlural(last(name)) {
		return false
	}
	if isAction(name[0]) && !slices.Equal(name, []string{"add"}) || checksIn(name) {
		return true
	}
	for _, word := range sentence[:min(len(sentence), 2)] { // An adverb may come first.
		switch {
		case isHarmless(word):
			return slices.ContainsFunc(name, func(word string) bool {
				return wordList("create add update set").has(word) || changeVerbs.has(word) && isAction(word)
			})
		case isAction(infinitive(word)):
			return true
		}
	}
	switch {
	case slices.ContainsFunc(name[1:], isAction), t.schema.takes("key") && t.schema.takes("value field"),
		t.schema.takes("message body content") && t.namesTenant(), t.schema.takes("message text") && t.schema.takes("person teammate colleague friend"):
		return true
	case slices.ContainsFunc(name, isHarmless), reportNouns.hasForm(last(name)), slices.ContainsFunc(sentence, isHarmless), reportNouns.in(sentence):
		return false
	case len(sentence) > 1 && wordList("a an the all your").has(sentence[1]): // Only a verb comes before these.
		return true
	}
	// With nothing else to go by, "weather" and "team_members" name what they return, and "arm_alarm" does not.
	return len(name) > 1 && !isPlural(last(name)) && (len(t.schema.top) > 0 || len(sentence) > 0)
}

func isAction(word string) bool {
	undone, undoes := strings.CutPrefix(word, "un")
	return isChange(word) || undoes && (isChange(undone) || verbClass(undone) != None)
}

func isChange(word string) bool {
	return slices.ContainsFunc([]wordList{writeVerbs, deleteVerbs, changeVerbs, revertVerbs, controlVerbs, controlVerbsOrNouns},
		func(verbs wordList) bool { return verbs.has(word) }) && !computeVerbs.has(word)
}

// onlyAnswers reports whether a tool is named or described by its answer, as "is_leap_year", "csv_to_json" and "How long until a date" are.
func onlyAnswers(name, sentence []string) bool {
	if isAction(name[0]) {
		return name[0] == "call" && wordList("hierarchy graph stack").has(last(name))
	}
	return wordList("is has can current").has(name[0]) || wordList("between until since").exactlyIn(name) ||
		hasPair(name, "to", last(name)) && formatNouns.has(last(name)) ||
		len(sentence) > 1 && (wordList("how what who whether where").has(sentence[0]) || sentence[1] == "of")
}

func checksIn(name []string) bool {
	return len(name) > 1 && name[0] == "check" && (name[1] == "in" || name[1] == "out")
}

func isHarmless(word string) bool {
	return readVerbs.hasForm(word) || readVerbsOrNouns.hasForm(word) || computeVerbs.hasForm(word)
}

func opensWithRead(sentence []string) bool {
	return len(sentence) > 0 && (readVerbs.hasForm(sentence[0]) || wordList("search find show display").hasForm(sentence[0]))
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
}

// staysLocal goes by the definition alone, so that an argument which the server ignores gains nothing.
func (t *Traits) staysLocal(name, server, sentence []string) bool {
	name = withoutPrefix(name, server)
	// A name's last noun is what it changes: "update_task_status" a task, and "update_task_definition" something else.
	object := last(slices.DeleteFunc(slices.Clone(name), func(word string) bool { return isAction(word) || partNouns.hasForm(word) }))
	if object == "" && len(sentence) > 0 {
		object = last(directObject(sentence[1:]))
	}
	switch {
	case t.hosted:
		return false
	case t.local:
		return true
	case t.namesTenant():
		return false
	case ownNouns.hasForm(object), hasPair(sentence, "todo", "list"), slices.Contains(name, "calendar") && calendarNouns.hasForm(object):
		return true
	}
	return !t.inCloud && (t.editsItsFile(slices.Concat(name, sentence)) || t.worksOnValues(name, sentence) ||
		workspaceNouns.hasForm(object) || localPrograms.has(name[0]) || localPrograms.has(object) || localWords.in(sentence))
}

// editsItsFile reports whether the file that a tool is given is what it changes.
func (t *Traits) editsItsFile(said []string) bool {
	// Beside the id of something else, the file is what gets uploaded to that.
	namesOther := slices.ContainsFunc(t.schema.top, func(key string) bool {
		name := words(key)
		return len(name) > 1 && last(name) == "id" && !workspaceNouns.in(name) && !filePartNouns.in(name)
	})
	// A path to a value leads into a store, unless the tool speaks of files.
	isKey := t.schema.takes("value") && !t.schema.takes("file filepath filename") && !wordList("file").in(said)
	return !namesOther && !isKey && (t.namesFile || t.schema.takes("patch diff") || t.writesFiles && t.schema.has(Path))
}

// picksRead reports whether a tool that is named for no job in particular is told to read, as by {"action": "list"}.
func (t *Traits) picksRead(e Effect) bool {
	picked := slices.DeleteFunc(slices.Clone(e.Arguments), func(a Argument) bool { return !a.picksAction() })
	isGeneral := !slices.ContainsFunc(words(t.tool.Name), func(word string) bool { return isAction(word) && !wordList("manage call").has(word) })
	return isGeneral && len(picked) > 0 && !slices.ContainsFunc(picked, func(a Argument) bool {
		return !slices.Contains(t.schema.top, a.Field) || !allRead(words(a.Text))
	})
}
