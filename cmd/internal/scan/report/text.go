package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// style is the parameter of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

type terminal struct {
	bytes.Buffer
	Options
	// vetted is set when no exception would count.
	vetted bool
}

func (t *terminal) paint(s style, text string) string {
	if !t.Color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func severityStyle(severity finding.Severity) style {
	if severity == finding.Error {
		return red
	}
	return yellow
}

// A rule with more than foldAbove warnings has only the first foldTo shown in full.
const foldAbove, foldTo = 5, 3

func (r Report) text(options Options) []byte {
	t := &terminal{Options: options, vetted: r.Vetted}
	counts := countByRule(r.Findings)
	t.findings(r.Findings, counts)
	if r.Accepted && len(r.NewExceptions) > 0 {
		fmt.Fprintf(t, "%s\n", t.paint(bold, "Accepted "+Count(len(r.NewExceptions), "new exception")+":"))
		for _, e := range r.NewExceptions {
			fmt.Fprintf(t, "  - %s\n", exceptionLine(e))
		}
		t.WriteString("\n")
	}
	if len(r.Findings) > 1 {
		t.counts(counts)
	}
	for _, line := range r.summary() {
		fmt.Fprintf(t, "%s\n", t.paint(dim, display.Line(line)))
	}
	if !options.Passed {
		for _, step := range r.nextSteps() {
			fmt.Fprintln(t, step)
		}
	}
	verdict := red
	if options.Passed {
		verdict = green
	}
	fmt.Fprintf(t, "%s %s.", t.paint(verdict, verdictWord(options)+":"), r.tally())
	if len(r.Findings) > 0 {
		fmt.Fprintf(t, " For the reason and the fix: pawl explain %s", mostSevere(r.Findings).Rule.ID)
	}
	t.WriteString("\n")
	return t.Bytes()
}

// mostSevere returns the first of the findings that matter most.
func mostSevere(findings []finding.Finding) finding.Finding {
	return slices.MaxFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
}

func (t *terminal) findings(findings []finding.Finding, counts []ruleCount) {
	room, folded := map[finding.RuleID]int{}, map[finding.RuleID][]string{}
	for _, count := range counts {
		if room[count.Rule] = count.Warnings; t.Fold && count.Warnings > foldAbove {
			room[count.Rule] = foldTo
		}
	}
	for _, f := range findings {
		if f.Severity == finding.Warning {
			if room[f.Rule.ID]--; room[f.Rule.ID] < 0 {
				folded[f.Rule.ID] = append(folded[f.Rule.ID], place(inFile(f, f.Location)))
				continue
			}
		}
		t.finding(f)
	}
	for _, count := range counts {
		if places := folded[count.Rule]; places != nil {
			t.folded(count.Rule, places)
		}
	}
}

func (t *terminal) folded(rule finding.RuleID, places []string) {
	const mostPlaces = 5
	fmt.Fprintf(t, "%s%s\n", t.paint(yellow, fmt.Sprintf("warning[%s]", rule)), t.paint(bold, ": "+number(len(places))+" more like those above"))
	for _, at := range places[:min(len(places), mostPlaces)] {
		fmt.Fprintf(t, " %s %s\n", t.paint(blue, "-->"), display.Line(at))
	}
	fmt.Fprintf(t, "  %s %s to see them all, add --only %s\n\n", t.paint(blue, "="), t.paint(cyan, "help:"), rule)
}

func (t *terminal) counts(counts []ruleCount) {
	width := 0
	for _, count := range counts {
		width = max(width, len(count.Rule))
	}
	for _, count := range counts {
		fmt.Fprintf(t, "  %-*s  %s\n", width, count.Rule, tally(count.Errors, count.Warnings))
	}
	t.WriteString("\n")
}

func (t *terminal) finding(f finding.Finding) {
	wrong, advice := splitMessage(f.Message)
	number := strconv.Itoa(f.Start.Line)
	margin := strings.Repeat(" ", len(number))
	heading := fmt.Sprintf("%s[%s]", f.Severity, f.Rule.ID)
	fmt.Fprintf(t, "%s%s\n", t.paint(severityStyle(f.Severity), heading), t.paint(bold, ": "+display.Line(wrong)))
	at := f.Location
	if f.Member != "" {
		at.Path += "!" + f.Member
	}
	fmt.Fprintf(t, "%s%s %s\n", margin, t.paint(blue, "-->"), display.Line(place(at)))
	aside := func(label, text string) {
		fmt.Fprintf(t, "%s %s %s %s\n", margin, t.paint(blue, "="), t.paint(cyan, label+":"), display.Line(text))
	}
	switch {
	case f.Excerpt.Payload && !t.ShowPayloads:
		aside("note", "the text is withheld, since a model may read this report; --show-payloads shows it")
	case f.Excerpt != finding.Excerpt{}:
		t.frame(f, number, margin)
	}
	for i, step := range f.Flow {
		aside(fmt.Sprintf("step %d", i+1), fmt.Sprintf("%s: %s", place(step.Location), step.Message))
	}
	for _, line := range otherPlaces(f) {
		aside("note", line)
	}
	if names := f.ReadAs(); !slices.Contains(names, f.Path) {
		aside("note", "a symlink makes this file "+firstOf(names, 1, len(names)))
	}
	if f.Commit != "" {
		aside("commit", f.Commit)
	}
	if advice != "" {
		aside("help", advice)
	}
	if how := excuse(f); how != "" && !t.vetted {
		aside("to excuse it", how)
	}
	t.WriteString("\n")
}

func (t *terminal) frame(f finding.Finding, number, margin string) {
	show := func(text string) string { return display.Line(strings.ReplaceAll(text, "\t", "    ")) }
	before, match, after := show(strings.TrimLeft(f.Excerpt.Before, " \t")), show(f.Excerpt.Match), show(f.Excerpt.After)
	before, match, after = fit(before, match, after)
	bar := t.paint(blue, "|")
	carets := strings.Repeat("^", max(display.Width(match), 1))
	if more := f.End.Line - f.Start.Line; more > 0 {
		carets += " and " + Count(more, "more line")
	}
	fmt.Fprintf(t, "%s %s\n", margin, bar)
	// The parts are escaped apart, and their joint must not spell a command either.
	fmt.Fprintf(t, "%s %s %s\n", t.paint(blue, number), bar, display.Line(strings.TrimRight(before+match+after, " ")))
	fmt.Fprintf(t, "%s %s %s%s\n", margin, bar, strings.Repeat(" ", display.Width(before)), t.paint(severityStyle(f.Severity), carets))
}

// fit shortens a line that would wrap, keeping the start of the match in view.
func fit(before, match, after string) (_, _, _ string) {
	const width, context, cut = 110, 30, "\u2026"
	b, m, a := []rune(before), []rune(match), []rune(after)
	if room := max(context, width-len(m)-min(len(a), context)); len(b) > room {
		b = append([]rune(cut), b[len(b)-room+1:]...)
	}
	if room := width - len(b); len(m) > room {
		return string(b), string(m[:room]), cut
	}
	if room := width - len(b) - len(m); len(a) > room {
		return string(b), match, string(a[:room]) + cut
	}
	return string(b), match, after
}
