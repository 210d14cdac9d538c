package taint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// scope is what expressions can see at one point of a workflow or an action.
type scope struct {
	*run
	*machine
	file *model.File
	// callers are the files that lead here.
	callers        []*model.File
	inputs, matrix value
	secrets        map[string]value
	// needs holds every job that has been analysed.
	needs, steps map[string]value
	// overlays are the variables of the step, and of the steps that called it, innermost last.
	overlays []map[string]value
	// succeeding is the value of success().
	succeeding truth
	// approved is set behind an environment, which may wait for a reviewer.
	approved bool
}

// enter returns the scope of a local callee, or nil if it cannot be followed.
func (s *scope) enter(uses model.Uses, with model.Vars) *scope {
	file := s.repo.Callee(s.file, uses)
	if file == nil || file == s.file || len(s.callers) >= maxCallDepth || slices.Contains(s.callers, file) {
		return nil
	}
	callee := *s
	callee.file, callee.callers = file, append(slices.Clip(s.callers), s.file)
	callee.succeeding = yes
	fields := s.bind(with, "input")
	for _, input := range file.Inputs {
		passed, ok := fields[input.Name]
		if !ok {
			passed = callee.expand(input.Default)
		}
		if !input.FreeText {
			passed = passed.with(sanitized)
		} else if file.IsAction && passed.typed {
			passed = concat(passed)
		}
		fields[input.Name] = passed
	}
	s.work.Spend(len(fields))
	callee.inputs = object(fields)
	return &callee
}

// bind evaluates a mapping, and notes in each flow which entry it goes through.
func (s *scope) bind(vars model.Vars, noun string) map[string]value {
	fields := make(map[string]value, len(vars))
	for _, entry := range vars {
		v := s.expand(entry.Value)
		if noun != "input" && v.typed {
			v = concat(v)
		}
		if len(v.taints) > 0 {
			v = v.via(entry.Key.Place(), "it goes into the "+noun+" "+scan.Quote(entry.Key.String()))
		}
		fields[entry.Name] = v
	}
	s.work.Spend(len(vars))
	return fields
}

// getenv returns the variable with the lower-case name.
func (s *scope) getenv(name string) value {
	for _, overlay := range slices.Backward(s.overlays) {
		if v, ok := overlay[name]; ok {
			return v
		}
	}
	if v, ok := s.env[name]; ok {
		return v
	}
	// The name keeps paths apart that are made of different variables.
	return literal(unknown + name + unknown)
}

// processEnv is getenv for a script, which also sees the runner's own variables.
func (e evaluator) processEnv(name string) value {
	name = strings.ToLower(name)
	v := e.getenv(name)
	if v.text != unknown+name+unknown {
		return v
	}
	if member, ok := strings.CutPrefix(name, "github_"); ok && member != "token" {
		if own := e.github(member); own.text != unknown || len(own.taints) > 0 || own.role != noRole {
			return own
		}
	}
	if name == "runner_temp" {
		return literal(runnerTemp)
	}
	return v
}

// environment returns every variable that the workflow has set.
func (s *scope) environment() map[string]value {
	all := map[string]value{}
	for _, layer := range append([]map[string]value{s.env}, s.overlays...) {
		s.work.Spend(len(layer))
		maps.Copy(all, layer)
	}
	return all
}

func (s *scope) permissionsOf(job *model.Job) *model.Permissions {
	return cmp.Or(job.Permissions, s.file.Permissions, s.permissions)
}
