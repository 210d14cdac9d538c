package ratchet

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/scanners"
)

// applyBaseline returns the findings that the baseline does not hold, and reports its stale entries.
func (j *judgement) applyBaseline(findings []finding.Finding) []finding.Finding {
	if len(j.baseline) == 0 {
		return findings
	}
	known := make([]*knownFinding, len(j.baseline))
	for i, e := range j.baseline {
		known[i] = &knownFinding{findingKey: e.findingKey, left: e.count, severity: finding.Error, movable: j.canMove(e.findingKey, e.context), context: e.context, ends: e.ends}
		if e.isV1() {
			known[i].findingKey = byFamilyIfSecret(e.findingKey)
			// In its own file a newer rule may make an error of it. In another, the move has.
			if rule := j.rule(e.rule); rule != nil && e.rule.Family() == finding.Secret && known[i].movable {
				known[i].severity = max(finding.Warning, j.levels[e.rule].apply(rule.Severity))
			}
		}
		if e.level == finding.Warning && j.levels[e.rule] != allErrors {
			known[i].severity = finding.Warning
		}
	}
	// The two versions make their keys differently, so only an entry of the right one can match.
	matched := j.functions.match(j.ofVersion(known, false), findings, baselineKeyOf)
	matchWithoutEnds(j.ofVersion(known, false), findings, matched)
	j.matchV1(j.ofVersion(known, true), findings, matched)
	var left []finding.Finding
	for i, f := range findings {
		if matched[i] == unmatched {
			left = append(left, f)
		} else {
			e := &j.baseline[matched[i]]
			j.Excused = append(j.Excused, Excused{Finding: f, By: new(e.exception()), entry: e})
		}
	}
	for i, e := range j.baseline {
		switch rule, spare := j.rule(e.rule), known[i].left; {
		case spare == 0:
		case rule == nil && j.scope.Covers(e.path), rule != nil && j.canJudge(rule, e.path):
			j.reportStale(e, spare)
		default:
			j.unjudged = append(j.unjudged, e)
		}
	}
	return left
}

// ofVersion returns known with the entries of the other version used up.
func (j *judgement) ofVersion(known []*knownFinding, v1 bool) []*knownFinding {
	kept, none := slices.Clone(known), &knownFinding{}
	for i, e := range j.baseline {
		if e.isV1() != v1 {
			kept[i] = none
		}
	}
	return kept
}

func (j *judgement) reportStale(e baselineEntry, spare int) {
	unused := e
	unused.count = spare
	j.unused = append(j.unused, unused)
	// An exclusion takes over from the entries under it, and --strict still needs them.
	if by, _ := j.entries.excusing(finding.Finding{Rule: &finding.Rule{ID: e.rule}, Location: finding.Location{Path: e.path}}); by != nil {
		return
	}
	message := fmt.Sprintf("the %s no longer occurs; run pawl baseline prune", e.exception().describe())
	if spare < e.count {
		message = fmt.Sprintf("the %s counts %d, and only %d occur; run pawl baseline prune", e.exception().describe(), e.count, e.count-spare)
	}
	f := problem(stale, e.at, message, string(e.rule), e.path)
	// The entry's id may be a secret's, so it stays out of the fingerprint.
	f.Identity += fmt.Sprint(e.id, spare)
	level := e.level
	if rule := j.rule(e.rule); e.isV1() && rule != nil {
		level = rule.Severity
	}
	if j.levels[e.rule].apply(level) == finding.Warning {
		f.Severity = finding.Warning
	} else if e.isV1() && j.entryMayBeOutgrown(e) {
		j.lower(&f)
	}
	j.needless(f, func(r *remover) *finding.Fix { return r.baselineEntry(e, e.count-spare) })
	j.report(f)
}

// NewBaseline returns the baseline that excuses every finding which no other exception does,
// and those findings. It keeps the old entries that the scan could not judge.
func (v *Verdict) NewBaseline() (text []byte, findings []finding.Finding) {
	return v.baselineOf(v.candidates), v.candidates
}

// PrunedBaseline returns the baseline without what no longer occurs, under today's file names
// and in today's format, and the number of findings that it lost. It gains none.
func (v *Verdict) PrunedBaseline() (text []byte, dropped int) {
	for _, e := range v.unused {
		dropped += e.count
	}
	return v.baselineOf(findingsOf(v.excusedByBaseline(true))), dropped
}

func (v *Verdict) baselineOf(findings []finding.Finding) []byte {
	entries := make([]baselineEntry, len(findings))
	redactor, masked := scanners.NewRedactor(v.secrets), map[string]string{}
	// A name that holds a secret is masked. Its entries then match as those of a renamed file do.
	mask := func(path string) string {
		if masked[path] == "" {
			masked[path] = redactor.Text(path)
		}
		return masked[path]
	}
	maskAll := func(list []end) []end {
		list = slices.Clone(list)
		for i := range list {
			list[i].path = mask(list[i].path)
		}
		return list
	}
	for i, f := range findings {
		placed := v.functions.endsOf(f)
		placed = ends{maskAll(placed.sources), maskAll(placed.sinks)}
		entries[i] = baselineEntry{recorded: recorded{baselineKeyOf(f).in(mask(f.Path)), f.Severity, placed.json()}, ends: placed, count: 1, context: f.Known.Context}
	}
	return formatBaseline(mergeRepeats(append(mergeRepeats(entries, sum), v.unjudged...), larger))
}

// excusedByBaseline returns what the baseline excuses, or what the other exceptions do.
func (v *Verdict) excusedByBaseline(wanted bool) []Excused {
	return slices.DeleteFunc(slices.Clone(v.Excused), func(e Excused) bool { return (e.By.Kind == Baseline) != wanted })
}

// BaselinePaths returns the files that the baseline has entries for.
func (p *Policy) BaselinePaths() []string {
	paths := make([]string, len(p.baseline))
	for i, e := range p.baseline {
		paths[i] = e.path
	}
	return sorted.Set(paths)
}

// EntriesElsewhere returns the other files that have a baseline entry which one of the findings
// may have moved from. Only a scan that covers those can tell a move from a copy.
func (p *Policy) EntriesElsewhere(findings []finding.Finding, tree fs.FS) []string {
	paths, flows := map[findingKey][]string{}, map[flowKey][]string{}
	for _, f := range findings {
		for _, key := range []findingKey{baselineKeyOf(f), formerKeyAt(finding.Warning)(f), formerKeyAt(finding.Error)(f), baselineKeyV1Of(f)} {
			if key.id != f.Known.Key || f.Known.Ends == nil {
				paths[key.in("")] = append(paths[key.in("")], f.Path)
			}
		}
		for _, key := range flowKeysOf(f) {
			flows[key] = append(flows[key], f.Path)
		}
	}
	j := p.begin(Scope{Tree: tree})
	var elsewhere []string
	for _, e := range p.baseline {
		places := slices.Concat(paths[e.in("")], paths[byFamilyIfSecret(e.in(""))])
		e.offers(e.rule, func(key flowKey, _ int) { places = append(places, flows[key]...) })
		if slices.ContainsFunc(places, func(path string) bool { return path != e.path }) && j.canMove(e.findingKey, e.context) {
			elsewhere = append(elsewhere, e.path)
		}
	}
	return sorted.Set(elsewhere)
}
