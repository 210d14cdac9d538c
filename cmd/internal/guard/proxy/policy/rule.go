// Package policy decides whether a sink may go ahead, from where earlier data and the call's destinations
// came from. It is pure, and may import packages effect and destination but no clock, file, network or scanner.
package policy

import (
	"errors"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
)

// A Pattern is exact, or has the form prefix*, *suffix or *infix*. Case does not matter.
type Pattern string

// Validate refuses a pattern that would silently match nothing.
func (p Pattern) Validate() error {
	if p == "" {
		return errors.New("it is empty")
	}
	if text, _, _ := p.split(); strings.ContainsAny(text, "*?[") {
		return errors.New("write an exact name, prefix*, *suffix or *infix*")
	}
	return nil
}

// IsExact reports whether the pattern is valid and has no wildcard.
func (p Pattern) IsExact() bool { return p.Validate() == nil && !strings.Contains(string(p), "*") }

func (p Pattern) split() (text string, anyBefore, anyAfter bool) {
	text, anyBefore = strings.CutPrefix(strings.ToLower(string(p)), "*")
	text, anyAfter = strings.CutSuffix(text, "*")
	return text, anyBefore, anyAfter
}

// Matches tries the tool's bare name and its namespaced one.
func (p Pattern) Matches(tool effect.Tool) bool {
	return p.matchesName(tool.Name) || p.matchesName(tool.String())
}

func (p Pattern) matchesName(name string) bool {
	name = strings.ToLower(name)
	switch text, anyBefore, anyAfter := p.split(); {
	case anyBefore && anyAfter:
		return strings.Contains(name, text)
	case anyBefore:
		return strings.HasSuffix(name, text)
	case anyAfter:
		return strings.HasPrefix(name, text)
	default:
		return name == text
	}
}

// A Rule is the user's word on the tools that match a pattern. The zero value leaves them to pawl.
type Rule struct {
	Pattern Pattern `toml:"pattern"`
	// Class, if set, replaces the class of each call, and only the configured exemptions apply.
	Class effect.Class `toml:"class"`
	// DestinationFields are the arguments that say where the tool sends its data.
	DestinationFields []string `toml:"destination_fields"`
	// TrustedDestinations may be sent to even after taint.
	TrustedDestinations []string `toml:"trusted_destinations"`
}

// RuleFor returns the first rule that matches, or the zero Rule.
func RuleFor(rules []Rule, tool effect.Tool) Rule {
	for _, rule := range rules {
		if rule.Pattern.Matches(tool) {
			return rule
		}
	}
	return Rule{}
}

// trusts reports whether a value is a listed destination: the same text,
// the same mail address, or a web URL on the listed host.
func (r Rule) trusts(value string) bool {
	return slices.ContainsFunc(r.TrustedDestinations, func(listed string) bool {
		if value == listed {
			return true
		}
		if strings.Index(listed, "@") > 0 && !strings.ContainsAny(listed, ":/") {
			want, _ := destination.ParseAddress(listed)
			got, ok := destination.ParseAddress(value)
			return ok && got == want
		}
		host := destination.WebHost(value)
		return host != "" && host == destination.Lower(listed)
	})
}
