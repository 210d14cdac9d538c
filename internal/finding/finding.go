package finding

import (
	"cmp"
	"strings"
)

// Position is a place in a file. Both fields count from 1, and Column counts code points.
type Position struct {
	Line, Column int
}

// Compare orders positions as they occur in a file.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Location is a stretch of a file. End is the position after its last character.
type Location struct {
	// Path is slash-separated and relative to the scanned root.
	Path       string
	Start, End Position
}

// Compare orders locations by path, then by position.
func (l Location) Compare(m Location) int {
	return cmp.Or(strings.Compare(l.Path, m.Path), l.Start.Compare(m.Start), l.End.Compare(m.End))
}

// Step is one hop on the way from a source to a sink.
type Step struct {
	Location
	Message string
}

// Finding is one problem that a rule reports. Its paths, messages and excerpts can hold text from the
// scanned files, so escape them for wherever they are shown.
type Finding struct {
	Rule     *Rule
	Severity Severity
	// Pedantic is set for advice with no path to harm, from a rule that also has other findings.
	Pedantic bool
	// Message is "what is wrong; what to do".
	Message string
	Location
	// Member is the file inside the archive at Path. The positions are then the member's.
	Member string
	// Names are what the file was read as, if any symlink led to it. See ReadAs.
	Names []string
	// Flow leads from the source to the sink, for rules that follow data.
	Flow []Step
	// Value is the same for a rule's findings about one value, or 0. It differs from run to run.
	Value uint64
	// Also lists the repeats that a report has merged into the finding. Each has a message only if its own differs.
	Also []Step
	// Fingerprint stays the same when lines move. It holds nothing derived from a secret.
	Fingerprint string
	// Identity tells findings apart on the two sides of a change. It can be a secret's hash,
	// so it must be neither shown nor stored.
	Identity string
	Known    Known
	// Excerpt is the line on which the finding starts, with every secret masked.
	Excerpt Excerpt
	// Commit is the past commit that introduced the finding, or "" for the scanned tree.
	Commit string
	// CommentSyntax is how to write an allow comment above the finding, or zero if none can go there.
	CommentSyntax CommentSyntax
	// Fix is nil unless the finding has one right answer.
	Fix *Fix
}

// ReadAs returns the names under which the finding's file was read. An exclusion must cover them all.
func (f *Finding) ReadAs() []string {
	if f.Names == nil {
		return []string{f.Path}
	}
	return f.Names
}

// CommentSyntax is the delimiters of a comment. Close is empty if the line's end closes it.
type CommentSyntax struct{ Open, Close string }

// Around returns text as a comment.
func (s CommentSyntax) Around(text string) string {
	return strings.TrimSpace(s.Open + " " + text + " " + s.Close)
}

// Excerpt is part of a line, split around the finding.
type Excerpt struct {
	Before, Match, After string
	// Payload is set when the text holds a prompt injection, which must not reach a model.
	Payload bool
}

// Compare is the order of findings in every report.
func Compare(a, b Finding) int {
	return cmp.Or(
		a.Compare(b.Location),
		cmp.Compare(a.Rule.ID, b.Rule.ID),
		strings.Compare(a.Message, b.Message),
		strings.Compare(a.Commit, b.Commit),
		strings.Compare(a.Member, b.Member),
	)
}

// Comment is a source comment that may ask for an exception.
type Comment struct {
	Location
	// Text runs from the marker to the end of the comment's line, without a closing delimiter.
	Text string
	// Alone is set when no code precedes the comment on its line.
	Alone bool
}
