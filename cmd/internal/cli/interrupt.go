package cli

import "context"

// untilInterrupt waits for a read or a write that the other end of a pipe may hold up for ever.
// After an interrupt the work is left to end with the process, so what it fills must not be used.
func untilInterrupt(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		return err
	}
}
