package workflow

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/misspelt-action.md
var misspeltActionDoc string

var misspeltAction = &finding.Rule{
	ID:       "workflow/misspelt-action",
	Severity: finding.Error,
	Message:  "this owner's name is a slip away from that of a well-known action; correct it",
	Doc:      misspeltActionDoc,
	CWE:      829,
}

// wellKnown lists accounts with their widely used actions.
var wellKnown = [...]struct{ owner, repositories string }{
	{"actions", "checkout cache upload-artifact download-artifact github-script setup-node setup-python setup-go setup-java setup-dotnet " +
		"configure-pages deploy-pages upload-pages-artifact jekyll-build-pages labeler stale first-interaction add-to-project attest " +
		"attest-build-provenance attest-sbom create-github-app-token dependency-review-action create-release upload-release-asset ai-inference"},
	{"github", "codeql-action super-linter"},
	{"docker", "build-push-action login-action metadata-action setup-buildx-action setup-qemu-action bake-action scout-action"},
	{"aws-actions", "configure-aws-credentials amazon-ecr-login amazon-ecs-deploy-task-definition amazon-ecs-render-task-definition setup-sam"},
	{"google-github-actions", "auth setup-gcloud deploy-cloudrun get-gke-credentials run-gemini-cli"},
	{"azure", "login cli powershell setup-helm setup-kubectl webapps-deploy"},
	{"peter-evans", "create-pull-request create-or-update-comment find-comment repository-dispatch"},
	{"peaceiris", "actions-gh-pages actions-hugo"},
	{"hashicorp", "setup-terraform vault-action"},
	{"astral-sh", "setup-uv ruff-action"},
	{"gradle", "actions gradle-build-action wrapper-validation-action"},
	{"8398a7", "action-slack"}, {"amannn", "action-semantic-pull-request"}, {"anthropics", "claude-code-action"},
	{"appleboy", "ssh-action scp-action"}, {"aquasecurity", "trivy-action"}, {"cachix", "install-nix-action cachix-action"},
	{"changesets", "action"}, {"cloudflare", "wrangler-action"}, {"codecov", "codecov-action"}, {"coverallsapp", "github-action"},
	{"cypress-io", "github-action"}, {"denoland", "setup-deno"}, {"dependabot", "fetch-metadata"}, {"dorny", "paths-filter test-reporter"},
	{"dtolnay", "rust-toolchain"}, {"golangci", "golangci-lint-action"}, {"googleapis", "release-please-action"},
	{"goreleaser", "goreleaser-action"}, {"jamesives", "github-pages-deploy-action"}, {"microsoft", "setup-msbuild"}, {"mikefarah", "yq"},
	{"ncipollo", "release-action"}, {"openai", "codex-action"}, {"ossf", "scorecard-action"}, {"oven-sh", "setup-bun"},
	{"pnpm", "action-setup"}, {"pre-commit", "action"}, {"pypa", "gh-action-pypi-publish cibuildwheel"},
	{"release-drafter", "release-drafter"}, {"ruby", "setup-ruby"}, {"shivammathur", "setup-php"}, {"sigstore", "cosign-installer"},
	{"slackapi", "slack-github-action"}, {"softprops", "action-gh-release"}, {"stefanzweifel", "git-auto-commit-action"},
	{"step-security", "harden-runner"}, {"styfle", "cancel-workflow-action"}, {"swatinem", "rust-cache"}, {"taiki-e", "install-action"},
	{"tj-actions", "changed-files"},
}

// misspeltOwners needs the repository's name to match, as unrelated accounts have similar names too.
// A misspelt repository of the right owner only fails to run.
func (c *check) misspeltOwners() {
	for _, uses := range c.file.AllUses() {
		owner := uses.Owner()
		for _, known := range wellKnown[:] {
			if owner != known.owner && shell.Among(uses.Repository(), known.repositories) && isSlip(owner, known.owner) && !c.owns(owner) {
				c.emit(scan.Diagnostic{
					Rule: misspeltAction, Key: uses.Action,
					Message: "anyone can register this look-alike of " + scan.Quote(known.owner) + " and run code in the job; correct the owner's name",
				}, uses.Name(), nil)
				break
			}
		}
	}
}

// isSlip reports whether two names differ by one typing mistake, by the order of their words, or only
// in hyphens and characters that look alike.
func isSlip(a, b string) bool {
	shape := func(name string) string {
		words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
		slices.Sort(words)
		return strings.NewReplacer("rn", "m", "vv", "w", "0", "o", "1", "l", "i", "l", "5", "s").Replace(strings.Join(words, ""))
	}
	if shape(a) == shape(b) || strings.ReplaceAll(a, "-", "") == strings.ReplaceAll(b, "-", "") {
		return true
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
