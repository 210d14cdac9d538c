package report

import (
	"fmt"
	"strings"

	"github.com/pawl/pawl/internal/finding"
)

// splitMessage parts "what is wrong; what to do".
func splitMessage(message string) (wrong, advice string) {
	wrong, advice, _ = strings.Cut(message, "; ")
	return wrong, advice
}

// fullMessage is the message for formats that have no other place for the member and the commit.
func fullMessage(f finding.Finding) string {
	message := f.Message
	if f.Member != "" {
		message += fmt.Sprintf(" (in the archive's %s, line %d)", f.Member, f.Start.Line)
	}
	if f.Commit != "" {
		message += fmt.Sprintf(" (added in commit %.12s)", f.Commit)
	}
	return message
}

// inFile returns one of a finding's places as a place in its file. An archive has no lines of its own.
func inFile(f finding.Finding, at finding.Location) finding.Location {
	if f.Member != "" {
		at.Start = finding.Position{Line: 1, Column: 1}
		at.End = at.Start
	}
	return at
}

// otherPlaces describes the repeats that were merged into a finding, a line for each thing that they say.
func otherPlaces(f finding.Finding) (lines []string) {
	const mostLines, mostPlaces = 20, 20
	var messages []string
	places := map[string][]string{}
	for _, repeat := range f.Also {
		if places[repeat.Message] == nil {
			messages = append(messages, repeat.Message)
		}
		places[repeat.Message] = append(places[repeat.Message], fmt.Sprintf("%d:%d", repeat.Start.Line, repeat.Start.Column))
	}
	left := len(f.Also)
	for _, message := range messages[:min(len(messages), mostLines)] {
		line := "also at " + firstOf(places[message], mostPlaces, len(places[message]))
		if message != "" {
			line += ": " + message
		}
		lines, left = append(lines, line), left-len(places[message])
	}
	if left > 0 {
		lines = append(lines, "also at "+Count(left, "more place")+", which --format json lists")
	}
	return lines
}

// firstOf joins at most the first few of total items, and counts the rest.
func firstOf(items []string, most, total int) string {
	items = items[:min(len(items), most)]
	if len(items) == total {
		return strings.Join(items, ", ")
	}
	return strings.Join(items, ", ") + " and " + number(total-len(items)) + " more"
}

// shownPayload returns the injected text of a finding, if it may be shown.
func shownPayload(f finding.Finding, options Options) string {
	if options.ShowPayloads && f.Rule.ID.Family() == finding.Inject {
		return f.Excerpt.Match
	}
	return ""
}

func place(at finding.Location) string {
	return fmt.Sprintf("%s:%d:%d", at.Path, at.Start.Line, at.Start.Column)
}
