package report

import (
	"regexp"
	"sync"
)

// EdgeSize is how much of each end of a file IsReport needs.
const EdgeSize = 4 << 10

// IsReport recognises a report, in any format and from any release, by its two ends.
func IsReport(head, tail []byte) bool {
	return reportStart().Match(head) || reportEnd().Match(tail)
}

var (
	// reportStart matches Markdown, JSON, SARIF from any tool, and GitLab's format.
	reportStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(?:## pawl\r?\n\s*\*\*(?:Passed|Failed):|\s*\{\s*"version":\s*\d+,\s*"pawl":|` +
			`\s*\{\s*(?:"version":\s*"2\.1\.0",\s*)?"\$schema":\s*"[^"]*sarif|\[\]\s*\z|\[\s*\{\s*"description":\s*"(?:[^"\\]|\\.)*(?:",\s*"check_name":|\\?\z))`)
	})
	// reportEnd matches the last line of text and of annotations.
	reportEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\n(?:\x1b\[[\d;]+m)?(?:Passed|Failed):(?:\x1b\[0m)? (?:no findings|[\d,]+ (?:error|warning))[^\n]*\n\z`)
	})
)
