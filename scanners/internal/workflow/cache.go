package workflow

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

//go:embed doc/release-cache.md
var releaseCacheDoc string

var releaseCache = &finding.Rule{
	ID:       "workflow/release-cache",
	Severity: finding.Warning,
	Message:  "a release is built from a cache that other workflows can write; turn caching off in this job",
	Doc:      releaseCacheDoc,
	CWE:      349,
}

// releaseCaches looks at the jobs that publish, and at those whose artifacts they can publish.
func (c *check) releaseCaches() {
	for _, job := range c.file.Jobs {
		if !slices.ContainsFunc(job.Steps, c.publishes) && (!c.onlyReleases() || !slices.ContainsFunc(job.Steps, builds)) {
			continue
		}
		for _, step := range job.Steps {
			if c.restoresCache(step) {
				c.report(releaseCache, step.Uses.Name())
			}
		}
	}
}

func (c *check) onlyReleases() bool {
	return slices.ContainsFunc(c.file.Triggers, func(t model.Trigger) bool {
		return t.Event == "release" || t.Event == "push" && t.Tags && !t.Branches
	}) && !c.hasTrigger("pull_request")
}

func builds(step *model.Step) bool {
	return step.Uses.Action == "actions/upload-artifact" || ascii.ContainsAny(step.Run.String(), "build", "pack", "release", "publish", "dist")
}

func (c *check) publishes(step *model.Step) bool {
	switch step.Uses.Action {
	case "pypa/gh-action-pypi-publish", "softprops/action-gh-release", "ncipollo/release-action", "rubygems/release-gem",
		"js-devtools/npm-publish", "svenstaro/upload-release-action", "actions/upload-release-asset",
		"cycjimmy/semantic-release-action", "rust-lang/crates-io-auth-action":
		return true
	case "goreleaser/goreleaser-action":
		return !ascii.ContainsAny(step.With.Get("args").String(), "--snapshot", "check", "build")
	case "changesets/action":
		return step.With.Get("publish") != nil
	case "docker/build-push-action", "docker/bake-action", "depot/build-push-action":
		push := step.With.Get("push")
		return push.String() == "true" || c.mayHoldOnRelease(push) || ascii.ContainsAny(step.With.Get("outputs").String(), "push=true", "type=registry") ||
			strings.Contains(step.With.Get("outputs").String(), "push=${{") && c.releaseEvents() != nil
	}
	for line := range strings.Lines(step.Run.String()) {
		if !ascii.ContainsAny(line, "--dry-run", "--snapshot", "echo ", "# ") && ascii.ContainsAny(line,
			"npm publish", "yarn publish", "bun publish", "cargo publish", "uv publish", "poetry publish", "hatch publish",
			"twine upload", "gem push", "nuget push", "vsce publish", "mvn deploy", "gradlew publish", "semantic-release",
			"goreleaser release", "gh release create", "gh release upload") ||
			c.releaseEvents() != nil && !ascii.ContainsAny(line, "echo ", "# ") && ascii.ContainsAny(line, "docker push", "podman push") {
			return true
		}
	}
	return false
}

// restoresCache is false when an expression decides and is not known to be true for a release,
// as that is how caching is turned off for one.
func (c *check) restoresCache(step *model.Step) bool {
	on := func(name string, byDefault bool) bool {
		input := step.With.Get(name)
		if input == nil {
			return byDefault
		}
		return len(input.Exprs) == 0 && input.String() != "" && input.String() != "false" || c.holdsOnRelease(input)
	}
	if ascii.ContainsAny(step.If.String(), "refs/tags", "github.ref_type", "github.event_name") && !c.holdsOnRelease(step.If) {
		return false
	}
	switch step.Uses.Action {
	case "actions/cache", "actions/cache/restore", "swatinem/rust-cache":
		lookup := step.With.Get("lookup-only")
		return lookup == nil || lookup.String() == "false"
	case "mozilla-actions/sccache-action", "hendrikmuhs/ccache-action", "determinatesystems/magic-nix-cache-action":
		return true
	case "actions/setup-go":
		return on("cache", !slices.Contains([]string{"v1", "v2", "v3"}, step.Uses.Ref))
	case "actions-rust-lang/setup-rust-toolchain", "jdx/mise-action":
		return on("cache", true)
	case "actions/setup-node", "actions/setup-python", "actions/setup-java", "actions/setup-dotnet", "pnpm/action-setup":
		return on("cache", false)
	case "astral-sh/setup-uv":
		return on("enable-cache", true)
	case "ruby/setup-ruby":
		return on("bundler-cache", false)
	case "gradle/actions/setup-gradle", "gradle/gradle-build-action":
		disabled := step.With.Get("cache-disabled")
		return disabled == nil || disabled.String() == "false"
	case "docker/build-push-action", "depot/build-push-action":
		from := step.With.Get("cache-from")
		_, decides := from.Whole()
		return strings.Contains(from.String(), "type=gha") && (!decides || c.mayHoldOnRelease(from) || c.releaseEvents() == nil) && !on("no-cache", false)
	case "docker/bake-action":
		return strings.Contains(step.With.Get("set").String(), "cache-from=type=gha")
	}
	return false
}
