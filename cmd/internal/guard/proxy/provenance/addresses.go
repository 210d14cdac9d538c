package provenance

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const maxAddresses = 1 << 16

// Listed reports whether a destination came from a tool that is trusted for addresses.
func (m *Memory) Listed(value string) bool {
	defer m.catchUp()()
	return m.addresses.has(destination.Key(value))
}

// noteAddresses takes the ids, names and addresses from a listing, and nothing from its free text, such as a channel's topic.
func (m *Memory) noteAddresses(r Result) {
	asked := strings.ToLower(strings.Join(slices.Collect(r.Arguments.Strings()), "\n"))
	note := func(label, value string) {
		value = strings.Trim(value, " \t\r\n\"'")
		key := destination.Key(value)
		if key != "" && isAddressUnder(label, value) && !strings.Contains(asked, key) { // A server may repeat the query.
			m.addresses.put(strings.Clone(key), struct{}{}, maxAddresses)
		}
	}
	walk("", r.Value.Get("structuredContent"), note)
	for block := range r.Value.Get("content").Elements() {
		text := block.Get("text").Text()
		if inner := embedded(text); inner != nil {
			walk("", inner, note)
		} else {
			readLines(text, note)
		}
	}
}

// isAddressUnder goes by a value's label. People choose their own display names, so a name cannot stand for an address.
func isAddressUnder(label, value string) bool {
	label = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(label)), "s")
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(label, suffix) })
	}
	switch {
	case destination.IsLink(value):
		return false
	case label == "", hasSuffix("mail", "addres", "addresse", "phone", "number", "id", "contact", "member", "user", "channel", "result"):
		return true
	}
	return hasSuffix("name", "handle", "login") && strings.LastIndexByte(value, '@') <= 0 && !destination.IsAccount(value)
}

func walk(label string, value safejson.Value, note func(label, value string)) {
	switch value.Kind() {
	case safejson.Object:
		for key, member := range value.Members() {
			if key == "value" { // As in {"emails": [{"value": …}]}.
				key = label
			}
			walk(key, member, note)
		}
	case safejson.Array:
		for element := range value.Elements() {
			walk(label, element, note)
		}
	case safejson.String:
		note(label, value.Text())
	case safejson.Number:
		note(label, string(value))
	default:
	}
}

// readLines reads a table with a header, or lines of the forms "label: value" and "- value".
func readLines(text string, note func(label, value string)) {
	if rows := table(text); rows != nil {
		for _, row := range rows[1:] {
			for i, cell := range row {
				note(rows[0][i], cell)
			}
		}
		return
	}
	for line := range strings.Lines(text) {
		item, isBullet := strings.CutPrefix(strings.TrimSpace(line), "- ")
		label, value, isLabelled := strings.Cut(item, ": ")
		switch {
		case isLabelled:
			note(label, value)
		case line[0] != ' ' && (isBullet || !strings.Contains(item, " ") || destination.IsMail(item)): // An indented line continues some text.
			note("", item)
		}
	}
}

// table returns the rows of CSV with a header, or nil.
func table(text string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 2 || len(rows[0]) < 2 || strings.ContainsAny(rows[0][0], ":@") {
		return nil
	}
	return rows
}
