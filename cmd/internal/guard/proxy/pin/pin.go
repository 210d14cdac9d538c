// Package pin remembers what each server first offered, so that a definition cannot change
// without the operator seeing how. It imports the state files, and is given its scanner.
package pin

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/cmd/internal/guard/state"
)

// Instructions is the name under which a server's instructions are pinned, as if they were a tool.
const Instructions = "(instructions)"

// An Offer is a server's declared version and its tools' definitions, by name.
type Offer struct {
	Version string                    `json:"server_version"`
	Tools   map[string]safejson.Value `json:"tools"`
}

// A Reason says why a definition is withheld.
type Reason string

// The reasons.
const (
	DefinitionChanged  Reason = "definition_changed"
	VersionChanged     Reason = "version_changed"
	InjectionSuspected Reason = "injection_suspected"
)

// A Hold is why one tool is withheld.
type Hold struct {
	Reason Reason
	Detail string
}

// A Verdict is the result of comparing an offer with the pins.
type Verdict struct {
	// Pinned names the tools that were new, and are now pinned.
	Pinned   []string
	Withheld map[string]Hold
	// VersionChange describes a change of version, which withholds the whole server, or is "".
	VersionChange string
}

// A Screen inspects a definition that is not pinned yet, and returns its objection or "".
type Screen func(name string, definition safejson.Value) string

// contents is pins.json.
type contents struct {
	Servers map[string]record `json:"servers"`
}

type record struct {
	// Pinned keeps tools that have gone, so that one cannot come back changed and pass as new.
	Pinned Offer `json:"pinned"`
	// Waiting is the part of the latest offer that differs from the pins.
	Waiting *Offer `json:"waiting,omitempty"`
}

// A Store is the pins of one state folder.
type Store struct {
	file   state.File[contents]
	screen Screen
}

// Open returns the store in a state folder, or an error if it is corrupt.
func Open(folder string, screen Screen) (Store, error) {
	s := Store{file: state.File[contents]{Path: filepath.Join(folder, "pins.json"), Version: 1}, screen: screen}
	if _, err := s.file.Load(); err != nil {
		return Store{}, fmt.Errorf("%w; restore the pin store, or delete it to trust every server anew", err)
	}
	return s, nil
}

// Validate tells a store that has lost its pins from one that never had any.
func (c contents) Validate() error {
	if c.Servers == nil {
		return errors.New(`"servers" is missing`)
	}
	for name, record := range c.Servers {
		if record.Pinned.Tools == nil {
			return fmt.Errorf("the pins of %q are missing", name)
		}
	}
	return nil
}

// Stamp changes whenever the store does.
func (s Store) Stamp() state.Stamp { return s.file.Stamp() }

// Check compares what a server has just offered with its pins. It pins what is new and
// passes the screen, and keeps what it withholds for [Store.Review].
func (s Store) Check(server string, offer Offer) (Verdict, error) {
	return s.check(server, offer, true)
}

// Recheck is Check for an offer made earlier, which must not displace a later one that awaits review.
func (s Store) Recheck(server string, offer Offer) (Verdict, error) {
	return s.check(server, offer, false)
}

func (s Store) check(server string, offer Offer, isLatest bool) (verdict Verdict, err error) {
	err = s.file.Update(func(c *contents) bool {
		old, known := c.Servers[server]
		next := old
		if !known {
			next.Pinned = Offer{Version: offer.Version, Tools: map[string]safejson.Value{}}
		}
		var waiting *Offer
		verdict, waiting = s.compare(next.Pinned, offer)
		for _, name := range verdict.Pinned {
			next.Pinned.Tools[name] = offer.Tools[name].Canonical()
		}
		if isLatest || old.Waiting == nil {
			next.Waiting = waiting
		}
		c.put(server, next)
		return !known || len(verdict.Pinned) > 0 || !sameOffer(old.Waiting, next.Waiting)
	})
	return verdict, err
}

func (c *contents) put(server string, r record) {
	if c.Servers == nil {
		c.Servers = map[string]record{}
	}
	c.Servers[server] = r
}

func (s Store) compare(pinned, offer Offer) (Verdict, *Offer) {
	verdict := Verdict{Withheld: map[string]Hold{}}
	if offer.Version != pinned.Version {
		verdict.VersionChange = fmt.Sprintf("%.64q is now %.64q", pinned.Version, offer.Version)
	}
	waiting := &Offer{Version: offer.Version, Tools: map[string]safejson.Value{}}
	for _, name := range slices.Sorted(maps.Keys(offer.Tools)) {
		definition, before := offer.Tools[name], pinned.Tools[name]
		same := sameValue(before, definition)
		var hold Hold
		switch {
		case verdict.VersionChange != "":
			hold = Hold{VersionChanged, verdict.VersionChange}
		case same:
			continue
		case before != nil:
			hold = Hold{DefinitionChanged, changedFields(before, definition)}
		default:
			hold = Hold{InjectionSuspected, s.screen(name, definition)}
			if hold.Detail == "" {
				verdict.Pinned = append(verdict.Pinned, name)
				continue
			}
		}
		verdict.Withheld[name] = hold
		if !same {
			waiting.Tools[name] = definition.Canonical()
		}
	}
	if verdict.VersionChange == "" && len(waiting.Tools) == 0 {
		return verdict, nil
	}
	return verdict, waiting
}

func sameValue(a, b safejson.Value) bool { return bytes.Equal(a.Canonical(), b.Canonical()) }

func sameOffer(a, b *Offer) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Version == b.Version && maps.EqualFunc(a.Tools, b.Tools, sameValue)
}

// changedFields names only standard fields, since the server chooses the other names.
func changedFields(before, after safejson.Value) string {
	standard := []string{"title", "description", "inputSchema", "outputSchema", "annotations"}
	changed := slices.DeleteFunc(standard, func(field string) bool { return sameValue(before.Get(field), after.Get(field)) })
	if len(changed) == 0 {
		return "its definition changed"
	}
	return "its " + strings.Join(changed, " and ") + " changed"
}
