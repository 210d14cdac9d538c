package engine

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/incomplete.md
var incompleteDoc string

// Incomplete reports what could not be checked. It is on in every scan.
var Incomplete = &finding.Rule{
	ID:       "scan/incomplete",
	Severity: finding.Error,
	Message:  "this file was not checked; fix it, or ignore it with a reason",
	Doc:      incompleteDoc,
}

// unreadable is the diagnostic for a file whose bytes could not be had.
func unreadable(err error) scan.Diagnostic {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The full path differs between checkouts.
	}
	return incomplete(0, fmt.Sprintf("this file could not be read: %v", err))
}

func tooLarge(size int64, scanner *scan.Scanner) error {
	return fmt.Errorf("its %d bytes are over the limit of %d", size, scanner.MaxSize)
}

// failed returns the diagnostic for a scanner's error, which matters if it kept a rule that is on from running.
func (p *plan) failed(scanner *scan.Scanner, err error) (problem scan.Diagnostic, matters bool) {
	level := p.levelOf(skippedBy(err, scanner.Rules))
	if level == 0 {
		return problem, false
	}
	offset := 0
	if parseErr, ok := errors.AsType[*scan.ParseError](err); ok {
		offset = parseErr.Offset
		if parseErr.Minor {
			level = min(level, finding.Warning)
		}
	}
	problem = incomplete(offset, fmt.Sprintf("the %s scanner could not check this file: %v", scanner.Name, err))
	problem.Severity = level
	return problem, true
}

// skippedBy returns the rules that err kept from running, which are all unless it says otherwise.
func skippedBy(err error, all []*finding.Rule) (rules []*finding.Rule) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			rules = append(rules, skippedBy(part, all)...)
		}
	} else if skipped, ok := errors.AsType[*scan.SkippedRulesError](err); ok {
		rules = skipped.Rules
	} else if err != nil {
		rules = all
	}
	return rules
}

func (p *plan) rulesOf(scanners set) (rules []*finding.Rule) {
	for i := range scanners.each {
		rules = append(rules, p.Scanners[i].Rules...)
	}
	return rules
}

// levelOf returns the severity of the most severe of the rules that are on, or zero.
func (p *plan) levelOf(rules []*finding.Rule) (level finding.Severity) {
	for _, rule := range rules {
		switch {
		case !p.Enabled(rule):
		case p.Level != nil:
			level = max(level, p.Level(rule))
		default:
			level = max(level, rule.Severity)
		}
	}
	return level
}

func incomplete(offset int, what string) scan.Diagnostic {
	// The first "; " of a message is where its advice starts.
	what = strings.NewReplacer("; ", ", ", "\n", ", ").Replace(what)
	return scan.Diagnostic{
		Rule:    Incomplete,
		Span:    scan.Span{Start: offset, End: offset},
		Message: what + "; fix it, or ignore it with a reason",
	}
}
