package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
)

const (
	// MaxSize is the size of the largest workflow or action, in bytes.
	MaxSize = 1 << 20
	// maxTriggers is several times the number of events that GitHub has.
	maxTriggers = 200
)

// Parse reads a workflow or an action. It returns nil and no error for a file that is neither.
func Parse(source *scan.File) (*File, error) {
	if len(source.Text) > MaxSize {
		return nil, scan.OverLimit(0, "bytes", MaxSize)
	}
	inWorkflows := IsWorkflowPath(source.Path)
	root, err := document.ParseYAML(source.Text)
	if err != nil {
		if !inWorkflows && !looksLikeAction(source) {
			return nil, nil
		}
		return nil, scan.Unparsable(document.Explain(err))
	}
	f := &File{Source: source, texts: map[*document.Node]*Text{}}
	switch {
	case IsActionPath(source.Path) && root.Get("runs").Kind() == document.Mapping:
		f.index(root)
		f.readAction(root)
	case inWorkflows && root.Kind() == document.Mapping:
		f.index(root)
		f.readWorkflow(root)
		if len(f.Triggers) > maxTriggers {
			return nil, scan.OverLimit(root.Get("on").Span().Start, "triggers", maxTriggers)
		}
	case inWorkflows && root.Kind() > document.Null:
		return nil, scan.Unparsable(root.Span().Start, "a workflow must be a mapping, and this is "+root.Kind().String())
	default:
		return nil, nil
	}
	return f, nil
}

// looksLikeAction decides whether an action.yml that does not parse was meant for GitHub.
// Other tools use the name too, some of them for templates.
func looksLikeAction(source *scan.File) bool {
	return strings.Contains("/"+source.Path, "/.github/") ||
		strings.Contains(source.Text, "runs") && strings.Contains(source.Text, "using")
}

// index parses the expressions of every scalar.
func (f *File) index(root *document.Node) {
	add := func(node *document.Node, find func(string) []expr.Expr) {
		if kind := node.Kind(); kind <= document.Null || kind >= document.Sequence || f.texts[node] != nil {
			return
		}
		text := &Text{File: f, Node: node, Exprs: find(node.Text())}
		f.texts[node] = text
		if len(text.Exprs) > 0 {
			f.Texts = append(f.Texts, text)
		}
	}
	for entry := range root.All() {
		add(entry.Key, expr.Find)
		add(entry.Value, expr.Find)
	}
}

func (f *File) condition(parent *document.Node) *Text {
	text := f.Text(parent.Get("if"))
	if text == nil || len(text.Exprs) > 0 {
		return text
	}
	return &Text{File: f, Node: text.Node, Exprs: expr.Condition(text.String())}
}

func (f *File) readAction(root *document.Node) {
	f.IsAction = true
	f.Inputs = f.inputs(root.Get("inputs"))
	f.Outputs = f.vars(root.Get("outputs"), "value")
	f.Image = f.Text(root.Get("runs", "image"))
	f.Steps = f.steps(root.Get("runs", "steps"), defaults{})
}

func (f *File) readWorkflow(root *document.Node) {
	on := root.Get("on")
	for _, event := range on.Strings() {
		f.Triggers = append(f.Triggers, Trigger{Event: event})
	}
	for _, entry := range on.Entries() {
		branches := entry.Value.Get("branches").Strings()
		f.Triggers = append(f.Triggers, Trigger{
			Event:         entry.Name(),
			Types:         entry.Value.Get("types").Strings(),
			Workflows:     entry.Value.Get("workflows").Strings(),
			Tags:          entry.Value.Get("tags") != nil,
			Branches:      entry.Value.Get("branches") != nil,
			NamedBranches: len(branches) > 0 && !strings.ContainsAny(strings.Join(branches, ""), "*?+[!"),
			Inputs:        f.inputs(entry.Value.Get("inputs")),
		})
	}
	f.Name = cmp.Or(root.Get("name").Text(), f.Source.Path)
	f.Inputs = f.inputs(on.Get("workflow_call", "inputs"))
	f.Outputs = f.vars(on.Get("workflow_call", "outputs"), "value")
	f.Env = f.vars(root.Get("env"))
	f.Permissions = f.permissions(root)
	shared := defaults{}.with(root.Get("defaults", "run"))
	for _, entry := range root.Get("jobs").Entries() {
		if f.Text(entry.Key) != nil {
			f.Jobs = append(f.Jobs, f.job(entry, shared))
		}
	}
}

func (f *File) job(entry document.Entry, shared defaults) *Job {
	node := entry.Value
	job := &Job{
		ID:             strings.ToLower(entry.Name()),
		Key:            f.Text(entry.Key),
		If:             f.condition(node),
		Permissions:    f.permissions(node),
		HasEnvironment: node.Get("environment") != nil,
		Matrix:         node.Get("strategy", "matrix"),
		Env:            f.vars(node.Get("env")),
		Outputs:        f.vars(node.Get("outputs")),
		Uses:           parseUses(f.Text(node.Get("uses"))),
		With:           f.vars(node.Get("with")),
		Secrets:        f.vars(node.Get("secrets")),
	}
	if secrets := f.Text(node.Get("secrets")); secrets.String() == "inherit" {
		job.Inherit = secrets
	}
	for _, id := range node.Get("needs").Strings() {
		job.Needs = append(job.Needs, strings.ToLower(id))
	}
	for label := range node.Get("runs-on").All() {
		if text := f.Text(label.Value); text != nil {
			job.RunsOn = append(job.RunsOn, text)
		}
	}
	if container := node.Get("container"); container != nil {
		job.Containers = append(job.Containers, f.container(container))
	}
	for _, service := range node.Get("services").Entries() {
		container, options := f.container(service.Value), service.Value.Get("options").Text()
		container.Isolated = service.Value.Get("volumes") == nil &&
			!slices.ContainsFunc(strings.Fields(options), func(option string) bool {
				name, _, _ := strings.Cut(option, "=")
				return shell.Among(name, "-v --volume --volumes-from --mount --privileged --pid")
			})
		job.Containers = append(job.Containers, container)
	}
	shared.windows = slices.ContainsFunc(job.RunsOn, func(label *Text) bool {
		return len(label.Exprs) == 0 && strings.Contains(strings.ToLower(label.String()), "windows")
	})
	job.Steps = f.steps(node.Get("steps"), shared.with(node.Get("defaults", "run")))
	return job
}

func (f *File) container(node *document.Node) Container {
	return Container{
		Image:   cmp.Or(f.Text(node), f.Text(node.Get("image"))),
		Options: f.Text(node.Get("options")),
		Env:     f.vars(node.Get("env")),
	}
}

// steps also reads the steps inside a step, which is how a parallel group is written.
func (f *File) steps(list *document.Node, shared defaults) []*Step {
	var steps []*Step
	for _, node := range list.Items() {
		own := shared.with(node)
		step := &Step{
			ID:              strings.ToLower(node.Get("id").Text()),
			If:              f.condition(node),
			Env:             f.vars(node.Get("env")),
			With:            f.vars(node.Get("with")),
			ContinueOnError: node.Get("continue-on-error") != nil && !node.Get("continue-on-error").IsFalse(),
			Uses:            parseUses(f.Text(node.Get("uses"))),
			Run:             f.Text(node.Get("run")),
			Language:        own.language(),
			Dir:             f.Text(own.dir),
			Node:            node,
			Shell:           own.shell,
		}
		if step.Run != nil || step.Uses.Text != nil {
			steps = append(steps, step)
			continue
		}
		for _, entry := range node.Entries() {
			steps = append(steps, f.steps(entry.Value, shared)...)
		}
	}
	return steps
}

// vars reads a mapping whose scalars lie under the keys.
func (f *File) vars(mapping *document.Node, keys ...string) Vars {
	var vars Vars
	for _, entry := range mapping.Entries() {
		key, value := f.Text(entry.Key), f.Text(entry.Value.Get(keys...))
		if key != nil && value != nil {
			vars = append(vars, Var{Name: strings.ToLower(entry.Name()), Key: key, Value: value})
		}
	}
	return vars
}

func (f *File) inputs(mapping *document.Node) []Input {
	var inputs []Input
	for _, entry := range mapping.Entries() {
		if f.Text(entry.Key) == nil {
			continue
		}
		kind := entry.Value.Get("type").Text()
		inputs = append(inputs, Input{
			Name:     strings.ToLower(entry.Name()),
			Key:      f.Text(entry.Key),
			FreeText: kind != "boolean" && kind != "number" && kind != "choice" && kind != "environment",
			Default:  f.Text(entry.Value.Get("default")),
		})
	}
	return inputs
}

func (f *File) permissions(parent *document.Node) *Permissions {
	node := parent.Get("permissions")
	if node == nil {
		return nil
	}
	return &Permissions{All: f.Text(node), Scopes: f.vars(node)}
}

// defaults are the settings that a "run" step inherits.
type defaults struct {
	shell, dir *document.Node
	windows    bool
}

func (d defaults) with(node *document.Node) defaults {
	d.shell, d.dir = cmp.Or(node.Get("shell"), d.shell), cmp.Or(node.Get("working-directory"), d.dir)
	return d
}

func (d defaults) language() Language {
	program, _, _ := strings.Cut(strings.ToLower(d.shell.Text()), " ")
	switch name := strings.TrimSuffix(path.Base(program), ".exe"); {
	case name == "pwsh", name == "powershell", program == "" && d.windows:
		return PowerShell
	case name == "cmd":
		return Cmd
	case strings.HasPrefix(name, "python"):
		return Python
	case name == "node":
		return JavaScript
	default:
		return Shell
	}
}
