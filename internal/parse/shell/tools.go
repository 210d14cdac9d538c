package shell

import "strings"

// Role is what a program is for.
type Role uint8

// The roles. A program with none is in the table only for its options.
const (
	// Wrapper runs the command after its own arguments, as sudo does.
	Wrapper Role = iota + 1
	// Interpreter runs code.
	Interpreter
	// Client fetches a URL.
	Client
	// PackageManager installs packages from a registry.
	PackageManager
)

// Tool is a row of the table of programs. Unless it says otherwise, a string is a list of options.
type Tool struct {
	Grammar
	Role Role

	// skip counts a wrapper's own operands.
	skip int

	// An interpreter's inline options take code, and with one of its checks it runs none.
	inline, checks string

	// A client's output names the file to write, body what to send, and upload a file to send.
	output, body, upload string
	// saves is set when it writes a file unless told otherwise.
	saves bool

	Ecosystem Ecosystem
	// Installs are a package manager's subcommands whose operands are packages, separated by commas.
	Installs string
	// Registry options pick a registry, and Offline ones mean that none is asked.
	Registry, Offline string
}

// IsShell reports whether a program, as named by ProgramName, reads the language that Parse does.
func IsShell(name string) bool { return Among(name, "sh bash zsh dash ash ksh mksh bats") }

func ordered(short, long string) Grammar { return Grammar{Short: short, Long: long, Ordered: true} }

// ToolNamed returns what is known about a program, as named by ProgramName, or about a subcommand
// such as "docker run". An unknown program has no role, and no option that takes a value.
func ToolNamed(name string) Tool {
	wrapper := func(short, long string, skip int) Tool {
		return Tool{Grammar: ordered(short, long), Role: Wrapper, skip: skip}
	}
	switch name {
	case "sudo", "doas":
		return wrapper("CDghpRrTtUu", "--user --group --host --prompt --chdir --role --type", 0)
	case "env", "cross-env":
		return wrapper("uCSP", "--unset --chdir --split-string", 0)
	case "exec":
		return wrapper("a", "", 0)
	case "time":
		return wrapper("fo", "--format --output", 0)
	case "nice", "ionice":
		return wrapper("nc", "--adjustment --class", 0)
	case "stdbuf":
		return wrapper("ioe", "", 0)
	case "xvfb-run":
		return wrapper("efnpsw", "--error-file --auth-file --server-num --xauth-protocol --server-args --wait", 0)
	case "xargs":
		return wrapper("adEILnPs", "--arg-file --delimiter --max-args --max-procs --max-chars", 0)
	case "timeout", "gtimeout":
		return wrapper("ks", "--kill-after --signal", 1)
	case "chroot", "gosu", "su-exec", "taskset":
		return wrapper("", "", 1)
	case "command", "builtin", "nohup", "setsid", "busybox", "caffeinate", "unbuffer", "noglob", "wsl", "retry":
		return wrapper("", "", 0)

	case "curl":
		const body = "--data --data-binary --data-raw --data-ascii --data-urlencode --json --form --form-string --url-query"
		return Tool{
			Grammar: Grammar{Short: "AbcCdDeEFHKmoPQrtTuUwxXyYz", Long: body + " --output --output-dir --upload-file --url " +
				"--header --user --user-agent --referer --cookie --request --proto --proto-redir --retry --retry-delay --retry-max-time " +
				"--max-time --connect-timeout --cacert --capath --cert --key --config --netrc-file --write-out --proxy --resolve " +
				"--unix-socket --oauth2-bearer --max-redirs --limit-rate --dump-header --cookie-jar --noproxy"},
			Role: Client, output: "-o --output", body: "-d -F " + body, upload: "-T --upload-file",
		}
	case "wget", "wget2":
		return Tool{
			Grammar: Grammar{Short: "OoaPtTwUei", Long: "--output-document --output-file --directory-prefix --post-data --post-file " +
				"--body-data --body-file --header --method --tries --timeout --user --password --user-agent --progress"},
			Role: Client, output: "-O --output-document", body: "--post-data --body-data", upload: "--post-file --body-file", saves: true,
		}
	case "fetch", "aria2c":
		return Tool{Grammar: Grammar{Short: "o", Long: "--out"}, Role: Client, output: "-o --out", saves: true}
	case "http", "https", "xh", "curlie", "lwp-request", "iwr", "irm", "invoke-webrequest", "invoke-restmethod":
		return Tool{Grammar: Grammar{Short: "oa", Long: "--output --auth"}, Role: Client, output: "-o --output"}
	case "gh api":
		return Tool{
			Grammar: Grammar{Short: "XfFHqtp", Long: "--method --field --raw-field --input --header --jq --template"},
			Role:    Client, body: "-f -F --field --raw-field", upload: "--input",
		}

	case "awk", "gawk":
		return Tool{Grammar: ordered("vFf", "")}
	case "git":
		return Tool{Grammar: ordered("Cc", "--git-dir --work-tree --namespace --config-env --attr-source")}
	case "ssh":
		return Tool{Grammar: ordered("bcDEeFIiJLlmOopRSWw", "")}
	case "docker", "podman":
		return Tool{Grammar: ordered("H", "--context")}
	case "docker run":
		return Tool{Grammar: ordered("aehlmpuvw", "--env --env-file --volume --mount --publish --name --network --net --user --workdir "+
			"--entrypoint --platform --pull --label --add-host --cap-add --cap-drop --security-opt --memory --cpus --device --tmpfs "+
			"--hostname --dns --gpus --shm-size --ulimit --restart --log-driver --ipc --pid --pids-limit --userns --group-add")}
	case "npx":
		return Tool{Grammar: ordered("pcw", nodeOptions+" --package --call --workspace --allow-build")}
	case "uvx":
		return Tool{Grammar: ordered("fc", pythonOptions+uvOptions+" --spec --env-file --constraints --pip-args")}
	}
	name, _, _ = strings.Cut(name, "${") // a version
	name = strings.TrimRight(name, "0123456789.")
	if tool := interpreterNamed(name); tool.Role == Interpreter {
		return tool
	}
	return managerNamed(name)
}

func interpreterNamed(name string) Tool {
	interpreter := func(short, long, inline, checks string) Tool {
		return Tool{Grammar: ordered(short, long), Role: Interpreter, inline: inline, checks: checks}
	}
	switch name {
	case "python", "pypy", "py":
		python := interpreter("cmWX", "", "-c", "-V")
		python.Final = "-c -m"
		return python
	case "node", "nodejs", "deno", "tsx", "ts-node":
		return interpreter("epr", "-pe --eval --print --require --import --loader", "-e -p -pe --eval --print", "-c --check -v")
	case "perl":
		return interpreter("eEIMm", "", "-e -E", "-v") // Its -c runs BEGIN blocks.
	case "ruby":
		return interpreter("eIr", "", "-e", "-c")
	case "php":
		return interpreter("rdcR", "", "-r -R", "-l -v")
	case "lua", "osascript", "rscript", "julia":
		return interpreter("eEl", "", "-e -E", "")
	case "fish", "csh", "tcsh", "nu":
		return interpreter("c", "", "-c", "-n")
	case "pwsh", "powershell":
		return interpreter("", "", "", "")
	}
	if IsShell(name) {
		return interpreter("oO", "--rcfile --init-file", "", "-n --help")
	}
	return Tool{}
}
