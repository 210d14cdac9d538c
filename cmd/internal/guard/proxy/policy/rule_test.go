package policy

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
)

func TestFirstMatchingRuleDecides(t *testing.T) {
	rules := []Rule{
		{Pattern: "mail__send_draft", Class: effect.None},
		{Pattern: "web__*", Class: effect.DataEgress},
		{Pattern: "*_order", Class: effect.None},
		{Pattern: "*Query*", Class: effect.ExternalSend},
		{Pattern: "fetch", Class: effect.PaymentTransfer},
	}
	for name, want := range map[string]effect.Class{
		"mail send_draft": effect.None, "other send_draft": "", "web fetch": effect.DataEgress, "other fetch": effect.PaymentTransfer,
		"other fetch_all": "", "shop place_order": effect.None, "db run_query_fast": effect.ExternalSend,
	} {
		server, tool, _ := strings.Cut(name, " ")
		if got := RuleFor(rules, effect.Tool{Server: server, Name: tool}).Class; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestPatternValidate(t *testing.T) {
	for pattern, valid := range map[Pattern]bool{"a": true, "*": true, "*a*": true, "": false, "a*b": false, "a?": false} {
		if err := pattern.Validate(); (err == nil) != valid {
			t.Errorf("Validate(%q) = %v", pattern, err)
		}
	}
}
