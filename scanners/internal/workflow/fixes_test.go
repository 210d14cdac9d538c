package workflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

var spellOut = strings.NewReplacer("<T>", "${{ github.event.issue.title }}", "<B>", "${{ github.event.issue.body }}").Replace

const onLinux, titleInEnv = "runs-on: ubuntu-latest", "\n  env:\n    ISSUE_TITLE: <T>"

func fixCase(name, job, steps, want string) scantest.FixCase {
	c := scantest.FixCase{Name: name, Path: mainPath, Text: spellOut(example{on: "issues", job: job, steps: steps}.text())}
	if want != "" {
		c.Want = spellOut(example{on: "issues", job: job, steps: want}.text())
	}
	return c
}

func TestMoveToEnvInEachPlaceOfAScript(t *testing.T) {
	var cases []scantest.FixCase
	for _, c := range [][2]string{
		{`echo "a <T>b"`, `echo "a ${ISSUE_TITLE}b"`},
		{`echo '<T>'`, `echo "${ISSUE_TITLE}"`},
		{`echo '$a <T> $b'`, `echo '$a '"${ISSUE_TITLE}"' $b'`},
		{`echo <T> <T>`, `echo "${ISSUE_TITLE}" "${ISSUE_TITLE}"`},
		{`x=<T>`, `x="${ISSUE_TITLE}"`},
		{`export x=<T>`, `export x="${ISSUE_TITLE}"`},
		{`tool <T>`, `tool "${ISSUE_TITLE}"`},
		{`x="$(echo "<T>" | sed s/a/b/)"`, `x="$(echo "${ISSUE_TITLE}" | sed s/a/b/)"`},
		{`[[ <T> == a* ]]`, `[[ "${ISSUE_TITLE}" == a* ]]`},
		{`python tool.py -c "<T>"`, `python tool.py -c "${ISSUE_TITLE}"`},
		{`jq -n --arg t "<T>" '$t'`, `jq -n --arg t "${ISSUE_TITLE}" '$t'`},
		{"cat <<E\n'<T>'\nE", "cat <<E\n'${ISSUE_TITLE}'\nE"},
		{"cat <<-E\n\ta\n\t<T>\nE", "cat <<-E\n\ta\n\t${ISSUE_TITLE}\nE"},
		{"cat <<'E'\n<T>\nE"}, {"cat <<\\E\n<T>\nE"}, {"python - <<E\nprint('<T>')\nE"},
		{`<T>`}, {`"<T>" a`}, {`eval "echo <T>"`}, {`sudo bash -ec 'echo <T>'`}, {`node -e "f('<T>')"`}, {`ssh host "echo <T>"`},
		{`sed -i "s/a/<T>/" f`}, {`jq '.a = "<T>"' f`}, {`echo "<T>" | sh`},
		{`echo $(( <T> ))`}, {`[[ "<T>" -eq 1 ]]`}, {`[[ a == <T> ]]`}, {`echo "${a:-<T>}"`}, {`for a in <T>; do :; done`},
		{"echo `echo \"<T>\"`"}, {`echo $'<T>'`}, {`echo "\<T>"`}, {`echo "$<T>"`}, {`# <T>`}, {`echo "<T>`},
		{`echo "${{ toJSON(github.event.issue) }}"`}, {`echo "${{ github.event.issue.title || '$HOME' }}"`},
		{`tool ${{ github.event.issue.title || '-a -b' }}`},
	} {
		want := ""
		if c[1] != "" {
			want = "- run: |\n" + strings.TrimSuffix(indent(c[1], 4), "\n") + titleInEnv
		}
		cases = append(cases, fixCase(c[0], onLinux, "- run: |\n"+indent(c[0], 4), want))
	}
	scantest.RunFixes(t, Scanners, cases)
}

func TestMoveToEnvInEachLayout(t *testing.T) {
	const matrix = "runs-on: ${{ matrix.os }}\nstrategy:\n  matrix:\n    os: "
	const plain, fixed = `- run: echo "<T>"`, `- run: echo "${ISSUE_TITLE}"`
	scantest.RunFixes(t, Scanners, []scantest.FixCase{
		fixCase("comment and later keys", onLinux, plain+" # why\n  id: a", fixed+" # why"+titleInEnv+"\n  id: a"),
		fixCase("double-quoted", onLinux, `- run: "echo <T>"`, `- run: "echo \"${ISSUE_TITLE}\""`+titleInEnv),
		fixCase("single-quoted", onLinux, `- run: 'echo ''a <T>'''`, `- run: 'echo ''a ''"${ISSUE_TITLE}"'`+titleInEnv),
		fixCase("folded", onLinux, "- run: >-\n    echo \"${{\n    github.event.issue.title }}\"", "- run: >-\n    echo \"${ISSUE_TITLE}\""+titleInEnv),
		fixCase("existing env", onLinux, "- env: # why\n      A: b\n  run: echo <T>", "- env: # why\n      ISSUE_TITLE: <T>\n      A: b\n  run: echo \"${ISSUE_TITLE}\""),
		fixCase("already in env", onLinux, plain+"\n  env:\n    t: <T>", "- run: echo \"${t}\"\n  env:\n    t: <T>"),
		fixCase("env context", onLinux+"\nenv:\n  Title: <T>", `- run: echo "${{ env.TITLE }}"`, `- run: echo "${Title}"`),
		fixCase("env context that the script sets", onLinux+"\nenv:\n  T: <T>", `- run: T=1; echo "${{ env.T }}"`, "- run: T=1; echo \"${ENV_T}\"\n  env:\n    ENV_T: ${{ env.T }}"),
		fixCase("env context of the step itself", onLinux, "- run: echo \"${{ env.T || 'a' }}\"\n  env:\n    T: <T>", ""),
		fixCase("name in use", onLinux+"\nenv:\n  ISSUE_TITLE: a", plain, "- run: echo \"${ISSUE_TITLE_2}\"\n  env:\n    ISSUE_TITLE_2: <T>"),
		fixCase("may be empty", onLinux, "- run: tool <B>", "- run: tool ${ISSUE_BODY:+\"${ISSUE_BODY}\"}\n  env:\n    ISSUE_BODY: <B>"),
		fixCase("value that YAML must quote", onLinux, "- run: |\n    echo \"${{ format('a: {0}', github.event.issue.title) }}\"",
			"- run: |\n    echo \"${ISSUE_TITLE}\"\n  env:\n    ISSUE_TITLE: \"${{ format('a: {0}', github.event.issue.title) }}\""),
		fixCase("flow env", onLinux, plain+"\n  env: {A: b}", fixed+"\n  env: {ISSUE_TITLE: \"<T>\", A: b}"),
		fixCase("empty env", onLinux, plain+"\n  env: {}", fixed+"\n  env: {ISSUE_TITLE: \"<T>\"}"),
		fixCase("flow step", onLinux, `- {id: a, run: 'echo "<T>"'}`, `- {id: a, env: {ISSUE_TITLE: "<T>"}, run: 'echo "${ISSUE_TITLE}"'}`),
		fixCase("repeated step", onLinux, "- &a\n  run: echo \"<T>\"\n- *a", "- &a\n  run: echo \"${ISSUE_TITLE}\""+titleInEnv+"\n- *a"),
		fixCase("shared script", onLinux, "- run: &a echo \"<T>\"\n- run: *a", ""),
		fixCase("merged step", onLinux, "- &a\n  run: echo \"<T>\"\n- <<: *a\n  env: {A: b}", ""),
		fixCase("shared env", onLinux, plain+"\n  env: &e\n    A: b\n- run: a\n  env: *e", ""),
		fixCase("env by alias", onLinux, "- run: a\n  env: &e\n    A: b\n"+plain+"\n  env: *e", ""),
		fixCase("env by expression", onLinux, plain+"\n  env: ${{ fromJSON(vars.A) }}", ""),
		fixCase("matrix without Windows", matrix+"[ubuntu-latest, macos-15]", plain, fixed+titleInEnv),
		fixCase("matrix with Windows", matrix+"[ubuntu-latest, windows-2025]", plain, ""),
		fixCase("unknown runner", "runs-on: self-hosted", plain, ""),
		fixCase("PowerShell", "runs-on: windows-latest", `- run: echo "a <T>" '<T>'`, `- run: echo "a ${env:ISSUE_TITLE}" "${env:ISSUE_TITLE}"`+titleInEnv),
		fixCase("PowerShell without quotes", "runs-on: windows-latest", `- run: echo <T> '$a <T>'`, ""),
		fixCase("PowerShell that evaluates", "runs-on: windows-latest", `- run: iex "echo <T>"`, ""),
		fixCase("cmd", "runs-on: windows-latest", plain+"\n  shell: cmd", ""),
		fixCase("Python", onLinux, "- run: print(\"<T>\")\n  shell: python", ""),
		fixCase("Perl", onLinux, "- run: print(\"<T>\")\n  shell: perl {0}", ""),
	})
}

func TestPinFix(t *testing.T) {
	settings := scan.Settings{Pins: map[string]scan.Pin{"Some/tool/sub@v2": {Commit: pin, Version: "v2.1.0"}}}
	for _, c := range [][2]string{
		{"- uses: Some/tool/sub@v2", "- uses: Some/tool/sub@PIN # v2.1.0"},
		{"- uses: 'Some/tool/sub@v2'  # why", "- uses: 'Some/tool/sub@PIN' # v2.1.0  # why"},
		{"- uses: Some/tool/sub@v2 # v2", "- uses: Some/tool/sub@PIN # v2.1.0"},
		{"- {uses: Some/tool/sub@v2, id: a}", "- {uses: Some/tool/sub@PIN, id: a} # v2.1.0"},
		{"- {uses: Some/tool/sub@v2, name: 'a,\n  b'}"},
		{"- uses: >-\n    Some/tool/sub@v2"},
		{"- uses: Some/tool/sub@v3"},
	} {
		text, want := example{on: "push", job: onLinux, steps: c[0]}.text(), example{on: "push", job: onLinux, steps: c[1]}.text()
		findings := scantest.Scan(t, Scanners, scantest.Case{Path: mainPath, Text: text, Settings: settings, Default: true})
		switch fix := findings[slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Rule == unpinnedAction })].Fix; {
		case (fix == nil) != (c[1] == ""):
			t.Errorf("%s: the fix is %v", c[0], fix)
		case fix != nil && finding.Apply(text, fix.Edits) != want:
			t.Errorf("got:\n%s\nwant:\n%s", finding.Apply(text, fix.Edits), want)
		}
	}
}
