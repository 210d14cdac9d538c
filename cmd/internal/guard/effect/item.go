package effect

import (
	"cmp"
	"slices"
	"strings"
)

// An Item is a file, a note or a task that a server keeps under an id, and that others may be able to read.
type Item struct{ Kind, ID string }

// itemUse is what a tool does with items. At most one of its flags is set.
type itemUse struct {
	kind                  string
	lists, creates, edits bool
}

// itemKind returns the kind of the last item that a phrase names, or "". Ids of different kinds may be equal.
func itemKind(phrase ...string) string {
	for _, word := range slices.Backward(phrase) {
		switch {
		case fileItems.hasForm(word):
			return "file"
		case taskItems.hasForm(word):
			return "task"
		case wordList("note").hasForm(word):
			return "note"
		}
	}
	return ""
}

func (t *Traits) useOfItems(name, server []string) itemUse {
	use, verb := itemUse{kind: itemKind(name...)}, leadingVerb(name, server)
	switch {
	case len(clauses(name)) > 1:
	case t.reads: // Any other read may return an item's own text, which could pose as a record.
		before := name[:max(0, slices.Index(name, "by"))]
		use.lists = wordList("list search find").has(verb) && itemKind(last(before), last(name)) != "" ||
			use.kind != "" && wordList("metadata info").has(last(name))
	case wordList("create new").has(verb), verb == "add" && len(name) == 2 && !t.schema.takes(idKeys):
		use.creates = itemKind(last(name)) != ""
	case editVerbs.has(verb):
		use.edits = !slices.ContainsFunc(name, func(word string) bool {
			return word != verb && !wordList("to in").has(word) && !slices.Contains(server, word) && itemKind(word) == "" && !itemParts.hasForm(word)
		})
	}
	return use
}

// ListsItems returns the kind of item whose records the tool returns, or "".
func (t *Traits) ListsItems() string {
	if !t.item.lists {
		return ""
	}
	return t.item.kind
}

// CreatesPrivate returns the kind of item that a call creates and shares with nobody, or "".
func (t *Traits) CreatesPrivate(e Effect) string {
	if !t.item.creates || e.Class != None {
		return ""
	}
	return t.item.kind
}

func (a Argument) isID() bool {
	return idKeys.hasForm(last(a.name)) || wordList("doc document spreadsheet").has(a.Key) && !strings.ContainsAny(a.Text, " ./\\\n")
}

// itemOf returns the item whose id an argument is, or the zero Item.
func (t *Traits) itemOf(a Argument) Item {
	if !a.isID() || a.Text == "" {
		return Item{}
	}
	kind := itemKind(a.name...)
	if len(a.name) == 1 {
		kind = cmp.Or(kind, t.item.kind)
	}
	if kind == "" {
		return Item{}
	}
	return Item{kind, a.Text}
}

// editedItem returns the one item that a call edits, if nothing else in it could steer the data.
func (t *Traits) editedItem(e Effect) Item {
	if !t.item.edits {
		return Item{}
	}
	targets := slices.DeleteFunc(slices.Clone(e.Targets), func(a Argument) bool { return a.Role == Other && itemParts.hasForm(a.Key) })
	if len(targets) != 1 || targets[0].Key != targets[0].Field || !slices.Contains(t.schema.top, targets[0].Field) ||
		slices.ContainsFunc(e.Arguments, makesPublic) || e.has(Path) || e.hasKey("permission role location") || e.Class == PaymentTransfer {
		return Item{}
	}
	return t.itemOf(targets[0])
}

// writesToShared reports whether a call that seems local puts text where somebody else may read it.
// An attacker can share a file or a folder with the user, and then name it.
func (t *Traits) writesToShared(e Effect) bool {
	if !t.mayShare {
		return false
	}
	hasText := slices.ContainsFunc(e.Arguments, func(a Argument) bool {
		return a.Role != Inert && !a.isID() && !stateWords.has(strings.ToLower(a.Text))
	})
	return hasText && slices.ContainsFunc(e.Arguments, func(a Argument) bool {
		switch {
		case wordList("assignee watcher").in(a.name):
			return true
		case a.isID():
			return t.item.kind != "" || itemKind(a.name...) != "" || sharedNouns.in(a.name)
		case !t.saysShared:
			return false
		}
		isBareName := wordList("name filename").has(last(a.name)) && !strings.ContainsAny(a.Text, `/\`) && !sharedNouns.in(a.name)
		return !t.item.creates || a.Role != Content && a.Role != Inert && !isBareName && !wordList("type tag priority due date").in(a.name)
	})
}

// showsLocalStore reports whether a definition says that what the tool edits is on this machine, whatever its ids.
func (t *Traits) showsLocalStore(server, sentence []string) bool {
	takesUpload := t.namesFile && t.item.kind == "file"
	return t.local || !t.saysShared && !takesUpload && (t.namesFile || localWords.in(slices.Concat(sentence, server)))
}
