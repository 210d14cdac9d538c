package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/policy/surface"
)

const (
	// startupFiles are read as commands, or name commands, without anybody asking for that.
	startupFiles wordList = `.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
		.zlogout .cshrc .tcshrc .kshrc bash.bashrc .envrc .xprofile .xinitrc .vimrc .tmux.conf .gitconfig .gitmodules
		.pre-commit-config.yaml lefthook.yml .lefthook.yml lefthook.yaml .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs crontab
		sitecustomize.py usercustomize.py .claude.json claude_desktop_config.json mcp_config.json cline_mcp_settings.json
		.aider.conf.yml .gitlab-ci.yml .pawl.toml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml .travis.yml .drone.yml
		mise.toml .mise.toml .curlrc .wgetrc .huskyrc .lintstagedrc .lintstagedrc.json .lintstagedrc.js lint-staged.config.js`
	// Everything in one of these folders is such a file.
	startupFolders wordList = `/.git/ /.githooks/ /.husky/ /.ssh/ /.github/workflows/ /.config/git/ /.config/fish/ /.config/autostart/
		/.config/systemd/ /.config/nvim/ /.bashrc.d/ /.oh-my-zsh/ /.local/bin/ /node_modules/.bin/ /library/launchagents/
		/library/launchdaemons/ /programs/startup/ /var/spool/cron/ /.github/actions/ /.gitea/workflows/ /.forgejo/workflows/
		/.circleci/ /.buildkite/ /.kube/config/ /.aws/config/ /.docker/config.json/ /.cargo/config.toml/ /.cargo/bin/ /.venv/bin/ /venv/bin/`
	systemFolders wordList = "/etc/ /bin/ /sbin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/ ~/bin/"
)

// IsProgram reports whether an agent, a shell or git will run or obey what is written at a path,
// which may be a folder's. It ignores case, and what Windows ignores in a name.
func IsProgram(file string) bool {
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(strings.Trim(file, " \t\r\n\"'"), `\`, "/")), "/")
	for i, part := range parts {
		if name, _, _ := strings.Cut(part, ":"); strings.Trim(name, ".") != "" {
			parts[i] = strings.TrimRight(name, ". ")
		}
	}
	file = path.Clean(strings.Join(parts, "/"))
	name := path.Base(file)
	switch {
	case startupFiles.has(name), strings.HasSuffix(name, "profile.ps1"), strings.HasSuffix(name, ".pth") && strings.Contains(file, "-packages/"),
		startupFolders.occursIn("/" + file + "/"), systemFolders.startsWord(file + "/"), surface.IsHostFolder(name):
		return true
	}
	if top := strings.Split(file, "/"); len(top) > 3 && wordList("home users").has(top[1]) && top[3] == "bin" {
		return true
	}
	// An agent's settings name the scripts in these, while a work tree inside its folder holds ordinary files.
	folders := strings.Split(path.Dir(file), "/")
	for i, folder := range folders {
		if surface.IsHostFolder(folder) && wordList("hooks skills plugins scripts").has(append(folders, name)[i+1]) && folder != ".github" {
			return true
		}
	}
	// Any project may have Markdown in a folder called "commands" or "prompts".
	loaded := surface.Classify(file)
	isGuess := loaded.Role.Prose() && surface.Classify(name).Role == 0 && !slices.ContainsFunc(folders, surface.IsHostFolder)
	return loaded.Role != 0 && !isGuess
}
