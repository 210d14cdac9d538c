package ratchet

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
)

// An exception that excuses nothing is outgrown if only a better rule made it needless. That must
// fail no build. Nothing records which release an exception was written for, so one may be outgrown
// while its text still has what the rule looks at. There is no such doubt about one that a change
// makes needless, since the same rules scan both of its sides.

type placedKey struct {
	finding.Location
	identity string
}

// lower makes a warning of a finding about an exception that may be outgrown.
func (j *judgement) lower(f *finding.Finding) {
	f.Severity, j.outgrown[placedKey{f.Location, f.Identity}] = finding.Warning, true
}

// restore gives their full level back to those of the findings that were lowered.
func (p *Policy) restore(findings []finding.Finding, v *Verdict) {
	for i, f := range findings {
		if v.outgrown[placedKey{f.Location, f.Identity}] {
			findings[i].Severity = p.Level(f.Rule)
		}
	}
}

// execAlias finds where a function that starts a shell is given another name or type, so that its calls need not show it.
const execAlias = `\b(exec(Sync)?|system|popen)\s*(as\s|:\s*\w)|=[^=\n]*\bexec(Sync)?\s*([;),]|\r?\n)`

var renamesExec = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(execAlias) })

// subjects holds, for a rule or a family, what any text has in which a release reported it.
// The other rules can report any text.
var subjects = sync.OnceValue(func() map[finding.Selector]*regexp.Regexp {
	return map[finding.Selector]*regexp.Regexp{
		"code/no-shell-spawn":          regexp.MustCompile(`(?i)shell|system|popen|get(status)?output|\bexec\w*\s*[(\x60]|\b(ba|z|da|k|pw)?sh\b|["'][-/]\w*c["']|\.(cmd|bat)\b|cmd\.exe|comspec|` + execAlias),
		"code/no-unconfined-path-join": regexp.MustCompile(`(?i)start|prefix|contain|includes|index|find|rel|common|parents|slice|substr|\.\.|path|root|dir|base`),
		"code/untrusted-path-join":     regexp.MustCompile(`(?i)join|resolve|path|open|file|extract|printf|format|[+/%{]`),
		"code/download-to-shell":       regexp.MustCompile(`(?i)curl|wget|fetch|download|invoke-|\bi(wr|rm|ex)\b|\b(ba|z)?sh\b`),
		"unicode":                      regexp.MustCompile(`[^\t\n -~]`),
		"secret":                       regexp.MustCompile(`(?i)[\w+/=-]{16}|(pass|pwd|secret|token|key|auth|identified)[^\n]*\w{4}|:\S*@|\s-[pu]`),
	}
})

// hasSubject reports whether a release could have reported the rule, or one of the family, in a text.
func hasSubject(rule finding.Selector, text string) bool {
	listed := false
	for name, subject := range subjects() {
		if name.Selects(finding.RuleID(rule)) || rule.Selects(finding.RuleID(name)) {
			if listed = true; subject.MatchString(text) {
				return true
			}
		}
	}
	return !listed && strings.TrimSpace(text) != ""
}

// fileMayBeOutgrown is for an exception that covers a rule's findings in a whole file.
func (j *judgement) fileMayBeOutgrown(rule finding.Selector, path string) bool {
	if j.isAbsent(path) {
		return false
	}
	file := j.textOf(path)
	return file.unread || hasSubject(rule, file.text)
}

// entryMayBeOutgrown is for a version 1 entry. A secret's says exactly what to look for.
func (j *judgement) entryMayBeOutgrown(e baselineEntry) bool {
	outgrown := j.fileMayBeOutgrown(finding.Selector(e.rule), e.path)
	if !outgrown || e.rule.Family() != finding.Secret || e.rule == "secret/private-key" || j.textOf(e.path).unread {
		return outgrown
	}
	// If the value is still reported, it is one of its copies that has gone.
	reported := slices.ContainsFunc(j.Excused, func(x Excused) bool { return x.entry != nil && x.entry.recorded == e.recorded })
	text := j.textOf(e.path)
	if text.secretIDs == nil {
		text.secretIDs = slices.Sorted(secretIDsV1(text.text))
	}
	_, present := slices.BinarySearch(text.secretIDs, e.id)
	return present && !reported
}

// commentMayBeOutgrown looks at the statement that a comment trails or stands above.
func (j *judgement) commentMayBeOutgrown(request allow.Request) bool {
	if request.Rule.Family() == finding.Ratchet {
		return false
	}
	const mostLines = 12
	file, first := j.textOf(request.Path), request.Start.Line
	code := func(line int) string {
		text := file.line(line)
		for _, marker := range allow.Markers() {
			if before, _, found := strings.Cut(text, marker); found {
				text = strings.TrimRight(before, " \t/#*-;!<%") + "\n"
			}
		}
		return text
	}
	for request.Alone && allow.Mentioned(file.line(first)) && strings.TrimSpace(code(first)) == "" {
		first++
	}
	statement := code(first)
	open := func() int { return strings.Count(statement, "(") - strings.Count(statement, ")") }
	for n := 1; n < mostLines && (open() > 0 || strings.HasSuffix(statement, "\\\n")); n++ {
		statement += code(first + n)
	}
	for n := 1; n < mostLines && open() < 0; n++ {
		statement = code(first-n) + statement
	}
	return file.unread || hasSubject(finding.Selector(request.Rule), statement) ||
		request.Rule == "code/no-shell-spawn" && strings.Contains(statement, "(") && renamesExec().MatchString(file.text)
}
