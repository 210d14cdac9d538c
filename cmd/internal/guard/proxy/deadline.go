package proxy

import (
	"context"
	"fmt"
	"time"
)

// within limits a wait for a server.
func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, timeout(limit))
}

// withinIdle limits a wait to idle since the last call of extend, and to total in all.
func withinIdle(ctx context.Context, idle, total time.Duration) (_ context.Context, extend, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	start := time.Now()
	timer := time.AfterFunc(idle, func() {
		if time.Since(start) >= total {
			cancel(timeout(total))
		}
		cancel(timeout(idle)) // Only the first cause counts.
	})
	extend = func() { timer.Reset(min(idle, total-time.Since(start))) }
	return ctx, extend, func() {
		timer.Stop()
		cancel(nil)
	}
}

type timeout time.Duration

func (t timeout) Error() string { return fmt.Sprintf("it timed out after %s", time.Duration(t)) }
