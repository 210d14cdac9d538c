package scan

// Fix is the one right way to resolve a diagnostic, as edits to the file that it is in.
// Where people could reasonably choose otherwise, offer none.
type Fix struct {
	// Title is an order in pawl's own words, such as "Escape the character".
	Title string
	// Edits do not overlap. Insertions at one place are made in the order given.
	Edits []Edit
	// Last is set on a fix that tidies up after the file's others, as by dropping an import, and so is better made after them.
	Last bool
}

// Edit replaces a span, which is empty for an insertion.
type Edit struct {
	Span
	Text string
}

// Insert returns the edit that puts text at an offset.
func Insert(offset int, text string) Edit { return Replace(offset, offset, text) }

// Replace returns the edit that puts text in place of Text[start:end].
func Replace(start, end int, text string) Edit {
	return Edit{Span: Span{Start: start, End: end}, Text: text}
}
