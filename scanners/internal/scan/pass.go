package scan

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/literal"
)

// Pass is one scanner's run on one file.
type Pass struct {
	File *File
	// Hits are the occurrences of the scanner's literals, ordered by Start.
	// They may overlap, and like File.Text they are valid only during the pass.
	Hits     []Hit
	Settings *Settings
	// Tree gives the file's companions.
	Tree *Tree
	// Base is the tree before the change, under today's names. It is nil in a plain scan.
	Base *Tree
	// Exhaustive turns off every shortcut that only saves time. Tests compare both ways.
	Exhaustive bool
	// Enabled lets a scanner skip the work for a rule whose findings would be dropped.
	Enabled func(*finding.Rule) bool
	// Emit reports a finding.
	Emit func(Diagnostic)
	// Fail, in Scanner.Finish, reports that a companion could not be checked, as an error of Run would.
	Fail func(*File, error)
	// Mask keeps a secret in File out of all output without reporting it.
	Mask func(Span)
	// Gap tells the summary what was not covered. NoReader and NotChecked are its usual forms.
	Gap func(finding.Gap)
}

// NoReader says that pawl cannot parse the file's format, named in the plural: "Bundler lockfiles".
func (p *Pass) NoReader(format string) {
	p.Gap(finding.Gap{Kind: finding.NoReader, Subject: format, Path: p.File.Path})
}

// NotChecked says that one check of the file was left out, such as "lockfile integrity".
func (p *Pass) NotChecked(check string) {
	p.Gap(finding.Gap{Kind: finding.PartlyChecked, Subject: check, Path: p.File.Path})
}

// Hit is one occurrence of a literal: Literal indexes the scanner's Literals,
// and Start and End are offsets in the text.
type Hit = literal.Hit

// Report reports Text[start:end] with the rule's own message and severity.
func (p *Pass) Report(rule *finding.Rule, start, end int) {
	p.Emit(Diagnostic{Rule: rule, Span: Span{Start: start, End: end}})
}

// Diagnostic is a finding as a scanner sees it. Only Rule and Span are required.
type Diagnostic struct {
	Rule *finding.Rule
	// Span is what is wrong. For a secret it is exactly what reports must mask.
	Span
	// File is a companion from Pass.Tree, when the span is there. The engine drops
	// repeats, so two passes may report the same place.
	File *File
	// Severity replaces the rule's.
	Severity finding.Severity
	// Pedantic marks advice with no path to harm, which is shown only when a pedantic rule would be.
	Pedantic bool
	// Message replaces the rule's, in the same form: "what is wrong; what to do".
	// Names from the file go through Quote; prose and secrets never go in.
	Message string
	// Key is what makes this finding the same one after an edit, for baselines.
	// By default that is the span's text without white space.
	Key string
	// KeyV1 is the Key, or the span's text, that version 1 baselines have for this finding, if it differs.
	KeyV1 string
	// Ends are all the sources and sinks of a flow, with each What as plain text. They are not
	// part of the Key, as they were of FormerKey.
	Ends      *finding.Ends
	FormerKey string
	// Value makes reports show the rule's findings with the same Value in a file as one, with
	// its other places listed. For a secret it is the span's text unless it is set.
	Value string
	// Flow leads from the source to the sink.
	Flow []Step
	// Fix is optional. Work it out only once there is something to report.
	Fix *Fix
}

// Step is one hop of a flow.
type Step struct {
	Span
	// File is a companion, or nil for the pass's own file.
	File    *File
	Message string
}

// ParseError says where and why a scanner could not read a file.
type ParseError struct {
	Offset int
	Cause  string
	// Minor makes the finding a warning. It is for a file that tests read, which may be broken on purpose.
	Minor bool
}

func (e *ParseError) Error() string { return e.Cause }

// Unparsable returns the error for a file that the scanner needed and could not read.
// The cause is shown to users, so it must not quote the file's values.
func Unparsable(offset int, cause string) error {
	return &ParseError{Offset: offset, Cause: cause}
}

// OverLimit returns the error for a file that passes one of the scanner's stated limits.
func OverLimit(offset int, what string, limit int) error {
	return Unparsable(offset, fmt.Sprintf("it has more than %d %s, which is the limit", limit, what))
}

// SkippedRulesError is a scanner's error that kept only some of its rules from running.
type SkippedRulesError struct {
	Err   error
	Rules []*finding.Rule
}

func (e *SkippedRulesError) Error() string { return e.Err.Error() }

func (e *SkippedRulesError) Unwrap() error { return e.Err }

// Skipping says which rules err kept from running, which decides the level of scan/incomplete.
// An error without it counts for all the scanner's rules. A nil error stays nil.
func Skipping(err error, rules ...*finding.Rule) error {
	if err == nil {
		return nil
	}
	return &SkippedRulesError{Err: err, Rules: rules}
}

// Quote makes a name from a scanned file fit for a message. Anything that is not
// a short word of printable ASCII could carry an instruction, and is cut there.
func Quote(name string) string { return strconv.Quote(Word(name)) }

// Word is Quote without the quotation marks.
func Word(name string) string {
	const longestName = 100
	for i := range len(name) {
		if name[i] <= ' ' || name[i] > '~' || i == longestName {
			return name[:wholeCredentials(name, i)] + "..."
		}
	}
	return name
}

// wholeCredentials moves a cut back out of a URL's password or a long token, since a part
// of a secret is not recognised and so not masked.
func wholeCredentials(name string, cut int) int {
	const shortestToken = 20
	if scheme := strings.LastIndex(name[:cut], "://"); scheme >= 0 && !strings.ContainsAny(name[scheme+3:cut], "@/") && strings.Contains(name[cut:], "@") {
		return scheme + 3
	}
	inToken := func(r rune) bool { return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	start, end := len(strings.TrimRightFunc(name[:cut], inToken)), len(name)-len(strings.TrimLeftFunc(name[cut:], inToken))
	if end > cut && end-start >= shortestToken {
		return start
	}
	return cut
}
