package gitlab

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// Job is a job or a template, with what it extends and inherits filled in.
type Job struct {
	// Variables are in rising order of precedence. Those that GitLab does not expand are left out.
	Variables model.Vars
	// Shells holds the commands that each of the job's shells runs.
	Shells [][]*model.Text
}

const (
	// maxNesting is GitLab's own limit for extends, and is above that for references.
	maxNesting = 11
	maxSteps   = 1_000_000
)

func (l *loader) readJobs() {
	for _, name := range l.names {
		if !shell.Among(name, "default include stages variables workflow spec image services cache before_script after_script") {
			l.Jobs = append(l.Jobs, l.job(name))
		}
	}
	if l.work.Exceeded() {
		l.err = scan.OverLimit(0, "commands and variables once its jobs are filled in", maxSteps)
	}
}

func (l *loader) job(name string) (job Job) {
	layers := l.layers(name, 0)
	for _, variables := range slices.Concat(l.definitions["variables"], valuesAt(layers, "variables")) {
		job.Variables = append(job.Variables, l.variables(variables)...)
	}
	for _, rules := range valuesAt(layers, "rules") {
		for _, rule := range rules.each() {
			job.Variables = append(job.Variables, l.variables(rule.get("variables"))...)
		}
	}
	commands := func(keys ...string) []*model.Text {
		values := slices.Concat(l.definitions[keys[0]], valuesAt(l.definitions["default"], keys...), valuesAt(layers, keys...))
		if len(values) == 0 {
			return nil
		}
		return l.commands(values[len(values)-1], 0)
	}
	job.Shells = [][]*model.Text{
		commands("hooks", "pre_get_sources_script"), append(commands("before_script"), commands("script")...), commands("after_script"),
	}
	return job
}

// layers returns the mappings that make up a job, the one that wins last.
func (l *loader) layers(name string, depth int) (layers []node) {
	own := l.definitions[name]
	if extends := valuesAt(own, "extends"); len(extends) > 0 && depth < maxNesting && l.work.Spend(len(own)) {
		for _, parent := range extends[len(extends)-1].Strings() {
			layers = append(layers, l.layers(parent, depth+1)...)
		}
	}
	l.work.Spend(len(layers))
	return append(layers, own...)
}

func valuesAt(layers []node, keys ...string) (values []node) {
	for _, layer := range layers {
		if value := layer.get(keys...); value.Node != nil {
			values = append(values, value)
		}
	}
	return values
}

func (l *loader) variables(mapping node) (vars model.Vars) {
	if !l.work.Spend(len(mapping.Entries())) {
		return nil
	}
	for _, entry := range mapping.Entries() {
		value := node{entry.Value, mapping.file}
		if value.Kind() == document.Mapping && !value.Get("expand").IsFalse() {
			value = value.get("value")
		}
		if value = l.resolve(value); value.Text() != "" {
			vars = append(vars, model.Var{Name: strings.ToLower(entry.Name()), Key: l.text(node{entry.Key, mapping.file}), Value: l.text(value)})
		}
	}
	return vars
}

func (l *loader) commands(value node, depth int) (commands []*model.Text) {
	switch value = l.resolve(value); {
	case depth > maxNesting || !l.work.Spend(1):
	case value.Kind() == document.String:
		return []*model.Text{l.text(value)}
	case value.Kind() == document.Sequence && !isReference(value):
		for _, item := range value.each() {
			commands = append(commands, l.commands(item, depth+1)...)
		}
	}
	return commands
}

// isReference recognises "!reference [job, key]" by the text at its start, since a document keeps no tags.
func isReference(n node) bool {
	if n.Kind() != document.Sequence {
		return false
	}
	const tag = "!reference"
	text, start := n.file.Source.Text, n.Span().Start
	return strings.HasPrefix(text[start:], tag) || strings.HasSuffix(strings.TrimRight(text[:start], " \t\n"), tag)
}

// resolve returns what a reference points at, if this repository holds it, and any other value as it is.
func (l *loader) resolve(n node) node {
	if keys := n.Strings(); len(keys) > 0 && isReference(n) {
		if values := valuesAt(l.layers(keys[0], 0), keys[1:]...); len(values) > 0 {
			return values[len(values)-1]
		}
	}
	return n
}
