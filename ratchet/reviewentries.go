package ratchet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
)

func (r *Review) mergeEntries() {
	judge, before, after := &r.change.Judge.entries, &r.change.Before.entries, &r.change.After.entries
	r.policy.entries = entryList{}
	for _, e := range after.all {
		isNew := !slices.ContainsFunc(before.byTarget[e.Target], func(old *entry) bool { return slices.Equal(old.key(), e.key()) })
		if isNew && e.Kind == Ignore {
			r.reaches = append(r.reaches, e.Target) // It may be stale from the start.
		}
		switch {
		case e.fault != nil, r.covered(e, judge):
		case r.covered(e, before):
			continue // The base has dropped it since.
		default:
			// Until it is accepted, the base's terms for the same place still hold.
			if r.reach(e); !r.loosen(e.Exception, "new %s") {
				r.inherit(judge.byTarget[e.Target], func(old *entry) bool { return old.Kind == e.Kind })
				continue
			}
		}
		r.policy.entries.add(e)
	}
	r.inherit(judge.all, func(e *entry) bool { return !r.covered(e, before) })
	for _, e := range before.all {
		if e.fault == nil && !r.covered(e, after) {
			r.reach(e)
		}
	}
}

// reach notes that the files of an entry are judged differently after the change.
func (r *Review) reach(e *entry) {
	if e.matches == nil {
		r.reaches = append(r.reaches, e.Target)
	} else {
		r.reachesAll = true
	}
}

func (r *Review) inherit(entries []*entry, wanted func(*entry) bool) {
	for _, e := range entries {
		if e.fault == nil && wanted(e) {
			inherited := *e
			inherited.inherited = true
			r.policy.entries.add(&inherited)
		}
	}
}

// covered reports whether one of the entries already excuses all that e does, for as long.
func (r *Review) covered(e *entry, entries *entryList) bool {
	const never = "9999"
	return slices.ContainsFunc(slices.Concat(entries.byTarget[e.Target], entries.byTarget[r.change.OldNames[e.Target]], entries.patterns), func(old *entry) bool {
		return old.fault == nil && old.Kind == e.Kind && old.Commit == e.Commit &&
			r.spans(old, e) &&
			(old.Rule == e.Rule || old.selects(finding.RuleID(e.Rule))) &&
			cmp.Or(old.Expires, never) >= cmp.Or(e.Expires, never)
	})
}

// spans reports whether old is for every file that e is for. Both are of one kind.
func (r *Review) spans(old, e *entry) bool {
	isExact := func(target string) bool { return e.Kind == Ignore || !strings.ContainsAny(target, wildcards) }
	if old.Target == e.Target || old.Target == r.change.OldNames[e.Target] && isExact(e.Target) {
		return true
	}
	folder := strings.TrimRight(old.Target, "*")
	if !isExact(folder) || !strings.HasPrefix(e.Target, folder) {
		return false
	}
	if e.Kind == SecretScanIgnore {
		// --strict honours an exact path there, so only a wildcard narrows a wildcard.
		return folder != old.Target && strings.Contains(e.Target, "*")
	}
	return old.Target == "**" || old.Target == folder+"**" && strings.HasSuffix(folder, "/")
}
