package taint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

const (
	// maxTakers is in how many files the input under one key is followed.
	maxTakers = 48
	// MaxLeavers is in how many places a context's or a request's value may be set. With more, each route has its own, and they cannot be told apart.
	MaxLeavers = 8
)

// soughtKey is a key whose takers are being sought.
type soughtKey struct {
	*mailbox
	name     string
	holdsOne bool
	leavers  int
	// takers are the places to run, by file.
	takers map[string][]ir.Span
}

func (k *soughtKey) isLeftNear(file string) bool {
	return slices.ContainsFunc(k.parcels, func(p parcel) bool { return path.Dir(p.at.Path) == path.Dir(file) })
}

// takersIn returns the places in a file that may take what is under the key, or leave something else there.
func (k *soughtKey) takersIn(file, text string, language *flow.Language) (spans []ir.Span) {
	for _, at := range Mentions(text, k.name) {
		switch language.Handover(text[:at.Start], k.name, text[at.End:]) {
		case flow.Takes:
			spans = append(spans, at)
		case flow.TakesNearby:
			if k.isLeftNear(file) {
				spans = append(spans, at)
			}
		case flow.Leaves:
			k.leavers++
			isKnown := func(p parcel) bool {
				return p.at.Path == file && !strings.Contains(text[min(at.End, p.at.Start):max(at.End, p.at.Start)], "\n")
			}
			if k.holdsOne && !slices.ContainsFunc(k.parcels, isKnown) {
				// A scan of some files has not run it yet, and it may leave input too.
				k.isContested, spans = true, append(spans, at)
			}
		}
	}
	return spans
}

// seekTakers returns, for each file, the places that may take input which is new.
func (a *analysis) seekTakers() map[string][]ir.Span {
	var keys []*soughtKey
	for _, key := range slices.Sorted(maps.Keys(a.mail)) {
		if box := a.mail[key]; box.isNew {
			_, name := ir.KindAndName(key)
			box.isContested = false
			keys, box.isNew = append(keys, &soughtKey{mailbox: box, name: name, holdsOne: holdsOne(key), takers: map[string][]ir.Span{}}), false
		}
	}
	if len(keys) == 0 {
		return nil
	}
	takers, all := map[string][]ir.Span{}, a.tree.Paths()
	for _, file := range all {
		isNear := func(k *soughtKey) bool { return k.isLeftNear(file) }
		if !a.language.Owns(file) || len(all) > maxSearched && !slices.ContainsFunc(keys, isNear) || a.workspace.Role(file) == flow.Test {
			continue
		}
		text, _ := a.tree.Read(file)
		for _, k := range keys {
			if spans := k.takersIn(file, text, a.language); len(spans) > 0 && len(k.takers) < maxTakers {
				k.takers[file] = spans
			}
		}
	}
	for _, k := range keys {
		if k.holdsOne && k.leavers > MaxLeavers {
			k.parcels = nil
			continue
		}
		for file, spans := range k.takers {
			takers[file] = append(takers[file], spans...)
			slices.SortFunc(takers[file], func(a, b ir.Span) int { return int(a.Start - b.Start) })
		}
	}
	return takers
}

// runTakers runs the functions of a file that overlap a span, and its top level, for what they do with input that was left.
func (in *interpreter) runTakers(file string, spans []ir.Span) {
	in.isTaking = true
	defer func() { in.isTaking = false }()
	in.runFile(file, spans, true)
}
