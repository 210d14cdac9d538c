package effect

import (
	"slices"
	"strings"
)

// maxAction is the length of the longest name that an action is taken to have.
const maxAction = 64

// chosenClass is for a tool with several jobs, of which an argument such as "action" picks one.
// The call is judged as if the tool's name began with that job's.
func (t *Traits) chosenClass(e Effect, resolve func(path string) []string) Class {
	if t.reads {
		return None
	}
	var found []Class
	var judged []string
	for _, a := range e.Arguments {
		if !a.picksAction() || slices.Contains(judged, a.name[0]) || len(a.Text) > maxAction || strings.Contains(a.Text, " ") {
			continue
		}
		judged = append(judged, a.name[0])
		if a.name[0] == "method" && wordList("POST PUT PATCH").has(strings.ToUpper(a.Text)) {
			found = append(found, DataEgress)
			continue
		}
		chosen := Describe(Tool{Server: t.tool.Server, Name: a.Text + "_" + t.tool.Name}, t.definition)
		chosen.changes = chosen.changes && slices.ContainsFunc(words(a.Text), isAction)
		found = append(found, chosen.classOf(e, chosen.writesProgram(e, resolve)))
	}
	return strictest(found...)
}

func (a Argument) picksAction() bool {
	return a.Key == a.Field && len(a.name) > 0 && actionKeys.has(a.name[0]) && (len(a.name) == 1 || wordList("name type slug").has(a.name[1]))
}
