// Package taint follows what outsiders control through a workflow, and through the local
// actions and workflows that it calls, to the places where it can do harm, by interpreting it
// once for each scenario. It may import its sibling packages, scan and internal/parse.
package taint

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/budget"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// Kind is the kind of harm at the end of a flow.
type Kind uint8

// The kinds of sink.
const (
	// Script is text that becomes part of a program.
	Script Kind = iota
	// Environment is a write to GITHUB_ENV or GITHUB_PATH.
	Environment
	// ForkCode and Artifact are an outsider's files, run with the repository's privileges.
	ForkCode
	Artifact
	// Agent is an outsider's text, given to a model that can act.
	Agent
	// Token is a checkout's token, uploaded in an artifact.
	Token
)

// Flow is a path from a source to a sink.
type Flow struct {
	Kind Kind
	// At is the place to fix.
	At model.Place
	// Source names where the data comes from, and Detail says more about the sink.
	// Neither holds text from the file.
	Source, Detail string
	// Exploitable is set when nothing that the analysis can see stands in an outsider's way.
	Exploitable bool
	// Advice is set when nobody gains by the flow.
	Advice bool
	Hops   []Hop
}

// WorseThan reports whether the flow does more harm than another to the same sink.
func (f Flow) WorseThan(other Flow) bool {
	return f.Exploitable && !other.Exploitable || !f.Advice && other.Advice
}

const (
	// MaxWork bounds one analysis, as calls and functions multiply the size of a file.
	// A unit is an expression's node, a command, or bytesPerUnit bytes of text.
	MaxWork      = 2_000_000
	bytesPerUnit = 64
	unitsPerPart = 8
	unitsPerStep = 32
	// maxCallDepth is GitHub's own limit for nested workflows, plus that for nested actions.
	maxCallDepth = 20
)

type flowKey struct {
	kind Kind
	at   model.Place
}

// analysis is the state that all scenarios of one entry point share.
type analysis struct {
	repo    *model.Repo
	flows   []Flow
	index   map[flowKey]int
	scripts map[*model.Text]*parsedScript
	// innerTrees holds the code that commands run, parsed. It is nil for code that does not parse.
	innerTrees map[string]*syntax.File
	// conditions are the statements whose status a script tests, and alternatives the tests that follow ||.
	conditions   map[*syntax.Stmt]bool
	alternatives map[*syntax.TestClause]bool
	work         budget.Steps
}

// Analyze returns the flows of the runs that start in the file. If open is set, callers outside
// the repository are assumed too. After an error, the flows found so far are still returned.
func Analyze(repo *model.Repo, file *model.File, open bool) ([]Flow, error) {
	a := newAnalysis(repo)
	var scenarios []scenario
	for _, trigger := range file.Triggers {
		scenarios = append(scenarios, scenariosOf(trigger, func() []*model.File { return repo.Workflows(file.Source.Path) })...)
	}
	if open {
		scenarios = append(scenarios, scenario{externallyTriggered: true, externallyAuthored: true})
	}
	if open || slices.ContainsFunc(file.Triggers, func(t model.Trigger) bool { return t.Event != "workflow_call" }) {
		scenarios = append(scenarios, scenario{})
	}
	for _, s := range scenarios {
		a.start(file, s, open)
	}
	return a.result()
}

func newAnalysis(repo *model.Repo) *analysis {
	return &analysis{
		work: budget.Of(MaxWork), repo: repo,
		index: map[flowKey]int{}, scripts: map[*model.Text]*parsedScript{}, innerTrees: map[string]*syntax.File{},
		conditions: map[*syntax.Stmt]bool{}, alternatives: map[*syntax.TestClause]bool{},
	}
}

func (a *analysis) result() ([]Flow, error) {
	if a.work.Exceeded() {
		return a.flows, scan.OverLimit(0, "expressions and commands to follow", MaxWork)
	}
	return a.flows, nil
}

func (a *analysis) start(file *model.File, s scenario, open bool) {
	r := &run{analysis: a, scenario: s, rootInputs: opaque(), artifacts: map[string]value{}}
	if s.event == "" {
		r.rootInputs = declaredInputs(file, open)
	}
	top := &scope{run: r, file: file, inputs: r.rootInputs, matrix: opaque(), succeeding: yes, machine: newMachine(nil)}
	if file.IsAction {
		top.runAction()
	} else {
		top.runWorkflow()
	}
}

// declaredInputs returns the inputs that a person or an unknown caller fills in.
func declaredInputs(file *model.File, open bool) value {
	fields := map[string]value{}
	add := func(inputs []model.Input, t taint) {
		for _, input := range inputs {
			if input.FreeText {
				fields[input.Name] = tainted(t.via(input.Key.Place(), "this input can hold any text"))
			}
		}
	}
	if dispatch := file.Trigger("workflow_dispatch"); dispatch != nil {
		add(dispatch.Inputs, taint{source: "an input of a manual run", shape: freeText, canRunCode: true})
	}
	if open {
		add(file.Inputs, taint{source: "an input", shape: freeText})
	}
	return object(fields)
}

// run is one scenario in progress.
type run struct {
	*analysis
	scenario
	rootInputs value
	// artifacts are the tainted uploads of this run, by name.
	artifacts map[string]value
}

// report records that the taint reaches a sink, unless a worse flow to it is known.
func (r *run) report(flow Flow, t taint, sink Hop) {
	flow.Exploitable = flow.Exploitable && t.confirmed && !r.unlikely
	flow.Advice = flow.Advice || t.canRunCode
	key := flowKey{flow.Kind, flow.At}
	i, seen := r.index[key]
	if seen && !flow.WorseThan(r.flows[i]) {
		return
	}
	flow.Source, flow.Hops = t.source, append(t.hops(), sink)
	if seen {
		r.flows[i] = flow
		return
	}
	r.index[key] = len(r.flows)
	r.flows = append(r.flows, flow)
}
