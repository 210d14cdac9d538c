// Package budget bounds the work of an analysis whose input can multiply it, as calls of functions do.
// It imports nothing.
package budget

// Steps counts work against a limit. It counts the same on every machine, unlike a timeout.
type Steps struct {
	used, limit int
}

// Of returns a budget of limit steps.
func Of(limit int) Steps { return Steps{limit: limit} }

// Spend counts n steps, and reports whether the work may go on.
func (s *Steps) Spend(n int) bool {
	s.used += n
	return !s.Exceeded()
}

// Exhaust ends the work, for input that passes some other limit.
func (s *Steps) Exhaust() { s.used = max(s.used, s.limit+1) }

// Used returns the steps spent so far.
func (s *Steps) Used() int { return s.used }

// Exceeded reports whether more than the limit was spent.
func (s *Steps) Exceeded() bool { return s.used > s.limit }
