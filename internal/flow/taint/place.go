package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// Where a finding is shown, and the steps that lead there.

// handedOver returns the call that gave v to a thin wrapper around the sink, or else the sink.
func (in *interpreter) handedOver(v *value, k *call, mostLines int, inList bool) Place {
	at := in.site(k.at)
	if isExcused(at) {
		return at.place()
	}
	for f := in.frame; f.caller != nil; f = f.caller {
		isGiven := slices.ContainsFunc(f.given, func(arg *value) bool {
			return arg != nil && (arg == v && !inList || arg.may(func(alt *value) bool {
				return lists(alt, v) || alt.kind == record && inList &&
					slices.ContainsFunc(alt.object.members, func(m *member) bool { return m.value != nil && lists(m.value, v) })
			}))
		})
		switch {
		case isGiven && f.call.node != nil && f.fn.Name != "" && strings.Count(f.closure.text(), "\n") <= mostLines:
			at = site{in: f.caller.module, Span: f.call.at}
		case f.outer.outer == nil:
			return at.place()
		}
	}
	return at.place()
}

func lists(all, v *value) bool {
	return all.may(func(alt *value) bool {
		return slices.ContainsFunc(alt.items(), func(it *item) bool { return it.value == v })
	})
}

// isExcused reports whether an allow comment may stand at a site, which must then keep its finding.
func isExcused(at site) bool {
	text := at.in.Text
	start := strings.LastIndexByte(text[:max(strings.LastIndexByte(text[:at.Start], '\n'), 0)], '\n') + 1
	line, _, _ := strings.Cut(text[at.End:], "\n")
	return strings.Contains(text[start:int(at.End)+len(line)], "allow")
}

// newHit starts the record of a value at a sink, with the path that it took.
func (in *interpreter) newHit(kind Kind, name string, k *call, t taint) hit {
	sink := in.site(k.at).place()
	h := hit{kind: kind, at: sink, sink: sink, name: name, source: t.source, open: t.source == model.Parameter}
	if k.node != nil && k.node.Arg(0) != nil {
		h.callee = k.node.Arg(0).Span
		if first := k.node.Arg(1); first != nil {
			h.firstArgument = first.Span
		}
	}
	h.slight, h.ruledOut = isMemberOfGuess(t.origin) || isFromSettings(t.origin), in.run.ruledOut > 0
	if t.read == nil {
		return h
	}
	h.origin, h.function, h.reads = t.String(), t.read.fn.Name, []End{sourceOf(t)}
	h.isUploadName = strings.HasSuffix(rootOf(t.origin).name, ".filename") || strings.HasSuffix(rootOf(t.origin).name, ".originalname")
	h.reader = Place{Path: t.read.in.Path, Span: t.read.fn.Span}
	var calls []Step
	for f := in.frame; f.caller != nil; f = f.caller {
		if f.call.node != nil && slices.ContainsFunc(f.call.valuesAndReceiver(), func(v *value) bool { return holdsOrigin(v, t.origin) }) {
			calls = append(calls, Step{Place: site{in: f.caller.module, Span: f.call.at}.place(), Kind: Passed, Name: f.fn.Name})
		}
	}
	slices.Reverse(calls)
	if t.joined != nil && kind == UntrustedPath {
		// The join comes before the first call that is made after it.
		i := slices.IndexFunc(calls, func(s Step) bool {
			return s.Path == t.joined.in.Path && s.End >= t.joined.End && t.joined.fn.Start <= s.Start && s.End <= t.joined.fn.End
		})
		if i < 0 {
			i = len(calls)
		}
		calls = slices.Insert(calls, i, Step{Place: t.joined.place(), Kind: Joined})
	}
	h.steps, h.isTaken = []Step{{Place: t.read.place(), Kind: Read}}, len(t.read.leftAt) > 0
	h.takenFrom = slices.Clip(in.run.taken)
	for _, at := range t.read.leftAt {
		h.steps = append(h.steps, Step{Place: at, Kind: Left})
	}
	h.steps = slices.Concat(h.steps, calls, []Step{{Place: sink, Kind: Used}})
	return h
}

func (s site) place() Place { return Place{Path: s.in.Path, Span: s.Span} }
