package effect

import "slices"

// namesLocalProgram reports whether a tool belongs to a program that works on this machine.
func (t *Traits) namesLocalProgram(server, sentence []string) bool {
	saysSo := t.embedded || hasPair(sentence, "language", "server") || hasPair(sentence, "knowledge", "graph") ||
		hasPair(sentence, "memory", "bank") || hasPair(sentence, "to", "memory")
	return !t.hosted && !t.inCloud && (localPrograms.exactlyIn(server) || saysSo && !t.namesTenant())
}

func hasPair(phrase []string, first, second string) bool {
	for i := 1; i < len(phrase); i++ {
		if phrase[i-1] == first && phrase[i] == second {
			return true
		}
	}
	return false
}

// leavesMachine reports whether a tool says that it takes something elsewhere, as in "Mirrors a folder to another machine".
// That outweighs a path among its arguments, and a name such as "log_event".
func (t *Traits) leavesMachine(name, sentence []string) bool {
	handsOver := len(name) > 0 && outwardVerbs.has(name[0]) && (t.namesFile || t.schema.takes("port"))
	if !t.reads && (handsOver || t.namesFile && !t.local && t.schema.takes("remote machine printer ticket partner")) {
		return true
	}
	if len(sentence) == 0 || t.opens || t.inBrowser || isHarmless(sentence[0]) || t.reads && !wordList("create make record write save store add put").hasForm(sentence[0]) {
		return false
	}
	for i, word := range sentence {
		object := sentence[i+1 : min(len(sentence), i+4)]
		if wordList("to into onto with on over").has(word) && outwardNouns.exactlyIn(object) && !wordList("local this language mcp").exactlyIn(object) {
			return true
		}
	}
	return hasPair(sentence, "public", "link") || hasPair(sentence, "public", "url")
}

// keepsOwnNotes reports whether a tool's notes stand alone, and are attached to nobody's ticket.
func (t *Traits) keepsOwnNotes(sentence []string) bool {
	takesOther := slices.ContainsFunc(t.schema.top, func(key string) bool {
		return slices.ContainsFunc(words(key), func(word string) bool { return !noteKeys.hasForm(word) })
	})
	return !t.hosted && (t.schema.takes("title") && !t.schema.takes("id iid number key") || !takesOther && len(t.schema.top)+len(sentence) > 0)
}

// worksOnValues reports whether what a tool acts on is given to it, as a date or a picture is, and is no record of a service's.
func (t *Traits) worksOnValues(name, sentence []string) bool {
	if t.schema.takes(idKeys) || len(name) > 1 && (controlVerbs.has(name[0]) || wordList("upgrade rollback").has(name[0])) {
		return false
	}
	convertsMedia := wordList("image picture photo pdf video audio").in(slices.Concat(name, sentence)) && t.schema.takes("output out dst")
	return convertsMedia || valueNouns.hasForm(last(name)) || len(sentence) > 0 && valueNouns.hasForm(last(directObject(sentence[1:])))
}

// namesTenant reports whether an argument picks a place in a service.
func (t *Traits) namesTenant() bool {
	return slices.ContainsFunc(t.schema.top, func(key string) bool {
		name := words(key)
		return tenantKeys.in(name) || wordList("id iid number").has(last(name)) && tenantNouns.in(name)
	})
}
