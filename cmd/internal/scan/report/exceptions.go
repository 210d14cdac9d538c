package report

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

type jsonException struct {
	Kind ratchet.Kind `json:"kind"`
	// Rule is empty for an exception to every rule.
	Rule    finding.Selector `json:"rule"`
	Target  string           `json:"target"`
	Path    string           `json:"path"`
	Line    int              `json:"line"`
	Reason  string           `json:"reason"`
	Owner   string           `json:"owner"`
	Expires string           `json:"expires"`
	Commit  string           `json:"commit,omitempty"`
	Count   int              `json:"count,omitempty"`
}

func jsonExceptions(exceptions []ratchet.Exception) []jsonException {
	list := make([]jsonException, len(exceptions))
	for i, e := range exceptions {
		list[i] = jsonException{e.Kind, e.Rule, e.Target, e.Path, e.Start.Line, e.Reason, e.Owner, e.Expires, e.Commit, e.Count}
	}
	return list
}

// Exceptions renders a repository's exceptions as Text or JSON.
func Exceptions(format Format, exceptions []ratchet.Exception, secrets scanners.Secrets) ([]byte, error) {
	exceptions = redactExceptions(scanners.NewRedactor(secrets), exceptions)
	if format == JSON {
		return Encode(struct {
			Version    int             `json:"version"`
			Exceptions []jsonException `json:"exceptions"`
		}{jsonVersion, jsonExceptions(exceptions)})
	}
	var out bytes.Buffer
	for _, e := range exceptions {
		fmt.Fprintln(&out, exceptionLine(e))
	}
	fmt.Fprintf(&out, "%s.\n", Count(len(exceptions), "exception"))
	return out.Bytes(), nil
}

// exceptionLine starts with the kind, since a line that starts with a path could be a workflow command.
func exceptionLine(e ratchet.Exception) string {
	line := fmt.Sprintf("%s at %s:%d: %s", e.Kind, e.Path, e.Start.Line, subject(e))
	if e.Kind != ratchet.Setting {
		line += ": " + cmp.Or(e.Reason, "(no reason)")
	}
	var terms list
	terms.add(e.Count-1, Count(e.Count, "finding"))
	terms.add(len(e.Commit), "commit "+e.Commit)
	terms.add(len(e.Owner), "owner "+e.Owner)
	terms.add(len(e.Expires), "expires "+e.Expires)
	if len(terms) > 0 {
		line += " (" + terms.String() + ")"
	}
	return display.Line(line)
}

// subject says what an exception lets through.
func subject(e ratchet.Exception) string {
	rule := cmp.Or(string(e.Rule), "every rule")
	switch {
	case e.Target == e.Path:
		return rule
	case e.Kind == ratchet.Setting || e.Kind == ratchet.Gitleaks:
		return e.Target
	default:
		return rule + " in " + e.Target
	}
}
