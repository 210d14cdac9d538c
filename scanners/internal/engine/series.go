package engine

import (
	"context"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// Series returns a function that runs a job on one small tree after another, and plans only once.
// The function is for one goroutine.
func Series(job Job) func(ctx context.Context, tree *scan.Tree, name string) *Result {
	plan, reused := newPlan(job), new(buffers)
	return func(ctx context.Context, tree *scan.Tree, name string) *Result {
		plan.Tree, plan.Paths = tree, []string{name}
		workers := []worker{{plan: plan, buffers: reused}}
		workers[0].visit(ctx, name)
		return plan.merge(append(workers, plan.finish(ctx)...))
	}
}
