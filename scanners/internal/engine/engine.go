// Package engine reads each file once, runs the scanners that want it, and turns their
// spans into findings with every secret masked. It imports no scanner, only the test of
// randomness in secret/value.
package engine

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Job is one scan.
type Job struct {
	Scanners   []*scan.Scanner
	Tree, Base *scan.Tree
	// Paths are the files to scan.
	Paths    []string
	Settings scan.Settings
	Enabled  func(*finding.Rule) bool
	// Level gives a rule's configured severity, for scan/incomplete to take. Nil means its own.
	Level func(*finding.Rule) finding.Severity
	// Workers defaults to the number of CPUs.
	Workers    int
	Exhaustive bool
	// Progress, if set, is called from any worker after each file.
	Progress func(done, total int)
}

// Counts say what a scan looked at.
type Counts struct {
	// Files is the number of regular files read, and Bytes their size.
	Files int
	Bytes int64
	// Binary files are among Files. They are searched for tokens and keys only.
	Binary int
	// Archives are the files whose members were searched for secrets.
	Archives int
	// Links are read as what they lead to in the tree. Submodules (and other nested
	// repositories) and Special files (FIFOs, sockets, devices) are never opened.
	Links, Submodules, Special int
	// Missing files are tracked by git and absent from the work tree.
	Missing int
}

// Result is what a scan found, in a fixed order.
type Result struct {
	Findings []finding.Finding
	// Comments ask for exceptions, in the files that were scanned or have findings.
	Comments []finding.Comment
	// Unread holds the error for each file whose bytes could not be had. Each is a finding too.
	Unread []error
	// Gaps are what no rule covered.
	Gaps    []finding.Gap
	Secrets Secrets
	Counts
}

// Run scans the job's paths. It fails only when ctx ends.
func Run(ctx context.Context, job Job) (*Result, error) {
	plan := newPlan(job)
	count := job.Workers
	if count <= 0 {
		count = runtime.GOMAXPROCS(0)
	}
	workers := make([]worker, min(count, len(job.Paths)))
	var taken, done atomic.Int64
	work := func(w *worker) {
		w.plan, w.buffers = plan, spareBuffers.Get().(*buffers)
		defer spareBuffers.Put(w.buffers)
		for next := taken.Add(1); int(next) <= len(job.Paths) && ctx.Err() == nil; next = taken.Add(1) {
			w.visit(ctx, job.Paths[next-1])
			if job.Progress != nil {
				job.Progress(int(done.Add(1)), len(job.Paths))
			}
		}
	}
	if len(workers) == 1 && ctx.Done() == nil {
		work(&workers[0])
		return plan.merge(append(workers, plan.finish(ctx)...)), nil
	}
	finished := make(chan struct{}, len(workers))
	for i := range workers {
		go func() {
			work(&workers[i])
			finished <- struct{}{}
		}()
	}
	// A scanner cannot be stopped in mid-file, and an interrupt must not wait for one.
	for range workers {
		select {
		case <-finished:
		case <-ctx.Done():
		}
	}
	last := plan.finish(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return plan.merge(append(workers, last...)), nil
}
