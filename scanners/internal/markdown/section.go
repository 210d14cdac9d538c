package markdown

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
)

// Sections cuts the text at its headings into the parts that are read as one procedure. Numbered
// steps stay together, and a heading with a short introduction stays with its first subsection.
func (d *Document) Sections() []scan.Span {
	const shortIntroduction = 500
	sections := []scan.Span{{End: len(d.text)}}
	var previous Block
	for _, block := range d.blocks {
		if block.Kind != Heading {
			continue
		}
		deeper := previous.Kind == Heading && block.level > previous.level
		goesOn := deeper && block.Start-previous.End < shortIntroduction || isStep(d.text[block.Start:block.End]) && block.level >= previous.level
		if previous = block; !goesOn {
			sections[len(sections)-1].End = block.Start
			sections = append(sections, scan.Span{Start: block.Start, End: len(d.text)})
		}
	}
	return d.bounded(sections)
}

// longestSection keeps the work on a section's steps, each of which looks at the others, in proportion to the text.
const longestSection = 32 << 10

func (d *Document) bounded(sections []scan.Span) (pieces []scan.Span) {
	for _, rest := range sections {
		for rest.End-rest.Start > longestSection {
			head := d.text[rest.Start : rest.Start+longestSection]
			cut := strings.LastIndex(head, "\n\n")
			if cut < longestSection/2 {
				cut = strings.LastIndexAny(head, "\n ")
			}
			cut = rest.Start + 1 + max(cut, longestSection/2)
			pieces, rest.Start = append(pieces, scan.Span{Start: rest.Start, End: cut}), cut
		}
		pieces = append(pieces, rest)
	}
	return pieces
}

func isStep(heading string) bool {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(heading, "*")), " ")
	switch strings.TrimRight(first, ".,:)") {
	case "step", "phase", "stage", "then", "next", "finally":
		return true
	}
	return first != "" && strings.Trim(first, "0123456789.):") == ""
}

// Header returns the front matter, or "".
func (d *Document) Header() string {
	if len(d.blocks) == 0 || d.blocks[0].Kind != Header {
		return ""
	}
	return d.text[d.blocks[0].Start:d.blocks[0].End]
}
