package taint

import (
	"cmp"
	"slices"
	"strings"
)

// End is a source or a sink of a finding. Baselines store a digest of What.
type End struct {
	Place
	// What is the same whatever the functions and variables are called: "request flask.request.args name".
	What string
	// Part tells apart the ends that one function has with the same What, such as two of its parameters.
	Part string
}

func (e End) compare(other End) int {
	return cmp.Or(e.Place.compare(other.Place), strings.Compare(e.What, other.What), strings.Compare(e.Part, other.Part))
}

func distinctEnds(ends []End) []End {
	slices.SortFunc(ends, End.compare)
	return slices.Compact(ends)
}

// addEnds adds the source and the sink of a hit that is the same but for those.
func (h *hit) addEnds(repeat hit) {
	const most = 64 // keeps the cost linear
	if sink := (End{Place: repeat.sink, What: repeat.name + " " + repeat.program}); len(h.sinks) < most && !slices.Contains(h.sinks, sink) {
		h.sinks = append(h.sinks, sink)
	}
	for _, read := range repeat.reads {
		if len(h.reads) < most && !slices.Contains(h.reads, read) {
			h.reads = append(h.reads, read)
		}
	}
}

// sourceOf names a source by what is read: the library's member and the keys below it. What is then computed
// from that does not count, and neither does the position of a parameter.
func sourceOf(t taint) End {
	var chain []*origin
	for o := t.origin; o != nil; o = o.parent {
		if o.name != partName {
			chain = append(chain, o)
		}
	}
	slices.Reverse(chain)
	root := strings.TrimRight(chain[0].name, ".0123456789")
	what, part, computed := []string{string(t.source), root}, []string{chain[0].name}, false
	for i, o := range chain[1:] {
		isMethod := o.name == "get" || i+2 < len(chain) && !chain[i+2].isMember && strings.TrimSuffix(chain[i+2].name, "()") == o.name
		switch {
		case !o.isMember:
			computed = true
		case isMethod:
		case computed:
			part = append(part, o.name)
		default:
			what = append(what, o.name)
		}
	}
	return End{Place: t.read.place(), What: strings.Join(what, " "), Part: strings.Join(part, " ")}
}

// asMembers notes that the taints are of something that the code reads by its name.
func asMembers(taints []taint) []taint {
	for _, t := range taints {
		t.isMember = true
	}
	return taints
}
