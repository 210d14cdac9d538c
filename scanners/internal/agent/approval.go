package agent

import (
	_ "embed"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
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
	switch c.Name {
	case "claude", "codex", "gemini", "qwen", "copilot", "q", "kiro-cli":
	default:
		return false
	}
	for i, arg := range c.Args {
		switch arg.Text[strings.IndexByte(arg.Text, '=')+1:] {
		case "--dangerously-skip-permissions", "--dangerously-bypass-approvals-and-sandbox", "--yolo", "--allow-all", "--allow-all-tools",
			"--trust-all-tools", "bypassPermissions", "danger-full-access":
			return true
		case "yolo":
			if arg.Text != "yolo" || i > 0 && c.Args[i-1].Text == "--approval-mode" {
				return true
			}
		}
	}
	return false
}
