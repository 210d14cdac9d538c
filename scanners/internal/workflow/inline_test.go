package workflow

import (
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

const (
	givenBody   = "env: {BODY: '${{ github.event.issue.body }}'}"
	pastesX     = "\n- run: echo «${{ steps.s.outputs.x }}»"
	pastesSafeX = "\n- run: echo ${{ steps.s.outputs.x }}"
)

func shellStep(name, script, next string) example {
	return example{name: name, on: "issues", job: givenBody, steps: "- id: s\n  run: |\n" + indent(script, 4) + next}
}

func scriptStep(name, script, next string) example {
	return example{name: name, on: "issues", job: givenBody, steps: "- id: s\n  uses: actions/github-script@v7\n  with:\n    script: |\n" + indent(script, 6) + next}
}

func TestProgramsWithinCommands(t *testing.T) {
	python := func(code string) string {
		return "python3 - <<'END'\nimport json, os, re\n" + code + "\nwith open(os.environ['GITHUB_OUTPUT'], 'a') as f:\n    print(f'x={x}', file=f)\nEND"
	}
	const event = "json.load(open(os.environ['GITHUB_EVENT_PATH']))"
	expect(t, scriptInjection, finding.Error, []example{
		shellStep("python -c", `echo "x=$(python3 -c 'import os; print(os.environ["BODY"].strip())')" >> $GITHUB_OUTPUT`, pastesX),
		shellStep("node -e", `node -e 'console.log("x=" + process.env.BODY)' >> $GITHUB_OUTPUT`, pastesX),
		shellStep("node -p", `echo "x=$(TEXT=$BODY node -p process.env.TEXT)" >> $GITHUB_OUTPUT`, pastesX),
		shellStep("length", `echo "x=$(node -p process.env.BODY.length)" >> $GITHUB_OUTPUT`, pastesSafeX),
		shellStep("checked by the shell", `[[ $BODY =~ ^[a-z]+$ ]]; echo "x=$(node -p process.env.BODY)" >> $GITHUB_OUTPUT`, pastesSafeX),
		shellStep("here-document", python("x = os.getenv('BODY')"), pastesX),
		shellStep("loop", python("lines = os.getenv('BODY').splitlines()\nfor line in lines:\n    x = line"), pastesX),
		shellStep("cleaned", python("x = re.sub(r'[^a-z]+', '-', os.getenv('BODY'))"), pastesSafeX),
		shellStep("title in the event", python("x = "+event+".get('issue')['title']"), pastesX),
		shellStep("number in the event", python("x = "+event+"['issue']['number']"), pastesSafeX),
		shellStep("shell", `«python3 -c 'import os, subprocess; subprocess.run("make " + os.getenv("BODY"), shell=True)'»`, ""),
		shellStep("no shell", `python3 -c 'import os, subprocess; subprocess.run(["make", os.getenv("BODY")], shell=False)'`, ""),
		shellStep("a pattern's method", `node -e 'const m = /a(b)/.exec(process.env.BODY)'`, ""),
		shellStep("membership", python("x = str('bug' in os.getenv('BODY'))"), pastesSafeX),
		shellStep("chosen by membership", python("b = os.getenv('BODY')\nx = b if 'bug' in b else ''"), pastesX),
		shellStep("sed's input", `echo "$BODY" | sed s/a/b/`, ""),
	})
	expect(t, scriptInjection, finding.Warning, []example{
		shellStep("perhaps checked", python("x = os.getenv('BODY')\nassert re.fullmatch('[a-z]+', x)"), pastesX),
		shellStep("sed's program", `«sed -i "s/NAME/$BODY/" a.md»`, ""),
	})
}

func TestObjectsAndFunctionsOfScripts(t *testing.T) {
	expect(t, scriptInjection, finding.Error, []example{
		scriptStep("nested pattern", "const {payload: {issue}} = context\ncore.setOutput('x', issue.title)", pastesX),
		scriptStep("nested number", "const {payload: {issue: {number}}} = context\ncore.setOutput('x', number)", pastesSafeX),
		scriptStep("variable by pattern", "const {BODY} = process.env\ncore.setOutput('x', BODY)", pastesX),
		scriptStep("any member", "const o = {}\nfor (const l of process.env.BODY.split(',')) { o[l[0]] = l }\ncore.setOutput('x', o.a)", pastesX),
		scriptStep("loop", "for (const [k, v] of process.env.BODY.matchAll(re)) core.setOutput('x', v)", pastesX),
		scriptStep("loop that waits", "for await (const v of process.env.BODY.split(',')) { core.setOutput('x', v) }", pastesX),
		scriptStep("one member", "const o = {}\no.a = process.env.BODY\ncore.setOutput('x', o.a)", pastesX),
		scriptStep("another member", "const o = {}\no.a = process.env.BODY\ncore.setOutput('x', o.b)", pastesSafeX),
		scriptStep("bash -c", "await «exec.exec('bash', ['-c', `make ${process.env.BODY}`])»", ""),
		scriptStep("arguments", "await exec.exec('make', ['-C', process.env.BODY])", ""),
	})
	expect(t, scriptInjection, finding.Warning, []example{
		scriptStep("function", "function field(n) { return process.env.BODY.split(n)[1] }\ncore.setOutput('x', field('a'))", pastesX),
	})
}

func TestActionsThatReturnText(t *testing.T) {
	const filter = "- id: s\n  uses: dorny/paths-filter@PIN\n  with:\n    filters: 'docs: docs/**'\n    list-files: "
	expect(t, scriptInjection, finding.Error, []example{
		{name: "any parser of issues", on: "issues", steps: "- {id: s, uses: someone/issue-form-parser@PIN}" + pastesX},
		{name: "names in JSON", on: "pull_request_target", steps: filter + "json\n- run: echo ${{ steps.s.outputs.docs }} «${{ steps.s.outputs.docs_files }}»"},
		{name: "quoted names", on: "pull_request_target", steps: filter + "shell\n- run: echo ${{ steps.s.outputs.docs_files }}"},
	})
}
