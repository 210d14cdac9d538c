package library

import "github.com/pawl/pawl/internal/flow/model"

func processes() model.Library {
	const process, command = "subprocess.Popen", "0|args=|cmd=|command="
	return model.Library{
		{Names: "subprocess.{run,call,check_call,check_output,Popen} psutil.Popen", Returns: process,
			Process: &model.Process{Words: of(command), Shell: "shell=", Input: "input="}},
		{Names: "os.{system,popen,popen2,popen3,popen4} {subprocess,commands}.{getoutput,getstatusoutput}", Process: &model.Process{Line: command}},
		{Names: "asyncio.subprocess", Is: "asyncio"},
		{Names: "asyncio.create_subprocess_shell", Returns: process, Process: &model.Process{Line: command}},
		{Names: "asyncio.create_subprocess_exec", Returns: process, Process: &model.Process{Words: of("0+")}},
		{Names: "os.{execl,execlp,execle,execlpe}", Process: &model.Process{Words: of("0", "2+")}},
		{Names: "os.{execv,execvp,execve,execvpe,posix_spawn,posix_spawnp}", Process: &model.Process{Words: of("0", "1"), Argv0: true}},
		{Names: "os.{spawnl,spawnlp}", Process: &model.Process{Words: of("1", "3+")}},
		{Names: "os.{spawnv,spawnvp,spawnve,spawnvpe}", Process: &model.Process{Words: of("2")}},
		{Names: "pty.spawn {anyio,trio}.{run_process,open_process}", Returns: process, Process: &model.Process{Words: of(command)}},
		{Names: "subprocess.Popen.{communicate,stdin.write,stdin.writelines}", Does: model.WritesInput, Of: of("this", "0|input=")},

		{Names: "pexpect.{spawn,spawnu,run,popen_spawn.PopenSpawn}", Returns: "pexpect.spawn", Process: &model.Process{Words: of(command, "1|args="), Splits: true}},
		{Names: "pexpect.spawn.{send,sendline,write}", Does: model.WritesInput, Of: of("this", "0")},

		{Names: "sh.*", Process: &model.Process{Prefix: []string{"$name"}, Words: of("0+")}},
		{Names: "sh.git", Process: &model.Process{Prefix: []string{"git"}, Words: of("0+")}},
		{Names: "sh.git.*", Process: &model.Process{Prefix: []string{"git", "$name"}, Words: of("0+")}},

		// The other machine's shell parses these.
		{Names: "paramiko.{SSHClient,client.SSHClient}.exec_command fabric.Connection.{run,sudo,local} invoke.{run,sudo}", Process: &model.Process{Line: command}},

		{Names: "{shlex,pipes,mslex,oslex,shellescape}.quote {shlex,mslex,oslex}.join six.moves.shlex_quote", Sanitizes: model.Shell},
	}
}
