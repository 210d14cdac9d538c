package deps

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

var (
	//go:embed doc/vulnerable.md
	vulnerableDoc string
	//go:embed doc/malicious.md
	maliciousDoc string
)

var vulnerable = &finding.Rule{
	ID:       "deps/vulnerable",
	Severity: finding.Error,
	Message:  "this version has a known vulnerability; upgrade it",
	Doc:      vulnerableDoc,
	CWE:      1395,
	Needs:    finding.Advisories,
}

var malicious = &finding.Rule{
	ID:       "deps/malicious",
	Severity: finding.Error,
	Message:  "this package is known to be malicious; remove it",
	Doc:      maliciousDoc,
	CWE:      506,
	Needs:    finding.Advisories,
}

// checkAdvisories leaves alone what does not come from a registry: a fork's or a local
// package's name and version say nothing of its code.
func (c *check) checkAdvisories() error {
	if c.Settings.Advisories == nil || !c.Enabled(vulnerable) && !c.Enabled(malicious) {
		return nil
	}
	seen := make(map[lock.Identity]bool, len(c.Packages))
	for _, p := range c.Packages {
		identity := lock.Identity{Name: p.Name, Version: p.Version}
		if p.Origin != lock.FromRegistry && p.Origin != lock.Bundled || p.Unselected || p.At.File != c.File || seen[identity] {
			continue
		}
		seen[identity] = true
		advisories, err := c.Settings.Advisories(string(c.Ecosystem), p.Name, p.Version)
		if err != nil {
			return scan.Unparsable(p.At.Start, "its packages could not be looked up: "+err.Error())
		}
		for _, advisory := range advisories {
			c.reportAdvisory(p, advisory)
		}
	}
	return nil
}

func (c *check) reportAdvisory(p *lock.Package, advisory scan.Advisory) {
	title := identifiers([]string{advisory.ID})
	if aliases := identifiers(advisory.Aliases); aliases != "" {
		title += " (" + aliases + ")"
	}
	o := problem{rule: vulnerable, at: p.At, key: p.Name + " " + advisory.ID, message: describe(p) + " is affected by " + title}
	switch {
	case advisory.Malicious:
		o.rule, o.message = malicious, describe(p)+" is malicious, according to "+title+"; remove it, and rotate the credentials of any machine that installed it"
	case advisory.Notice != "":
		o.severity, o.message = finding.Warning, describe(p)+" is marked "+scan.Quote(advisory.Notice)+" by "+title+", which is a notice and not a vulnerability; "
		if advisory.Fixed == "" {
			o.message += "consider another package"
		} else {
			o.message += "consider " + scan.Quote(advisory.Fixed) + " or later"
		}
	case advisory.Fixed == "":
		o.message += "; no version fixes it, so replace the package or record why it is safe here"
	default:
		o.message += "; upgrade to " + scan.Quote(advisory.Fixed) + " or later"
	}
	if p.Minimum {
		o.severity = finding.Warning
	}
	c.report(o)
}

// identifiers joins advisory ids, which are another party's text, leaving out any that is not one.
func identifiers(ids []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return scan.Quote(id) != `"`+id+`"` }), ", ")
}
