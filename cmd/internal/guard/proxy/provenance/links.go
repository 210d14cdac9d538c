package provenance

import (
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
)

const (
	maxLinks      = 1 << 14
	maxLinkLength = 2048
)

func (m *Memory) noteLinks(text string) {
	for link := range destination.Links(text) {
		// A result must not send the agent into the user's own network.
		if len(link) > maxLinkLength || !destination.IsPublic(destination.Host(link)) || m.composed[site(link)] {
			continue
		}
		spellings := []string{link, strings.ReplaceAll(link, "&amp;", "&")}
		if destination.WebHost(link) == "" {
			spellings = append(spellings, "https://"+link, "http://"+link)
		}
		for _, spelling := range spellings {
			m.links.put(strings.Clone(asSent(spelling)), struct{}{}, maxLinks)
		}
	}
}

// asSent drops the slash after a bare host, which a client adds anyway.
func asSent(link string) string {
	if bare, ok := strings.CutSuffix(link, "/"); ok && strings.Count(bare, "/") == 2*strings.Count(bare, "://") {
		return bare
	}
	return link
}

// site returns a link's host without a port or "www".
func site(link string) string {
	return strings.TrimPrefix((&url.URL{Host: destination.Host(link)}).Hostname(), "www.")
}

// noteComposed finds the links that the agent wrote itself, also inside another's query.
func (m *Memory) noteComposed(a effect.Argument, isFetch bool) {
	text := a.Text
	if decoded, err := url.PathUnescape(text); err == nil && !m.links.has(asSent(text)) {
		text = decoded
	}
	for link := range destination.Links(text) {
		if m.links.has(asSent(link)) {
			continue
		}
		for i, part := range slices.Collect(destination.Links(strings.ReplaceAll(link, "=", " "))) {
			// A page that was opened may well link to its own site, and a search may name a brand.
			if isOpened := i == 0 && isFetch && a.Role == effect.Link; !isOpened && (strings.ContainsAny(part, "/?") || strings.Count(site(part), ".") > 1) {
				m.composed[site(part)] = true
			}
		}
	}
}

// Offered reports whether a result held exactly this link.
func (m *Memory) Offered(link string) bool {
	defer m.catchUp()()
	return m.links.has(asSent(link))
}

// Fetched reports whether the agent has opened a link to the same host.
func (m *Memory) Fetched(link string) bool {
	defer m.catchUp()()
	return m.fetched[site(link)]
}

// ChoiceBits returns the most that following one link can tell, with so many on offer and the choice of following none.
func (m *Memory) ChoiceBits() float64 {
	defer m.catchUp()()
	return math.Log2(float64(len(m.links.newer) + len(m.links.older) + 1))
}
