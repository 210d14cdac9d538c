package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

type colorMode string

const (
	colorAuto   colorMode = "auto"
	colorAlways colorMode = "always"
	colorNever  colorMode = "never"
)

func isTerminal[S any](stream S) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (m colorMode) on(toTerminal bool) bool {
	return m == colorAlways || m == colorAuto && toTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// progress shows a counter on a terminal once a run has become long enough to wonder about.
type progress struct {
	out   io.Writer
	mu    sync.Mutex
	due   time.Time
	shown bool
}

// newProgress gives no update function when out is not a terminal.
func newProgress(out io.Writer) (update func(done, total int), finish func()) {
	if !isTerminal(out) || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	p := &progress{out: out, due: time.Now().Add(time.Second / 2)}
	return p.update, p.clear
}

func (p *progress) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); now.After(p.due) {
		p.due, p.shown = now.Add(time.Second/10), true
		fmt.Fprintf(p.out, "\r\x1b[KScanning: %d of %d files", done, total)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}
