package workflow

import (
	"strings"
	"sync"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/taint"
)

// project holds what the passes over one tree share, so that each file is analysed once.
type project struct {
	repo     *model.Repo
	analyses sync.Map // *model.File to func() ([]taint.Flow, error)
}

type projectKey struct{}

func sharedProject(tree *scan.Tree) *project {
	return scan.Shared(tree, projectKey{}, func() *project { return &project{repo: model.NewRepo(tree, nil)} })
}

// projectOf gives a pass a project of its own when its text is not the tree's, as for standard input.
func projectOf(pass *scan.Pass) *project {
	shared := sharedProject(pass.Tree)
	if saved, _ := shared.repo.Load(pass.File.Path); saved != nil && saved.Source.Text == pass.File.Text {
		return shared
	}
	return &project{repo: model.NewRepo(pass.Tree, pass.File)}
}

// flowsFrom returns the flows of the runs that start in the file.
func (p *project) flowsFrom(file *model.File) ([]taint.Flow, error) {
	analyse, _ := p.analyses.LoadOrStore(file, sync.OnceValues(func() ([]taint.Flow, error) {
		return taint.Analyze(p.repo, file, p.hasUnknownCallers(file))
	}))
	return analyse.(func() ([]taint.Flow, error))()
}

// hasUnknownCallers reports whether the file is made for other repositories to call. One under
// .github that its own repository calls is judged by those calls.
func (p *project) hasUnknownCallers(file *model.File) bool {
	if !file.IsAction && file.Trigger("workflow_call") == nil {
		return false
	}
	name := file.Source.Path
	return !strings.Contains("/"+name, "/.github/") || len(p.repo.Callers(name)) == 0
}

// sink identifies the end of a flow.
type sink struct {
	kind taint.Kind
	at   model.Place
}

// flowsInto returns the worst flow to each sink in the file, whichever workflow it starts in.
// Every pass that reaches a sink therefore says the same about it.
func (p *project) flowsInto(file *model.File) map[sink]taint.Flow {
	worst := map[sink]taint.Flow{}
	for _, name := range append(p.repo.Callers(file.Source.Path), file.Source.Path) {
		start, _ := p.repo.Load(name) // Each file's own pass reports its errors.
		if start == nil {
			continue
		}
		flows, _ := p.flowsFrom(start)
		for _, flow := range flows {
			key := sink{flow.Kind, flow.At}
			if old, seen := worst[key]; flow.At.Text.File == file && (!seen || flow.WorseThan(old)) {
				worst[key] = flow
			}
		}
	}
	return worst
}
