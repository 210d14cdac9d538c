package policy

import (
	"cmp"
	"strconv"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// maxNamed is how many sources of one server a Taint remembers. The rest are
// counted and their authors compared, so a long session needs no more memory.
const maxNamed = 16

// A Source is a call whose untrusted result reached the client.
type Source struct {
	Tool effect.Tool
	Call uint64
	// Author is who the result says wrote it, or "" if it does not say.
	Author string
}

// String returns "server:call".
func (s Source) String() string { return s.Tool.Server + ":" + strconv.FormatUint(s.Call, 10) }

// Taint is the untrusted data that a connection has seen. It only grows.
// The zero value is clean.
type Taint struct {
	named []Source
	count int

	// anonymous counts the sources without an author, and author is the first of the others'.
	anonymous     int
	author        string
	authorsDiffer bool
}

// Add records a source.
func (t *Taint) Add(source Source) {
	t.count++
	t.anonymous++
	t.Attribute(source.Author)
	fromServer := 0
	for _, earlier := range t.named {
		if earlier.Tool.Server == source.Tool.Server {
			fromServer++
		}
	}
	if fromServer < maxNamed {
		t.named = append(t.named, source)
	}
}

// Attribute names the author of one source that was added without any.
func (t *Taint) Attribute(asserted string) {
	author, ok := destination.ParseAddress(asserted)
	if !ok {
		return
	}
	t.anonymous--
	t.author = cmp.Or(t.author, author)
	t.authorsDiffer = t.authorsDiffer || t.author != author
}

// Count returns the number of sources.
func (t *Taint) Count() int { return t.count }

// Sources returns the first sources from every server, oldest first.
func (t *Taint) Sources() []Source { return t.named[:len(t.named):len(t.named)] }

// Author returns the author that a tool result asserts in the given field: in its
// structured content, or else in a first text block that is JSON. Prose is never searched.
func Author(result safejson.Value, field string) string {
	if field == "" {
		return ""
	}
	if author := result.Get("structuredContent").Get(field); author != nil {
		return author.Text()
	}
	for block := range result.Get("content").Elements() {
		if block.Get("type").Text() != "text" {
			return ""
		}
		text := []byte(block.Get("text").Text())
		doc, _ := safejson.Parse("text block", text, len(text)) // Prose gives an absent value.
		return doc.Get(field).Text()
	}
	return ""
}
