package ratchet

import (
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/config"
)

// level is how a policy treats a rule's findings. A higher one lets less through.
type level uint8

const (
	off level = iota
	allWarnings
	// asFound keeps each finding's own severity, which may differ from its rule's.
	asFound
	allErrors
)

// levelIn lets a rule's own key outrank its family's. Only its own turns on a
// pedantic rule, or raises the milder findings of a rule that is an error already.
func (p *Policy) levelIn(rules map[finding.Selector]config.Level, rule *finding.Rule) level {
	written, own := rules[finding.Selector(rule.ID)]
	if !own {
		written = rules[finding.Selector(rule.ID.Family())]
	}
	switch {
	case written == config.Off, !own && rule.Pedantic && !p.options.Pedantic:
		return off
	case written == config.Warning && rule.Severity == finding.Error:
		return allWarnings
	case written == config.Error && (own || rule.Severity != finding.Error):
		return allErrors
	default:
		return asFound
	}
}

// apply returns the severity of a finding that was found with the given one, or zero.
func (l level) apply(found finding.Severity) finding.Severity {
	switch l {
	case allWarnings:
		return finding.Warning
	case asFound:
		return found
	case allErrors:
		return finding.Error
	default:
		return 0
	}
}

// Level returns the severity that the policy gives a rule, which is zero if it is off.
func (p *Policy) Level(rule *finding.Rule) finding.Severity {
	return p.levels[rule.ID].apply(rule.Severity)
}
