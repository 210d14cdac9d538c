package finding

import (
	"cmp"
	"strings"
)

// Gap is a file, or a part of one, that no rule covered. It is named in the summary and fails no scan.
type Gap struct {
	Kind GapKind
	// Subject is pawl's own words for what was not covered, such as "Ruby". Some kinds have none.
	Subject string
	Path    string
}

// GapKind says why something was not covered. Its values appear in the JSON report.
type GapKind string

// The kinds of gap.
const (
	// NoCodeRules is source in a language that the code rules do not read.
	NoCodeRules GapKind = "no-code-rules"
	// NoReader is a file in a format that no scanner parses.
	NoReader GapKind = "no-reader"
	// PartlyChecked is a file that was read, with one of its checks left out.
	PartlyChecked GapKind = "partly-checked"
	// LFSPointer stands for content that is kept outside the repository.
	LFSPointer GapKind = "lfs-pointer"
	// OutsideLink is a symlink that leaves the repository.
	OutsideLink GapKind = "outside-link"
	// Submodule is another repository, whose files are not scanned.
	Submodule GapKind = "submodule"
)

// Compare orders gaps by kind, subject and path.
func (g Gap) Compare(h Gap) int {
	return cmp.Or(cmp.Compare(g.Kind, h.Kind), strings.Compare(g.Subject, h.Subject), strings.Compare(g.Path, h.Path))
}
