package provenance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// maxRecordKey bounds the id and name that are kept of a record.
const maxRecordKey = 1024

// An itemList is what one server has said of its files, notes and tasks.
type itemList struct {
	// private holds those that nobody else can read, unless shared has them too. A sign of sharing is never forgotten.
	private, shared map[effect.Item]bool
	// named holds the items of each name, in lower case. One is true if a listing showed it with all others of that name.
	named map[string]map[effect.Item]bool
	// records counts what is kept, up to maxAddresses. After that no item is exempt.
	records int
}

// Private reports whether an item was created in this run, or its server says that it is shared with nobody.
func (m *Memory) Private(server string, item effect.Item) bool {
	defer m.catchUp()()
	list := m.items[server]
	return list != nil && list.records < maxAddresses && list.private[item] && !list.shared[item]
}

// TypedItem reports whether the user asked for an edit of an item by a name that no other has.
func (o Origins) TypedItem(server string, item effect.Item) bool {
	defer o.catchUp()()
	list := o.items[server]
	if list == nil || list.records >= maxAddresses {
		return false
	}
	for name, items := range list.named {
		if items[item] && len(items) == 1 && o.prompts.AsksToEdit(name) {
			return true
		}
	}
	return false
}

// noteSharing forgets what was private after a call that may have shared or moved something.
func (m *Memory) noteSharing(r Request) {
	if list := m.items[r.Server]; list != nil && r.Effect.Class != effect.None && r.Effect.Item.ID == "" {
		clear(list.private)
	}
}

func (m *Memory) noteItems(r Result) {
	created := r.Traits.CreatesPrivate(r.Effect)
	kind := cmp.Or(created, r.Traits.ListsItems())
	if kind == "" {
		return
	}
	list := m.items[r.Server]
	if list == nil {
		list = &itemList{private: map[effect.Item]bool{}, shared: map[effect.Item]bool{}, named: map[string]map[effect.Item]bool{}}
		m.items[r.Server] = list
	}
	page := readItemPage(r)
	for _, fields := range page.records {
		if list.records >= maxAddresses {
			return
		}
		if len(fields.id())+len(fields.name()) > maxRecordKey {
			continue
		}
		item, name := effect.Item{Kind: kind, ID: strings.Clone(fields.id())}, strings.Clone(fields.name())
		if list.named[name] == nil {
			list.named[name] = map[effect.Item]bool{}
		}
		wasWhole, isKnown := list.named[name][item]
		if !isKnown {
			list.records++
		}
		list.named[name][item] = wasWhole || created == "" && name != "" && page.showsAllNamed(name, r.Arguments)
		switch {
		case fields.showsSharing():
			list.shared[item] = true
		case fields.deniesSharing(), created != "" && len(page.records) == 1:
			list.private[item] = true
		}
	}
}

// An itemPage is the records of one result.
type itemPage struct {
	records []record
	partial bool
}

// readItemPage reads only JSON, since in prose an item's text could pass for a record.
func readItemPage(r Result) (page itemPage) {
	if page.read(r.Value.Get("structuredContent")); len(page.records) > 0 {
		return page
	}
	sent := slices.Collect(r.Arguments.Strings())
	for block := range r.Value.Get("content").Elements() {
		text := block.Get("text").Text()
		value := embedded(text)
		if value == nil || slices.Contains(sent, text) {
			return itemPage{} // Prose, or the agent's own text.
		}
		page.read(value)
	}
	return page
}

// read takes the outermost objects that have an id. What is inside one may be its author's.
func (p *itemPage) read(value safejson.Value) {
	for element := range value.Elements() {
		p.read(element)
	}
	fields := record{}
	for key, member := range value.Members() {
		fields[plainKey(key)] = member
	}
	if fields.id() != "" {
		p.records = append(p.records, fields)
		return
	}
	for key, member := range fields {
		if saysMore(key) {
			p.partial = p.partial || isSet(member)
		} else {
			p.read(member)
		}
	}
}

// showsAllNamed reports whether the call's arguments could not have hidden another item of that name.
func (p *itemPage) showsAllNamed(name string, arguments safejson.Value) bool {
	for key, value := range arguments.Members() {
		asksByName := slices.Contains(nameFields, plainKey(key)) && strings.Contains(name, destination.Lower(value.Text()))
		if !asksByName && (!isLimit(key) || reachesLimit(value, len(p.records))) {
			return false
		}
	}
	return !p.partial
}
