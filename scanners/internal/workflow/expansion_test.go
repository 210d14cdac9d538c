package workflow

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

func TestArithmetic(t *testing.T) {
	var examples []example
	for _, script := range []string{
		`echo $((«BODY» + 1))`, `echo "$((2 * (1 + «$BODY»)))"`, `n=$BODY; ((«n» > 3))`, `let x=«BODY»`, `[[ «"$BODY"» -gt 3 ]]`,
		`for ((i = 0; i < «BODY»; i++)); do :; done`, `echo $((«${{ github.event.issue.title }}» + 1))`,
		`[[ $BODY =~ ^[0-9]+$ || «$BODY» -gt 3 ]]`, `[ "$BODY" -gt 3 ]`, `[[ $BODY == 3 ]]`, `echo $((${#BODY} + 1))`, `((BODY = 1))`,
		`[[ $BODY =~ ^[0-9]+$ ]] || exit 1; echo $((BODY + 1))`, `[[ $BODY =~ ^[0-9]+$ && $BODY -gt 3 ]]`,
		`n=$(echo "$BODY" | wc -l); ((n > 3))`, `n=$(echo "$BODY" | grep -c a); [[ $n -eq 0 ]]`, `n=$(echo "$BODY" | grep -oE '[0-9]+'); ((n))`,
		`n=$(gh issue view ${{ github.event.issue.number }} --json comments --jq '.comments | length'); ((n))`,
		`n=$(echo "$BODY" | jq length); ((n))`, `n=$(echo "$BODY" | awk '{print length}'); ((n))`,
	} {
		examples = append(examples, shellStep(script, script, ""))
	}
	expect(t, scriptInjection, finding.Error, examples)
}

func TestBashEnvAndContainerOptions(t *testing.T) {
	const title, run = "${{ github.event.issue.title }}", "- run: make"
	expect(t, scriptInjection, finding.Error, []example{
		{name: "a job's BASH_ENV", on: "issues", job: "env:\n  «BASH_ENV»: env/" + title, steps: run + "\n" + run},
		{name: "a step's", on: "issues", steps: run + "\n  env:\n    «BASH_ENV»: " + title},
		{name: "replaced by the step", on: "issues", job: "env:\n  BASH_ENV: " + title, steps: run + "\n  env: {BASH_ENV: a.sh}"},
		{name: "a number in it", on: "issues", job: "env:\n  BASH_ENV: env/${{ github.event.issue.number }}", steps: run},
		{name: "options", on: "issues", job: "container:\n  image: a@sha256:<hex:64>\n  options: --name «" + title + "»", steps: run},
		{name: "a service's", on: "issues", job: "services:\n  db:\n    image: a@sha256:<hex:64>\n    options: --name «" + title + "»", steps: run},
		{name: "a branch among them", on: "pull_request_target", job: "container:\n  image: a@sha256:<hex:64>\n  options: --name a-${{ github.head_ref }}", steps: run},
	})
}

func TestModulesOfAFork(t *testing.T) {
	var examples []example
	for script, runs := range map[string]bool{
		"require('./own.js')": true, "require(require('path').resolve('own.js'))": true, "require(path.join(process.cwd(), 'own.js'))": true,
		"await import(`${process.cwd()}/own.js`)": true, "require('js-yaml')": true,
		"require('fs/promises'); require('node:test')": false, "require('./data.json')": false, "require(path.resolve('../own.js'))": false,
	} {
		ref := "${{ github.event.pull_request.head.sha }}"
		if runs {
			ref = "«" + ref + "»"
		}
		examples = append(examples, example{name: script, on: "pull_request_target",
			steps: "- uses: actions/checkout@v4\n  with:\n    ref: " + ref + "\n- uses: actions/github-script@v7\n  with:\n    script: |\n" + indent(script, 6)})
	}
	expect(t, forkCode, finding.Error, examples)
}
