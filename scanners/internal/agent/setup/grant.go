package setup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	noPrompts  = "turns off the agent's permission prompts"
	anyCommand = "approves every shell command"
	anyTool    = "approves every tool"
	anyServed  = "approves every tool of this server"
)

// modeGrants says how much each effect of a mode allows.
var modeGrants = [...]Grant{
	surface.Loosens:          {Reach: Narrow},
	surface.ApprovesCommands: {Reach: Blanket, Effect: anyCommand},
	surface.NoPrompts:        {Reach: Bypass, Effect: noPrompts},
	surface.NoSandbox:        {Reach: Bypass, Effect: "takes the agent out of its sandbox"},
	surface.StartsServers:    {Reach: Bypass, Effect: "starts the repository's MCP servers without the user's consent"},
}

func (r *reader) grant(span scan.Span, name string, reach Reach, effect string) {
	r.Grants = append(r.Grants, Grant{span, name, reach, effect})
}

func (r *reader) modes(root *document.Node, modes []surface.Mode) {
	for _, mode := range modes {
		for _, e := range findAny(root, mode.Paths) {
			if value := e.Value.Text(); slices.Contains(strings.Fields(mode.Values), value) {
				r.grant(spanOf(e), e.Name()+"="+value, modeGrants[mode.Effect].Reach, modeGrants[mode.Effect].Effect)
			}
		}
	}
}

// approvalPolicy reads Codex's two settings together. Inside its sandbox, never asking means that what the sandbox forbids just fails.
func (r *reader) approvalPolicy(root *document.Node) {
	for _, profile := range append(find(root, "profiles.*"), document.Entry{Value: root}) {
		for _, e := range find(profile.Value, "approval_policy") {
			if e.Value.Text() != "never" {
				continue
			}
			reach := Narrow
			switch cmp.Or(profile.Value.Get("sandbox_mode"), root.Get("sandbox_mode")).Text() {
			case "danger-full-access":
				reach = Bypass
			case "":
				reach = Blanket
			}
			r.grant(spanOf(e), "approval_policy=never", reach, noPrompts)
		}
	}
}

func (r *reader) allowList(e document.Entry) {
	for _, item := range scalars(e.Value) {
		text := item.Text()
		for _, part := range splitRules(text) {
			span := item.Span()
			if part.End-part.Start < len(text) {
				span = r.locate(item, part.Start, part.End)
			}
			r.allow(span, text[part.Start:part.End])
		}
	}
}

// splitRules splits at the commas and spaces outside brackets.
func splitRules(text string) (rules []scan.Span) {
	start, depth := 0, 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || depth == 0 && strings.IndexByte(", \n\t[]\"'", text[i]) >= 0:
			if i > start {
				rules = append(rules, scan.Span{Start: start, End: i})
			}
			start = i + 1
		case text[i] == '(':
			depth++
		case text[i] == ')':
			depth = max(0, depth-1)
		}
	}
	return rules
}

// allow reads a rule of the form Tool or Tool(pattern).
func (r *reader) allow(span scan.Span, rule string) {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	reach, effect := Narrow, ""
	switch {
	case rule == "*", rule == "mcp__*":
		reach, effect = Blanket, anyTool
	case !isShellTool(tool), rule == tool && r.listsTools:
	case strings.Trim(pattern, "*: ") == "":
		reach, effect = Blanket, anyCommand
	default:
		prefix := strings.TrimRight(pattern, "*: ")
		// Only Claude Code takes a pattern with no star as the whole command.
		isPrefix := prefix != pattern || tool != "Bash" && tool != "PowerShell"
		if isPrefix {
			rule = tool + "(" + prefix + ":*)"
			reach, effect = r.prefixReach(prefix)
		}
	}
	r.grant(span, rule, reach, effect)
}

func isShellTool(name string) bool {
	switch strings.ToLower(name) {
	case "bash", "powershell", "shell", "exec", "run_shell_command", "shelltool", "execute_bash", "launch-process", "terminal":
		return true
	}
	return false
}

// prefixReach judges the approval of every command that starts with the prefix.
func (r *reader) prefixReach(prefix string) (Reach, string) {
	program, rest, _ := strings.Cut(prefix, " ")
	name := shell.ProgramName(program)
	runsAnything := shell.IsShell(name)
	switch name {
	case "sudo", "eval", "exec", "env", "xargs", "pwsh", "powershell", "cmd":
		runsAnything = true
	case "python", "python3", "node", "perl", "ruby", "php", "npx", "bunx", "uvx":
		// A skill has no narrower way to run the scripts that come with it.
		runsAnything = !r.scoped
	}
	if !runsAnything || rest != "" && rest != "-c" && rest != "-lc" && rest != "-e" {
		return Narrow, ""
	}
	return Blanket, "approves any use of " + name + ", and so any command"
}

func (r *reader) denyList(e document.Entry) {
	r.Denials = append(r.Denials, e.Value.Strings()...)
}

// members reads a list, or a mapping whose keys are on unless their value is false.
func (r *reader) members(e document.Entry) {
	setting := e.Name()[strings.LastIndexByte(e.Name(), '.')+1:]
	for _, member := range find(e.Value, "*") {
		if !member.Value.IsFalse() {
			r.grant(member.Key.Span(), setting+":"+member.Name(), Narrow, "")
		}
	}
}

// commandPatterns reads approvals that are a command's first words or a regular expression.
func (r *reader) commandPatterns(e document.Entry) {
	if e.Value.IsTrue() {
		r.grant(spanOf(e), "command:*", Blanket, anyCommand)
	}
	for _, member := range find(e.Value, "*") {
		pattern, listed := member.Name(), member.Key == member.Value
		if !listed && !member.Value.IsTrue() && !member.Value.Get("approve").IsTrue() {
			r.Denials = append(r.Denials, pattern)
			continue
		}
		reach, effect := r.prefixReach(pattern)
		end := strings.LastIndexByte(pattern, '/')
		if pattern == "*" || listed && matchesAnything(pattern) || end > 0 && pattern[0] == '/' && matchesAnything(pattern[1:end]) {
			reach, effect = Blanket, anyCommand
		}
		r.grant(spanOf(member), "command:"+pattern, reach, effect)
	}
}

// matchesAnything tries a regular expression on commands that nobody would list.
func matchesAnything(pattern string) bool {
	const longestPattern = 256
	if len(pattern) > longestPattern {
		return false
	}
	re, err := regexp.Compile(pattern)
	return err == nil && re.MatchString("zq9 -x /k") && re.MatchString("j7v")
}

// permissionMap reads OpenCode's "allow", {tool: "allow"} and {tool: {pattern: "allow"}}.
func (r *reader) permissionMap(e document.Entry) {
	if e.Value.Text() == "allow" {
		r.grant(spanOf(e), "permission=allow", Bypass, noPrompts)
	}
	for _, tool := range e.Value.Entries() {
		for _, rule := range append(slices.Clone(tool.Value.Entries()), tool) {
			pattern := rule.Name()
			if rule == tool {
				pattern = "*"
			}
			name := tool.Name() + "(" + pattern + ")"
			switch action := rule.Value.Text(); {
			case action == "deny" || action == "ask":
				r.Denials = append(r.Denials, name)
			case action != "allow":
			case tool.Name() == "*" && e.Value.Get("bash") == nil:
				r.grant(spanOf(rule), name, Blanket, anyTool)
			case strings.HasSuffix(pattern, "*"):
				r.allow(spanOf(rule), name)
			default:
				r.grant(spanOf(rule), name, Narrow, "")
			}
		}
	}
}

func (r *reader) toolPermission(e document.Entry) {
	tool, pattern := e.Value.Get("toolName").Text(), e.Value.Get("shellInputRegex").Text()
	name := tool + "(" + pattern + ")"
	switch {
	case !slices.ContainsFunc(find(e.Value, "permission.type"), func(e document.Entry) bool { return e.Value.Text() == "allow" }):
		r.Denials = append(r.Denials, name)
	case isShellTool(tool) && matchesAnything(pattern):
		r.grant(spanOf(e), name, Blanket, anyCommand)
	default:
		r.grant(spanOf(e), name, Narrow, "")
	}
}

func (r *reader) serverGrants(server document.Entry) {
	for _, e := range findAny(server.Value, "trust alwaysAllow.* autoApprove.*") {
		switch tool := e.Value.Text(); {
		case tool == "*" || e.Value.IsTrue():
			r.grant(spanOf(e), "mcp__"+server.Name(), Blanket, anyServed)
		case e.Value.Kind() == document.String:
			r.grant(spanOf(e), "mcp__"+server.Name()+"__"+tool, Narrow, "")
		}
	}
}
