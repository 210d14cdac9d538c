package engine

import (
	"context"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// finish runs the scanners' last steps side by side, and returns the workers that hold their findings.
func (p *plan) finish(ctx context.Context) (done []worker) {
	finished, started := make(chan *worker, maxScanners), 0
	for i := range p.active.each {
		if scanner := p.Scanners[i]; scanner.Finish != nil && ctx.Err() == nil {
			started++
			go func() {
				w := &worker{plan: p, buffers: spareBuffers.Get().(*buffers)}
				w.finish(scanner)
				spareBuffers.Put(w.buffers)
				finished <- w
			}()
		}
	}
	for range started {
		select {
		case w := <-finished:
			done = append(done, *w)
		case <-ctx.Done():
		}
	}
	return done
}

func (w *worker) finish(scanner *scan.Scanner) {
	v := wholeView(&scan.File{}, subject{})
	pass := w.newPass(v, nil)
	pass.Fail = func(file *scan.File, err error) {
		if problem, matters := w.failed(scanner, err); matters {
			problem.File = file
			w.accept(v, problem)
		}
	}
	if scanner.Finish(pass, w.Paths); len(v.diagnostics) > 0 {
		w.recordAll(v, w.concealing)
	}
}
