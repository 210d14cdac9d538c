package taint

import (
	"cmp"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// The limits on work, in steps of about one node each.
const (
	// stepsPerRun is how far calls are followed from one function.
	stepsPerRun = 60_000
	// idleSteps is how far calls that are given nothing untrusted are followed. Later ones are put off.
	idleSteps = 2_500
	// stepsPerByte keeps the whole analysis linear. When that is used up, a run gets only fewSteps.
	stepsPerByte = 2
	fewSteps     = 2_000
)

// run is the analysis of one function by itself, with all that it calls.
type run struct {
	lineage
	// thorough also follows the function's own parameters, and touched says that this would be of use.
	thorough, touched bool
	// isSampling is set while a schema's function is run on a sample.
	isSampling bool
	// hasMiddleware is set for a handler that others come before. A thorough run includes their checks.
	hasMiddleware bool
	// limit is the count of steps at which calls are no longer followed, and idleLimit the same for those given nothing untrusted.
	limit, idleLimit int
	// progress is the count of steps when input last reached a new sink, or a call near the root.
	progress int
	reached  []site

	hits     []hit
	tests    []*containment
	called   []*funcInfo
	passages []passage
	closures []*closure
	handlers []handler

	// route is the call that registered the root as a handler, if one did.
	route site

	// kept holds what has been stored on the request.
	kept map[keptMember]*cell
	// parcels are the input that has been left for other code.
	parcels []parcel
	// taken are the contexts and members that input has been taken from.
	taken []*mailbox
	// lastFacts are those where the root last returned, which is usually after all of its checks.
	lastFacts *facts
	// unchecked are the route's parameters whose callback refuses nothing.
	unchecked   []string
	precautions precautions
	// refusal is the latest call that may end the run for input which has failed a check.
	refusal *ir.Node
	// handsBack is the input that the root gives to a function which its caller chooses, if any.
	handsBack model.Source
	// worksAnywhere is set when a tool lets its caller choose the folder that it works in.
	worksAnywhere bool
	// hasRoot is set when a tool's argument is put below a folder of the server's.
	hasRoot bool
	// unknownPrograms are the calls at which a thorough run could not tell what is started.
	unknownPrograms []Place
	restrictions    []restriction
	// ruledOut counts the arms around the current node that need an option which was not given.
	ruledOut int
	// makesLinks is set when input chooses where a symbolic link leads.
	makesLinks bool
	// unexplained counts the calls on input that were not followed.
	unexplained       int
	conditionalChecks []conditionalCheck
	// collected are the checks whose failure is only added to a variable, under its name.
	collected []conditionalCheck
	// vetted marks the input that was checked anywhere in the run.
	vetted []fact

	summaries map[memoKey]summary
	costly    map[*ir.Func]bool
	// deciding are the tests that chose the current arm. Condition is the chain of && and || that
	// is being evaluated, and testedIn the one that the last test was in.
	deciding            []*containment
	condition, testedIn *ir.Node
}

// lineage is all that a call that was put off needs of its run, which it may outlive by far.
type lineage struct {
	root *funcInfo
	// forcedUntil bounds the limits of calls that were put off, within one another.
	forcedUntil int
}

func (in *interpreter) newRun(root *funcInfo, thorough bool) *run {
	r := &run{lineage: lineage{root: root}, thorough: thorough, limit: in.steps + stepsPerRun, idleLimit: in.steps + idleSteps, summaries: map[memoKey]summary{}, costly: map[*ir.Func]bool{}}
	if in.steps > in.allowance || root != nil && in.workspace.Role(root.path) == flow.Test {
		r.limit, r.idleLimit = in.steps+fewSteps, in.steps+fewSteps/4
	}
	return r
}

// forcing returns a run for a call that was put off. Only its result counts.
func (r lineage) forcing(steps int) *run {
	// One such call leads to others, which together get no more than one run.
	end := cmp.Or(r.forcedUntil, steps+4*fewSteps)
	return &run{
		lineage: lineage{r.root, end}, limit: min(steps+fewSteps, end), idleLimit: steps + fewSteps/4, progress: steps,
		summaries: map[memoKey]summary{}, costly: map[*ir.Func]bool{},
	}
}

// mustFollow reports whether a call matters whatever it is given: its function's callers are sought, or it may end the run.
func (in *interpreter) mustFollow(name string, k *call) bool {
	return in.wanted[name] || k.node != nil && k.node == in.run.refusal
}

func (in *interpreter) hasBudget() bool { return in.steps < in.run.limit }
