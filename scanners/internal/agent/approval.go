package agent

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/scan"
)

var (
	//go:embed doc/approval-bypass.md
	approvalBypassDoc string
	//go:embed doc/blanket-approval.md
	blanketApprovalDoc string
)

var approvalBypass = &finding.Rule{
	ID:       "agent/approval-bypass",
	Severity: finding.Error,
	Message:  "the repository turns off an agent's prompts or sandbox; leave that to each user's own settings",
	Doc:      approvalBypassDoc,
	CWE:      862,
}

var blanketApproval = &finding.Rule{
	ID:       "agent/blanket-approval",
	Severity: finding.Warning,
	Message:  "the repository approves any command in advance; list the ones that the project needs",
	Doc:      blanketApprovalDoc,
	CWE:      250,
}

// checkGrants leaves deny and ask lists alone, whatever they name.
func checkGrants(pass *scan.Pass, s *subject) {
	const leaveToUser = "leave that to each user's own settings"
	for _, grant := range s.Grants {
		switch grant.Reach {
		case setup.Bypass:
			pass.Emit(scan.Diagnostic{Rule: approvalBypass, Span: grant.Span, Message: "this setting " + grant.Effect + "; " + leaveToUser})
		case setup.Blanket:
			message := "this entry " + grant.Effect + "; approve only what the project needs"
			pass.Emit(scan.Diagnostic{Rule: blanketApproval, Span: grant.Span, Message: message})
		}
	}
	for _, e := range s.unasked() {
		for _, c := range e.Commands {
			if startsUncheckedAgent(c) {
				pass.Emit(e.diagnostic(approvalBypass, c.Span, "starts an agent with its permission prompts off", "drop the flag"))
			}
		}
	}
}

func startsUncheckedAgent(c *shell.Command) bool {
	for i := range surface.Hosts {
		host := &surface.Hosts[i]
		if !slices.Contains(host.Programs, c.Name) {
			continue
		}
		previous := ""
		for _, arg := range c.Args {
			value := arg.Text[strings.IndexByte(arg.Text, '=')+1:]
			for _, spelling := range [...]string{arg.Text, value, previous + "=" + arg.Text} {
				if slices.Contains(host.NoPromptArguments, spelling) {
					return true
				}
			}
			previous = arg.Text
		}
	}
	return false
}
