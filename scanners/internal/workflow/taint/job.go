package taint

import (
	"maps"
	"slices"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// outcome is how a job ended.
type outcome struct {
	// passes is no when the job is skipped or fails, or when a job that it needs is.
	passes   truth
	approved bool
}

// runWorkflow analyses each job after those that it needs, and returns the workflow's outputs.
func (s *scope) runWorkflow() value {
	s.needs = map[string]value{}
	jobs, outcomes := map[string]*model.Job{}, map[*model.Job]outcome{}
	for _, job := range s.file.Jobs {
		jobs[job.ID] = job
	}
	var visit func(*model.Job) outcome
	visit = func(job *model.Job) outcome {
		if done, ok := outcomes[job]; ok {
			return done
		}
		before := outcome{passes: yes, approved: s.approved}
		outcomes[job] = before // Ends a cycle, which GitHub would refuse.
		for _, id := range job.Needs {
			if needed := jobs[id]; needed != nil {
				after := visit(needed)
				before = outcome{passes: min(before.passes, after.passes), approved: before.approved || after.approved}
			}
		}
		outcomes[job] = s.runJob(job, before)
		return outcomes[job]
	}
	for _, job := range s.file.Jobs {
		visit(job)
	}
	return object(s.bind(s.file.Outputs, "workflow output"))
}

func (s *scope) runJob(job *model.Job, before outcome) outcome {
	inner := *s
	inner.machine, inner.overlays, inner.steps = newMachine(s.permissionsOf(job)), nil, map[string]value{}
	inner.succeeding, inner.approved = before.passes, before.approved || job.HasEnvironment
	if !s.work.Spend(unitsPerStep) || inner.allows(job.If) == no {
		s.needs[job.ID] = object(map[string]value{"result": literal("skipped"), "outputs": {context: "null"}})
		return outcome{passes: no}
	}
	inner.succeeding = yes
	inner.matrix = inner.matrixOf(job)

	var outputs value
	if job.Uses.Text != nil {
		outputs = inner.callWorkflow(job)
	} else {
		inner.env = inner.bind(s.file.Env, "variable")
		if len(job.Containers) > 0 {
			maps.Copy(inner.env, inner.bind(job.Containers[0].Env, "variable"))
		}
		maps.Copy(inner.env, inner.bind(job.Env, "variable"))
		inner.declaredEnv = maps.Clone(inner.env)
		inner.createContainers(job.Containers)
		inner.runSteps(job.Steps)
		outputs = object(inner.bind(job.Outputs, "job output"))
	}
	result := opaque()
	if inner.succeeding == no {
		result = literal("failure")
	}
	s.needs[job.ID] = object(map[string]value{"result": result, "outputs": outputs})
	// Jobs that follow one that ran in spite of a skipped job are skipped all the same.
	return outcome{passes: min(before.passes, inner.succeeding), approved: inner.approved}
}

func (s *scope) callWorkflow(job *model.Job) value {
	callee := s.enter(job.Uses, job.With)
	if callee == nil || callee.file.IsAction {
		return opaque()
	}
	if job.Inherit == nil {
		callee.secrets = s.bind(job.Secrets, "secret")
	}
	outputs := callee.runWorkflow()
	// A workflow that only checks access fails its caller's job too.
	if slices.ContainsFunc(callee.file.Jobs, func(j *model.Job) bool {
		return callee.needs[j.ID].fields["result"].text == "failure"
	}) {
		s.succeeding = no
	}
	return outputs
}

// matrixOf returns the matrix context, in which each member can be any of its listed values.
func (s *scope) matrixOf(job *model.Job) value {
	leaf := func(node *document.Node) value {
		text := s.file.Text(node)
		if text == nil {
			return value{}
		}
		return s.expand(text).via(text.Place(), "it goes into the matrix")
	}
	if job.Matrix.Kind() != document.Mapping {
		return leaf(job.Matrix).withoutText()
	}
	matrix := object(map[string]value{})
	rows := tree(job.Matrix, leaf).fields
	for _, name := range sortedKeys(rows) {
		switch item := (evaluator{s, job.Key.Place()}).member(rows[name], "*"); name {
		case "include":
			matrix = either(matrix, item)
		case "exclude":
		default:
			merge(matrix.fields, name, item)
		}
	}
	return matrix
}

// runAction analyses a composite action, and returns its outputs.
func (s *scope) runAction() value {
	s.steps = map[string]value{}
	s.runSteps(s.file.Steps)
	return object(s.bind(s.file.Outputs, "action output"))
}

func (s *scope) runSteps(steps []*model.Step) {
	for _, step := range steps {
		if !s.work.Spend(unitsPerStep) {
			return
		}
		inner := *s
		inner.overlays = append(slices.Clip(s.overlays), s.bind(step.Env, "variable"))
		runs := inner.allows(step.If)
		result, outputs := literal("skipped"), value{context: "null"}
		if runs != no {
			t := &task{scope: &inner, step: step, outputs: object(map[string]value{}), certain: runs == yes}
			t.perform()
			result, outputs = opaque(), t.outputs
			if t.fails && t.certain {
				result = literal("failure")
				s.succeeding = min(s.succeeding, certainly(step.ContinueOnError))
			}
		}
		if step.ID != "" {
			s.steps[step.ID] = object(map[string]value{"outputs": outputs, "outcome": result})
		}
	}
}
