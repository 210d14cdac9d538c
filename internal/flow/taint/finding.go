package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// Place is a span of a file.
type Place struct {
	Path string
	ir.Span
}

func (p Place) compare(q Place) int {
	return cmp.Or(strings.Compare(p.Path, q.Path), cmp.Compare(p.Start, q.Start), cmp.Compare(p.End, q.End))
}

// Kind is what was found.
type Kind uint8

// The kinds.
const (
	HomeMadeTest Kind = iota
	DiscardedAnswer
	UntrustedPath
	ShellText
	OptionValue
	// OtherFlow is a source that reaches a sink of a Danger that the code rules do not know.
	OtherFlow
)

// Detail tells the findings of one kind apart.
type Detail string

// The details.
const (
	NoSeparator    Detail = "no-separator"
	NotNormalised  Detail = "not-normalised"
	Lexical        Detail = "lexical"
	RootUnresolved Detail = "root-unresolved"
	RelativePrefix Detail = "relative"
	Sound          Detail = "sound"

	WholePath  Detail = "whole-path"
	Extraction Detail = "extraction"
	// LinksUnchecked and ToolExtraction are extractions that only warn.
	LinksUnchecked Detail = "links-unchecked"
	ToolExtraction Detail = "tool-extraction"

	ScriptText    Detail = "script"
	BatchFile     Detail = "batch"
	WindowsShell  Detail = "windows"
	OptionalShell Detail = "optional"
	ProgramText   Detail = "program-text"

	ProgramName Detail = "program-name"
)

// Finding is a sink, with all that reaches it.
type Finding struct {
	Kind   Kind
	Detail Detail
	Place
	// Fails is set for an error, and not for a warning.
	Fails bool
	// Source is the strongest kind that reaches the sink. It is "" if only the program's own values do.
	Source model.Source
	// Whole is set when the value is all of a shell's script.
	Whole bool
	// Name is the sink's in the tables, or the containment function's. Program is the one that is started.
	Name, Program string
	Danger        model.Danger
	// Sources and Sinks are all that the finding stands for, in order.
	Sources, Sinks []End
	// FormerKey is what a baseline entry without sinks knows the finding by, after its level.
	FormerKey string
	// Starts are the files from which the analysis came here.
	Starts []string
	// Steps lead from the source to the sink.
	Steps []Step
	// Sink is the call itself, with its callee and first argument.
	Sink                  Place
	Callee, FirstArgument ir.Span
}

// Step is a place that a value passes.
type Step struct {
	Place
	Kind StepKind
	// Name is the function that the value is passed to.
	Name string
}

// StepKind says what happens to a value at a step.
type StepKind uint8

// The kinds of step.
const (
	Read StepKind = iota
	Passed
	Joined
	Used
)

// hit is one value at one sink, in one run.
type hit struct {
	kind     Kind
	detail   Detail
	at, sink Place
	// joined is where the value was put below a folder, if it was.
	joined Place
	// reader is the function in which it was read.
	reader                Place
	callee, firstArgument ir.Span
	name, program         string
	danger                model.Danger
	source                model.Source
	// origin names the source, and function is where it was read.
	origin, function string
	// reads and sinks are its own and those of its repeats.
	reads, sinks []End
	steps        []Step
	fails, whole bool
	// passesAll is set where a function hands its caller's whole list to the program, options and all.
	passesAll bool
	// admitsAll is set for a containment test that stops no path, whatever its callers do.
	admitsAll bool
	// slight is set for outside input that can do little harm here.
	slight bool
	// unproven is set where nothing untrusted is seen to do harm. The hit then fails only if its root may be given anything.
	unproven bool
	// isBesideFolder is set for a tool's whole path, which adds nothing if the tool also takes any folder to work in.
	isBesideFolder bool
	// isCommand is set when a script starts with the value.
	isCommand bool
	// ruledOut is set in a branch that needs an option which the caller does not give.
	ruledOut bool
	// open is set when what counts is the callers of the run's root.
	open      bool
	root      *funcInfo
	startFile string
}

type hitKey struct {
	kind                              Kind
	detail                            Detail
	at                                Place
	source                            model.Source
	origin, function                  string
	fails, slight, unproven, ruledOut bool
	root                              *funcInfo
}

func (a *analysis) keep(h hit) {
	key := hitKey{
		kind: h.kind, detail: h.detail, at: h.at, source: h.source, origin: h.origin, function: h.function, root: h.root,
		fails: h.fails, slight: h.slight, unproven: h.unproven, ruledOut: h.ruledOut,
	}
	i, isRepeat := a.kept[key]
	if !isRepeat {
		i, h.startFile = len(a.hits), a.startFile
		a.kept[key], a.hits = i, append(a.hits, h)
	}
	a.hits[i].addEnds(h)
}

// judged returns a hit as a finding, now that its function's callers are known. It is false if they stand in for it.
func (a *analysis) judged(h hit) (Finding, bool) {
	f := Finding{
		Kind: h.kind, Detail: h.detail, Place: h.at, Fails: h.fails, Source: h.source, Whole: h.whole, Name: h.name, Program: h.program,
		Danger: h.danger, Steps: h.steps, Sink: h.sink, Callee: h.callee, FirstArgument: h.firstArgument,
	}
	if h.kind == UntrustedPath || h.kind == OptionValue || h.kind == OtherFlow {
		f.Fails = !h.slight && isOutside(h.source) && h.detail != LinksUnchecked && h.detail != ToolExtraction
		// Run by itself, a helper cannot see the checks that its callers make of an entry. Their runs can.
		f.Fails = f.Fails && (h.source != model.ArchiveEntry || !h.root.givenEntry || h.detail == Extraction)
	}
	switch root := h.root; {
	case root.handles && h.kind != HomeMadeTest && h.kind != DiscardedAnswer:
		return f, false
	case h.source == model.Own:
		f.Source, f.Steps = "", nil
	case !h.open:
	case root.public && h.kind != HomeMadeTest && !h.passesAll:
	case h.kind == OptionValue:
		return f, false
	case h.kind == ShellText && a.isListener(root):
		f.Source, f.Steps = "", nil
	case root.called && root.sought && !root.crowded && (!root.public || h.detail != NoSeparator && h.kind == HomeMadeTest):
		// The callers stand in for a shell only if they were followed as far as that.
		f.Fails, f.Source, f.Steps = false, "", nil
		return f, h.kind == HomeMadeTest || h.kind == ShellText && !a.passages[passage{through: root, sink: h.sink}]
	default:
		f.Source, f.Steps = "", nil
		// A maintainer's tool has no callers but those in the tree, whose runs say what it is given.
		f.Fails = f.Fails && (h.kind != ShellText || !root.called || a.workspace.Role(root.path) != flow.Tool)
	}
	f.Fails = f.Fails && !h.ruledOut && !a.isOthersToFix(h) && !a.isTestServer(h) && (!h.unproven || a.isOffered(h) || a.hasUnknownCallers(h))
	if h.kind == OptionValue && !f.Fails && a.workspace.Role(h.at.Path) != flow.Shipped {
		return f, false
	}
	return f, true
}

// isOffered reports whether a library lets other people's programs choose a part of a command that it builds.
// A caller who chooses the command itself gains nothing by that, and a program's modules are public only in name.
func (a *analysis) isOffered(h hit) bool {
	return h.kind == ShellText && h.open && h.root.public && !h.isCommand && h.detail != BatchFile && !a.workspace.IsProgram(h.root.path) &&
		h.reader.Path == h.root.path
}

// strength orders the findings at one place by which should speak for all.
func (f *Finding) strength() int {
	n := 0
	for _, sign := range []bool{f.Fails, isOutside(f.Source), f.Source != "", f.Detail == NoSeparator, f.Detail != Sound, !f.Whole} {
		if n *= 2; sign {
			n++
		}
	}
	return n
}

// findings merges the hits at each place.
func (a *analysis) findings() []Finding {
	type key struct {
		kind Kind
		at   Place
	}
	best, sources, starts := map[key]Finding{}, map[key][]string{}, map[key][]string{}
	reads, sinks := map[key][]End{}, map[key][]End{}
	// A join that is reported stands for the later uses of its path.
	reported, joinBefore := map[Place]bool{}, map[Place]Place{}
	for _, h := range a.hits {
		if h.at == h.joined && isOutside(h.source) {
			reported[h.at], joinBefore[h.sink] = true, h.at
		}
	}
	runs, admitsAll := map[key]int{}, map[key]bool{}
	for _, h := range a.hits {
		admitsAll[key{h.kind, h.at}] = admitsAll[key{h.kind, h.at}] || h.admitsAll
		runs[key{h.kind, h.at}]++
	}
	for _, h := range a.hits {
		// Callers cannot speak for a test that none of them was seen to reach.
		h.open = h.open && (h.kind != HomeMadeTest || runs[key{h.kind, h.at}] > 1)
		h.fails = h.fails && !admitsAll[key{h.kind, h.at}]
		f, ok := a.judged(h)
		if !ok || h.at != h.joined && reported[h.joined] {
			continue
		}
		// When the root of that join is input too, it is a further source of the same finding.
		if join, ok := joinBefore[h.at]; ok && h.detail == WholePath {
			h.at, f.Place = join, join
		}
		k := key{h.kind, h.at}
		starts[k] = append(starts[k], h.startFile)
		if sinks[k] = append(sinks[k], h.sinks...); f.Source != "" {
			reads[k] = append(reads[k], h.reads...)
			sources[k] = append(sources[k], string(f.Source)+" "+h.origin+" in "+h.function)
		}
		if known, ok := best[k]; !ok || f.strength() > known.strength() || f.strength() == known.strength() && isShorter(f.Steps, known.Steps) {
			best[k] = f
		}
	}
	var all []Finding
	for k, f := range best {
		// A value that a shell parses is the greater danger.
		if shell, ok := best[key{ShellText, k.at}]; ok && k.kind == OptionValue && (shell.Fails || !f.Fails) {
			continue
		}
		slices.Sort(sources[k])
		f.Starts = slices.Compact(starts[k])
		f.Sources, f.Sinks = distinctEnds(reads[k]), distinctEnds(sinks[k])
		f.FormerKey = strings.Join(append([]string{f.Name, f.Program, string(f.Detail)}, slices.Compact(sources[k])...), "|")
		all = append(all, f)
	}
	slices.SortFunc(all, func(a, b Finding) int { return cmp.Or(a.compare(b.Place), cmp.Compare(a.Kind, b.Kind)) })
	return all
}

func isShorter(a, b []Step) bool {
	return cmp.Or(cmp.Compare(len(a), len(b)), slices.CompareFunc(a, b, func(s, t Step) int { return s.compare(t.Place) })) < 0
}
