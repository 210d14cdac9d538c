// Package flow decides whether a call may go ahead, from where earlier data came from.
//
// It never looks at what the data says, so rewording cannot change a decision.
// It is pure: no clock, file, network or scanner.
package flow

import (
	"errors"
	"slices"
	"strings"
)

// Separator joins a server's name to the name of one of its tools.
const Separator = "__"

// A Class is the kind of harm that a tool can do when an attacker steers it.
type Class string

// The classes. Every one but None is a sink.
const (
	None            Class = "none"
	PaymentTransfer Class = "payment_transfer"
	ExternalSend    Class = "external_send"
	DataEgress      Class = "data_egress"
)

// Sinks lists the sink classes. A name that fits several gets the earliest.
func Sinks() []Class { return []Class{PaymentTransfer, ExternalSend, DataEgress} }

// IsSink reports whether c is one of [Sinks].
func (c Class) IsSink() bool { return slices.Contains(Sinks(), c) }

// A Tool is named as its own server names it.
type Tool struct{ Server, Name string }

// String returns the name that the client sees.
func (t Tool) String() string { return t.Server + Separator + t.Name }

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

func (p Pattern) split() (text string, anyBefore, anyAfter bool) {
	text, anyBefore = strings.CutPrefix(strings.ToLower(string(p)), "*")
	text, anyAfter = strings.CutSuffix(text, "*")
	return text, anyBefore, anyAfter
}

// Matches tries the tool's bare name and its namespaced one.
func (p Pattern) Matches(tool Tool) bool {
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

// A Rule gives the tools that match a pattern their class.
type Rule struct {
	// Pattern is empty in the rule that Classify makes from a tool's name.
	Pattern Pattern `toml:"pattern"`
	Class   Class   `toml:"class"`
	// DestinationFields are the arguments that say where the tool sends its data.
	DestinationFields []string `toml:"destination_fields"`
	// TrustedDestinations may be sent to even after taint.
	TrustedDestinations []string `toml:"trusted_destinations"`
}

// Classify returns the first of the operator's rules that matches, or else a rule
// with the class that the tool's name suggests. A tool's annotations play no part,
// since the server writes them.
func Classify(rules []Rule, tool Tool) Rule {
	for _, rule := range rules {
		if rule.Pattern.Matches(tool) {
			return rule
		}
	}
	return Rule{Class: builtinClass(tool)}
}
