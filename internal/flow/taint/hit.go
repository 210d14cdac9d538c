package taint

import (
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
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
	freedom  freedom
	// isOfFolder is set for a call that only lists or makes a folder.
	isOfFolder bool
	// isUploadName is set when the value is the name of an uploaded file.
	isUploadName bool
	// isTaken is set for input that other code has left.
	isTaken bool
	// takenFrom are the contexts and members that it may have come from.
	takenFrom []*mailbox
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
	freedom                           freedom
	root                              *funcInfo
}

func (a *analysis) keep(h hit) {
	key := hitKey{
		kind: h.kind, detail: h.detail, at: h.at, source: h.source, origin: h.origin, function: h.function, root: h.root,
		fails: h.fails, slight: h.slight, unproven: h.unproven, ruledOut: h.ruledOut, freedom: h.freedom,
	}
	i, isRepeat := a.kept[key]
	if !isRepeat {
		i, h.startFile = len(a.hits), a.startFile
		a.kept[key], a.hits = i, append(a.hits, h)
	}
	a.hits[i].addEnds(h)
}
