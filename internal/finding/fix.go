package finding

import (
	"hash/maphash"
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Fix is the one right way to resolve a finding, as edits to the finding's file.
type Fix struct {
	// Title is an order in pawl's own words, such as "Escape the character".
	Title string
	// Edits are in order and do not overlap. Two fixes may share an edit, which is then made once.
	Edits []Edit
	// Last is set on a fix that tidies up after the file's others, and so is better made after them.
	Last bool
	// Checksum is that of the text that the edits are for.
	Checksum Checksum
}

// Edit replaces the text from Start up to End. Text has LF line ends, whatever the file has.
type Edit struct {
	Start, End Position
	Text       string
}

// Checksum identifies a decoded text. It differs from run to run, so it confirms no guess.
type Checksum uint64

var checksumSeed = maphash.MakeSeed()

// ChecksumOf returns the checksum of a decoded text.
func ChecksumOf(text string) Checksum { return Checksum(maphash.String(checksumSeed, text)) }

// Offsets yields each of the ordered edits with the offsets of its two ends in a decoded text.
func Offsets(text string, edits []Edit) iter.Seq2[Edit, [2]int] {
	return func(yield func(Edit, [2]int) bool) {
		at, offset := Position{Line: 1, Column: 1}, 0
		seek := func(to Position) int {
			for ; at.Line < to.Line; at = (Position{Line: at.Line + 1, Column: 1}) {
				line, _, _ := strings.Cut(text[offset:], "\n")
				offset = min(offset+len(line)+1, len(text))
			}
			for ; at.Column < to.Column && offset < len(text) && text[offset] != '\n'; at.Column++ {
				_, size := utf8.DecodeRuneInString(text[offset:])
				offset += size
			}
			return offset
		}
		for _, edit := range edits {
			if !yield(edit, [2]int{seek(edit.Start), seek(edit.End)}) {
				return
			}
		}
	}
}

// Apply returns a decoded text after edits that are in order and do not overlap.
func Apply(text string, edits []Edit) string {
	var b strings.Builder
	done := 0
	for edit, ends := range Offsets(text, edits) {
		b.WriteString(text[done:ends[0]])
		b.WriteString(edit.Text)
		done = ends[1]
	}
	b.WriteString(text[done:])
	return b.String()
}

// Combine adds the edits of one more fix to ordered edits, unless one overlaps another that differs from it.
// Like append, it may use the memory of edits.
func Combine(edits, more []Edit) (all []Edit, fits bool) {
	// place returns where an edit belongs: after the insertions that are already at its start.
	place := func(edit Edit) (index int, isPresent bool) {
		index = sort.Search(len(edits), func(i int) bool { return edits[i].End.Compare(edit.Start) > 0 })
		for i := min(index, len(edits)-1); i >= 0 && edits[i].End.Compare(edit.Start) >= 0; i-- {
			isPresent = isPresent || edits[i] == edit
		}
		return index, isPresent
	}
	for _, edit := range more {
		if i, isPresent := place(edit); !isPresent && i < len(edits) && edits[i].Start.Compare(edit.End) < 0 {
			return edits, false
		}
	}
	for _, edit := range more {
		if i, isPresent := place(edit); !isPresent {
			edits = slices.Insert(edits, i, edit)
		}
	}
	return edits, true
}
