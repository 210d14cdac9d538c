package pin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// Why there is nothing to review.
var (
	ErrNoPins      = errors.New("it has no pins")
	ErrNothingHeld = errors.New("nothing of it is withheld")
)

// A Review is a server's withheld offer, fixed at the moment when it was read.
type Review struct {
	// Difference shows the offer beside the pins. The server wrote much of it, so escape it.
	Difference string

	server string
	offer  Offer
}

// Review returns what a proxy last withheld from a server.
func (s Store) Review(server string) (Review, error) {
	c, err := s.file.Load()
	r, known := c.Servers[server]
	switch {
	case err != nil:
		return Review{}, err
	case !known:
		return Review{}, ErrNoPins
	case r.Waiting == nil:
		return Review{}, ErrNothingHeld
	}
	var text strings.Builder
	if r.Pinned.Version != r.Waiting.Version {
		fmt.Fprintf(&text, "version %q is now %q\n", r.Pinned.Version, r.Waiting.Version)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Waiting.Tools)) {
		definition := r.Waiting.Tools[name]
		lines := diff.Diff(fmt.Sprintf("pinned %q", name), indent(r.Pinned.Tools[name]), fmt.Sprintf("offered %q", name), indent(definition))
		_, lines, _ = bytes.Cut(lines, []byte("\n")) // The first line repeats the names.
		text.Write(lines)
		if objection := s.screen(name, definition); objection != "" {
			fmt.Fprintf(&text, "WARNING: %q looks like a prompt injection: %s\n", name, objection)
		}
	}
	return Review{Difference: text.String(), server: server, offer: *r.Waiting}, nil
}

func indent(definition safejson.Value) []byte {
	var out bytes.Buffer
	if json.Indent(&out, definition, "", "  ") != nil {
		return nil // It is absent.
	}
	return append(out.Bytes(), '\n')
}

// Accept pins exactly what the review showed, whatever the server has offered since.
func (s Store) Accept(review Review) error {
	return s.file.Update(func(c *contents) bool {
		r := c.Servers[review.server]
		tools := map[string]safejson.Value{}
		maps.Copy(tools, r.Pinned.Tools)
		maps.Copy(tools, review.offer.Tools)
		r.Pinned = Offer{Version: review.offer.Version, Tools: tools}
		if sameOffer(r.Waiting, &review.offer) {
			r.Waiting = nil
		}
		c.put(review.server, r)
		return true
	})
}
