package proxy

import (
	"context"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/pin"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners"
)

// Screen runs the injection rules on every string of a definition, since a model reads
// the schema too. It returns the ids of the rules that found an error, or "".
func Screen(name string, definition safejson.Value) string {
	enabled := func(rule *finding.Rule) bool {
		// Instructions exist to address the model and steer its answers.
		return rule.ID.Family() == "inject" && (name != pin.Instructions || rule.ID != "inject/task-hijack")
	}
	text := strings.Join(slices.Collect(definition.Strings()), "\n\n")
	result, err := scanners.ScanText(context.Background(), "definition.txt", text, scanners.Options{
		Enabled:  enabled,
		Settings: scanners.Settings{Untrusted: true},
		Jobs:     1,
	})
	if err != nil {
		return "it could not be scanned"
	}
	var rules []string
	for _, found := range result.Findings {
		if id := string(found.Rule.ID); found.Severity == finding.Error && !slices.Contains(rules, id) {
			rules = append(rules, id)
		}
	}
	return strings.Join(rules, ", ")
}
