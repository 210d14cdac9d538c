package taint

import (
	"iter"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// inputUse is what an action does with an input.
type inputUse uint8

const (
	// The first uses are scripts, which are followed.
	asShell      = inputUse(model.Shell)
	asPowerShell = inputUse(model.PowerShell)
	asPython     = inputUse(model.Python)
	asJavaScript = inputUse(model.JavaScript)
	// asCode is a template that can run code, a list of options, or a part of a shell's command.
	asCode = asJavaScript + 1
	// asArgument goes on a command line that is not known to reach a shell.
	asArgument = asJavaScript + 2
)

// sinks are the inputs that actions evaluate. An action stands for those in its folders too.
// The sources are the models in GitHub's CodeQL, zizmor's list, and the actions' own manuals.
var sinks = [...]struct {
	use             inputUse
	actions, inputs string
}{
	{asJavaScript, "actions/github-script", "script"},
	{asJavaScript, "8398a7/action-slack", "custom_payload"},
	{asJavaScript, "cardinalby/js-eval-action", "expression"},
	{asJavaScript, "gautamkrishnar/blog-post-workflow", "item_exec"},
	{asJavaScript, "skitionek/notify-microsoft-teams", "overwrite"},
	{asPython, "jannekem/run-python-script-action", "script"},
	{asPowerShell, "azure/powershell amadevus/pwsh-script", "inlinescript script"},
	{asShell, "azure/cli", "inlinescript"},
	{asShell, "appleboy/ssh-action reactivecircus/android-emulator-runner", "script"},
	{asShell, "nick-fields/retry nick-invision/retry wandalen/wretry.action", "command on_retry_command new_command_on_retry"},
	{asShell, "addnab/docker-run-action cross-platform-actions/action coactions/setup-xvfb gabrielbb/xvfb-action", "run"},
	{asShell, "uraimo/run-on-arch-action vmactions", "run setup install prepare"},
	{asShell, "devcontainers/ci", "runcmd"},
	{asShell, "mikefarah/yq sergeysova/jq-action devorbitus/yq-action-output", "cmd"},
	{asShell, "asdf-vm/actions", "before_install"},
	{asShell, "cachix/cachix-action", "installcommand"},
	{asShell, "cloudflare/wrangler-action", "precommands postcommands"},
	{asShell, "pyo3/maturin-action", "before-script-linux"},
	{asShell, "salsify/action-detect-and-tag-new-version", "version-command"},

	{asCode, "imjohnbo/issue-bot", "body linked-comments-previous-issue-text linked-comments-new-issue-text"},
	{asCode, "lucasbento/auto-close-issues roots/issue-closer-action", "issue-close-message pr-close-message"},
	{asCode, "tibdex/backport", "body_template head_template labels_template title_template"},
	{asCode, "addnab/docker-run-action gabrielbb/xvfb-action coactions/setup-xvfb", "options"},
	{asCode, "akhileshns/heroku-deploy", "heroku_app_name buildpack region stack team docker_heroku_process_type docker_build_args branch appdir heroku_api_key heroku_email"},
	{asCode, "andresz1/size-limit-action", "package_manager build_script script clean_script"},
	{asCode, "bahmutov/npm-install", "install-command"},
	{asCode, "blackducksoftware/github-action crazy-max/ghaction-chocolatey goreleaser/goreleaser-action johnnymorganz/stylua-action " +
		"magefile/mage-action py-actions/flake8 snow-actions/eclint stackhawk/hawkscan-action", "args"},
	{asCode, "blackducksoftware/github-action", "blackduck.url blackduck.api.token"},
	{asCode, "cachix/cachix-action", "cachixbin"},
	{asCode, "changesets/action", "publish version"},
	{asCode, "cycjimmy/semantic-release-action", "semantic_version extra_plugins extends"},
	{asCode, "dawidd6/action-ansible-playbook maierj/fastlane-action", "playbook lane options env"},
	{asCode, "endbug/latest-tag", "ref tag-name git-directory description"},
	{asCode, "expo/expo-github-action pyo3/maturin-action stackhawk/hawkscan-action", "command packager"},
	{asCode, "go-semantic-release/action", "bin"},
	{asCode, "gonuit/heroku-docker-deploy", "email heroku_api_key"},
	{asCode, "gr2m/create-or-update-pull-request-action", "branch path commit-message author"},
	{asCode, "jwalton/gh-ecr-push", "image local-image region"},
	{asCode, "leafo/gh-actions-lua", "luacompileflags"},
	{asCode, "manusa/actions-setup-minikube", "kubernetes_version driver container_runtime start_args"},
	{asCode, "mr-smithers-excellent/docker-build-push", "tags buildargs labels target directory platform image registry dockerfile githuborg username"},
	{asCode, "paambaati/codeclimate-action", "coveragecommand"},
	{asCode, "plasmicapp/plasmic-action", "project_id project_api_token branch"},
	{asCode, "preactjs/compressed-size-action", "build-script clean-script"},
	{asCode, "reactivecircus/android-emulator-runner", "api-level target arch profile sdcard-path-or-size cores ram-size heap-size disk-size emulator-options emulator-build ndk cmake"},
	{asCode, "renovatebot/github-action", "renovate-image docker-cmd-file docker-volumes"},
	{asCode, "veracode/veracode-sca", "url path"},
	{asCode, "webfactory/ssh-agent", "ssh-agent-cmd ssh-add-cmd git-cmd"},
	{asCode, "zaproxy/action-baseline zaproxy/action-full-scan", "docker_name target rules_file_name cmd_options"},

	{asArgument, "anchore/sbom-action anchore/scan-action", "syft-version grype-version format path file image"},
	{asArgument, "axel-op/googlejavaformat-action wearerequired/lint-action", "commit-message commitmessage commit_message git_name git_email"},
	{asArgument, "bufbuild/buf-breaking-action bufbuild/buf-lint-action bufbuild/buf-setup-action", "input against buf_domain buf_user"},
	{asArgument, "danielpalme/reportgenerator-github-action", "toolpath"},
	{asArgument, "daspn/private-actions-checkout", "actions_list checkout_base_path"},
	{asArgument, "determinatesystems/magic-nix-cache-action", "source-url source-tag source-pr source-branch source-revision source-binary"},
	{asArgument, "docker-practice/actions-setup-docker", "docker_version docker_channel docker_daemon_json"},
	{asArgument, "firebaseextended/action-hosting-deploy", "firebasetoolsversion"},
	{asArgument, "golangci/golangci-lint-action ilammy/setup-nasm iterative/setup-cml iterative/setup-dvc mymindstorm/setup-emsdk " +
		"stackhawk/hawkscan-action", "version destination actions-cache-folder workspace apikey"},
	{asArgument, "ilammy/msvc-dev-cmd", "arch sdk toolset vsversion"},
	{asArgument, "jamesives/github-pages-deploy-action", "branch commit-message git-config-email git-config-name target-folder tag"},
	{asArgument, "jurplel/install-qt-action", "version arch dir aqtversion py7zrversion extra"},
	{asArgument, "leafo/gh-actions-lua leafo/gh-actions-luarocks", "luaversion withluapath"},
	{asArgument, "mattdavis0351/actions", "repo-token dockerfile-location dockerfile-name image-name tag"},
	{asArgument, "meteorengineer/setup-meteor", "meteor-release"},
	{asArgument, "microsoft/setup-msbuild", "vs-version vswhere-path"},
	{asArgument, "msys2/setup-msys2", "install pacboy"},
	{asArgument, "mxschmitt/action-tmate", "tmate-server-rsa-fingerprint tmate-server-ed25519-fingerprint"},
	{asArgument, "nanasess/setup-chromedriver nanasess/setup-php", "chromedriver-version php-version"},
	{asArgument, "olafurpg/setup-scala", "jabba-version"},
	{asArgument, "peter-evans/create-pull-request", "branch"},
	{asArgument, "py-actions/flake8 py-actions/py-dependency-install", "flake8-version plugins path ignore exclude max-line-length"},
	{asArgument, "pyo3/maturin-action", "target manylinux"},
	{asArgument, "reggionick/s3-deploy", "bucket bucket-region dist-id invalidation delete-removed cachecontrol cache files-to-include"},
	{asArgument, "renovatebot/github-action", "renovate-version docker-user"},
	{asArgument, "ros-tooling/setup-ros", "required-ros-distributions"},
	{asArgument, "ruby/setup-ruby", "ruby-version"},
	{asArgument, "tripss/conventional-changelog-action", "pre-release-identifier git-user-name git-user-email git-url github-token " +
		"git-pull-method fallback-version git-message git-branch tag-prefix"},
	{asArgument, "tryghost/action-deploy-theme", "theme-name exclude"},
}

// evaluatedInputs yields the inputs of a step that its action evaluates.
func evaluatedInputs(step *model.Step) iter.Seq2[*model.Text, inputUse] {
	return func(yield func(*model.Text, inputUse) bool) {
		owner, repository := step.Uses.Owner(), step.Uses.Owner()+"/"+step.Uses.Repository()
		for _, sink := range sinks[:] {
			if len(step.With) == 0 || !shell.Among(repository, sink.actions) && !shell.Among(owner, sink.actions) {
				continue
			}
			for _, input := range step.With {
				if shell.Among(input.Name, sink.inputs) && !yield(input.Value, sink.use) {
					return
				}
			}
		}
	}
}

// Scripts yields the scripts of a step, with their language.
func Scripts(step *model.Step) iter.Seq2[*model.Text, model.Language] {
	return func(yield func(*model.Text, model.Language) bool) {
		if step.Run != nil && !yield(step.Run, step.Language) {
			return
		}
		for text, use := range evaluatedInputs(step) {
			if use < asCode && !yield(text, model.Language(use)) {
				return
			}
		}
	}
}

// evaluateInputs follows what the step's action evaluates, and reports whether that includes a script.
func (t *task) evaluateInputs() (ranScript bool) {
	for text, use := range evaluatedInputs(t.step) {
		if use < asCode {
			t.runScript(text, model.Language(use))
			ranScript = true
			continue
		}
		for _, x := range text.Exprs {
			u, ok := t.evaluate(text, x).taints.worst(isText)
			if !ok {
				continue
			}
			flow := Flow{Kind: Script, At: text.At(x.Start, x.End), Detail: "is evaluated by this action", Exploitable: use == asCode}
			if use == asArgument {
				// A branch's name cannot hold the space that would start another argument.
				flow.Detail, flow.Advice = "goes on a command line of this action", !u.confirmed || u.shape == oneLine && u.names == branch
			}
			t.report(flow, u, Hop{At: flow.At, Note: "it " + flow.Detail})
		}
	}
	return ranScript
}
