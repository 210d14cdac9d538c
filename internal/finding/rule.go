// Package finding holds the data that pawl's scanners, ratchet and reports share.
// It imports nothing else of pawl.
package finding

import "strings"

// Severity says how sure the harm is. The zero value is no severity.
type Severity uint8

// The severities, mildest first.
const (
	Warning Severity = iota + 1
	Error
)

// String returns "warning" or "error", and "off" for the zero value.
func (s Severity) String() string {
	switch s {
	case Warning:
		return "warning"
	case Error:
		return "error"
	default:
		return "off"
	}
}

// Family is the part of a rule id before the slash.
type Family string

// The rule families.
const (
	Code     Family = "code"
	Unicode  Family = "unicode"
	Secret   Family = "secret"
	Inject   Family = "inject"
	Agent    Family = "agent"
	Workflow Family = "workflow"
	Deps     Family = "deps"
	Ratchet  Family = "ratchet"
	Scan     Family = "scan"
)

// RuleID is "family/name". An id is never reused.
type RuleID string

// Family returns the family that the rule belongs to.
func (id RuleID) Family() Family {
	family, _, _ := strings.Cut(string(id), "/")
	return Family(family)
}

// Selector names one rule by its id, or a whole family.
type Selector string

// Selects reports whether the selector names the rule or its family.
func (s Selector) Selects(id RuleID) bool {
	return RuleID(s) == id || Family(s) == id.Family()
}

// Rule describes one kind of finding.
type Rule struct {
	ID       RuleID
	Severity Severity
	// Message is "what is wrong; what to do", for findings that say nothing more exact.
	Message string
	// Doc is the rule's page, in Markdown. Its first paragraph is a one-sentence summary.
	Doc string
	// CWE is the number of the weakness, or 0.
	CWE int
	// Pedantic rules give advice with no path to harm, and run only on request.
	Pedantic bool
	// Needs is what the rule cannot run without, beyond the files.
	Needs Input
}

// Input is something that only some scans have. Its value is the flag that supplies it.
type Input string

// The inputs.
const (
	// BaseTree is the tree before a change.
	BaseTree Input = "--base"
	// Advisories is a database of known vulnerabilities.
	Advisories Input = "--osv-db"
	// InstalledPackages are the node_modules folders.
	InstalledPackages Input = "--installed"
	// Registries are the package registries, over the network.
	Registries Input = "--check-packages"
)

// Summary returns the first paragraph of the rule's page on one line.
func (r *Rule) Summary() string {
	first, _, _ := strings.Cut(strings.ReplaceAll(r.Doc, "\r\n", "\n"), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}
