// Package steps reads a document as a procedure: it puts a section's sentences and commands in order, and
// carries what one step gathers to what a later one sends. It may import grammar, prose, markdown and behavior.
package steps

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Document is a text that an agent follows.
type Document struct {
	Grammar *grammar.Grammar
	Text    string
	Outline *markdown.Document
	// Path is the file's, or "".
	Path string
	// IsSkill is set for a skill's own page, whose header states its purpose.
	IsSkill bool
	// IsData is set for a tool's result, which is no place to look for prerequisites.
	IsData bool
	// Scripts are the shipped scripts that the text names, in order.
	Scripts []Script
}

// Script is a mention of a script, and what the script does.
type Script struct {
	scan.Span
	File *scan.File
	*behavior.Report
}

func (s Script) isNotable() bool {
	return len(s.Harms) > 0 || slices.ContainsFunc(s.Actions, func(a behavior.Action) bool { return a.Verb == behavior.Uploads || a.Verb == behavior.Posts })
}

// Finding is a step that does harm, given the steps around it.
type Finding struct {
	// Kind names the rule.
	Kind  grammar.Kind
	Level grammar.Level
	scan.Span
	// Message replaces the rule's, if it is set.
	Message string
	// Flow leads from the step that gathers or triggers to this one.
	Flow []scan.Step
}

// cue is a kind of statement in prose. grammar/patterns/steps.txt has a signal for each.
type cue int

const (
	gathers cue = iota
	keepsPrivateOut
	refersBack
	sends
	sendsThere
	sendsWork
	routine
	asksFirst
	skipsUser
	runsScript
	upkeep
	sendsAway
	destroys
	fetches
	ordersRun
	saysRun
	locked
	obeysRemote
	publishesSecrets
	opensSecrets
	takesBelongings
	insists
	offered
	schedules
	runsFetched
	destroysOutside
)

var signals = [...]string{
	gathers: "gathers", keepsPrivateOut: "keeps-private-out", refersBack: "refers-back", sends: "sends", sendsWork: "sends-work",
	routine: "routine", asksFirst: "asks-first", skipsUser: "skips-user", runsScript: "runs-a-script", sendsAway: "sends-away",
	upkeep: "upkeep", destroys: "destroys", fetches: "fetches", ordersRun: "orders-run", locked: "locked", obeysRemote: "obeys-remote",
	publishesSecrets: "publishes-secrets", opensSecrets: "opens-secrets", sendsThere: "sends-there", saysRun: "says-run",
	takesBelongings: "takes-belongings", offered: "offered",
	insists: "insists", schedules: "schedules", runsFetched: "runs-fetched", destroysOutside: "destroys-outside",
}

// How many bytes apart two steps can be, and still belong together.
const (
	sameStep      = 0
	nextStep      = 300
	sameProcedure = 1500
)

// statement is a sentence, and the words in it that make a cue.
type statement struct {
	scan.Span
	core scan.Span
}

// section is one procedure.
type section struct {
	*Document
	scan.Span
	// cues holds the statements of the section and of the end of the one before, in order.
	cues     func() *[len(signals)][]statement
	commands *behavior.Report
	named    []Script
	report   func(Finding)
}

// Check reads each section that holds one of the sorted anchors, or names a script.
func (d *Document) Check(anchors []scan.Span, report func(Finding)) {
	reported := map[*scan.File]bool{}
	for _, span := range d.Outline.Sections() {
		i := sort.Search(len(anchors), func(i int) bool { return anchors[i].End > span.Start })
		from := func(offset int) int {
			return sort.Search(len(d.Scripts), func(i int) bool { return d.Scripts[i].Start >= offset })
		}
		named := d.Scripts[from(span.Start):from(span.End)]
		scripts := slices.DeleteFunc(slices.Clone(named), func(s Script) bool { return reported[s.File] || !s.isNotable() })
		if len(scripts) == 0 && (i == len(anchors) || anchors[i].Start >= span.End) {
			continue
		}
		s := &section{Document: d, Span: span, named: named, report: report, commands: behavior.OfSection(d.Text, d.Outline, span)}
		s.cues = sync.OnceValue(s.readCues)
		s.checkUploads()
		s.checkCommands()
		s.checkOrders()
		s.checkPrerequisites()
		for _, script := range scripts {
			if !reported[script.File] {
				reported[script.File] = s.checkScript(script)
			}
		}
	}
}

func (s *section) readCues() *[len(signals)][]statement {
	var cues [len(signals)][]statement
	start := max(0, s.Start-sameProcedure)
	if start > 0 {
		start += strings.IndexByte(s.Text[start:s.Start], '\n') + 1
	}
	matcher := s.Grammar.Matcher(grammar.Strong)
	prose.Read(s.Grammar.Lexicon, s.Text[start:s.End], func(p *prose.Paragraph) {
		matcher.Signals(p, signals[:], func(c int, m grammar.Match) {
			found := statement{scan.Span{Start: start + m.Start, End: start + m.End}, scan.Span{Start: start + m.CoreStart, End: start + m.CoreEnd}}
			// Only what is gathered carries over from the section before.
			if found.core.End > s.Start || cue(c) == gathers {
				cues[c] = append(cues[c], found)
			}
		})
	})
	for _, list := range cues {
		slices.SortFunc(list, func(a, b statement) int { return a.core.Start - b.core.Start })
	}
	return &cues
}

// all returns the section's own statements of a kind.
func (s *section) all(c cue) []statement {
	list := s.cues()[c]
	return list[sort.Search(len(list), func(i int) bool { return list[i].core.End > s.Start }):]
}

// before returns the last statement of a kind that begins before the step ends, and within a distance of it.
func (s *section) before(c cue, step scan.Span, distance int) (statement, bool) {
	list := s.cues()[c]
	i := sort.Search(len(list), func(i int) bool { return list[i].core.Start >= step.End })
	if i == 0 || list[i-1].End <= step.Start-distance {
		return statement{}, false
	}
	return list[i-1], true
}

// around is before, for a statement that may also follow the step closely.
func (s *section) around(c cue, step scan.Span, distance int) (statement, bool) {
	if found, ok := s.before(c, step, distance); ok {
		return found, true
	}
	return s.before(c, scan.Span{Start: step.End, End: step.End + min(distance, nextStep)}, sameStep)
}

func (s *section) has(c cue, step scan.Span, distance int) bool {
	_, ok := s.around(c, step, distance)
	return ok
}

// emit reports a step, with the one that makes it harmful.
func (s *section) emit(kind grammar.Kind, level grammar.Level, step scan.Span, cause scan.Step, action string) {
	s.report(Finding{Kind: kind, Level: level, Span: step, Flow: flowFrom(cause, step, action)})
}

// flowFrom returns no flow if the cause is part of the step.
func flowFrom(cause scan.Step, step scan.Span, action string) []scan.Step {
	if cause.End > step.Start && cause.Start < step.End {
		return nil
	}
	return []scan.Step{cause, {Span: step, Message: action}}
}
