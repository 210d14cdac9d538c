package ratchet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners"
)

// Kind is the form in which an exception is written.
type Kind string

// The kinds of exception.
const (
	Allow            Kind = "allow"
	Ignore           Kind = "ignore"
	Exclude          Kind = "exclude"
	SecretScanIgnore Kind = "secretscanignore"
	Gitleaks         Kind = "gitleaks"
	Baseline         Kind = "baseline"
	// Setting is a rule turned down, or any other setting that lets more through.
	Setting Kind = "setting"
)

// Exception is one thing that a repository has chosen to let through.
// Its strings come from the repository, so escape them for wherever they are shown.
type Exception struct {
	Kind Kind
	// Location is where it is written.
	finding.Location
	// Rule is a rule or a family. Empty means every rule.
	Rule finding.Selector
	// Target is the path, pattern or setting that it applies to.
	Target string
	// Commit is the past commit that an ignore is for.
	Commit        string
	Reason, Owner string
	// Expires is its last day, as YYYY-MM-DD, or empty.
	Expires string
	// Count is how many findings a baseline entry stands for.
	Count int
}

// key identifies the exception wherever it is written.
func (e Exception) key() []string {
	return []string{string(e.Kind), string(e.Rule), e.Target, e.Commit}
}

// screened returns the exception without any secret or injection in its free text,
// which whoever wrote the change has chosen.
func (p *Policy) screened(e Exception) Exception {
	e.Reason, e.Owner = p.screen(e.Reason), p.screen(e.Owner)
	// The target of the others is a file's name, which reports show in any case.
	if e.Kind != Allow && e.Kind != Baseline {
		e.Target = p.screen(e.Target)
	}
	return e
}

func (p *Policy) screen(text string) string {
	if text == "" {
		return ""
	}
	// The second scan adds the repository's custom rules, and the first is free of its allowlists.
	for _, gitleaks := range slices.Compact([]string{"", p.settings.Gitleaks}) {
		result, err := scanners.ScanText(context.Background(), "reason.txt", text, scanners.Options{
			Settings: scanners.Settings{Untrusted: true, Gitleaks: gitleaks, Strict: true},
			Enabled: func(rule *finding.Rule) bool {
				return !rule.Pedantic && (rule.ID.Family() == finding.Secret || rule.ID.Family() == finding.Inject)
			},
		})
		if err != nil {
			return "(withheld)"
		}
		if len(result.Findings) > 0 {
			return fmt.Sprintf("(withheld, since it raises %s)", result.Findings[0].Rule.ID)
		}
	}
	const longest = 300
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}

// problemWith returns a finding about an exception, whose name takes the place of %s in the message.
func (p *Policy) problemWith(e Exception, rule *finding.Rule, message string) finding.Finding {
	e = p.screened(e)
	return problem(rule, e.Location, e.nameIn(message), e.key()...)
}

func (e Exception) nameIn(message string) string {
	return strings.Replace(message, "%s", e.describe(), 1)
}

// describe names the exception in a message.
func (e Exception) describe() string {
	rule := string(e.Rule)
	if rule == "" {
		rule = "every rule"
	}
	switch e.Kind {
	case Allow:
		return "allow comment for " + rule
	case Ignore, Exclude:
		return fmt.Sprintf("[[%s]] of %s in %s", e.Kind, rule, quote(e.Target))
	case SecretScanIgnore:
		return "entry for " + quote(e.Target)
	case Baseline:
		return fmt.Sprintf("baseline entry for %s in %s", rule, quote(e.Target))
	default:
		return e.Target
	}
}

// quote keeps "; " out of a message's first part, which ends there.
func quote(text string) string {
	return `"` + strings.ReplaceAll(text, "; ", ", ") + `"`
}
