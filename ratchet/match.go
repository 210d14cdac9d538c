package ratchet

import (
	"path"
	"slices"

	"github.com/pawl/pawl/internal/finding"
)

// findingKey tells findings apart. Its id is a finding's Identity, or its key in a baseline.
type findingKey struct {
	path string
	rule finding.RuleID
	id   string
}

func identityOf(f finding.Finding) findingKey {
	if f.Known.Ends != nil {
		return baselineKeyOf(f) // Its level and its ends are compared by themselves.
	}
	return findingKey{f.Path, f.Rule.ID, f.Identity}
}

func baselineKeyOf(f finding.Finding) findingKey { return findingKey{f.Path, f.Rule.ID, f.Known.Key} }

// in returns the key as it would be in another file.
func (k findingKey) in(path string) findingKey { return findingKey{path, k.rule, k.id} }

// knownFinding is a finding of the base or an entry of the baseline.
type knownFinding struct {
	findingKey
	// left is how many more findings it can stand for.
	left int
	// severity is the worst that it covers.
	severity finding.Severity
	// line is its line, if known. It decides which of several copies is the new one.
	line string
	// newPath is the name that git says its file was given.
	newPath string
	// movable is set when it may turn up in another file, with a like context if it has one.
	movable bool
	context finding.Sketch

	ends
	// spare counts, for each source, the copies that are left of findings whose other sources are used up.
	spare []int
	// then are the functions of the base, or nil for an entry of the baseline.
	then *functions
}

const (
	// Nine digits of sixteen stand for about half of the words. A file's name is evidence too.
	alike, alikeUnderOneName = 9, 6
	// mostTries keeps the cost of matching linear.
	mostTries = 256
)

func lineOf(f finding.Finding) string { return f.Excerpt.Before + f.Excerpt.Match + f.Excerpt.After }

// unmatched is the index that match gives a finding that is not known.
const unmatched = -1

// matchSlot is what a known finding and a present one must share in one round of matching.
type matchSlot struct {
	findingKey
	sources  string
	line     string
	context  finding.Sketch
	severity finding.Severity
}

// matchRound is one way to match, given the finding as a knownFinding too.
type matchRound struct {
	slot func(*knownFinding) matchSlot
	// renamed and moved rounds look for a known finding in another file.
	renamed, moved bool
	// shared is how many digits their contexts must share.
	shared int
}

// matchRounds lists the closest matches first.
func matchRounds() []matchRound {
	sameFile := func(k *knownFinding) matchSlot { return matchSlot{findingKey: k.findingKey} }
	return []matchRound{
		{slot: func(k *knownFinding) matchSlot { return matchSlot{findingKey: k.findingKey, line: k.line} }},
		{slot: sameFile},
		{slot: sameFile, renamed: true},
		{slot: func(k *knownFinding) matchSlot { return matchSlot{findingKey: k.in(""), context: k.context} }, moved: true},
		{slot: func(k *knownFinding) matchSlot { return matchSlot{findingKey: k.in(path.Base(k.path))} }, moved: true, shared: alikeUnderOneName},
		{slot: func(k *knownFinding) matchSlot { return matchSlot{findingKey: k.in("")} }, moved: true, shared: alike},
	}
}

// match returns, for each finding, the index of the known finding that it has used up, or unmatched.
// The findings are in the tree of those functions.
func (all *functions) match(known []*knownFinding, findings []finding.Finding, keyOf func(finding.Finding) findingKey) []int {
	matched := slices.Repeat([]int{unmatched}, len(findings))
	matchRest(known, findings, matched, keyOf, all)
	matchFlows(known, findings, all, matched)
	return matched
}

// matchRest fills in matched for the findings whose keys are known, and given the functions, whose sources are the same.
func matchRest(known []*knownFinding, findings []finding.Finding, matched []int, keyOf func(finding.Finding) findingKey, now *functions) {
	for _, round := range matchRounds() {
		queues := round.queues(known)
		for i := 0; i < len(findings) && len(queues) > 0; i++ {
			if matched[i] != unmatched {
				continue
			}
			f := findings[i]
			at := round.slot(&knownFinding{findingKey: keyOf(f), line: lineOf(f), context: f.Known.Context})
			if now != nil {
				at.sources = now.endsOf(f).signature()
			}
			// A warning takes a known error only when no known warning is left.
			for at.severity = f.Severity; at.severity <= finding.Error && matched[i] == unmatched; at.severity++ {
				if queue, ok := queues[at]; ok {
					matched[i], queues[at] = round.take(known, queue, f.Known.Context)
				}
			}
		}
	}
}

func (r matchRound) queues(known []*knownFinding) map[matchSlot][]int {
	queues := map[matchSlot][]int{}
	for i, k := range known {
		if k.left == 0 || r.moved && !k.movable || r.renamed && k.newPath == "" {
			continue
		}
		at := r.slot(k)
		if at.severity, at.sources = k.severity, k.signature(); r.renamed {
			at.path = k.newPath
		}
		queues[at] = append(queues[at], i)
	}
	return queues
}

// take uses up the first of the queue whose context is alike, and returns what remains of the queue.
func (r matchRound) take(known []*knownFinding, queue []int, context finding.Sketch) (taken int, rest []int) {
	queue = withoutFirstWhile(queue, func(i int) bool { return known[i].left == 0 })
	for _, i := range queue[:min(len(queue), mostTries)] {
		if k := known[i]; k.left > 0 && (k.context == 0 || k.context.Shared(context) >= r.shared) {
			k.left--
			return i, queue
		}
	}
	return unmatched, queue
}

// unknown returns the findings that no known finding stands for.
func (all *functions) unknown(known []*knownFinding, findings []finding.Finding) []finding.Finding {
	var left []finding.Finding
	for i, matched := range all.match(known, findings, identityOf) {
		if matched == unmatched {
			left = append(left, findings[i])
		}
	}
	return left
}

// canMove reports whether a known finding may turn up in another file: its own is gone, or it is
// code with a context, as when a function is moved.
func (j *judgement) canMove(key findingKey, context finding.Sketch) bool {
	return j.scope.Covers(key.path) && (j.isAbsent(key.path) || context != 0 && key.rule.Family() == finding.Code && !j.unread[key.path])
}
