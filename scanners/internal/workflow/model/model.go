// Package model reads workflows and actions into one form, in which every scalar knows its place,
// and passes over keys that it does not know. It may import expr, scan and internal/parse.
package model

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
)

// File is a workflow or an action.
type File struct {
	Source *scan.File
	// Texts are the scalars that hold expressions, each once however many aliases it has.
	Texts []*Text
	// Inputs and Outputs are those of an action or a reusable workflow.
	Inputs  []Input
	Outputs Vars

	Name        string
	Triggers    []Trigger
	Env         Vars
	Permissions *Permissions
	Jobs        []*Job

	// IsAction tells an action from a workflow. Only actions have Steps and an Image.
	IsAction bool
	Steps    []*Step
	Image    *Text

	// IsGitLab is set for a file of a GitLab pipeline, which has only a Source.
	IsGitLab bool

	texts map[*document.Node]*Text
}

// Trigger is one event under "on".
type Trigger struct {
	Event string
	// Types are the activity types listed, and Workflows the names that workflow_run waits for.
	Types, Workflows []string
	// Tags and Branches are set when the event has a filter of that kind.
	Tags, Branches bool
	// NamedBranches is set when the filter of branches has no wildcard.
	NamedBranches bool
	// Inputs are those of workflow_dispatch.
	Inputs []Input
}

// Input is a declared input.
type Input struct {
	Name string
	Key  *Text
	// FreeText is set unless the type allows only numbers, booleans or listed values.
	FreeText bool
	Default  *Text
}

// Permissions is a "permissions" key.
type Permissions struct {
	// All is the value when it is a single word, such as write-all.
	All    *Text
	Scopes Vars
}

// Job is a job with steps, or a call of a reusable workflow.
type Job struct {
	// ID and Needs are in lower case.
	ID    string
	Needs []string
	Key   *Text
	If    *Text
	// Permissions is nil when the job has none of its own.
	Permissions    *Permissions
	HasEnvironment bool
	RunsOn         []*Text
	Matrix         *document.Node
	Containers     []Container
	Env, Outputs   Vars
	Steps          []*Step

	Uses          Uses
	With, Secrets Vars
	// Inherit is the value of "secrets: inherit".
	Inherit *Text
}

// Container is a job's container or one of its services.
type Container struct {
	Image, Options *Text
	Env            Vars
	// Isolated is set for a service that is given no folder of the runner.
	Isolated bool
}

// Step is a step of a job or of a composite action.
type Step struct {
	// ID is in lower case.
	ID              string
	If              *Text
	Env, With       Vars
	ContinueOnError bool
	Uses            Uses
	Run             *Text
	// Language and Dir take the defaults of the job and the workflow into account.
	Language Language
	Dir      *Text
	// Node is the step's mapping, and Shell the value of "shell" that applies to it.
	Node, Shell *document.Node
}

// Language is what a script is written in.
type Language uint8

// The languages of scripts.
const (
	Shell Language = iota
	PowerShell
	Cmd
	Python
	JavaScript
)

// Trigger returns the workflow's trigger for the event, or nil.
func (f *File) Trigger(event string) *Trigger {
	if i := slices.IndexFunc(f.Triggers, func(t Trigger) bool { return t.Event == event }); i >= 0 {
		return &f.Triggers[i]
	}
	return nil
}

// AllSteps returns the steps of an action, or of every job.
func (f *File) AllSteps() []*Step {
	steps := slices.Clone(f.Steps)
	for _, job := range f.Jobs {
		steps = append(steps, job.Steps...)
	}
	return steps
}

// AllUses returns every reference to an action or a reusable workflow.
func (f *File) AllUses() []Uses {
	var all []Uses
	for _, job := range f.Jobs {
		all = append(all, job.Uses)
	}
	for _, step := range f.AllSteps() {
		all = append(all, step.Uses)
	}
	return slices.DeleteFunc(all, func(u Uses) bool { return u.Text == nil })
}

// Text returns a scalar of the file, and nil for any other node.
func (f *File) Text(node *document.Node) *Text { return f.texts[node] }

// Choices returns the matrix's values if the text is one of its members, and otherwise the text.
func (j *Job) Choices(text *Text) []*Text {
	whole, isWhole := text.Whole()
	name, ok := strings.CutPrefix(expr.Path(whole.Node), "matrix.")
	if !ok || !isWhole {
		return []*Text{text}
	}
	nodes := slices.Clone(j.Matrix.Get(name).Items())
	for _, row := range j.Matrix.Get("include").Items() {
		nodes = append(nodes, row.Get(name))
	}
	texts := make([]*Text, len(nodes))
	for i, node := range nodes {
		texts[i] = text.File.Text(node)
	}
	return texts
}

// Writable returns the scopes with write access, or "all".
func (p *Permissions) Writable() []string {
	if p.All.String() == "write-all" {
		return []string{"all"}
	}
	var scopes []string
	for _, scope := range p.Scopes {
		if scope.Value.String() == "write" {
			scopes = append(scopes, scope.Name)
		}
	}
	return scopes
}

// IsWorkflowPath reports whether GitHub would take the file for a workflow, were the
// folder that holds its .github the root of a repository.
func IsWorkflowPath(name string) bool {
	const folder = ".github/workflows/"
	if !strings.HasSuffix(name, ".yml") && !strings.HasSuffix(name, ".yaml") {
		return false
	}
	dir := name[:strings.LastIndexByte(name, '/')+1]
	return dir == folder || strings.HasSuffix(dir, "/"+folder)
}

// IsActionPath reports whether the file has the name of an action's metadata.
func IsActionPath(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return base == "action.yml" || base == "action.yaml"
}
