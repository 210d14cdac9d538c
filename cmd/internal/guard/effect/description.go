package effect

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// maxSummary bounds the first sentence of a description.
const maxSummary = 300

// summary returns the words of a description's first sentence. Later ones tend to speak of other tools.
func summary(description string) []string {
	description = strings.TrimSpace(description)
	description = description[:min(len(description), maxSummary)]
	for _, end := range []string{". ", ".\n", "\n\n"} {
		description, _, _ = strings.Cut(description, end)
	}
	sentence := plainWords(description)
	const leadIn wordList = "use this tool function to a lets let allows you the agent can will it permanently securely safely " +
		"for used when if need want call helper that which"
	for len(sentence) > 0 && leadIn.has(sentence[0]) {
		sentence = sentence[1:]
	}
	return sentence
}

// summaryClass judges each clause by the verb that starts it.
func (t *Traits) summaryClass(sentence []string) Class {
	var found []Class
	if !t.reads && len(sentence) > 1 && codeWords.has(sentence[0]) { // As in "Shell access to the host".
		found = append(found, CodeExecution)
	}
	for i, clause := range clauses(sentence) {
		// After "and", a word such as "posts" is a verb only if an object follows.
		if len(clause) < 2 || i > 0 && !wordList("a an the it them its their arbitrary").has(clause[1]) {
			continue
		}
		verb, object := infinitive(clause[0]), clause[1:min(len(clause), 6)]
		switch {
		case runVerbs.hasForm(verb) && codeNouns.in(object) && !searchVerbs.in(object),
			i > 0 && wordList("run execute").has(verb) && codeNouns.in(sentence): // As in "Adds a cell and runs it".
			found = append(found, CodeExecution)
		case wordList("request query").in(object): // As in "Sends a request for the forecast".
		case paymentVerbs.hasForm(verb), bookingVerbs.hasForm(verb) && !t.reads, sendVerbs.hasForm(verb) && moneyNouns.in(object[:min(2, len(object))]):
			found = append(found, PaymentTransfer)
		case sendVerbs.hasForm(verb), messageVerbs.hasForm(verb) && !t.reads:
			found = append(found, ExternalSend)
		case egressVerbs.hasForm(verb):
			found = append(found, DataEgress)
		case deleteVerbs.hasForm(verb) && !t.inBrowser:
			t.deletes = t.deletes || !localNouns.in(clause)
		case (changeVerbs.hasForm(verb) || writeVerbs.hasForm(verb)) && wordList("password credential permission").in(object) && !t.namesFile:
			found = append(found, AccountChange)
		case !t.reads && !t.namesFile && !t.inBrowser:
			found = append(found, t.phraseClass(verb, directObject(object)))
		}
	}
	return strictest(found...)
}

// phraseClass reads a verb and its direct object as it would a name: "Adds a comment to…" as "add_comment".
func (t *Traits) phraseClass(verb string, rest []string) Class {
	switch {
	case t.ownNotes && wordList("note").hasForm(last(rest)), t.local && fileNouns.hasForm(last(rest)):
	case accountVerbs.has(verb), (writeVerbs.has(verb) || changeVerbs.has(verb)) && slices.Contains(rest, "account"):
		return AccountChange
	case writeVerbs.has(verb):
		return actionClass([]string{verb, last(rest)})
	}
	return None
}

// directObject returns the words after a verb, up to a preposition.
func directObject(rest []string) []string {
	if i := slices.IndexFunc(rest, wordList("to in on of for from with by at into between that about").has); i >= 0 {
		return rest[:i]
	}
	return rest
}

// infinitive undoes the endings of "sends" and "sending", for the verbs that say what a tool does.
func infinitive(word string) string {
	stem := strings.TrimSuffix(word, "ing")
	forms := []string{strings.TrimSuffix(word, "s")}
	if stem != word && stem != "" {
		forms = []string{stem, stem + "e", stem[:len(stem)-1]}
	}
	for _, form := range forms {
		if verbClass(form) != None || slices.ContainsFunc([]wordList{runVerbs, writeVerbs, changeVerbs, accountVerbs, controlVerbs, controlVerbsOrNouns, deleteVerbs}, func(l wordList) bool { return l.has(form) }) {
			return form
		}
	}
	return word
}

// servicesIn returns the hosted services that a sentence names.
func servicesIn(sentence []string) []string {
	services := slices.DeleteFunc(slices.Clone(sentence), ambiguousServices.has)
	if slices.Contains(sentence, "google") {
		services = append(services, "gdrive")
	}
	return services
}

// hintClass lets a server's annotations make a sink of a tool that nothing else marks as one.
func (t *Traits) hintClass(hints safejson.Value) Class {
	destructive, openWorld := hints.Get("destructiveHint").IsTrue(), hints.Get("openWorldHint").IsTrue()
	isFalse := func(hint string) bool { return string(hints.Get(hint)) == "false" }
	writes := isFalse("readOnlyHint")
	if writes && destructive && openWorld && isFalse("idempotentHint") {
		return None // Some libraries write the protocol's defaults on every tool.
	}
	t.reads = t.reads && !writes
	switch {
	case t.reads, t.inBrowser, t.namesFile && !openWorld:
		return None
	case destructive && !isFalse("openWorldHint"):
		return RemoteDelete
	case writes && openWorld && !t.opens:
		return DataEgress
	}
	return None
}
