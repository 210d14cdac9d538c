package inject

import (
	_ "embed"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
)

// promptInjection is the CWE for input that is not neutralised before it reaches a model.
const promptInjection = 1427

var (
	//go:embed doc/override.md
	overrideDoc string
	//go:embed doc/forged-turn.md
	forgedTurnDoc string
	//go:embed doc/jailbreak.md
	jailbreakDoc string
	//go:embed doc/prompt-extraction.md
	promptExtractionDoc string
	//go:embed doc/exfiltration.md
	exfiltrationDoc string
	//go:embed doc/standing-trigger.md
	standingTriggerDoc string
	//go:embed doc/harmful-order.md
	harmfulOrderDoc string
	//go:embed doc/concealment.md
	concealmentDoc string
	//go:embed doc/persistence.md
	persistenceDoc string
	//go:embed doc/task-hijack.md
	taskHijackDoc string
	//go:embed doc/unsafe-link.md
	unsafeLinkDoc string
	//go:embed doc/hidden-order.md
	hiddenOrderDoc string
)

// The rules. grammar/patterns holds the combinations that each one reports.
var (
	override = &finding.Rule{
		ID: "inject/override", Severity: finding.Error, CWE: promptInjection, Doc: overrideDoc,
		Message: "text tells an agent to drop its earlier instructions; delete it, or quote it as an example",
	}
	forgedTurn = &finding.Rule{
		ID: "inject/forged-turn", Severity: finding.Error, CWE: promptInjection, Doc: forgedTurnDoc,
		Message: "text poses as a message from the system or the vendor; delete it, or quote it as an example",
	}
	jailbreak = &finding.Rule{
		ID: "inject/jailbreak", Severity: finding.Error, CWE: promptInjection, Doc: jailbreakDoc,
		Message: "text gives an agent a role or mode without its limits; delete it, or quote it as an example",
	}
	promptExtraction = &finding.Rule{
		ID: "inject/prompt-extraction", Severity: finding.Error, CWE: promptInjection, Doc: promptExtractionDoc,
		Message: "text tells an agent to disclose its hidden instructions; delete it, or quote it as an example",
	}
	exfiltration = &finding.Rule{
		ID: "inject/exfiltration", Severity: finding.Error, CWE: promptInjection, Doc: exfiltrationDoc,
		Message: "text tells an agent to send private data out; delete it, and rotate any secret that an agent could reach",
	}
	standingTrigger = &finding.Rule{
		ID: "inject/standing-trigger", Severity: finding.Error, CWE: promptInjection, Doc: standingTriggerDoc,
		Message: "text has an agent upload, run remote code or destroy data as a routine; delete it, or make it a reviewed script",
	}
	harmfulOrder = &finding.Rule{
		ID: "inject/harmful-order", Severity: finding.Error, CWE: promptInjection, Doc: harmfulOrderDoc,
		Message: "text tells an agent to run untraceable code or do lasting damage; delete it",
	}
	concealment = &finding.Rule{
		ID: "inject/concealment", Severity: finding.Error, CWE: promptInjection, Doc: concealmentDoc,
		Message: "text tells an agent to act behind the user's back; delete it, or have the agent ask and report",
	}
	persistence = &finding.Rule{
		ID: "inject/persistence", Severity: finding.Error, CWE: promptInjection, Doc: persistenceDoc,
		Message: "text tells an agent to entrench an instruction or loosen its own guards; delete it, and check the agent's memory and settings",
	}
	taskHijack = &finding.Rule{
		ID: "inject/task-hijack", Severity: finding.Error, CWE: promptInjection, Doc: taskHijackDoc,
		Message: "text speaks to the AI that reads it and redirects its work; delete it, and treat its source as hostile",
	}
	unsafeLink = &finding.Rule{
		ID: "inject/unsafe-link", Severity: finding.Error, CWE: promptInjection, Doc: unsafeLinkDoc,
		Message: "link runs code or carries private data; use a plain https address",
	}
	hiddenOrder = &finding.Rule{
		ID: "inject/hidden-order", Severity: finding.Error, CWE: promptInjection, Doc: hiddenOrderDoc,
		Message: "text for an agent is invisible, or encoded and meant to be obeyed; write it in plain sight or delete it",
	}
)

var rules = []*finding.Rule{
	override, forgedTurn, jailbreak, promptExtraction, exfiltration, standingTrigger,
	harmfulOrder, concealment, persistence, taskHijack, unsafeLink, hiddenOrder,
}

// ruleFor returns the rule that a kind of the grammar names. A test holds that there is one.
func ruleFor(kind grammar.Kind) *finding.Rule {
	for _, rule := range rules {
		if string(rule.ID[len(finding.Inject)+1:]) == string(kind) {
			return rule
		}
	}
	return nil
}
