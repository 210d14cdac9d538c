package workflow

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestScriptInjection(t *testing.T) {
	expect(t, scriptInjection, finding.Error, []example{
		{name: "title", on: "issues", steps: `- run: echo "got «${{ github.event.issue.title }}»"`},
		{name: "spellings", on: "[issues, push]", steps: `
- run: echo «${{ github['event'].issue['title'] }}» «${{GitHub.Event.Issue.Body}}»
- run: echo «${{ format('{{{1}}} {0}', 'a', github.event.issue.title) }}»
- run: echo '«${{ toJSON(github.event) }}»' '«${{ toJSON(github) }}»'
- run: echo «${{ join(github.event.commits.*.author.name) }}» «${{ github.event.commits[0].message }}»
- run: echo «${{ github.event.issue.body || '}}' }}» «${{ success() && github.event.issue.title }}»
- run: echo «${{ fromJSON(github.event.issue.body).name }}» «${{ github.event.issue[vars.FIELD] }}»
- run: echo «${{ case(vars.A == 'b', github.event.issue.title, 'c') }}»`},
		{name: "syntax of the future", on: "issues", steps: `
- run: echo «${{ vars.A ?? trim(github.event.issue.title) }}»
  background: true
- parallel:
    - run: echo «${{ github.event.issue.body }}»`},
		{name: "styles of scalar", on: "pull_request", steps: `
- run: |
    # é «${{ github.event.pull_request.body }}»
      echo «${{ github.head_ref }}»
- run: >-
    echo one
    «${{
    github.head_ref }}»
- run: "echo \"\u00e9\t«${{ github.head_ref }}»\""
- run: 'echo ''«${{ github[''head_ref''] }}»'''
- {run: "echo «${{ github.head_ref }}»"}`},
		{name: "anchor", on: "issues", steps: `
- run: &say echo «${{ env.T }}»
- run: *say
  env: {T: "${{ github.event.issue.title }}"}`},
		{name: "github-script", on: "issue_comment", steps: `
- uses: actions/github-script@v7
  with:
    script: |
      core.info("«${{ github.event.comment.body }}»")
      core.info('«${{ toJSON(github.event.comment.body) }}»')`},
		{name: "another action's script", on: "issues", steps: `
- uses: nick-fields/retry@PIN
  with:
    command: echo «${{ github.event.issue.title }}»`},
		{name: "job env", on: "issues", job: "env: {T: '${{ github.event.issue.title }}'}", steps: `- run: echo «${{ env.t }}» '«${{ toJSON(env) }}»'`},
		{name: "matrix", on: "issues", job: `
strategy:
  matrix:
    a: [one, "${{ github.event.issue.title }}"]
    b: [{safe: x, text: "${{ github.event.issue.body }}"}]
    include:
      - c: ${{ github.event.issue.body }}
        d: fixed`, steps: `- run: echo «${{ matrix.a }}» «${{ matrix.b.text }}» «${{ matrix.c }}» ${{ matrix.b.safe }} ${{ matrix.d }}`},
		{name: "step outputs", on: "issues", job: "env: {T: '${{ github.event.issue.title }}'}", steps: `
- id: a
  run: |
    short=$(echo "$T" | cut -c1-20)
    {
      echo "short=$short"
      echo "size=${#T}"
      echo 'long<<END'
      echo "$T"
      echo END
      echo fixed=1
    } >> "$GITHUB_OUTPUT"
    cat <<EOF | tee -a $GITHUB_OUTPUT
    here=$T
    there=x
    EOF
    put() { printf '%s=%s\n' "$1" "$2" >> "$GITHUB_OUTPUT"; }
    put f "$T"
    put g safe
    echo "::set-output name=old::$T"
- run: echo «${{ steps.a.outputs.short }}» «${{ steps.a.outputs.long }}» «${{ steps.a.outputs.here }}» «${{ steps.a.outputs.f }}» «${{ steps.a.outputs.old }}»
- run: echo ${{ steps.a.outputs.size }} ${{ steps.a.outputs.fixed }} ${{ steps.a.outputs.there }} ${{ steps.a.outputs.g }}`},
		{name: "job outputs and a computed matrix", on: "issues", job: `
needs: first
strategy:
  matrix: ${{ fromJSON(needs.first.outputs.title) }}`, steps: `- run: echo «${{ needs.first.outputs.title }}» «${{ matrix.x }}» ${{ needs.first.outputs.n }}`, jobs: `
first:
  outputs:
    title: ${{ github.event.issue.title }}
    n: ${{ github.event.issue.number }}
  steps:
    - run: 'true'`},
		{name: "file and GITHUB_ENV", on: "pull_request", steps: `
- run: echo "$GITHUB_HEAD_REF" > "$RUNNER_TEMP/name"
- run: |
    read -r name < ${{ runner.temp }}/name
    echo "NAME=${name#x}" >> $GITHUB_ENV
- run: echo «${{ env.NAME }}»`},
		{name: "event file and API", on: "issue_comment", steps: `
- id: a
  run: |
    echo "body=$(jq -r .comment.body "$GITHUB_EVENT_PATH")" >> "$GITHUB_OUTPUT"
    echo "id=$(jq -r .repository.id "$GITHUB_EVENT_PATH")" >> "$GITHUB_OUTPUT"
    pr=$(gh api "repos/$GITHUB_REPOSITORY/pulls/1")
    echo "head=$(jq -r .head.ref <<< "$pr")" >> "$GITHUB_OUTPUT"
    echo "base=$(jq -r .base.ref <<< "$pr")" >> "$GITHUB_OUTPUT"
- run: echo «${{ steps.a.outputs.body }}» «${{ steps.a.outputs.head }}» ${{ steps.a.outputs.id }} ${{ steps.a.outputs.base }}`},
		{name: "outputs of github-script", on: "issue_comment", steps: `
- id: a
  uses: actions/github-script@v7
  with:
    script: |
      const { data: pr } = await github.rest.pulls.get({ ...context.repo, pull_number: context.issue.number })
      const words = context.payload.comment.body
        .split(' ')
      core.setOutput('branch', pr.head.ref)
      core.setOutput('sha', pr.head.sha)
      core.setOutput('asks', words.includes('go') ? 'yes' : 'no')
      core.setOutput('count', words.length)
      if (words) { core.setOutput('word', words[1].trim()) }
      return pr.title
- run: echo «${{ steps.a.outputs.branch }}» «${{ steps.a.outputs.word }}» «${{ steps.a.outputs.result }}»
- run: echo ${{ steps.a.outputs.sha }} ${{ steps.a.outputs.asks }} ${{ steps.a.outputs.count }}`},
		{name: "evaluated by the script", on: "issues", job: "env: {T: '${{ github.event.issue.title }}'}", steps: `
- run: «eval "echo $T"»
- run: «bash -c "echo $T"»
- run: «python3 -c "print('$T')"»
- run: echo "$T" | «sh»
- uses: actions/github-script@v7
  with:
    script: «eval(process.env.T)»`},
		{name: "a maintainer's comment on an outsider's issue", on: "issue_comment",
			job: "if: github.event.comment.author_association == 'OWNER'", steps: `- run: echo «${{ github.event.issue.title }}»`},
		{name: "into and out of a composite action", on: "issues", steps: `
- id: a
  uses: ./.github/actions/helper
  with: {text: "${{ github.event.issue.title }}", fixed: x}
- run: echo «${{ steps.a.outputs.echo }}» ${{ steps.a.outputs.fixed }}`, files: map[string]string{
			".github/actions/helper/action.yaml": composite("- run: echo «${{ inputs.text }}» ${{ inputs.fixed }}\n  shell: bash",
				"inputs: {text: {}, fixed: {}}\noutputs:\n  echo: {value: '${{ inputs.text }}'}\n  fixed: {value: '${{ inputs.fixed }}'}\n"),
		}},
		{name: "reusable workflow with a mild and a exploitable caller", on: "issues", job: "uses: $/.github/workflows/say.yml\nwith: {text: '${{ github.event.issue.title }}'}",
			files: map[string]string{
				".github/workflows/say.yml": example{on: "{workflow_call: {inputs: {text: {type: string}}}}", steps: "- run: echo «${{ inputs.text }}»"}.text(),
				".github/workflows/a.yml": example{on: "{workflow_dispatch: {inputs: {text: {}}}}",
					job: "uses: ./.github/workflows/say.yml\nwith: {text: '${{ inputs.text }}'}"}.text(),
			}},
		{name: "published action", on: "push", files: map[string]string{
			"tools/greet/action.yml": composite("- run: echo «${{ github.event.pull_request.title }}»\n  shell: bash", ""),
		}},
		{name: "artifact's text", on: "{workflow_run: {workflows: [ci]}}", steps: `
- run: gh run download "$ID" -D /tmp/in
- id: a
  run: echo "n=$(cat /tmp/in/number)" >> "$GITHUB_OUTPUT"
- run: echo «${{ steps.a.outputs.n }}» «${{ github.event.workflow_run.head_branch }}»`},
		{name: "a model's answer", on: "issues", steps: `
- id: a
  uses: actions/ai-inference@v1
  with: {prompt: "${{ github.event.issue.body }}"}
- run: echo "«${{ steps.a.outputs.response }}»"`},
	})
}

func TestScriptInjectionByWhoeverCanRunCode(t *testing.T) {
	expectAdvice(t, scriptInjection, []example{
		{name: "manual input", on: "{workflow_dispatch: {inputs: {v: {type: string}}}}", steps: `- run: echo «${{ inputs.v }}» «${{ github.event.inputs.v }}»`},
		{name: "names of a fork's files", on: "pull_request", steps: `
- id: a
  run: echo "files=$(git diff --name-only HEAD~ | xargs)" >> "$GITHUB_OUTPUT"
- run: lint «${{ steps.a.outputs.files }}»`},
		{name: "names of files in a checkout of the fork", on: "pull_request", steps: `
- uses: actions/checkout@v5
  with: {ref: '${{ github.event.pull_request.head.sha }}'}
- id: a
  run: echo "files=$(git diff --name-only HEAD~ ${{ github.event.pull_request.head.sha }} | xargs)" >> "$GITHUB_OUTPUT"
- run: lint «${{ steps.a.outputs.files }}»`},
	})
}

func TestScriptInjectionThatNeedsAnInsider(t *testing.T) {
	expect(t, scriptInjection, finding.Warning, []example{
		{name: "not in this event", on: "push", steps: `- run: echo «${{ github.event.issue.title }}»`},
		{name: "maintainer's own comment", on: "issue_comment", job: "if: github.event.comment.author_association == 'OWNER'",
			steps: `- run: echo «${{ github.event.comment.body }}»`},
		{name: "own branches only", on: "pull_request", job: "if: github.event.pull_request.head.repo.full_name == github.repository",
			steps: `- run: echo «${{ github.head_ref }}»`},
		{name: "unknown callers", on: "push", files: map[string]string{
			"action.yml": composite("- run: echo «${{ inputs.text }}»\n  shell: bash", "inputs: {text: {}}\n"),
		}},
		{name: "script in another file", on: "issues", steps: `
- {id: a, run: node parse.js, env: {T: "${{ github.event.issue.body }}"}}
- run: echo «${{ steps.a.outputs.name }}»`},
		{name: "unknown program", on: "pull_request", steps: `
- id: a
  run: echo "v=$(./slug "$GITHUB_HEAD_REF")" >> "$GITHUB_OUTPUT"
- run: echo «${{ steps.a.outputs.v }}»`},
	})
}

func TestHarmlessExpansion(t *testing.T) {
	expectQuiet(t, []example{
		{name: "numbers and ids", on: "pull_request_target", steps: `
- run: echo ${{ github.event.number }} ${{ github.event.pull_request.head.sha }} ${{ github.actor }} ${{ github.ref_name }}
- run: echo ${{ github.event.pull_request.base.ref }} ${{ github.event.pull_request.user.login }} ${{ github.event.pull_request }}`},
		{name: "only tested", on: "pull_request", steps: `
- run: echo ${{ contains(github.head_ref, 'a') }} ${{ github.head_ref != '' }} ${{ !github.head_ref }} ${{ hashFiles(github.head_ref) }}
- run: echo ${{ github.head_ref && 'a' || 'b' }} ${{ 'github.head_ref' }} ${{ format('{0}', 'a', github.head_ref) }}`},
		{name: "through env", on: "issues", steps: `
- name: ${{ github.event.issue.title }}
  env: {T: "${{ github.event.issue.title }}"}
  run: |
    printf '%s\n' "$T"
    bash -c 'echo "$T"'
    python3 check.py "$T"
- run: echo ${{ env.T }}`},
		{name: "shadowed", on: "issues", job: "env: {T: '${{ github.event.issue.title }}'}", steps: "- run: echo ${{ env.T }}\n  env: {T: fixed}"},
		{name: "typed inputs", on: "{workflow_dispatch: {inputs: {a: {type: boolean}, b: {type: number}, c: {type: choice, options: [x]}}}}",
			steps: `- run: echo ${{ inputs.a }} ${{ inputs.b }} ${{ inputs.c }}`},
		{name: "JSON as a value", on: "issues", steps: `
- run: |
    cat <<'EOF' > event.json
    ${{ toJSON(github.event) }}
    EOF
- uses: actions/github-script@v7
  with:
    script: const title = ${{ toJSON(github.event.issue.title) }}`},
		{name: "cleaned", on: "pull_request", job: "env: {B: '${{ github.head_ref }}'}", steps: `
- id: a
  run: |
    echo "a=${B//[^a-z0-9]/-}" >> "$GITHUB_OUTPUT"
    echo "b=$(echo "$B" | tr -cd '[:alnum:]')" >> "$GITHUB_OUTPUT"
    echo "c=$(echo "$B" | sed 's/[^a-zA-Z0-9._-]/-/g')" >> "$GITHUB_OUTPUT"
    echo "d=$(echo "$B" | sha256sum)" >> "$GITHUB_OUTPUT"
    echo "e=$(echo "$B" | grep -oE '[0-9]+')" >> "$GITHUB_OUTPUT"
    [[ "$B" =~ ^[a-z/]+$ ]] || exit 1
    echo "f=$B" >> "$GITHUB_OUTPUT"
- run: echo '${{ toJSON(steps.a.outputs) }}'`},
		{name: "callee given literals", on: "issues", steps: "- uses: ./.github/actions/helper\n  with: {text: fixed}", files: map[string]string{
			".github/actions/helper/action.yml": composite("- run: echo ${{ inputs.text }}\n  shell: bash", "inputs: {text: {}}\n"),
		}},
	})
}

func TestEnvInjection(t *testing.T) {
	const env = "env: {B: '${{ github.event.pull_request.body }}'}"
	expect(t, envInjection, finding.Error, []example{
		{name: "ways to write", on: "pull_request_target", job: env, steps: `
- run: «echo "N=$B" >> "$GITHUB_ENV"»
- run: printf 'N=%s\n' "$B" | «tee -a ${GITHUB_ENV}»
- run: «echo "$GITHUB_HEAD_REF" >> $GITHUB_PATH»
- run: «echo "$GITHUB_HEAD_REF=1" >> $GITHUB_ENV»
- run: «echo "NODE_OPTIONS=--title=$GITHUB_HEAD_REF" >> $GITHUB_ENV»
- run: |
    out=$GITHUB_ENV
    echo 'N<<EOF' >> "$out"
    «echo "$B" >> "$out"»
    echo EOF >> "$out"`},
		{name: "other languages", on: "pull_request_target", job: env, steps: `
- shell: pwsh
  run: |
    $text = $env:B
    «"N=$text" | Out-File -FilePath $env:GITHUB_ENV -Append»
    Add-Content -Path "$env:GITHUB_ENV" -Value "M=1"
- shell: cmd
  run: «echo N=%B% >> %GITHUB_ENV%»
- shell: python
  run: |
    import os
    with open(os.environ["GITHUB_ENV"], "a") as out:
        «out.write(f"N={os.getenv('B')}\n")»
- uses: actions/github-script@v7
  with:
    script: «core.addPath(process.env.B)»`},
		{name: "valid only once expanded", on: "pull_request_target", job: env, steps: `
- run: |
    if true; ${{ 'then' }}
      «echo "N=$B" >> "$GITHUB_ENV"»
    fi`},
		{name: "artifact", on: "{workflow_run: {workflows: [ci]}}", steps: `
- uses: actions/download-artifact@v4
  with: {run-id: "${{ github.event.workflow_run.id }}"}
- run: «echo "PR=$(<pr.txt)" >> "$GITHUB_ENV"»`},
	})
	expect(t, envInjection, finding.Warning, []example{
		{name: "no privileges", on: "pull_request", job: env, steps: `- run: «echo "N=$B" >> "$GITHUB_ENV"»`},
		{name: "through an unknown program", on: "pull_request_target", job: env, steps: `
- run: «echo "N=$(summarise "$B")" >> "$GITHUB_ENV"»
- run: echo "$B" | «extract-settings >> "$GITHUB_ENV"»`},
	})
	expectQuiet(t, []example{
		{name: "unknown program, no privileges", on: "pull_request", job: env, steps: `- run: echo "N=$(summarise "$B")" >> "$GITHUB_ENV"`},
		{name: "unknown program, manual input", on: "{workflow_dispatch: {inputs: {b: {}}}}", job: "env: {B: '${{ inputs.b }}'}",
			steps: `- run: echo "N=$(summarise "$B")" >> "$GITHUB_ENV"`},
	})
	expectQuiet(t, []example{{name: "harmless writes", on: "pull_request_target", job: env, steps: `
- run: |
    echo "A=stable" >> "$GITHUB_ENV"
    echo "C=$GITHUB_SHA" >> "$GITHUB_ENV"
    echo "D=$GITHUB_HEAD_REF" >> "$GITHUB_ENV"
    echo "E=$(echo "$B" | tr -d '\r\n')" >> "$GITHUB_ENV"
    echo /opt/bin >> "$GITHUB_PATH"
    echo "$B" >> "$GITHUB_STEP_SUMMARY"
    end=$(uuidgen)
    { echo "N<<$end"; echo "$B"; echo "$end"; } >> "$GITHUB_ENV"
- uses: actions/github-script@v7
  with:
    script: core.exportVariable('N', process.env.B)`}})
}

func TestBranchThatTheTriggerNames(t *testing.T) {
	const steps = "- run: echo «${{ github.event.workflow_run.head_branch }}»"
	expect(t, scriptInjection, finding.Warning, []example{{name: "names", on: "{workflow_run: {workflows: [ci], branches: [main, next]}}", steps: steps}})
	expect(t, scriptInjection, finding.Error, []example{{name: "wildcard", on: "{workflow_run: {workflows: [ci], branches: [main, 'v*']}}", steps: steps}})
}
