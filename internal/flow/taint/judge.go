package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// judged returns a hit as a finding, now that its function's callers are known. It is false if they stand in for it.
func (a *analysis) judged(h hit) (Finding, bool) {
	f := Finding{
		Kind: h.kind, Detail: h.detail, Place: h.at, Fails: h.fails, Source: h.source, Whole: h.whole, Name: h.name, Program: h.program,
		Danger: h.danger, Steps: h.steps, Sink: h.sink, Callee: h.callee, FirstArgument: h.firstArgument,
	}
	if h.kind == UntrustedPath || h.kind == OptionValue || h.kind == OtherFlow {
		f.Fails = !h.slight && !a.isUsersOwnFile(h) && isOutside(h.source) && h.detail != LinksUnchecked && h.detail != ToolExtraction
		// Run by itself, a helper cannot see the checks that its callers make of an entry or an upload. Their runs can.
		f.Fails = f.Fails && (h.source != h.root.givenFile || h.source == model.Request && !h.isUploadName || h.detail == Extraction)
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
	f.Fails = f.Fails && !slices.ContainsFunc(h.takenFrom, func(box *mailbox) bool { return box.isCheckedOnTheWay })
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
