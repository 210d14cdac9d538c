// Package span has the one type for a stretch of text, which the parsers and the scanners share.
// It imports nothing.
package span

// Span is the bytes text[Start:End].
type Span struct {
	Start, End int
}

// Join returns the shortest span that covers both.
func (s Span) Join(t Span) Span { return Span{min(s.Start, t.Start), max(s.End, t.End)} }
