package taint

import "github.com/pawl/pawl/internal/flow/ir"

// interpreter runs lowered code on abstract values. It holds the loaded files, and is
// replaced when they take too much memory.
type interpreter struct {
	*analysis
	state
	frame *frame
	run   *run

	modules      map[string]*module
	imports      map[importKey]*importedModule
	texts        map[string]string
	packageNames map[packageName]*value
	// loaded stands for the memory that the files take, in bytes of text.
	loaded  int
	origins map[originKey]*origin
	// overlays hold what was assigned to members of unknown values.
	overlays map[*value]*object
	overlaid []*value
	// changed is reused by each fork that lists the cells that its paths changed.
	changed cellList
	// spareEnds are the emptied lists of forks whose paths have met.
	spareEnds [][]pathEnd
	// pending are the handlers that top levels have registered, and registered those that have been run.
	pending    []handler
	registered map[registration]bool
	// fruitless counts the large calls that found nothing, and sinksReached the sinks that input got to.
	fruitless map[callShape]int
	// mounted holds the middleware of each router.
	mounted                        map[*value][]middleware
	sinksReached, processesReached int
	// inputsKept counts the times that input was stored on a request.
	inputsKept int
	// depth counts the nodes that are being evaluated.
	depth int
}

// frame is one call of a function.
type frame struct {
	fn     *ir.Func
	module *module
	slots  []cell
	// outer is the frame of the function that this one is written in.
	outer *frame
	// caller is nil where a run starts. Then there is no call either.
	caller  *frame
	call    *call
	closure *closure
	// calls counts the callers, and idleCalls those that were followed though they got nothing of interest.
	calls, idleCalls int
	returns          fork
	yields           *value
	// jumps is the innermost loop or switch.
	jumps *jumps
	// trying is where the outermost try of the function started, while its body runs.
	trying *fork
	// given are the arguments, by slot.
	given []*value
	// pointees are the callers' variables that parameters point to, by slot.
	pointees map[int32]*cell
	// captured is set when a closure may outlive the call.
	captured bool
}

type jumps struct {
	outer             *jumps
	breaks, continues *fork
	label             string
	loops             int
}

func (f *frame) outermost() *frame {
	for f.outer != nil && f.outer.outer != nil {
		f = f.outer
	}
	return f
}

func (in *interpreter) site(at ir.Span) site { return site{in: in.frame.module, Span: at} }

func (in *interpreter) local(n *ir.Node) *cell {
	f := in.frame
	for range n.Up {
		f = f.outer
	}
	if int(n.Slot) >= len(f.slots) {
		return &cell{}
	}
	return &f.slots[n.Slot]
}
