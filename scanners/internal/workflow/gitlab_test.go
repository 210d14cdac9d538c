package workflow

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

func checkPipelines(t *testing.T, rule *finding.Rule, cases []scantest.Case) {
	t.Helper()
	for i := range cases {
		cases[i].Rule, cases[i].Path, cases[i].Default = rule.ID, ".gitlab-ci.yml", true
	}
	scantest.Run(t, Scanners, cases)
}

func gitLabJob(commands ...string) string {
	return "build:\n  script:\n    - " + strings.Join(commands, "\n    - ") + "\n"
}

func TestGitLabInjection(t *testing.T) {
	const evalTitle = `«eval "echo $CI_MERGE_REQUEST_TITLE"»`
	checkPipelines(t, scriptInjection, []scantest.Case{
		{Name: "eval", Text: gitLabJob(evalTitle)},
		{Name: "shell", Text: gitLabJob(`«sh -c "notify ${CI_COMMIT_MESSAGE}"»`)},
		{Name: "pipe", Text: gitLabJob(`echo "$CI_MERGE_REQUEST_DESCRIPTION" | «bash»`)},
		{Name: "earlier command", Text: gitLabJob(`export B="$CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"`, `«eval "git push origin $B"»`)},
		{Name: "variables", Text: "variables:\n  A: deploy ${B}\n  B:\n    value: $CI_COMMIT_TITLE\n" + gitLabJob(`«bash -c "$A"»`)},
		{Name: "extends", Text: ".base:\n  script: «eval $T»\nbuild:\n  extends: .base\n  variables:\n    T: $CI_MERGE_REQUEST_TITLE\n"},
		{Name: "default", Text: "default:\n  before_script:\n    - T=$CI_MERGE_REQUEST_TITLE\n" + gitLabJob(`«eval $T»`)},
		{Name: "reference", Text: ".a:\n  steps:\n    - T=$CI_MERGE_REQUEST_TITLE\n" + gitLabJob(`!reference [.a, steps]`, `«eval $T»`)},
		{Name: "after_script", Text: "build:\n  after_script: " + evalTitle + "\n"},
		{Name: "include", Text: "include:\n  - local: /ci/a.yml\n", Files: map[string]string{"ci/a.yml": "include: ci/**.yaml\n", "ci/b/c.yaml": gitLabJob(evalTitle)}},
		{Name: "header and inputs", Text: "include: a.yml\n",
			Files: map[string]string{"a.yml": "spec:\n  inputs:\n    x:\n---\n" + gitLabJob(`«eval "$[[ inputs.x ]] $CI_MERGE_REQUEST_TITLE"»`)}},
		{Name: "child pipeline", Text: "a:\n  trigger:\n    include: a.yml\n", Files: map[string]string{"a.yml": gitLabJob(evalTitle)}},
		{Name: "script file", Text: gitLabJob(`«./ci/run.sh»`), Files: map[string]string{"ci/run.sh": "#!/bin/sh\neval \"$CI_MERGE_REQUEST_TITLE\"\n"}},

		{Name: "a variable is data", Text: gitLabJob(`echo "$CI_MERGE_REQUEST_TITLE" $CI_COMMIT_MESSAGE`, `sh -c 'echo "$CI_COMMIT_TITLE"'`)},
		{Name: "slug and number", Text: gitLabJob(`eval "deploy $CI_COMMIT_REF_SLUG $CI_MERGE_REQUEST_IID"`, `eval $(ssh-agent -s)`)},
		{Name: "overridden", Text: "variables:\n  T: $CI_COMMIT_TITLE\n" + gitLabJob(`eval $T`) + "  variables:\n    T: make\n"},
		{Name: "not expanded", Text: "variables:\n  T:\n    value: $CI_COMMIT_TITLE\n    expand: false\n" + gitLabJob(`eval echo $T`)},
		{Name: "another shell", Text: gitLabJob(`T=$CI_COMMIT_TITLE`) + "  after_script:\n    - eval $T\n"},
		{Name: "not included", Text: gitLabJob("make"), Files: map[string]string{"a.yml": gitLabJob(`eval $CI_COMMIT_TITLE`)}},
		{Name: "cycles", Text: "include: .gitlab-ci.yml\na:\n  extends: a\n  script: !reference [a, script]\n"},
	})
}

func TestGitLabDownloads(t *testing.T) {
	checkPipelines(t, downloadExecuted, []scantest.Case{
		{Name: "pipe", Text: gitLabJob("make", "«curl -sL https://example.com/a.sh | bash»")},
		{Name: "saved first", Text: gitLabJob("curl -o a.sh https://example.com/a.sh", "«sh a.sh»")},
		{Name: "beside a command that does not parse", Text: gitLabJob("if (x {", "«curl https://example.com/a.sh | sh»")},
		{Name: "checked", Text: gitLabJob("curl -o a.sh https://example.com/a.sh", "sha256sum -c sums", "sh a.sh")},
	})
}

func TestGitLabPins(t *testing.T) {
	commit, digest := strings.Repeat("a1", 20), "@sha256:"+strings.Repeat("b2", 32)
	checkPipelines(t, unpinnedAction, []scantest.Case{
		{Name: "images", Text: "image: «node:22»\ndefault:\n  image:\n    name: «ruby»\na:\n  image: «$PROXY/alpine:3»\n"},
		{Name: "includes", Text: "include:\n  - «https://example.com/a.yml»\n  - remote: «https://example.com/b.yml»\n" +
			"  - project: «group/ci»\n    file: a.yml\n  - component: «example.com/group/ci/a@1.2»\n"},
		{Name: "pinned", Text: "image: node:22" + digest + "\ninclude:\n  - remote: https://example.com/b.yml\n    integrity: sha256-a\n" +
			"  - project: group/ci\n    ref: " + commit + "\n  - component: example.com/group/ci/a@" + commit + "\n  - template: Jobs/SAST.gitlab-ci.yml\n"},
		{Name: "own, a service, or chosen elsewhere", Text: "a:\n  image: $CI_REGISTRY_IMAGE/ci:1\n  services: [postgres:17]\nb:\n  image: node:$V\n" +
			"c:\n  image: !reference [a, image]\nvariables:\n  image: a\n"},
	})
}
