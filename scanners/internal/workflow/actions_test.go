package workflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

// steps makes an example of each list of steps.
func steps(on string, lists ...string) (examples []example) {
	for _, list := range lists {
		examples = append(examples, example{name: list, on: on, steps: list})
	}
	return examples
}

func using(action, input string) string { return "- uses: " + action + "@PIN\n  with:\n    " + input }

// expectAdvice checks that the marked findings appear only with --pedantic.
func expectAdvice(t *testing.T, rule *finding.Rule, examples []example) {
	t.Helper()
	for _, e := range examples {
		c := e.testCase()
		c.Default = false
		others := func(f finding.Finding) bool { return f.Rule != rule }
		if found := slices.DeleteFunc(scantest.Scan(t, Scanners, c), others); len(found) != strings.Count(c.Text, "«") {
			t.Errorf("%s: %d findings with --pedantic", e.name, len(found))
		}
		c.Text, c.Default = unmarked(c.Text), true
		scantest.Run(t, Scanners, []scantest.Case{c})
	}
}

func TestInputsThatActionsEvaluate(t *testing.T) {
	const title = "${{ github.event.issue.title }}"
	expect(t, scriptInjection, finding.Error, steps("issues",
		using("8398a7/action-slack", `custom_payload: '{text: "«`+title+`»"}'`),
		using("addnab/docker-run-action", "options: -e A=«"+title+"»"),
		using("leafo/gh-actions-lua", "luaCompileFlags: «"+title+"»"),
		using("renovatebot/github-action", "renovate-image: «"+title+"»"),
		using("tibdex/backport", "title_template: «"+title+"»"),
		using("Cloudflare/wrangler-action", "preCommands: echo «"+title+"»"),
		using("asdf-vm/actions/install", "before_install: echo «"+title+"»"),
		using("vmactions/netbsd-vm", "prepare: echo «"+title+"»"),
		using("cardinalby/js-eval-action", "expression: «eval(process.env.T)»\n  env: {T: '"+title+"'}"),
	))
	expect(t, scriptInjection, finding.Warning, steps("issues",
		using("JamesIves/github-pages-deploy-action", "commit-message: «"+title+"»"),
		using("TriPSs/conventional-changelog-action", "git-message: «"+title+"»"),
		using("microsoft/setup-msbuild", "vs-version: «"+title+"»"),
	))
	expectQuiet(t, steps("issues",
		using("8398a7/action-slack", "text: "+title),
		using("8398a7/action-slack", "custom_payload: '{text: ${{ toJSON(github.event.issue.title) }}}'"),
		using("tibdex/backport", "title_template: ${{ github.event.issue.number }}"),
		using("example/backport", "title_template: "+title),
	))
	expectAdvice(t, scriptInjection, steps("pull_request", using("peter-evans/create-pull-request", "branch: fix/«${{ github.head_ref }}»")))
}

func TestUploadedToken(t *testing.T) {
	const checkout = "- uses: «actions/checkout»@v4\n"
	upload := func(path string) string {
		return "- uses: actions/upload-artifact@v4\n  with: {include-hidden-files: true, path: \"" + path + "\"}"
	}
	expect(t, persistedCredentials, finding.Warning, steps("push",
		checkout+upload("."),
		checkout+upload("${{ github.workspace }}/**"),
		checkout+upload(`dist\n..\n!node_modules`),
		checkout+"  with: {path: src, persist-credentials: true}\n"+upload("src/"),
		checkout+"- uses: actions/upload-artifact@PIN # v4.3.6\n  with: {path: .}",
		checkout+"- run: tar czf /tmp/all.tgz .\n- uses: actions/upload-artifact@v4\n  with: {path: /tmp/*.tgz}",
		"- uses: «actions/checkout»@v6\n"+upload("${{ runner.temp }}"),
	))
	expect(t, persistedCredentials, finding.Error, steps("push", checkout+"  with: {token: '${{ secrets.BOT }}'}\n"+upload(".")))
	expectAdvice(t, persistedCredentials, steps("push",
		checkout+upload("dist"),
		checkout+upload(`.\n!**/.git`),
		checkout+"- run: rm -rf .git\n"+upload("."),
		checkout+"- run: tar czf a.tgz --exclude=.git .; zip -r b.zip *\n"+upload(`a.tgz\nb.zip`),
		checkout+"- uses: actions/upload-artifact@v4\n  with: {path: .}",
		upload(".")+"\n"+checkout,
		"- uses: «actions/checkout»@PIN # v6.0.1\n"+upload("."),
	))
	expectQuiet(t, steps("push", unmarked(checkout)+"  with: {persist-credentials: false}\n"+upload(".")))
}

func TestMisspeltOwners(t *testing.T) {
	expect(t, misspeltAction, finding.Error, steps("push", `
- uses: «action/checkout»@PIN
- uses: «Acitons/cache/restore»@PIN
- uses: «dockker/login-action»@PIN
- uses: «actions-aws/configure-aws-credentials»@PIN
- uses: «peterevans/find-comment»@PIN
- uses: «swat1nern/rust-cache»@PIN
- uses: Actions/checkout@PIN
- uses: factions/own-tool@PIN
- uses: useblacksmith/setup-node@PIN
- uses: actions-rs/cache@PIN`))
	expectQuiet(t, []example{{name: "own fork", on: "push", steps: "- uses: rocker/login-action@PIN", files: map[string]string{"go.mod": "module github.com/rocker/a\n"}}})
}

func TestReleaseBehindACondition(t *testing.T) {
	const on = "{push: {tags: ['v*']}, pull_request: {}}"
	push := func(condition string) string {
		return using("«docker/build-push-action»", "cache-from: type=gha\n    push: ${{ "+condition+" }}")
	}
	expect(t, releaseCache, finding.Warning, steps(on,
		push("github.event_name != 'pull_request'"),
		push("startsWith(github.ref, 'refs/tags/') && vars.PUSH"),
		push("github.ref_type == 'tag' || github.ref == 'refs/heads/main'"),
		push("true")+"\n  if: github.event_name == 'push'",
		"- uses: «actions/cache»@v4\n  if: startsWith(github.ref, 'refs/tags/')\n- run: docker push a",
	))
	expectQuiet(t, slices.Concat(steps(on,
		unmarked(push("github.event_name == 'pull_request'")),
		unmarked(push("github.ref == 'refs/heads/main'")),
		"- uses: actions/cache@v4\n  if: ${{ !startsWith(github.ref, 'refs/tags/') }}\n- run: npm publish",
		using("docker/build-push-action", "push: true\n    cache-from: ${{ github.ref_type != 'tag' && 'type=gha' || '' }}"),
	), steps("pull_request", unmarked(push("vars.PUSH")))))
}

func TestTheProjectsOwn(t *testing.T) {
	own := func(job, steps string) example {
		return example{name: job + steps, on: "push", job: job, steps: steps, files: map[string]string{"go.mod": "module github.com/acme/a\n"}}
	}
	expectAdvice(t, unpinnedAction, []example{
		own("uses: «Acme/ci/.github/workflows/a.yml@main»", ""),
		own("container: «ghcr.io/acme/builder:1»", "- uses: «acme/setup@v1»"),
		own("if: github.repository == 'other/a' && vars.ON", "- uses: «other/setup@v1»"),
		own("services: {db: {image: «postgres», env: {POSTGRES_PASSWORD: a}}}", "- run: make test"),
	})
	expect(t, unpinnedAction, finding.Warning, []example{
		own("if: github.repository != 'other/a'", "- uses: «other/setup@v1»"),
		own("services: {db: {image: «postgres», env: {KEY: '${{ secrets.KEY }}'}}}", "- run: make test"),
		own("services: {db: {image: «postgres», options: '-v /:/host'}}", "- run: make test"),
		own("services: {db: {image: «postgres»}}", "- run: npm publish"),
	})
	expectAdvice(t, allSecrets, []example{own("uses: acme/ci/.github/workflows/a.yml@PIN\nsecrets: «inherit»", "")})
	expectAdvice(t, downloadExecuted, []example{
		own("", "- run: «curl https://raw.githubusercontent.com/acme/a/main/i.sh | sh»"),
		own("", "- run: «curl https://github.com/${{ github.repository }}/raw/main/i.sh | sh»"),
	})
	expect(t, downloadExecuted, finding.Warning, []example{
		own("", "- run: «curl https://github.com/${{ vars.TOOL }}/raw/main/i.sh | sh»"),
		own("", "- run: get() { «curl $1 | sh»; }; get https://github.com/acme/a/i; get https://example.com/i"),
	})
}

func TestFixturesAreWarnings(t *testing.T) {
	const step = "- run: echo «${{ github.event.issue.title }}»"
	workflow, action := example{on: "issues", steps: step}.text(), composite(step+"\n  shell: bash", "")
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "workflow", Path: "tests/a/" + mainPath, Text: workflow, Default: true, Severity: finding.Warning},
		{Name: "template", Path: "template/" + mainPath, Text: workflow, Default: true, Severity: finding.Error},
		{Name: "called", Path: "fixtures/a/action.yml", Text: action, Default: true, Severity: finding.Error,
			Files: map[string]string{mainPath: example{on: "issues", steps: "- uses: ./fixtures/a"}.text()}},
	})
}
