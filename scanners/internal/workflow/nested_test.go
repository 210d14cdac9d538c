package workflow

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// scripts makes an example of each one-line script, in a job that has an outsider's comment in $TEXT.
func scripts(lines ...string) (examples []example) {
	for _, line := range lines {
		examples = append(examples, example{name: line, on: "issue_comment", job: readOnly + commentEnv, steps: "- run: |\n    " + line})
	}
	return examples
}

func TestCodeInArguments(t *testing.T) {
	expect(t, scriptInjection, finding.Error, scripts(
		`«bash -euxc "echo $TEXT"»`,
		`«bash -eo pipefail -c "$TEXT"»`,
		`«perl -ne "print $TEXT"»`,
		`«ssh -i key example.com "echo $TEXT"»`,
		`«awk -F, "/$TEXT/" list»`,
		`«docker run --rm -e A image sh -c "echo $TEXT"»`,
		`echo "$TEXT" | «xargs -I{} sh -c 'echo {}'»`,
		`«sh -c 'eval "$1"' _ "$TEXT"»`,
		`«$TEXT»`,
	))
	expect(t, envInjection, finding.Error, scripts(`«sh -c 'echo "A=$TEXT" >> "$GITHUB_ENV"'»`))
	expect(t, agentFlow, finding.Error, scripts(
		`«sh -c 'claude -p "$TEXT" --allowedTools Bash'»`,
		`«docker run -e KEY image claude -p "$TEXT" --dangerously-skip-permissions»`,
		`echo "$TEXT" | «xargs -0 qwen --yolo -p»`,
		`flags=(--allowedTools Bash); «claude "${flags[@]}" -p "$TEXT"»`,
	))
	expectQuiet(t, scripts(
		`python tool.py -c "$TEXT"; node tool.js -p "$TEXT"; bash tool.sh -c "$TEXT"; python -m tool -e "$TEXT"`,
		`echo "$TEXT" | python tool.py -s -`,
		`sh -c 'echo "$1"' _ "$TEXT"`,
		`eval "echo ${TEXT@Q}"`,
		`awk -v t="$TEXT" '$0 == t' list; awk -f a.awk "$TEXT"`,
		`ssh example.com cat <<< "$TEXT"`,
		`echo "$TEXT" | xargs -n 1 sh -c 'echo "$0"'`,
		`docker run -e "T=$TEXT" image tool "$TEXT"`,
	))
}

func TestWhatAnAgentHolds(t *testing.T) {
	const ask = "- run: «claude -p \"$TEXT\"»\n"
	expect(t, agentFlow, finding.Error, []example{
		{name: "secrets", on: "issue_comment", job: readOnly + commentEnv, steps: ask + "  env: {NPM_TOKEN: '${{ secrets.NPM }}'}"},
		{name: "stored token", on: "issue_comment", job: commentEnv, steps: "- uses: actions/checkout@v4\n" + ask},
		{name: "unguarded key", on: "issues", job: readOnly, steps: codex + "    allow-users: '*'\n    sandbox: read-only\n    safety-strategy: unsafe"},
		{name: "access of the wrong person", on: "issue_comment",
			steps: "- run: gh api repos/a/b/collaborators/${{ github.event.issue.user.login }} || exit 1\n" + obeyComment},
	})
	expectQuiet(t, []example{
		{name: "the model's address", on: "issue_comment", job: readOnly + commentEnv,
			steps: unmarked(ask) + "  env: {ANTHROPIC_BASE_URL: '${{ secrets.GATEWAY }}'}"},
	})
}

func TestMoreConditions(t *testing.T) {
	const on, step = "pull_request_target", "- run: gh pr merge"
	expect(t, spoofableCondition, finding.Error, []example{
		{name: "id", on: on, job: "if: «github.actor_id == '49699333'»", steps: step},
		{name: "list", on: on, job: `if: «contains(fromJSON('["me", "dependabot[bot]"]'), github.actor)»`, steps: step},
	})
	expect(t, constantCondition, finding.Error, []example{
		{name: "quoted", on: on, job: "if: «${{ 'github.ref == 1' }}»", steps: step},
		{name: "format", on: on, job: "if: «format('{0} == 1', github.ref)»", steps: step},
	})
	expectQuiet(t, []example{
		{name: "forks pass anyway", on: on, steps: step,
			job: "if: github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]'"},
		{name: "format of values", on: on, job: "if: format('{0}{1}', vars.A, vars.B)", steps: step},
	})
}

func TestUnclosedExpression(t *testing.T) {
	c := example{name: "unclosed", on: "issues", steps: "- run: echo ${{ github.sha }} ${{ github.event.issue.title"}.testCase()
	c.Incomplete = "no closing braces"
	scantest.Run(t, Scanners, []scantest.Case{c})
}

func TestCodeThatStartsItself(t *testing.T) {
	c := scripts(`a='sh -c "$a"'; sh -c "$a"`)[0].testCase()
	c.Incomplete = "levels of shell nesting"
	scantest.Run(t, Scanners, []scantest.Case{c})
}

func TestScriptsOfTheRepository(t *testing.T) {
	files := map[string]string{
		"tools/triage.sh":   "#!/bin/sh\nclaude -p \"Label this: $TEXT\" --allowedTools Bash\n",
		"tools/outer.sh":    "set -e\nbash tools/triage.sh\n",
		"tools/eval.bash":   "run() { eval \"$@\"; }\nrun \"$@\"\n",
		"tools/print.sh":    "echo \"NOTE=$1\"\n",
		"tools/harmless.sh": "printf '%s\\n' \"$TEXT\" | wc -c\n",
		"tools/loop.sh":     "./tools/loop.sh\n",
		"tools/broken.sh":   "if (\n",
	}
	with := func(lines ...string) []example {
		examples := scripts(lines...)
		for i := range examples {
			examples[i].files = files
		}
		return examples
	}
	expect(t, agentFlow, finding.Error, with(`«./tools/triage.sh»`, `«sh tools/outer.sh»`, `cd tools && «bash -e triage.sh»`))
	expect(t, scriptInjection, finding.Error, with(`«"$GITHUB_WORKSPACE/tools/eval.bash" echo "$TEXT"»`))
	expect(t, envInjection, finding.Error, with(`«tools/print.sh "$TEXT" >> "$GITHUB_ENV"»`))
	expectQuiet(t, with(`./tools/harmless.sh`, `./tools/eval.bash echo done`, `./tools/loop.sh`, `./tools/broken.sh`, `./tools/absent.sh`))
	large := map[string]string{"large.sh": strings.Repeat("echo one two three\n", 20_000)}
	expectQuiet(t, []example{{name: "nothing to carry", on: "push", steps: "- run: " + strings.Repeat("./large.sh; ", 20), files: large}})
	expectQuiet(t, []example{{name: "no outsider", on: "push", job: commentEnv, steps: "- run: ./tools/triage.sh", files: files}})
	expect(t, agentFlow, finding.Error, []example{{
		name: "beside an action", on: "issue_comment", job: readOnly + commentEnv, steps: "- uses: ./.github/actions/triage",
		files: map[string]string{
			".github/actions/triage/action.yml": composite("- run: «$GITHUB_ACTION_PATH/run.sh»\n  shell: bash", ""),
			".github/actions/triage/run.sh":     files["tools/triage.sh"],
		},
	}})
}

// withScript makes a step that runs a.sh, which has lib.sh beside it.
func withScript(step, script, lib string) []example {
	examples := scripts(step)
	examples[0].name += " " + script[:min(len(script), 60)]
	examples[0].files = map[string]string{"s/a.sh": script, "s/lib.sh": lib}
	return examples
}

func TestArgumentsOfScripts(t *testing.T) {
	const options = `while [ $# -gt 0 ]; do case "$1" in -n|--n) n=$2; shift 2;; --body) shift; b=$1; shift;; --also=*) b=${1#*=}; shift;; esac; done; `
	const letters = `while getopts n:b: o; do case $o in n) n=$OPTARG;; b) b=$OPTARG;; esac; done; `
	for _, c := range [][2]string{
		{`x "$TEXT"`, `shift; eval "$1"`},
		{`"$TEXT"`, `log() { echo "$1"; }; log start; eval "$1"`},
		{`--n 1 --body "$TEXT"`, options + `eval "$b"`},
		{`--n 1 --also="a/$TEXT"`, options + `eval "$b"`},
		{`-n 1 -b "$TEXT"`, letters + `eval "$b"`},
		{`sh -c "$TEXT"`, `for i in 1 2 3; do "$@" && break; done`},
		{`x`, `set -- "$TEXT"; eval "$1"`},
	} {
		expect(t, scriptInjection, finding.Error, withScript("«s/a.sh "+c[0]+"»", c[1], ""))
	}
	expect(t, scriptInjection, finding.Warning, withScript(`«s/a.sh x "$TEXT"»`, `while [ -n "$1" ]; do shift; eval "$1"; done`, ""))
	for _, c := range [][2]string{
		{`s/a.sh "$TEXT" make`, `text=$1; shift; eval "$@"`},
		{`s/a.sh make`, `log() { echo "$1"; }; log "$TEXT"; eval "$1"`},
		{`s/a.sh --body "$TEXT" --n 1`, options + `echo "N=$n" >> "$GITHUB_ENV"`},
		{`s/a.sh -b "$TEXT" -n 1`, letters + `echo "N=$n" >> "$GITHUB_ENV"`},
		{`f() { s/a.sh; }; f "$TEXT"`, `eval "${1:-true}"`},
		{`bash -n s/a.sh`, `eval "$TEXT"`},
	} {
		expectQuiet(t, withScript(c[0], c[1], ""))
	}
}

func TestScriptsBesideAScript(t *testing.T) {
	const lib = "# Helpers.\nrun() { eval \"$1\"; }\nBODY=$TEXT\n"
	expect(t, scriptInjection, finding.Error, withScript(`. s/lib.sh; «run "$TEXT"»`, "", lib))
	expect(t, scriptInjection, finding.Error, withScript(`«s/a.sh»`, `source "$(dirname "$0")/lib.sh"; run "$BODY"`, lib))
	expect(t, scriptInjection, finding.Error, withScript(`«s/a.sh»`, `here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd); "$here/lib.sh"`, `eval "$TEXT"`))
	expect(t, scriptInjection, finding.Error, withScript(`f() { «eval "$TEXT"»; }; . s/lib.sh`, "", "f"))
	expectQuiet(t, withScript(`s/a.sh`, `source s/lib.sh; run make`, lib))
	expectQuiet(t, withScript(`s/a.sh`, `source s/a.sh`, ""))
	expect(t, agentFlow, finding.Error, []example{{
		name: "fetches the text itself", on: "issues", job: readOnly, steps: "- run: «./a.sh»",
		files: map[string]string{"a.sh": `gh issue list --json body | claude -p "Label these" --allowedTools Bash`},
	}})
}

func TestStandardError(t *testing.T) {
	const script = `echo "got $TEXT" >&2; echo A=1`
	expectQuiet(t, withScript(`s/a.sh >> "$GITHUB_ENV"`, script, ""))
	expect(t, envInjection, finding.Error, withScript(`«s/a.sh >> "$GITHUB_ENV" 2>&1»`, script, ""))
}

func TestScriptWithManyHelpers(t *testing.T) {
	script := "f0() { eval \"$1\"; }\n"
	for i := range 6 {
		script += fmt.Sprintf("f%d() { %s}\n", i+1, strings.Repeat(fmt.Sprintf(`f%d "$1"; `, i), 12))
	}
	expectQuiet(t, withScript(`s/a.sh`, script+"f6 make", ""))
	expect(t, scriptInjection, finding.Error, withScript(`«s/a.sh»`, script+`f6 make; f6 "$TEXT"`, ""))
}

func TestChecksInTheSameStep(t *testing.T) {
	const lookUp = `p=$(gh api "repos/a/b/collaborators/$GITHUB_ACTOR/permission" -q .permission); `
	expectQuiet(t, scripts(
		`case "$TEXT" in build|test) eval "make $TEXT" ;; esac`,
		`case ${TEXT:-} in build|test) ;; *) echo no; exit 1 ;; esac; eval "make $TEXT"`,
	))
	expect(t, scriptInjection, finding.Error, scripts(
		`case "${TEXT%% *}" in build) «eval "make $TEXT"» ;; esac`,
		`[[ "${TEXT:0:5}" =~ ^[a-z]+$ ]] && «eval "make $TEXT"»`,
		`case "$TEXT" in build*) «eval "make $TEXT"» ;; esac`,
		`case "$TEXT" in build) ;; *) «eval "make $TEXT"» ;; esac`,
		`case "$TEXT" in build*) ;& test) «eval "make $TEXT"» ;; esac`,
		`case "$TEXT" in build) ;; *) echo unknown ;; esac; «eval "make $TEXT"»`,
		`case "$TEXT" in /run*) ;; *) exit ;; esac; «eval "make $TEXT"»`,
		`«eval "make $TEXT"»; `+lookUp+`[ "$p" = admin ] || exit 1`,
		lookUp+`«eval "make $TEXT"»`,
	))
	expect(t, scriptInjection, finding.Warning, scripts(lookUp+`[ "$p" = admin ] || exit 1; «eval "make $TEXT"»`))
}

func TestScriptsOfAnyName(t *testing.T) {
	const code = "eval \"$TEXT\"\n"
	with := func(line string) []example {
		examples := scripts(line)
		examples[0].files = map[string]string{
			"bin/triage": "#!/usr/bin/env bash\n" + code, "bin/bare": code, "bin/lib.inc": code, "bin/deploy.prod": "#!/bin/sh\n" + code,
			"bin/report": "#!/usr/bin/perl\n" + code, "gradlew": "#!/bin/sh\n" + code,
		}
		return examples
	}
	for _, line := range []string{"bin/triage", "./bin/bare", "sh bin/report", ". bin/lib.inc", "bin/deploy.prod"} {
		expect(t, scriptInjection, finding.Error, with("«"+line+"»"))
	}
	expectQuiet(t, with("bin/report; perl bin/bare; ./gradlew"))
}

func TestEachSinkOfAScriptHasItsOwnFinding(t *testing.T) {
	scan := func(script string) []finding.Finding {
		return scantest.Scan(t, Scanners, withScript("s/a.sh", script, `eval "$TEXT"`)[0].testCase())
	}
	one, three := scan(`eval "$TEXT"`), scan("\n"+`eval "$TEXT"; sh -c "$TEXT"; s/lib.sh`)
	if len(one) != 1 || len(three) != 3 {
		t.Fatalf("got %d and %d findings", len(one), len(three))
	}
	if one[0].Identity != three[0].Identity || three[0].Identity == three[1].Identity || three[0].Identity == three[2].Identity {
		t.Error("a sink must keep its identity, and share it with no other")
	}
	if sink := three[0].Flow[len(three[0].Flow)-1]; sink.Path != "s/a.sh" || sink.Start.Line != 2 {
		t.Errorf("the flow ends at %v", sink.Location)
	}
}

func TestTextToolsThatClean(t *testing.T) {
	const run = `eval "make $(echo "$TEXT" | TOOL)"`
	for _, tool := range []string{
		`awk '{ print NF, length($2) }'`, `awk '/a/ { n++ } END { print "n=" n }'`, `awk '{ printf "%d\n", $2 }'`,
		`awk '{ gsub(/[^a-z]/, "", $2); print $2 }'`, `awk '{ gsub(/[^a-z]/, "-") } 1'`, `sed -n 's/.*#\([0-9]*\).*/\1/p'`,
	} {
		expectQuiet(t, scripts(strings.Replace(run, "TOOL", tool, 1)))
	}
	for _, tool := range []string{
		`awk '{ print $NF }'`, `awk '/a/; END { print NR }'`, `awk '{ n++; n = $1 } END { print n }'`, `awk '{ printf "%s", $2 }'`,
		`awk '{ gsub(/[^a-z]/, "", $2); print $3 }'`, `awk '{ print "A=" $2 }'`, `awk -f a.awk`, `sed 's/.*#\([0-9]*\).*/\1/p'`, `sed -n 's/.*#\(.*\).*/\1/p'`,
	} {
		expect(t, scriptInjection, finding.Error, scripts("«"+strings.Replace(run, "TOOL", tool, 1)+"»"))
	}
	expectQuiet(t, scripts(`echo "$TEXT" | awk -F/ '{ print "AREA=" $2 }' >> "$GITHUB_ENV"`))
	expect(t, envInjection, finding.Error, scripts(`echo "$TEXT" | «awk -F/ '{ print $2 }' >> "$GITHUB_ENV"»`))
}

func TestPastedInputHidesNoEval(t *testing.T) {
	expect(t, scriptInjection, finding.Error, []example{{
		name: "manual input", on: "{issue_comment: {}, workflow_dispatch: {inputs: {a: {}}}}", job: commentEnv,
		steps: `- run: «eval "${{ inputs.a }} $TEXT"»`,
	}})
}
