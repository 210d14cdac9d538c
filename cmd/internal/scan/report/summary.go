package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
)

// Count returns a number with its noun, as in "1 file" and "1,200 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func size(bytes int64) string {
	switch {
	case bytes >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	default:
		return Count(int(bytes), "byte")
	}
}

// list collects the parts of a sentence whose number is not zero.
type list []string

func (l *list) add(n int, part string) {
	if n > 0 {
		*l = append(*l, part)
	}
}

func (l list) String() string { return strings.Join(l, ", ") }

// verdictWord and tally make the last line of a report.
func verdictWord(options Options) string {
	if options.Passed {
		return "Passed"
	}
	return "Failed"
}

func (r Report) tally() string { return tally(r.Count(finding.Error), r.Count(finding.Warning)) }

func tally(errors, warnings int) string {
	var found list
	found.add(errors, Count(errors, "error"))
	found.add(warnings, Count(warnings, "warning"))
	if len(found) == 0 {
		return "no findings"
	}
	return found.String()
}

// summary says what was scanned, skipped and excused, in plain sentences.
func (r Report) summary() []string {
	read := r.Read
	scanned := fmt.Sprintf("Scanned %s (%s)", Count(read.Files, "file"), size(read.Bytes))
	if r.Commits > 0 {
		scanned += " and " + Count(r.Commits, "commit")
	}
	var partly list
	partly.add(read.Binary, Count(read.Binary, "binary file")+" searched for tokens and keys only")
	partly.add(read.Archives, Count(read.Archives, "archive")+" opened to search for secrets")
	if len(partly) > 0 {
		scanned += ", with " + strings.Join(partly, " and ")
	}
	lines := []string{scanned + "."}
	if line := coverageLine(r.gaps); line != "" {
		lines = append(lines, line)
	}

	var skipped list
	skipped.add(read.Special, Count(read.Special, "special file"))
	skipped.add(read.Missing, Count(read.Missing, "tracked file")+" missing from the work tree")
	if len(skipped) > 0 {
		lines = append(lines, "Skipped "+skipped.String()+".")
	}

	var excused list
	for _, by := range []struct {
		kind ratchet.Kind
		name string
	}{
		{ratchet.Allow, "allow comments"}, {ratchet.Ignore, "ignores"}, {ratchet.Exclude, "excludes"},
		{ratchet.SecretScanIgnore, ".secretscanignore"}, {ratchet.Baseline, "the baseline"},
	} {
		excused.add(r.ExcusedBy(by.kind), number(r.ExcusedBy(by.kind))+" by "+by.name)
	}
	if len(excused) > 0 {
		lines = append(lines, fmt.Sprintf("Excused %s: %s.", Count(len(r.Excused), "finding"), excused))
	}
	if r.Excluded > 0 {
		lines = append(lines, fmt.Sprintf("Excludes cover %s.", Count(r.Excluded, "file")))
	}
	lines = append(lines, r.fixSummary()...)
	for _, note := range r.Notes {
		lines = append(lines, "Note: "+note+".")
	}
	return lines
}
