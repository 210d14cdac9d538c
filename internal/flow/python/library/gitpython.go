package library

import "github.com/pawl/pawl/internal/flow/model"

func gitPython() model.Library {
	const repo, git, remote = "git.Repo", "git.Git", "git.Remote"
	runs := func(words ...string) *model.Process {
		return &model.Process{Prefix: append([]string{"git"}, words...), Words: of("0+")}
	}
	return model.Library{
		{Names: "git.repo.Repo git.repo.base.Repo", Is: repo},
		{Names: "git.cmd.Git git.Repo.git", Is: git},
		{Names: "git.Repo git.Git", Does: model.Fresh},
		{Names: "git.Git.*", Process: runs("$name")},
		{Names: "git.Git.execute", Process: &model.Process{Words: of("0|command="), Shell: "shell="}},
		{Names: "git.Git.{custom_environment,update_environment,set_persistent_git_options}", Does: model.Fresh},
		{Names: "git.Repo.init", Returns: repo, Sinks: opens("0|path=")},
		{Names: "git.Repo.clone_from", Returns: repo, Sinks: opens("1|to_path=")},
		{Names: "git.Repo.iter_commits", Process: &model.Process{Prefix: []string{"git", "rev-list"}, Words: of("0|rev=")}},
		{Names: "git.Repo.index.add", Sinks: opens("0|items=")}, // unlike git add, it reads files outside the work tree
		// These raise an error for what is no revision.
		{Names: "git.Repo.{commit,rev_parse,tree}", Does: model.Fresh, Asserts: model.Option},
		{Names: "git.Repo.{create_head,create_tag}", Does: model.Fresh},
		{Names: "git.Repo.{remote,create_remote,remotes.*}", Returns: remote, Does: model.Fresh},
	}
}
