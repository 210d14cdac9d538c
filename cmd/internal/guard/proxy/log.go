package proxy

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/ledger"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/proxyconf"
	"github.com/pawl/pawl/cmd/internal/guard/proxy/upstream"
	"github.com/pawl/pawl/internal/text/display"
)

// A logger writes whole, escaped lines for the operator.
type logger struct {
	mu  sync.Mutex
	out io.Writer
}

func (l *logger) printf(format string, args ...any) {
	line := display.Line(fmt.Sprintf(format, args...))
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, "pawl: %s\n", line)
}

// from returns a function that logs lines by or about a server.
func (l *logger) from(server string) func(line string) {
	return func(line string) { l.printf("[%s] %s", server, line) }
}

// explain adds the cause that a fault keeps from the model. The result is for the operator only.
func explain(err error) string {
	if fault, ok := errors.AsType[*upstream.Fault](err); ok && fault.Cause != nil {
		return fmt.Sprintf("%v: %v", err, fault.Cause)
	}
	return err.Error()
}

// record appends to the ledger. It returns false if that failed and the operator wants calls refused then.
func (p *proxy) record(entry ledger.Entry) (id uint64, proceed bool) {
	id, err := p.ledger.Append(entry)
	if wasBroken := p.ledgerBroken.Swap(err != nil); err != nil && !wasBroken {
		p.log.printf("warning: the ledger cannot be written: %v", err)
	}
	return id, err == nil || p.config.Ledger.OnFailure != proxyconf.Refuse
}

func (p *proxy) checkpoint() {
	if err := p.ledger.Checkpoint(); err != nil {
		p.log.printf("warning: the ledger cannot be signed: %v", err)
	}
}
