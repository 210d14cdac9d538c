// Package allow reads allow comments and pairs them with findings, for pawl scan,
// pawl-vet and the golangci-lint plugin alike. It may import only finding.
package allow

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
)

const (
	marker            = "pawl:allow"
	containmentMarker = "allow-handrolled-containment"
	gitleaksMarker    = "gitleaks:allow"

	containmentRule finding.RuleID = "code/no-unconfined-path-join"
)

// Markers returns the words that can start a request for an exception.
func Markers() []string { return []string{marker, containmentMarker, gitleaksMarker} }

// Mentioned reports whether text holds any of the Markers.
func Mentioned(text string) bool {
	return strings.Contains(text, marker) || strings.Contains(text, containmentMarker) || strings.Contains(text, gitleaksMarker)
}

// Marker is the place of one request in a comment, from its first word to the end of its reason.
type Marker struct {
	Start, End int
	// FirstLine is set when it is on the comment's first line.
	FirstLine bool
}

// Find returns the requests in one comment, which includes its delimiters. A request
// follows a comment sign or starts a line; a marker in mid-sentence is prose.
func Find(comment string) []Marker {
	if !Mentioned(comment) {
		return nil
	}
	for _, closing := range []string{"*/", "-->", "#>", "]]", "-}", "*)"} {
		comment = strings.TrimSuffix(comment, closing)
	}
	var found []Marker
	offset := 0
	for line := range strings.Lines(comment) {
		first := len(found)
		for i := range len(line) {
			if startsRequest(line, i) {
				found = append(found, Marker{Start: offset + i, FirstLine: offset == 0})
			}
		}
		end, trailing := offset+len(line), blanks+"\r\n"
		for i := len(found) - 1; i >= first; i-- {
			found[i].End = found[i].Start + len(strings.TrimRight(comment[found[i].Start:end], trailing))
			end, trailing = found[i].Start, blanks+commentSigns
		}
		offset += len(line)
	}
	return found
}

const (
	commentSigns = "/#*-;!%:"
	// blanks include the no-break space, which some keyboards type after a "#" or before a colon.
	blanks = " \t\u00a0"
)

func startsRequest(line string, at int) bool {
	rest := line[at:]
	if strings.HasPrefix(rest, gitleaksMarker) {
		return true // gitleaks honours it anywhere.
	}
	rest, ok := strings.CutPrefix(rest, marker)
	if !ok {
		rest, ok = strings.CutPrefix(rest, containmentMarker)
	}
	if !ok || rest != "" && strings.IndexAny(rest[:min(len(rest), utf8.UTFMax)], blanks+"\r\n:") != 0 {
		return false
	}
	before := strings.TrimRight(line[:at], blanks)
	return before == "" || strings.Contains(commentSigns, before[len(before)-1:]) ||
		before == "'" || strings.EqualFold(strings.TrimPrefix(before, "@"), "rem")
}

// Request is a parsed allow comment.
type Request struct {
	finding.Comment
	// Rule is as written, and may be empty or unknown.
	Rule finding.RuleID
	// Reason is empty when the comment gives none. Such a request excuses nothing.
	Reason string
	// Gitleaks marks that tool's comment, which has neither rule nor reason.
	Gitleaks bool
}

// Parse reads a comment whose Text is what Find marked.
func Parse(comment finding.Comment) Request {
	request := Request{Comment: comment}
	rest, ok := strings.CutPrefix(comment.Text, containmentMarker)
	if ok {
		request.Rule = containmentRule
	} else if rest, ok = strings.CutPrefix(comment.Text, marker); ok {
		rest = strings.TrimLeft(rest, blanks)
		end := strings.IndexAny(rest+":", ":"+blanks)
		request.Rule, rest = finding.RuleID(rest[:end]), rest[end:]
	} else {
		request.Gitleaks = true
		return request
	}
	reason, ok := strings.CutPrefix(strings.TrimLeft(rest, blanks), ":")
	if ok && IsReason(reason) {
		request.Reason = strings.TrimSpace(reason)
	}
	return request
}

// IsReason reports whether text says anything: blanks, punctuation and fillers do not.
func IsReason(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
	})
}

// ParseAll parses each of the comments.
func ParseAll(comments []finding.Comment) []Request {
	requests := make([]Request, len(comments))
	for i, comment := range comments {
		requests[i] = Parse(comment)
	}
	return requests
}
