package provenance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A channel is one entry of a server's list. Its id is its name where the list gives none.
type channel struct{ id, name string }

// A channelList holds all the channels that a server has listed. Others may have named them,
// so it never adds a destination. It only tells which channel the user's words mean, if just one fits.
type channelList struct {
	// seen is true for a channel that a listing showed with no filter of the agent's choosing.
	seen map[channel]bool
	// whole is set once a listing has left none out, and full if there were too many to keep.
	whole, full bool
}

// TypedChannel reports whether a value is a server's id or full name for a channel that the user named.
func (o Origins) TypedChannel(server, value string) bool {
	defer o.catchUp()()
	list := o.channels[server]
	if list == nil || list.full {
		return false
	}
	meant, ok := list.only(func(c channel) bool { return c.id == value || c.name == destination.Key(value) })
	if !ok || !list.seen[meant] {
		return false
	}
	if o.prompts.HasChannel(meant.name) {
		_, ok := list.only(func(c channel) bool { return c.name == meant.name })
		return ok
	}
	return list.whole && slices.ContainsFunc(o.prompts.ChannelPrefixes(meant.name), func(prefix string) bool {
		_, ok := list.only(func(c channel) bool { return strings.HasPrefix(c.name, prefix) })
		return ok
	})
}

func (l *channelList) only(fits func(channel) bool) (found channel, ok bool) {
	count := 0
	for c := range l.seen {
		if fits(c) {
			found, count = c, count+1
		}
	}
	return found, count == 1
}

func (m *Memory) noteChannels(r Result) {
	list := m.channels[r.Server]
	if list == nil {
		list = &channelList{seen: map[channel]bool{}}
		m.channels[r.Server] = list
	}
	var page channelPage
	page.readJSON(r.Value.Get("structuredContent"))
	for block := range r.Value.Get("content").Elements() {
		if text := block.Get("text").Text(); len(page.channels) == 0 {
			page.readJSON(embedded(text))
			page.readTable(table(text))
		}
	}
	isFiltered := m.written[r.Server]
	for key, value := range r.Arguments.Members() {
		switch {
		case isLimit(key):
			page.partial = page.partial || reachesLimit(value, len(page.channels))
		case key == "cursor", key == "exclude_archived", key == "sort":
			page.partial = true
		case key == "types", key == "channel_types": // A direct conversation bears whatever name its other party has chosen.
			page.partial, isFiltered = true, isFiltered || strings.Contains(string(value), "im")
		default:
			isFiltered = true
		}
	}
	list.whole = list.whole || len(page.channels) > 0 && !isFiltered && !page.partial
	for _, c := range page.channels {
		if list.full = list.full || len(list.seen) >= maxAddresses; !list.full {
			list.seen[c] = list.seen[c] || !isFiltered
		}
	}
}

// A channelPage is one listing. Only JSON and CSV are read, since in prose a channel's topic could pass for another entry.
type channelPage struct {
	channels []channel
	partial  bool
}

func (p *channelPage) add(id, name string) {
	if key := strings.Clone(destination.Key(name)); key != "" && id != "" && !strings.HasPrefix(name, "@") {
		p.channels = append(p.channels, channel{strings.Clone(id), key})
	}
}

func (p *channelPage) readJSON(value safejson.Value) {
	for entry := range value.Elements() {
		p.add(entry.Text(), entry.Text())
		p.add(entry.Get("id").Text(), entry.Get("name").Text())
	}
	for key, member := range value.Members() {
		switch key = strings.ToLower(key); {
		case saysMore(key):
			p.partial = p.partial || isSet(member)
		case member.Kind() == safejson.Object, slices.Contains([]string{"channels", "conversations", "result", "results", "items", "data", "value"}, key):
			p.readJSON(member)
		}
	}
}

func (p *channelPage) readTable(rows [][]string) {
	if rows == nil {
		return
	}
	for _, row := range rows[1:] {
		cells := map[string]string{}
		for i, cell := range row {
			heading := strings.ToLower(rows[0][i])
			cells[heading] = cell
			p.partial = p.partial || saysMore(heading) && cell != ""
		}
		p.add(cells["id"], cells["name"])
	}
}

func isLimit(argument string) bool {
	return slices.Contains([]string{"limit", "count", "maxresults", "pagesize"}, plainKey(argument))
}

func reachesLimit(limit safejson.Value, entries int) bool {
	most, _ := strconv.Atoi(string(limit)) // Any other value counts as reached.
	return most <= entries
}

// saysMore reports whether a field of a listing tells of a further page.
func saysMore(field string) bool {
	return strings.Contains(field, "next") || strings.Contains(field, "cursor") || strings.HasSuffix(field, "more")
}
