package workflow

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const (
	readOnly    = "permissions: {contents: read}\n"
	labelsOnly  = "permissions: {issues: write}\n"
	commentEnv  = "env: {TEXT: '${{ github.event.comment.body }}'}\n"
	openToAll   = "    allowed_non_write_users: '*'\n    github_token: ${{ github.token }}\n"
	claude      = "- uses: «anthropics/claude-code-action@PIN»\n  with:\n"
	claudeShell = "- uses: «anthropics/claude-code-base-action@PIN»\n  with:\n    claude_args: --allowedTools Bash\n"
	obeyComment = claudeShell + "    prompt: ${{ github.event.comment.body }}\n"
	codex       = "- uses: «openai/codex-action@PIN»\n  with:\n    prompt: ${{ github.event.issue.body }}\n"
	gemini      = "- uses: «google-github-actions/run-gemini-cli@PIN»\n  with:\n"
	checkAccess = `
- id: check
  uses: actions/github-script@v7
  with:
    script: |
      const { data } = await github.rest.repos.getCollaboratorPermissionLevel({ ...context.repo, username: context.actor })
      core.setOutput('ok', data.permission === 'admin')
`
	shellDispatch = `
- id: pick
  env: {TEXT: "${{ github.event.comment.body }}"}
  run: |
    task=label
    if [[ $GITHUB_EVENT_NAME == issues ]]; then
      task=triage
    elif [ "$TEXT" = /fix ]; then
      task=fix
    fi
    echo "task=$task" >> "$GITHUB_OUTPUT"
`
	scriptDispatch = `
- id: pick
  uses: actions/github-script@v7
  env: {KIND: "${{ github.event_name }}.${{ github.event.action }}"}
  with:
    script: |
      if (['issues.opened', 'issues.reopened'].includes(process.env.KIND)) {
        core.setOutput('task', 'triage')
      } else if (context.payload.comment.body === '/fix') {
        core.setOutput('task', 'fix')
      } else {
        core.setOutput('task', 'label')
      }
`
	obeyIfAsked = claudeShell + "    prompt: ${{ github.event.issue.body }}\n  if: steps.pick.outputs.task == 'fix'"
)

func TestAgentFlow(t *testing.T) {
	const comment = "issue_comment"
	expect(t, agentFlow, finding.Error, []example{
		{name: "by expression", on: comment, job: readOnly, steps: obeyComment},
		{name: "by variable", on: comment, job: commentEnv, steps: gemini + "    prompt: Answer $TEXT"},
		{name: "by file", on: comment, job: commentEnv, steps: "- run: echo \"$TEXT\" > ask.md\n" + claudeShell + "    prompt_file: ./ask.md"},
		{name: "by number", on: "issues", steps: claudeShell + "    prompt: Fix issue ${{ github.event.issue.number }}"},
		{name: "by its own search", on: "issues", steps: claudeShell + "    prompt: Use gh issue list to find duplicates"},
		{name: "by description", on: "issues", steps: claudeShell + "    prompt: Read the new issue and fix it"},
		{name: "by checkout", on: "pull_request_target", steps: unmarked(checkOutHead) + claudeShell + "    prompt: Review the code"},
		{name: "by mention", on: comment, steps: claude + openToAll},
		{name: "every bot", on: comment, steps: claude + "    allowed_bots: '*'"},
		{name: "allow list that names the outsider", on: "issues", steps: codex + "    allow-users: ${{ github.event.issue.user.login }}"},
		{name: "listed commands and a write token", on: "issues", job: labelsOnly,
			steps: claude + openToAll + "    prompt: ${{ github.event.issue.title }}\n    claude_args: --allowed-tools 'Bash(gh issue edit:*)'"},
		{name: "edits and secrets", on: comment, job: readOnly + "env: {NPM_TOKEN: '${{ secrets.NPM }}'}",
			steps: "- run: «claude -p \"$T\" --allowedTools Edit»\n  env: {T: '${{ github.event.comment.body }}'}"},
		{name: "inference with tools", on: "issues", job: labelsOnly,
			steps: "- uses: «actions/ai-inference@v1»\n  with: {enable-github-mcp: true, prompt: '${{ github.event.issue.body }}'}"},
		{name: "commands", on: comment, job: readOnly + commentEnv, steps: `
- run: «claude --dangerously-skip-permissions -p "Do $TEXT"»
- run: echo "$TEXT" | «npx -y @google/gemini-cli@1.0.0 --yolo»
- run: «codex exec --sandbox danger-full-access "$TEXT"»
- run: gh issue view 1 | «timeout 60 copilot --allow-all-tools»`},
		{name: "one agent's answer to another", on: "issues", job: readOnly, steps: `
- id: a
  uses: actions/ai-inference@v1
  with: {prompt: "${{ github.event.issue.body }}"}
` + claudeShell + "    prompt: ${{ steps.a.outputs.response }}"},
		{name: "gate undone by or", on: comment, job: "if: github.event.comment.author_association == 'OWNER' || contains(github.event.comment.body, '/go')", steps: obeyComment},
		{name: "gate on the wrong person", on: comment, job: "if: github.event.issue.author_association == 'OWNER'", steps: obeyComment},
		{name: "gate that admits contributors", on: comment, job: "if: github.event.comment.author_association != 'NONE'", steps: obeyComment},
		{name: "gate undone by always", on: comment, job: "needs: gate\nif: always()", steps: obeyComment,
			jobs: "gate: {if: github.event.comment.author_association == 'OWNER'}"},
		{name: "gate on one event of two", on: "[issues, issue_comment]", job: "if: github.event_name == 'issue_comment' || github.actor == 'owner'", steps: obeyComment},
		{name: "dispatched by text in the shell", on: comment, steps: shellDispatch + obeyIfAsked},
		{name: "dispatched by text in JavaScript", on: comment, steps: scriptDispatch + obeyIfAsked},
		{name: "token in the agent's own variables", on: "issues", job: labelsOnly, steps: `
- uses: «anthropics/claude-code-base-action@PIN»
  with:
    prompt: Triage ${{ github.event.issue.number }}
    allowed_tools: mcp__github__update_issue
    claude_env: "GH_TOKEN: ${{ github.token }}"`},
		{name: "check whose answer is ignored", on: comment, steps: checkAccess + obeyComment},
	})
	expect(t, agentFlow, finding.Warning, []example{
		{name: "sandbox with nothing to take", on: "issues", job: readOnly, steps: codex + "    allow-users: '*'"},
		{name: "token without tools", on: "issues", job: labelsOnly, steps: claude + openToAll + "    prompt: /triage ${{ github.event.issue.number }}"},
		{name: "environment", on: comment, job: "environment: agents", steps: obeyComment},
	})
}

func TestAgentsOutOfReach(t *testing.T) {
	const comment = "issue_comment"
	obey := unmarked(obeyComment)
	expectQuiet(t, []example{
		{name: "association", on: comment, job: `if: contains(fromJSON('["OWNER", "MEMBER"]'), github.event.comment.author_association)`, steps: obey},
		{name: "association in a string", on: comment, job: `if: contains('OWNER MEMBER', github.event.comment.author_association)`, steps: obey},
		{name: "owner", on: comment, job: "if: github.actor == github.repository_owner", steps: obey},
		{name: "list of logins", on: comment, job: "if: contains(fromJSON(vars.TEAM), github.event.comment.user.login)", steps: obey},
		{name: "needed job", on: comment, job: "needs: [between]", steps: obey,
			jobs: "between: {needs: gate}\ngate: {if: github.event.comment.author_association == 'OWNER'}"},
		{name: "needed job's output", on: comment, job: "needs: gate\nif: needs.gate.outputs.ok == 'true'", steps: obey,
			jobs: "gate:\n  outputs: {ok: '${{ steps.check.outputs.ok }}'}\n  steps:\n" + indent(checkAccess, 4)},
		{name: "step that fails", on: comment, steps: "- if: github.event.comment.author_association != 'OWNER'\n  run: echo no; exit 1\n" + obey},
		{name: "script that checks", on: comment, steps: `
- run: |
    level=$(gh api "repos/$GITHUB_REPOSITORY/collaborators/$GITHUB_ACTOR/permission" -q .permission)
    [ "$level" = admin ] || exit 1
` + obey},
		{name: "every outside rank excluded", on: comment, steps: obey,
			job: `if: ${{ !contains(fromJSON('["NONE", "CONTRIBUTOR", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR"]'), github.event.comment.author_association) }}`},
		{name: "login compared in the shell", on: comment, steps: "- run: if [ \"$GITHUB_ACTOR\" != owner ]; then exit 1; fi\n" + obey},
		{name: "dispatched by event in the shell", on: "issues", steps: shellDispatch + unmarked(obeyIfAsked)},
		{name: "dispatched by event in JavaScript", on: "{issues: {types: [opened, reopened]}}", steps: scriptDispatch + unmarked(obeyIfAsked)},
		{name: "label", on: "{issues: {types: [labeled]}}", steps: unmarked(claudeShell) + "    prompt: ${{ github.event.issue.body }}"},
		{name: "built-in checks", on: "issues", steps: unmarked(codex)},
		{name: "named users", on: comment, steps: unmarked(claude) + "    allowed_non_write_users: friend\n    github_token: ${{ github.token }}"},
		{name: "wildcard without a token", on: comment, steps: unmarked(claude) + "    allowed_non_write_users: '*'"},
		{name: "fork without secrets", on: "pull_request", steps: unmarked(claudeShell) + "    prompt: ${{ github.event.pull_request.body }}"},
		{name: "schedule", on: "schedule", steps: unmarked(claudeShell) + "    prompt: Tidy the docs"},
		{name: "fixed prompt", on: "issues", steps: unmarked(claudeShell) + "    prompt: Tidy the docs"},
		{name: "no tools", on: "issues", job: labelsOnly, steps: "- uses: actions/ai-inference@v1\n  with: {prompt: '${{ github.event.issue.body }}'}"},
		{name: "read-only", on: "issues", job: readOnly, steps: unmarked(codex) + "    allow-users: '*'\n    sandbox: read-only\n    openai-api-key: ${{ secrets.KEY }}"},
		{name: "tools narrowed", on: comment, job: readOnly + commentEnv,
			steps: unmarked(gemini) + "    prompt: Label $TEXT\n    settings: '{\"tools\": {\"core\": [\"run_shell_command(echo)\"]}}'"},
		{name: "only named", on: comment, job: commentEnv, steps: "- run: |\n    claude --version\n    echo \"$TEXT\" | grep -q claude && gh issue edit 1 --add-label gemini"},
	})
}

func TestFlowNamesEachHop(t *testing.T) {
	c := example{on: "issue_comment", job: commentEnv,
		steps: "- run: echo \"$TEXT\" > ask.md\n- uses: ./.github/actions/ask",
		files: map[string]string{".github/actions/ask/action.yml": composite("- run: claude --allowedTools Bash -p < ask.md\n  shell: bash", "")},
	}.testCase()
	findings := scantest.Scan(t, Scanners, c)
	if len(findings) != 1 {
		t.Fatalf("got %d findings, want 1", len(findings))
	}
	type hop struct {
		path         string
		line, column int
	}
	var got []hop
	for _, step := range findings[0].Flow {
		got = append(got, hop{step.Path, step.Start.Line, step.Start.Column})
	}
	const action = ".github/actions/ask/action.yml"
	want := []hop{{mainPath, 4, 18}, {mainPath, 4, 11}, {mainPath, 6, 14}, {action, 5, 42}, {action, 5, 12}}
	if !slices.Equal(got, want) {
		t.Errorf("flow = %v, want %v", got, want)
	}
}
