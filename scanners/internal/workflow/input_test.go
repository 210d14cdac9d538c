package workflow

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestWhichFiles(t *testing.T) {
	const offence = "on: issues\njobs: {a: {steps: [{run: 'echo «${{ github.event.issue.title }}»'}]}}\n"
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "nested repository", Path: "app/.github/workflows/a.yaml", Text: offence, Default: true},
		{Name: "other YAML", Path: "docs/a.yml", Text: unmarked(offence)},
		{Name: "another tool's action", Path: "roles/action.yml", Text: "- name: copy\n  run: ${{ github.head_ref }}\n"},
		{Name: "another tool's template", Path: "chart/action.yaml", Text: "{{- if .Values.a }}\na: [\n"},
		{Name: "commented out", Path: mainPath, Text: "# on: push\n"},
		{Name: "wrong types", Path: mainPath, Text: "on: [{a: b}]\nenv: 3\njobs: {a: 1, b: {steps: [1, {run: [x]}, {uses: {}}], needs: b}}\n", Default: true},
	})
}

// incomplete returns the only scan/incomplete finding's line and message.
func incomplete(t *testing.T, c scantest.Case) (int, string) {
	t.Helper()
	for _, f := range scantest.Scan(t, Scanners, c) {
		if f.Rule.ID == "scan/incomplete" {
			return f.Start.Line, f.Message
		}
	}
	return 0, ""
}

func TestUnreadable(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	calls := map[string]string{}
	for i := range 4 {
		calls[fmt.Sprintf(".github/actions/%d/action.yml", i)] = composite(strings.Repeat(fmt.Sprintf("- uses: ./.github/actions/%d\n", i+1), 20), "")
	}
	for _, test := range []struct {
		name, path, text, cause string
		files                   map[string]string
		line                    int
	}{
		{name: "bad YAML", path: mainPath, text: "on: push\njobs:\n  a: b: c\n", line: 3},
		{name: "bad action", path: "action.yml", text: "runs:\n  using: a: b\n", line: 2},
		{name: "not a mapping", path: mainPath, text: "\n- a\n", line: 2, cause: "mapping"},
		{name: "alias bomb", path: mainPath, text: bomb, cause: "limit"},
		{name: "deep YAML", path: mainPath, text: "a: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), cause: "limit"},
		{name: "deep shell", path: mainPath, text: example{on: "push", steps: "- run: " + strings.Repeat("$(", 5000)}.text(), cause: "limit"},
		{name: "long chain", path: mainPath, text: example{on: "push", steps: "- run: " + strings.Repeat("a && ", 5000) + "a"}.text(), cause: "limit"},
		{name: "deep JavaScript", path: mainPath, text: example{on: "push", steps: "- shell: node {0}\n  run: a" + strings.Repeat("(", 5000)}.text(), cause: "limit"},
		{name: "call bomb", path: mainPath, text: example{on: "push", steps: "- uses: ./.github/actions/0"}.text(), files: calls, cause: "limit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			line, message := incomplete(t, scantest.Case{Path: test.path, Text: test.text, Files: test.files})
			if line == 0 || test.line != 0 && line != test.line || !strings.Contains(message, test.cause) {
				t.Errorf("got line %d, %q; want line %d, %q", line, message, test.line, test.cause)
			}
		})
	}
}

func TestCyclesEnd(t *testing.T) {
	expectQuiet(t, []example{
		{name: "action that uses itself", on: "issues", steps: "- uses: ./a", files: map[string]string{"a/action.yml": composite("- uses: ./a", "")}},
		{name: "function that calls itself", on: "issues", steps: "- run: f() { f; }; f"},
		{name: "text that doubles", on: "issues", steps: "- run: a=x; " + strings.Repeat("a=$a$a; ", 60)},
		{name: "path that leaves the tree", on: "issues", steps: "- uses: ./../../a"},
	})
}

func TestDependents(t *testing.T) {
	const inner, outer, other = "tools/inner/action.yml", ".github/actions/outer/action.yml", ".github/workflows/other.yml"
	files := fstest.MapFS{
		mainPath: {Data: []byte(example{on: "push", steps: "- uses: ./.github/actions/outer"}.text())},
		other:    {Data: []byte(example{on: "push", steps: "- run: make"}.text())},
		outer:    {Data: []byte(composite("- uses: ./tools/inner", ""))},
	}
	// The inner action has been deleted.
	for changed, want := range map[string][]string{inner: {mainPath, outer}, mainPath: {outer, inner}} {
		got := dependents(scan.NewTree(files), []string{changed})
		if slices.Contains(got, other) || !slices.Contains(got, want[0]) || !slices.Contains(got, want[1]) {
			t.Errorf("dependents of %s = %v, want %v and not %s", changed, got, want, other)
		}
	}
	if got := dependents(scan.NewTree(files), []string{"main.go"}); len(got) > 0 {
		t.Errorf("dependents of a Go file = %v", got)
	}
}

// runDirectly runs the scanner without the engine, which would turn a panic into a finding.
func runDirectly(t testing.TB, run func(*scan.Pass) error, path, text string) {
	file := scan.Decode(path, []byte(text))
	inside := func(span scan.Span) {
		if span.Start < 0 || span.End < span.Start || span.End > len(file.Text) {
			t.Fatalf("span %v is outside a text of %d bytes", span, len(file.Text))
		}
	}
	_ = run(&scan.Pass{ // An unreadable file is a fine result.
		File: file, Tree: scan.NewTree(fstest.MapFS{}), Settings: &scan.Settings{}, Enabled: func(*finding.Rule) bool { return true },
		Emit: func(d scan.Diagnostic) {
			inside(d.Span)
			for _, step := range d.Flow {
				inside(step.Span)
			}
		},
	})
}

func FuzzWorkflow(f *testing.F) {
	for _, steps := range []string{checkOutHead + "- run: make", checkAccess + obeyComment, codex, gemini + "    settings: '{}'"} {
		f.Add(unmarked(example{on: "[pull_request_target, issue_comment]", job: commentEnv + "if: format('{0}', env.A) == 'b'", steps: steps}.text()))
	}
	f.Add("on: push\njobs: {a: {steps: [{uses: a/b@v1}]}}")
	f.Fuzz(func(t *testing.T, text string) { runDirectly(t, run, mainPath, text) })
}

func FuzzGitLab(f *testing.F) {
	f.Add("variables: {A: {value: $CI_COMMIT_TITLE}}\n.a: &a\n  script: [eval $A]\nb:\n  extends: [.a, b]\n  <<: *a\n  after_script: !reference [.a, script]\n")
	f.Add("spec: {inputs: {x: {}}}\n---\ninclude: [a.yml, {remote: 'https://example.com/a'}, {project: a/b, ref: c}, {component: a/b@c}]\n" +
		"default: {image: a, services: [{name: b}], before_script: 'curl a | sh'}\nc: {trigger: {include: '**.yml'}, script: '$[[ inputs.x ]]'}\n")
	f.Fuzz(func(t *testing.T, text string) { runDirectly(t, runGitLab, ".gitlab-ci.yml", text) })
}

func FuzzScript(f *testing.F) {
	f.Add("x=$(echo \"${TEXT//a/b}\" | jq -r .a); printf '%s=%s\\n' a \"$x\" >> $GITHUB_ENV; git -C a checkout b -- c; gh repo clone a b")
	f.Add("const { a: b } = await github.rest.pulls.get({}); core.setOutput(`a${b.map(x => x[0])}`, /[^a]/g)")
	f.Add("$a = Get-Content \"$env:TEXT\"\n\"a=${env:a} %a% ${{ env.TEXT }}\" >> $env:GITHUB_ENV\nwith open(f'{a}') as b: b.write(1)")
	f.Add(`echo "$TEXT" | awk -F, '{ n++; print "A=" $1, n }' | sudo -u a xargs -I{} python -c {}; tar czf a.tgz -C b .; wget -O- a | pwsh -c b`)
	f.Add("for (const {a: {b}} of c) { o[b] = process.env.A; o.x = b }; async function f(a) { spawn(a, {shell: true}); github.rest.pulls.get(a) }")
	f.Add("for a in os.environ['A']: print(a, file=open(a))\npython3 -c 'print(1)'; node -p a; B=${A%.*}; read c <<< $B")
	f.Fuzz(func(t *testing.T, script string) { runInEveryLanguage(t, script) })
}

func runInEveryLanguage(t *testing.T, script string) {
	steps := "- uses: actions/checkout@v4\n- run: gh pr checkout 1\n"
	for _, shell := range []string{"bash", "node", "python", "pwsh", "cmd"} {
		steps += fmt.Sprintf("- {shell: %s, run: %q}\n", shell, script)
	}
	runDirectly(t, run, mainPath, example{on: "issue_comment", job: commentEnv, steps: steps}.text())
}

// TestScrambledScripts gives each command that the analysis knows too few and odd arguments.
func TestScrambledScripts(t *testing.T) {
	vocabularies := []string{
		`git~gh~pr~repo~clone~api~fetch~remote~add~checkout~worktree~branch~apply~log~-C~-c~--~-b~-v~-n~-e~-i~-p~--arg~--json~jq~sed~tr~grep~` +
			`printf~echo~read~cd~cp~tar~exit~sudo~npx~sh~pip~install~claude~curl~-o~head~tee~node~python~<<<~a=${TEXT%b}~FETCH_HEAD~"$TEXT"~""~%s~%~s/~|~;~&&~[~=~]~>> $GITHUB_ENV~` +
			"'a<<b'~${{ env.TEXT }}~\n",
		"if~else~(~)~{~}~[~]~.~,~=~+=~=>~===~!~?~:~`~${~'~f\"~/~\\~a~const~return~of~as~for~in~function~await~shell~file~print(~spawn(~github.a(~includes~core.setOutput(~process.env.TEXT~eval~path.join~${{ env.TEXT }}~\n",
		`$~$env:~${env:~%~=~"~'~é~İ~TEXT~$env:GITHUB_ENV~%GITHUB_ENV%~echo ~Get-Content ~iex ~}~${{ env.TEXT }}`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1500 {
		words := strings.Split(vocabularies[i%len(vocabularies)], "~")
		script := make([]string, 1+random.IntN(9))
		for j := range script {
			script[j] = words[random.IntN(len(words))]
		}
		runInEveryLanguage(t, strings.Join(script, []string{" ", ""}[min(1, i%len(vocabularies)*random.IntN(2))]))
	}
}

func BenchmarkWorkflow(b *testing.B) {
	text := unmarked(example{on: "[pull_request_target, issue_comment]", job: commentEnv,
		steps: strings.Repeat(checkOutHead+"- run: echo \"a=$TEXT\" >> $GITHUB_OUTPUT\n"+obeyComment, 30)}.text())
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		runDirectly(b, run, mainPath, text)
	}
}
