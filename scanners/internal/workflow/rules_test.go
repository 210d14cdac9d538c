package workflow

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestPages(t *testing.T) { scantest.Pages(t, Scanners, scan.Settings{}) }

func TestUnpinned(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("0f", 32)
	expect(t, unpinnedAction, finding.Warning, []example{
		{name: "actions", on: "push", steps: `
- uses: «example/tool@v2.1.0»
- uses: "«example/tool/lint@main»" # ` + pin + `
- uses: «example/tool@3f1c5a9»
- uses: «actions-rs/toolchain@v1»
- uses: «docker://alpine:3»
- uses: example/tool@PIN
- uses: Actions/checkout@v5
- uses: ./tools/local
- uses: docker://alpine` + digest, jobs: "shared:\n  uses: «example/ci/.github/workflows/build.yml@main»"},
		{name: "images", on: "push", job: `
container: ${{ matrix.image }}
strategy:
  matrix:
    image: [«debian:13», debian` + digest + `]
services:
  db:
    image: «postgres»
    volumes: [data]
  chosen:
    image: ${{ vars.IMAGE }}`, files: map[string]string{"action.yml": "runs:\n  using: docker\n  image: «docker://example.com/tool:1»\n"}},
	})
}

func TestDownloads(t *testing.T) {
	expect(t, downloadExecuted, finding.Warning, []example{{name: "run and not run", on: "push", steps: `
- run: «curl -fsSL https://example.com/${{ vars.V }}/i.sh | sudo -E bash -s»
- run: «bash <(wget -qO- https://example.com/i.sh)»
- run: «sh -c "$(curl https://example.com/i.sh)"»
- shell: pwsh
  run: «irm https://example.com/i.ps1 | iex»
- run: curl https://example.com/a | jq .
- run: curl https://example.com/a | shasum || bash alert.sh
- run: |
    # curl https://example.com/i.sh | sh
    echo done`}})
}

func TestConditions(t *testing.T) {
	const run = "- run: make"
	expect(t, constantCondition, finding.Error, []example{
		{name: "two expressions", on: "push", job: "if: «${{ vars.A }} && ${{ vars.B }}»", steps: run},
		{name: "block", on: "push", steps: "- if: |\n    «${{ vars.A == 'b' }}»\n  run: make"},
		{name: "bare alternative", on: "push", job: "if: «github.ref_name == 'main' || 'next'»", steps: run},
		{name: "two exclusions", on: "push", job: "if: «vars.A != 'a' || vars.A != 'b'»", steps: run},
	})
	expect(t, spoofableCondition, finding.Error, []example{
		{name: "bot", on: "pull_request_target", job: "if: «${{ 'dependabot[bot]' == github.actor && success() }}»", steps: run},
		{name: "verified too late", on: "pull_request_target", job: "if: «github.actor == 'dependabot[bot]'»",
			steps: "- run: gh pr merge\n- uses: dependabot/fetch-metadata@" + strings.Repeat("a1", 20)},
		{name: "runs though the author is wrong", on: "pull_request_target", job: "if: «github.actor == 'dependabot[bot]'»",
			steps: "- uses: dependabot/fetch-metadata@PIN\n- {run: gh pr merge, if: always()}"},
		{name: "part of a string", on: "issue_comment", job: "if: «contains('alice bob', github.actor)»", steps: run},
		{name: "part of a login", on: "pull_request_target", job: "if: «startsWith(github.actor, 'dependabot')»", steps: run},
	})
	expect(t, spoofableCondition, finding.Warning, []example{
		{name: "author verified", on: "pull_request_target", job: "if: «github.actor == 'dependabot[bot]'»",
			steps: "- uses: dependabot/fetch-metadata@" + strings.Repeat("a1", 20) + "\n- run: gh pr merge"},
		{name: "only a label", on: "pull_request_target", job: "if: «contains(github.actor, 'dependabot')»",
			steps: "- uses: actions/github-script@v7\n  with: {script: 'github.rest.issues.addLabels(a)'}"},
		{name: "part of a ref", on: "push", job: "if: «contains('refs/heads/main refs/heads/next', github.ref)»", steps: run},
		{name: "bot in a called workflow", on: "workflow_call", job: "if: «github.actor == 'dependabot[bot]'»", steps: run},
	})
	expectAdvice(t, spoofableCondition, []example{{name: "bot without privileges", on: "pull_request", job: "if: «github.actor == 'dependabot[bot]'»", steps: run}})
	expectQuiet(t, []example{{name: "sound", on: "pull_request_target", steps: `
- if: |
    vars.A == 'b' ||
    vars.A == 'c'
  run: make
- if: >-
    ${{ vars.A }}
  run: make
- {if: true, run: make}
- {if: "(vars.A || 'b') == 'b'", run: make}
- {if: "github.actor != 'dependabot[bot]' && !contains(github.actor, 'bot')", run: make}
- {if: "github.actor == 'dependabot[bot]' && github.event.pull_request.user.login == 'dependabot[bot]'", run: make}
- {if: "endsWith(github.actor, '[bot]')", run: make}`}})
}

func TestSecrets(t *testing.T) {
	expect(t, allSecrets, finding.Error, []example{{name: "whole context", on: "push", steps: `
- run: make
  env:
    A: «${{ toJSON(secrets) }}»
    B: «${{ join(secrets.*) }}»
    C: ${{ toJSON(secrets.ONE) }} ${{ secrets[vars.NAME] }}`}})
	expect(t, allSecrets, finding.Warning, []example{{name: "inherit", on: "push",
		job: "uses: example/ci/.github/workflows/a.yml@PIN\nsecrets: «inherit»", jobs: "local: {uses: ./.github/workflows/a.yml, secrets: inherit}"}})
	expect(t, insecureCommands, finding.Error, []example{{name: "on and off", on: "push",
		job: "env: {«ACTIONS_ALLOW_UNSECURE_COMMANDS»: 'true'}", steps: "- {run: make, env: {ACTIONS_ALLOW_UNSECURE_COMMANDS: false}}"}})
}

func TestReleaseCache(t *testing.T) {
	expect(t, releaseCache, finding.Warning, []example{
		{name: "publishes", on: "push", steps: "- uses: «actions/setup-go»@v5\n- uses: goreleaser/goreleaser-action@PIN"},
		{name: "builds for a tag", on: "{push: {tags: ['v*']}}", steps: "- uses: «Swatinem/rust-cache»@PIN\n- run: cargo build"},
		{name: "turned off", on: "release", steps: "- uses: actions/setup-go@v5\n  with: {cache: false}\n- uses: actions/setup-node@v4\n- run: npm publish"},
		{name: "no release", on: "[push, pull_request]", steps: "- uses: actions/cache@v4\n- run: npm publish --dry-run"},
	})
}

func TestHardening(t *testing.T) {
	scantest.Run(t, Scanners, []scantest.Case{
		{Name: "default", Path: mainPath, Rule: broadPermissions.ID, Text: "on: push\njobs:\n  «a»: {}\n  b: {permissions: «write-all»}\n"},
		{Name: "shared", Path: mainPath, Rule: broadPermissions.ID, Text: "on: push\npermissions: {«issues»: write, contents: read}\njobs: {a: {}, b: {}}\n"},
		{Name: "called", Path: mainPath, Text: "on: workflow_call\njobs: {a: {}}\n"},
	})
}
