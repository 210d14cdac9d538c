package taint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

func (t *task) input(name string) value { return t.expandString(t.step.With.Get(name)) }

// use analyses a "uses" step.
func (t *task) use() {
	uses := t.step.Uses
	at := uses.Text.Place()
	switch action := uses.Action; {
	case uses.Local != "":
		t.useLocal()
	case action == "actions/checkout":
		t.useCheckout()
	case action == "actions/upload-artifact":
		t.useUpload()
	case action == "actions/download-artifact" && t.step.With.Get("run-id") == nil:
		t.useDownload()
	case strings.Contains(action, "download") && strings.Contains(action, "artifact"):
		if tree := t.untrustedArtifact(at); tree != nil && t.step.With.Get("branch") == nil {
			t.trees[t.resolve(t.input("path").text)] = tree
		}
	case uses.Image != "":
		t.useImage()
	case t.useAgent(), t.useAccessCheck(action):
	default:
		ranScript := t.evaluateInputs()
		if buildsProject(action) {
			t.execute(cmp.Or(t.input("working-directory").text, t.input("context").text), true, at)
		}
		if !ranScript {
			t.passThrough(action)
		}
	}
}

func (t *task) useLocal() {
	uses := t.step.Uses
	if uses.InWorkspace {
		t.execute(uses.Local, true, uses.Text.Place())
	}
	callee := t.enter(uses, t.step.With)
	if callee == nil || len(callee.file.Steps) == 0 {
		t.passThrough("")
		return
	}
	t.outputs = callee.runAction()
	t.fails = callee.succeeding == no
}

// namesCode returns the taint that makes a git ref or remote lead to an outsider's code.
func namesCode(v value) (taint, bool) {
	if u, ok := v.taints.worst(func(u taint) bool { return u.names >= commit || isFreeText(u) }); ok {
		return u, true
	}
	return v.taints.worst(func(u taint) bool { return u.names == thread && ascii.ContainsAny(v.text, "pull/", "/pr/") })
}

func (t *task) useCheckout() {
	t.storesToken = t.storesToken || t.input("persist-credentials").text != "false"
	dir, repository := t.resolve(t.input("path").text), t.input("repository")
	t.storeToken(dir)
	// A branch of the same name in a repository that the workflow names is not the fork's.
	elsewhere := repository.text != "" && repository.known()
	for _, name := range []string{"ref", "repository"} {
		if u, ok := namesCode(t.input(name)); ok && (!elsewhere || u.shape != oneLine) {
			t.checkOut(dir, u, t.step.With.Get(name).Place())
			return
		}
	}
	if t.certain || t.treeAt(dir) == nil || t.trees[dir] == nil {
		t.restore(dir)
	}
}

func (t *task) useUpload() {
	t.uploadTokens()
	at := t.step.Uses.Text.Place()
	for pattern := range strings.Lines(t.input("path").text) {
		if before, _, isGlob := strings.Cut(pattern, "*"); isGlob {
			pattern = path.Dir(before + "x")
		}
		if v := t.readAll(pattern, at); len(v.taints) > 0 {
			merge(t.artifacts, cmp.Or(t.input("name").text, "artifact"), v.via(at, "it is uploaded as an artifact"))
		}
	}
}

// useDownload handles an artifact of the same run.
func (t *task) useDownload() {
	at, want := t.step.Uses.Text.Place(), t.input("name")
	t.work.Spend(len(t.artifacts))
	for _, name := range sortedKeys(t.artifacts) {
		u, ok := t.artifacts[name].taints.worst(isText)
		if !ok || want.text != "" && want.text != name && want.known() {
			continue
		}
		tree := &untrustedTree{kind: Artifact, at: at, taint: u.via(at, "the artifact is downloaded")}
		if u.source != forkFile {
			// The job chose the names of the files, so they hold an outsider's text but not their programs.
			tree.dataOnly = true
		}
		t.trees[t.resolve(t.input("path").text)] = tree
	}
}

// useImage handles a container whose arguments are a shell's script.
func (t *task) useImage() {
	args := t.step.With.Get("args")
	words := strings.Fields(t.step.With.Get("entrypoint").String() + " " + args.String())
	if len(words) > 1 && shell.IsShell(path.Base(words[0])) && strings.HasPrefix(words[1], "-") {
		t.runScript(args, model.Shell)
	}
}

// buildsProject reports whether the action runs the build or the plugins of the checked-out project.
func buildsProject(action string) bool {
	switch action {
	case "pre-commit/action", "cypress-io/github-action", "goreleaser/goreleaser-action", "bahmutov/npm-install",
		"gradle/gradle-build-action", "github/codeql-action/autobuild", "actions-rs/cargo", "changesets/action",
		"docker/build-push-action", "pypa/cibuildwheel", "chromaui/action", "andresz1/size-limit-action",
		"preactjs/compressed-size-action", "cloudflare/wrangler-action", "borales/actions-yarn", "ramsey/composer-install",
		"super-linter/super-linter", "github/super-linter", "oxsecurity/megalinter", "reviewdog/action-eslint",
		"wearerequired/lint-action", "actions/jekyll-build-pages", "tauri-apps/tauri-action", "pyo3/maturin-action":
		return true
	}
	return false
}

// passThrough gives outputs to an action whose code is not at hand.
func (t *task) passThrough(action string) {
	at := t.step.Uses.Text.Place()
	e := evaluator{t.scope, at}
	t.outputs.fields["token"] = value{text: unknown, credential: storedSecret}
	switch _, name, _ := strings.Cut(action, "/"); {
	case strings.Contains(name, "issue") && strings.Contains(name, "parse"):
		action = "issue-ops/parser" // There are many of these, and all return parts of the body.
	case action == "step-security/changed-files":
		action = "tj-actions/changed-files"
	}
	switch action {
	case "dawidd6/action-checkout-pr":
		ref := e.fetched().taints[0]
		ref.names = branch
		t.checkOut(workspace, ref, at)
	case "ruby/setup-ruby":
		if t.input("bundler-cache").text == "true" {
			t.execute(t.input("working-directory").text, true, at)
		}
	case "xt0rted/pull-request-comment-branch", "gotson/pull-request-comment-branch", "alessbell/pull-request-comment-branch",
		"eficode/resolve-pr-refs":
		t.outputs.taints = e.fetched().taints
	case "octokit/request-action":
		if isThreadURL(t.input("route").text) {
			t.outputs.taints = e.fetched().taints
		}
	case "peter-evans/find-comment":
		t.outputs.fields["comment-body"] = e.member(e.fetched(), "body")
	case "tj-actions/branch-names":
		t.outputs.fields["current_branch"], t.outputs.fields["head_ref_branch"] = e.github("head_ref"), e.github("head_ref")
	case "tj-actions/changed-files", "jitterbit/get-changed-files", "ana06/get-changed-files":
		names := t.changedFiles(e, strings.HasPrefix(action, "tj-") && t.input("safe_output").text != "false")
		for _, name := range []string{"all", "added", "modified", "added_modified", "all_changed_files",
			"all_changed_and_modified_files", "all_modified_files", "added_files", "modified_files", "deleted_files"} {
			t.outputs.fields[name] = names
		}
	case "dorny/paths-filter":
		if format := t.input("list-files").text; format == "json" || format == "csv" {
			for line := range strings.Lines(t.input("filters").text) {
				filter, _, _ := strings.Cut(line, ":")
				t.outputs.fields[strings.ToLower(filter)+"_files"] = t.changedFiles(e, false)
			}
		}
	case "issue-ops/parser":
		t.outputs.taints = e.member(e.eventField("issue"), "body").via(at, "the action parses it").taints
	case "juliangruber/read-file-action":
		t.outputs.fields["content"] = t.read(t.input("path").text, at)
	case "actions-ecosystem/action-regex-match", "kaisugi/action-regex-match", "mad9000/actions-find-and-replace-string",
		"frabert/replace-string-action", "jungwinter/split", "winterjung/split", "bhowell2/github-substring-action":
		t.outputs.taints = t.inputText().via(at, "the action returns a part of it").taints
	default:
		// Whether an unknown action returns its input cannot be seen, but the names of outputs hint at it.
		echoed := t.inputText().with(maybeSanitized).via(at, "the action may return it")
		for _, name := range []string{"result", "output", "value", "text", "body", "content", "response", "summary", "title"} {
			t.outputs.fields[name] = echoed
		}
	}
}

// changedFiles returns the names of a pull request's files. An action may escape some of the shell's characters in them.
func (t *task) changedFiles(e evaluator, escaped bool) value {
	names := e.sourced("the name of a changed file", source{"pull_request", nameList, nothing}, opaque())
	if escaped {
		names = names.with(maybeSanitized)
	}
	if !t.privileged() && (t.event != "" || !t.externallyTriggered) {
		names = names.with(fromOwnJob)
	}
	return names
}

// inputText returns the outsiders' text in all of the step's inputs.
func (t *task) inputText() value {
	all := opaque()
	for _, input := range t.step.With {
		all = either(all, t.expand(input.Value).withoutText())
	}
	all.taints = slices.DeleteFunc(slices.Clone(all.taints), func(u taint) bool { return !isText(u) })
	return value{text: unknown, taints: all.taints}
}
