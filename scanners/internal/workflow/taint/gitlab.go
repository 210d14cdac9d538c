package taint

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/gitlab"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// gitLabSources are the predefined variables that hold someone's text. Those that are
// not confirmed take the right to push or to label.
var gitLabSources = [...]struct {
	names string
	taint
}{
	{"ci_merge_request_title", taint{source: "a merge request's title", shape: oneLine, confirmed: true}},
	{"ci_merge_request_description", taint{source: "a merge request's description", shape: freeText, confirmed: true}},
	{"ci_merge_request_source_branch_name ci_external_pull_request_source_branch_name",
		taint{source: "the name of a merge request's branch", shape: oneLine, confirmed: true}},
	{"ci_commit_message ci_commit_title ci_commit_description", taint{source: "a commit's message", shape: freeText, confirmed: true}},
	{"ci_commit_author gitlab_user_name", taint{source: "a contributor's name", shape: oneLine, confirmed: true}},
	{"ci_merge_request_labels ci_merge_request_milestone", taint{source: "a label or a milestone", shape: oneLine}},
	{"ci_commit_ref_name ci_commit_branch ci_commit_tag", taint{source: "the name of a branch or a tag", shape: oneLine, canRunCode: true}},
	{"ci_commit_tag_message", taint{source: "a tag's message", shape: freeText, canRunCode: true}},
}

// AnalyzeGitLab returns the flows in a pipeline's jobs. After an error, those found so far are still returned.
func AnalyzeGitLab(repo *model.Repo, pipeline *gitlab.Pipeline) ([]Flow, error) {
	a := newAnalysis(repo)
	// A merge request's text outlives it in the commit that merges it, so every job can meet it.
	r := &run{analysis: a, scenario: scenario{event: "pipeline", externallyTriggered: true, externallyAuthored: true}}
	for _, job := range pipeline.Jobs {
		s := &scope{run: r, file: pipeline.Root, succeeding: yes, machine: newMachine(nil), overlays: []map[string]value{nil}}
		s.setGitLabVariables(job.Variables)
		for _, commands := range job.Shells {
			t := &task{scope: s, outputs: object(map[string]value{}), cwd: workspace, blocks: map[string]*block{}, shellVars: map[string]value{}, errexit: true}
			for _, command := range commands {
				if t.step = (&model.Step{Run: command}); a.work.Spend(unitsPerPart) {
					t.runScript(command, model.Shell)
				}
			}
		}
	}
	return a.result()
}

var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\w+|\$\{\w+\}`) })

func (s *scope) setGitLabVariables(variables model.Vars) {
	s.env["ci_project_dir"] = literal(workspace)
	for _, source := range gitLabSources {
		for name := range strings.FieldsSeq(source.names) {
			s.env[name] = tainted(source.taint)
		}
	}
	// A variable may use one that is written after it.
	for pass := 0; pass < 2 && s.work.Spend(len(variables)); pass++ {
		for _, variable := range variables {
			text, done := variable.Value.String(), 0
			var parts []value
			for _, use := range variableUse().FindAllStringIndex(text, -1) {
				name := strings.ToLower(strings.Trim(text[use[0]:use[1]], "${}"))
				parts, done = append(parts, literal(text[done:use[0]]), s.getenv(name)), use[1]
			}
			v := concat(append(parts, literal(text[done:]))...)
			s.work.Spend(len(v.text) / bytesPerUnit)
			s.env[variable.Name] = v.via(variable.Key.Place(), "it goes into the variable "+scan.Quote(variable.Key.String()))
		}
	}
}
