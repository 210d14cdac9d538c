package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// offerComments says for each of a file's findings how an allow comment above it is written.
func offerComments(file *scan.File, findings []finding.Finding) {
	var lines []int
	for _, f := range findings {
		if f.Rule != Incomplete {
			lines = append(lines, f.Start.Line)
		}
	}
	syntaxes := commentSyntaxes(file, lines)
	for i, f := range findings {
		if f.Rule != Incomplete {
			findings[i].CommentSyntax = syntaxes[f.Start.Line]
		}
	}
}

// commentSyntaxes returns, for each line of the file, how to write a comment above it. A line
// has none if a comment there would be part of a string, or would break the file.
func commentSyntaxes(file *scan.File, lines []int) map[int]finding.CommentSyntax {
	if file.Binary || file.Chunk || len(lines) == 0 {
		return nil
	}
	found, waiting, start := map[int]finding.CommentSyntax{}, map[int]int{}, 0
	slices.Sort(lines)
	for line := 1; line <= lines[len(lines)-1]; line++ {
		if _, wanted := slices.BinarySearch(lines, line); wanted && mayBePreceded(file.Text, start) {
			waiting[line] = start
		}
		start += strings.IndexByte(file.Text[start:], '\n') + 1
	}
	for _, candidate := range syntax.CommentSyntaxes(file) {
		if len(waiting) == 0 {
			break
		}
		for _, line := range tryComments(file, waiting, candidate) {
			found[line] = candidate
			delete(waiting, line)
		}
	}
	return found
}

// mayBePreceded rules out a line that continues a command, or that must open its file.
func mayBePreceded(text string, lineStart int) bool {
	if lineStart == 0 {
		return !strings.HasPrefix(text, "#!") && !strings.HasPrefix(text, "<?")
	}
	return !strings.HasSuffix(text[:lineStart], "\\\n")
}

// tryComments writes a comment above each of the lines, given with their offsets, and returns
// those where it is then read as one.
func tryComments(file *scan.File, starts map[int]int, comment finding.CommentSyntax) []int {
	var text strings.Builder
	lines, written, copied := slices.Sorted(maps.Keys(starts)), map[int]int{}, 0
	for _, line := range lines {
		text.WriteString(file.Text[copied:starts[line]])
		copied = starts[line]
		rest := file.Text[copied:]
		text.WriteString(rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))])
		written[line] = text.Len()
		text.WriteString(comment.Around("x") + "\n")
	}
	// What follows matters only as far as it closes a string that is open there.
	const longestString = 64 << 10
	text.WriteString(file.Text[copied:min(copied+longestString, len(file.Text))])
	trial := *file
	trial.Text = text.String()
	regions := syntax.Regions(&trial)
	return slices.DeleteFunc(lines, func(line int) bool {
		region := syntax.At(regions, written[line])
		return region.Kind != syntax.Comment || region.Start != written[line]
	})
}
