package library

import "github.com/pawl/pawl/internal/flow/model"

const child = "child_process.ChildProcess"

// spawns describes a call that takes a program, its arguments and options, as Node's spawn does.
func spawns() *model.Process {
	return &model.Process{Words: of("0", "1"), Shell: "1+.shell", Input: "1+.input"}
}

// crossSpawns is like spawns, for the libraries that escape a batch file's arguments.
func crossSpawns() *model.Process {
	process := spawns()
	process.QuotesBatch = true
	return process
}

func runsLine() *model.Process { return &model.Process{Line: "0"} }

func childProcess() model.Library {
	return model.Library{
		{Names: "child-process-promise promisify-child-process child-process-es6-promise", Is: "child_process"},
		{Names: "child_process.exec{,Sync,Async}", Returns: child, Process: runsLine()},
		{Names: "child_process.{spawn,execFile}{,Sync,Async}", Returns: child, Process: spawns()},
		{Names: child + ".stdin.{write,end}", Does: model.WritesInput, Of: of("this", "0")},
		{
			Names: "@npmcli/promise-spawn " +
				"foreground-child foreground-child.foregroundChild await-spawn node-pty.spawn " +
				"@lydell/node-pty.spawn",
			Returns: child, Process: spawns(),
		},
		{Names: "cross-spawn cross-spawn.{spawn,sync} cross-spawn-async @expo/spawn-async @malept/cross-spawn-promise.spawn nano-spawn", Returns: child, Process: crossSpawns()},
		{Names: "tinyexec.{x,exec}", Process: &model.Process{Words: of("0", "1"), Shell: "2.nodeOptions.shell"}},
		{Names: "child_process.fork", Sinks: opens("0")},
		// The other machine's shell parses these.
		{Names: "node-ssh.NodeSSH.execCommand ssh2.Client.exec", Process: runsLine()},
		{Names: "which which.sync", Does: model.Same, Of: of("0")},
		{Names: "@actions/exec.{exec,getExecOutput}", Process: &model.Process{Words: of("0", "1")}},
	}
}

func execa() model.Library {
	return model.Library{
		{Names: "execa execa.{execa,execaSync,sync}", Returns: child, Process: crossSpawns()},
		{Names: "execa.{command,commandSync,execaCommand,execaCommandSync}", Returns: child, Process: &model.Process{Words: of("0"), Splits: true, Shell: "1.shell"}},
		{Names: "execa.shell{,Sync}", Process: runsLine()},
		{Names: "execa.${,.sync} execa{,.execa,.execaSync}.template", Process: &model.Process{Words: of("0"), Splits: true, Template: true, Shell: "1.shell"}},
	}
}

func shellLibraries() model.Library {
	return model.Library{
		{Names: "shelljs.exec shelljs-exec-proxy.exec node-cmd.{run,runSync,get} sudo-prompt.exec @vscode/sudo-prompt.exec exec-sh exec-sh.promise", Process: runsLine()},
		// zx and dax quote what a template puts in.
		{Names: "{zx,dax-sh,@david/dax}.${,.sync}", Process: &model.Process{Words: of("0"), Splits: true, Template: true}},
		{Names: "zx.fs", Is: "fs"},
		{Names: "zx.path", Is: "path"},
		{Names: "zx.argv", Source: model.Own},
	}
}

func quoting() model.Library {
	return model.Library{
		{
			Names: "shell-quote.quote shell-escape any-shell-escape shell-escape-tag shescape.{quote,quoteAll,escape,escapeAll} " +
				"shescape.Shescape.{quote,quoteAll,escape,escapeAll} shlex.{quote,join} shellwords.{escape,join} shq puka.{sh,quoteForShell} zx.quote Bun.$.escape",
			Sanitizes: model.Shell,
		},
		{Names: "shell-quote.parse shlex.split string-argv string-argv.parseArgsStringToArgv", Does: model.Splits, Of: of("0")},
	}
}

func simpleGit() model.Library {
	git := func(words ...string) *model.Process {
		return &model.Process{Prefix: append([]string{"git"}, words...), Words: of("0+")}
	}
	return model.Library{
		{Names: "simple-git.{simpleGit,SimpleGit,gitP} simple-git.{env,outputHandler}", Is: "simple-git"},
		{Names: "simple-git.cwd", Returns: "simple-git", Sinks: model.Folder("0")},
		{Names: "simple-git.*", Does: model.Fresh},
		{Names: "simple-git.raw", Process: git()},
		{Names: "simple-git.{clone,fetch,pull,push,diff,show,log,checkout,merge,rebase,reset,tag,branch,stash,remote,grep}", Process: git("$name")},
		{Names: "simple-git.mirror", Process: git("clone")},
		{Names: "simple-git.listRemote", Process: git("ls-remote")},
		{Names: "simple-git.diffSummary", Process: git("diff")},
		{Names: "dugite.{exec,GitProcess.exec}", Process: &model.Process{Prefix: []string{"git"}, Words: of("0")}},
	}
}
