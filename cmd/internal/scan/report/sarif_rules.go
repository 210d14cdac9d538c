package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/rulepage"
)

// sarifRules lists a run's rules. GitHub takes an alert's severity from its rule, and fails
// a pull request on a high one, so a rule is described at the level of its mildest finding.
type sarifRules struct {
	list    []sarifRule
	index   map[*finding.Rule]int
	mildest map[*finding.Rule]finding.Severity
}

func newSARIFRules(findings []finding.Finding) *sarifRules {
	s := &sarifRules{index: map[*finding.Rule]int{}, mildest: map[*finding.Rule]finding.Severity{}}
	for _, f := range findings {
		s.mildest[f.Rule] = min(f.Severity, cmp.Or(s.mildest[f.Rule], f.Severity))
	}
	return s
}

func (s *sarifRules) indexOf(rule *finding.Rule) int {
	if _, listed := s.index[rule]; !listed {
		s.index[rule], s.list = len(s.list), append(s.list, newSARIFRule(rule, cmp.Or(s.mildest[rule], rule.Severity)))
	}
	return s.index[rule]
}

func newSARIFRule(rule *finding.Rule, level finding.Severity) sarifRule {
	r := sarifRule{
		ID:               rule.ID,
		ShortDescription: sarifMessage{Text: strings.ReplaceAll(rule.Summary(), "`", "")},
		FullDescription:  sarifMessage{Text: fullDescription(rule)},
		Help:             sarifMessage{Text: rulepage.Plain(Help(rule)), Markdown: rulepage.Markdown(Help(rule), 0)},
		HelpURI:          version.Home + "/blob/main/docs/rules.md#" + anchor(rule),
	}
	for word := range strings.FieldsFuncSeq(string(rule.ID), func(r rune) bool { return r == '/' || r == '-' }) {
		r.Name += strings.ToUpper(word[:1]) + word[1:]
	}
	r.DefaultConfiguration.Level = level.String()
	r.Properties.Tags = []string{"security", string(rule.ID.Family())}
	if rule.CWE != 0 {
		r.Properties.Tags = append(r.Properties.Tags, fmt.Sprintf("external/cwe/cwe-%03d", rule.CWE))
	}
	// GitHub calls 7.0 and above high, and 4.0 and above medium.
	switch {
	case level == finding.Error:
		r.Properties.SecuritySeverity = "8.0"
	case rule.Pedantic:
		r.Properties.SecuritySeverity = "2.0"
	default:
		r.Properties.SecuritySeverity = "5.0"
	}
	return r
}

// Help is the rule's page. An injection rule's examples are payloads, so its page ends before them.
func Help(rule *finding.Rule) string {
	if rule.ID.Family() != finding.Inject {
		return rule.Doc
	}
	why, _, _ := strings.Cut(rule.Doc, "## Example")
	return fmt.Sprintf("%sFor examples and the fix, run `pawl explain %s`.\n", why, rule.ID)
}

// fullDescription is the summary and the first paragraph on why the rule matters.
func fullDescription(rule *finding.Rule) string {
	const longest = 1024
	_, why, _ := strings.Cut(rulepage.Plain(rule.Doc), "\nWhy it matters\n")
	why, _, _ = strings.Cut(strings.TrimSpace(why), "\n\n")
	text := []rune(strings.ReplaceAll(rule.Summary()+" "+strings.Join(strings.Fields(why), " "), "`", ""))
	if len(text) > longest {
		text = append(text[:longest-3], []rune("...")...)
	}
	return string(text)
}
