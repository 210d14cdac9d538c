package workflow

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
)

const (
	checkOutHead = "- uses: actions/checkout@v5\n  with:\n    ref: «${{ github.event.pull_request.head.sha }}»\n"
	afterCI      = "{workflow_run: {workflows: [ci], branches: [main]}}"
)

func unmarked(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

func TestForkCode(t *testing.T) {
	const target = "pull_request_target"
	expect(t, forkCode, finding.Error, []example{
		{name: "build", on: target, steps: checkOutHead + "- run: sudo -E make test"},
		{name: "script", on: target, steps: checkOutHead + "- run: python3 tools/check.py"},
		{name: "local action", on: target, steps: checkOutHead + "- uses: ./.github/actions/build"},
		{name: "building action", on: target, steps: checkOutHead + "- uses: pre-commit/action@PIN"},
		{name: "on Windows", on: target, job: "runs-on: windows-latest", steps: checkOutHead + `- run: .\build.ps1`},
		{name: "merge ref", on: "issue_comment", steps: `
- uses: actions/checkout@v5
  with:
    ref: «refs/pull/${{ github.event.issue.number }}/merge»
- run: npm ci`},
		{name: "chosen by event", on: "[push, pull_request_target]", steps: `
- uses: actions/checkout@v5
  with:
    ref: «${{ github.event.number && format('refs/pull/{0}/head', github.event.number) || github.sha }}»
- run: npm ci`},
		{name: "in a folder", on: target, steps: checkOutHead + "    path: pr\n- uses: actions/setup-go@v5\n- run: cd pr && go test ./..."},
		{name: "gh", on: target, steps: "- run: «gh pr checkout \"$N\"»\n- run: yarn"},
		{name: "git", on: target, steps: `
- run: |
    git fetch origin pull/${{ github.event.number }}/head:incoming
    «git switch incoming»
    ./configure`},
		{name: "installed by address", on: target, steps: "- run: «pip install git+https://example.com/a/b@${{ github.event.pull_request.head.sha }}»"},
		{name: "run by address", on: target, steps: "- run: «npx github:a/b#pull/${{ github.event.number }}/head»"},
		{name: "crate by address", on: target, steps: "- run: «cargo install --git \"$URL\" --rev ${{ github.event.pull_request.head.sha }}»"},
		{name: "looked up", on: "issue_comment", steps: `
- id: pr
  run: echo "sha=$(gh pr view 1 --json headRefOid -q .headRefOid)" >> "$GITHUB_OUTPUT"
- uses: actions/checkout@v5
  with:
    ref: «${{ steps.pr.outputs.sha }}»
- run: cargo build`},
		{name: "after another workflow", on: afterCI, steps: `
- uses: actions/checkout@v5
  with:
    ref: «${{ github.event.workflow_run.head_sha }}»
- run: pip install -e .`},
		{name: "in a reusable workflow", on: target, job: "uses: ./.github/workflows/b.yml\nwith: {ref: '${{ github.event.pull_request.head.sha }}'}",
			files: map[string]string{".github/workflows/b.yml": example{on: "{workflow_call: {inputs: {ref: {type: string}}}}",
				steps: "- uses: actions/checkout@v5\n  with:\n    ref: «${{ inputs.ref }}»\n- run: make"}.text()}},
	})
	expect(t, forkCode, finding.Warning, []example{
		{name: "label that outlasts a push", on: target, job: "if: contains(github.event.pull_request.labels.*.name, 'ok')", steps: checkOutHead + "- run: make"},
		{name: "environment", on: target, job: "needs: approve", steps: checkOutHead + "- run: make", jobs: "approve: {environment: forks}"},
		{name: "unknown program", on: target, steps: checkOutHead + "- run: frobnicate"},
	})
	head := unmarked(checkOutHead)
	expectQuiet(t, []example{
		{name: "no privileges", on: "pull_request", steps: head + "- run: make"},
		{name: "base", on: target, steps: "- uses: actions/checkout@v5\n  with: {ref: '${{ github.event.pull_request.base.sha }}'}\n- run: make"},
		{name: "only read", on: target, steps: "- run: make\n" + head + "- run: git diff --stat HEAD~ | grep -c docs/"},
		{name: "beside the base", on: target, steps: head + "    path: pr\n- run: npm ci && ./check.sh pr"},
		{name: "replaced by the base", on: target, steps: head + "- uses: actions/checkout@v5\n- run: make"},
		{name: "fetched only", on: target, steps: "- run: git fetch origin ${{ github.event.pull_request.head.sha }} && make"},
		{name: "own branches", on: target, job: "if: ${{ !github.event.pull_request.head.repo.fork }}", steps: head + "- run: make"},
		{name: "just labelled", on: "{pull_request_target: {types: [labeled]}}", steps: head + "- run: make"},
		{name: "merged", on: "{pull_request_target: {types: [closed]}}", job: "if: github.event.pull_request.merged", steps: head + "- run: make"},
		{name: "after a push", on: afterCI, job: "if: github.event.workflow_run.event == 'push'",
			steps: "- uses: actions/checkout@v5\n  with: {ref: '${{ github.event.workflow_run.head_sha }}'}\n- run: make"},
	})
}

func TestArtifactCode(t *testing.T) {
	const download = "- uses: «actions/download-artifact@v5»\n  with:\n    run-id: ${{ github.event.workflow_run.id }}\n"
	expect(t, artifactCode, finding.Error, []example{
		{name: "over the workspace", on: afterCI, steps: "- uses: actions/checkout@v5\n" + download + "- run: npm run comment"},
		{name: "its own script", on: afterCI, steps: download + "    path: /tmp/in\n- run: bash /tmp/in/deploy.sh"},
		{name: "by the API", on: afterCI, steps: `
- uses: actions/github-script@v7
  with:
    script: |
      const zip = await «github.rest.actions.downloadArtifact({ artifact_id: 1 })»
      require('fs').writeFileSync('a.zip', Buffer.from(zip.data))
- run: unzip a.zip && ./run.sh`},
	})
	expect(t, artifactCode, finding.Warning, []example{
		{name: "after a workflow for pushes", on: afterCI, steps: download + "- run: ./run.sh",
			files: map[string]string{".github/workflows/ci.yml": "name: ci\non: push\njobs: {}\n"}},
	})
	expectQuiet(t, []example{
		{name: "kept apart", on: afterCI, steps: unmarked(download) + "    path: out\n- run: ./publish.sh out"},
		{name: "same run", on: "pull_request_target", steps: "- uses: actions/download-artifact@v5\n- run: ./run.sh"},
	})
}

func TestInstallsOfOwnCode(t *testing.T) {
	const install = "- run: pip install git+https://example.com/a/b@"
	expectQuiet(t, []example{
		{name: "the base", on: "pull_request_target", steps: install + "${{ github.event.pull_request.base.sha }}"},
		{name: "no privileges", on: "pull_request", steps: install + "${{ github.event.pull_request.head.sha }}"},
		{name: "a folder's name", on: "pull_request_target", steps: "- run: pip install --target out/${{ github.event.pull_request.head.sha }} tool"},
	})
}

func TestForkCodeWithNoCheckout(t *testing.T) {
	const (
		target = "pull_request_target"
		head   = "env: {HEAD: '${{ github.event.pull_request.head.sha }}'}"
		own    = "- uses: actions/checkout@v5\n"
	)
	expect(t, forkCode, finding.Error, []example{
		{name: "archive", on: target, job: head, steps: "- run: «gh api repos/a/b/tarball/$HEAD» > a.tgz && tar xf a.tgz && make -C a"},
		{name: "archive over a checkout", on: target, job: head, steps: own + "- run: «curl -L https://example.com/archive/$HEAD.tgz» | tar xz --strip-components=1 && make"},
		{name: "git's archive", on: target, job: head, steps: own + "- run: «git archive $HEAD» | tar x && make"},
		{name: "patch", on: target, job: head, steps: own + "- run: git diff HEAD $HEAD | «patch -p1» && make"},
		{name: "restored", on: target, job: head, steps: own + "- run: «git restore --source=$HEAD .» && make"},
		{name: "one manifest", on: target, job: head, steps: own + "- run: «git checkout $HEAD -- package.json» && npm install"},
		{name: "remote context", on: target, job: head, steps: "- run: «docker build https://example.com/a.git#$HEAD»"},
	})
	expect(t, scriptInjection, finding.Error, []example{
		{name: "shown", on: target, job: head, steps: own + "- run: git fetch origin $HEAD && git show FETCH_HEAD:Makefile > Makefile && «make»"},
		{name: "raw file", on: target, job: head, steps: own + "- run: curl -o package.json https://example.com/raw/$HEAD/package.json && «npm i»"},
	})
	expectQuiet(t, []example{
		{name: "archive beside a checkout", on: target, job: head, steps: own + "- run: gh api repos/a/b/tarball/$HEAD | tar xz && make"},
		{name: "data", on: target, job: head, steps: own + "- run: git checkout $HEAD -- package.json notes.md && make"},
		{name: "a label", on: target, job: head, steps: own + "- run: docker build --label source=https://example.com/commit/$HEAD ."},
	})
}

func TestRunThatExcludesAForksOnlyEvent(t *testing.T) {
	after := func(name, triggers string) []example {
		return []example{{
			name: name, on: "{workflow_run: {workflows: [ci]}}", job: "if: github.event.workflow_run.event != 'pull_request'",
			steps: "- uses: actions/checkout@v5\n  with:\n    ref: «${{ github.event.workflow_run.head_sha }}»\n- run: make",
			files: map[string]string{".github/workflows/ci.yml": "name: ci\n" + example{on: triggers, steps: "- run: make"}.text()},
		}}
	}
	expect(t, forkCode, finding.Warning, after("no other", "[push, pull_request]"))
	expect(t, forkCode, finding.Error, after("another event", "[push, pull_request, pull_request_review]"))
}
