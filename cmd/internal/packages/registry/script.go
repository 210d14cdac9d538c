package registry

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
)

const leavesFolder = "reaches outside its own folder"

// suspectScripts says what is wrong with the scripts that npm runs on installing, or "".
func suspectScripts(scripts map[string]string) string {
	seen := map[string]bool{}
	for _, hook := range [...]string{"preinstall", "install", "postinstall"} {
		for queue := []string{hook}; len(queue) > 0; queue = queue[1:] {
			if seen[queue[0]] || scripts[queue[0]] == "" {
				continue
			}
			seen[queue[0]] = true
			deed, calls := suspectScript(scripts[queue[0]])
			if deed != "" {
				return "its " + hook + " script " + deed
			}
			for _, call := range calls {
				queue = append(queue, "pre"+call, call, "post"+call)
			}
		}
	}
	return ""
}

// suspectScript also returns the words that may name other scripts of the package.
func suspectScript(text string) (deed string, calls []string) {
	script, err := shell.Parse(text)
	if len(script.Hazards) > 0 {
		return script.Hazards[0].Kind.String(), nil
	}
	for _, command := range script.Commands {
		var args []string
		for _, arg := range command.Args {
			args = append(args, script.Choices(arg.Text)...)
		}
		if deed := suspectCommand(command, args); deed != "" {
			return deed, nil
		}
		switch command.Name {
		case "npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all":
			calls = append(calls, args...)
		}
	}
	for _, output := range script.Outputs {
		if strings.HasPrefix(output.File, "/") && !slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"}, output.File) {
			return "writes to an absolute path", nil
		}
		if leavesPackage(output.File) {
			return leavesFolder, nil
		}
	}
	if fault, ok := errors.AsType[*shell.Error](err); ok {
		// It may be for cmd.exe, so any word may be a program.
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n&|;()\"'", r) })
		for i, word := range words {
			if deed := suspectProgram(shell.ProgramName(word), words[i+1:min(len(words), i+4)]); deed != "" {
				return deed, nil
			}
		}
		if fault.Limit || fault.Suspect {
			return "cannot be read", nil
		}
	}
	return "", calls
}

func texts(words []shell.Word) []string {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = word.Text
	}
	return list
}

// suspectCommand leaves alone what a script only prints, such as a URL or advice about ~/.profile.
func suspectCommand(command *shell.Command, args []string) string {
	if deed := suspectProgram(command.Name, args); deed != "" {
		return deed
	}
	paths := slices.Concat(texts(command.Reads), []string{command.Program.Text, command.Dir})
	if command.Name != "echo" && command.Name != "printf" {
		paths = append(paths, args...)
	}
	if slices.ContainsFunc(paths, leavesPackage) {
		return leavesFolder
	}
	return ""
}

func suspectProgram(name string, args []string) string {
	options := args
	if len(args) > 0 && isScriptFile(args[0]) {
		// What follows a script's name is the script's own.
		options = nil
	}
	switch strings.TrimRight(name, "0123456789.") {
	case "curl", "wget", "aria2c", "certutil", "bitsadmin", "tftp", "ftp", "scp", "iwr", "irm", "invoke-webrequest":
		return "runs a downloader"
	case "nc", "ncat", "netcat", "socat", "telnet", "nslookup", "dig":
		return "opens a raw connection"
	case "eval", "iex", "invoke-expression":
		return "evaluates text as code"
	case "base", "openssl": // base64 and base32, without their digits
		if hasOption(args, "dD", "--decode") {
			return "decodes base64"
		}
	case "node", "nodejs", "bun", "deno", "perl", "ruby":
		if hasOption(options, "ep", "--eval", "--print", "eval") {
			return "runs inline code"
		}
	case "python", "powershell", "pwsh", "cmd":
		if hasOption(options, "ce", "/c", "-command", "-enc", "-encodedcommand") {
			return "runs inline code"
		}
	}
	if shell.IsShell(name) && (hasOption(options, "cs") || !slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })) {
		return "feeds code to a shell"
	}
	return ""
}

func isScriptFile(arg string) bool {
	return slices.Contains([]string{".js", ".cjs", ".mjs", ".ts", ".sh", ".py"}, path.Ext(arg))
}

// hasOption looks for one of the letters in a group of short options, or for one of the long forms.
func hasOption(args []string, letters string, long ...string) bool {
	const longestGroup = len("-euxc")
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		isGroup := len(name) <= longestGroup && strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--")
		return isGroup && strings.ContainsAny(name, letters) || slices.Contains(long, strings.ToLower(name))
	})
}

// leavesPackage reports whether a word is a path to system settings, the user's folder or a parent.
func leavesPackage(word string) bool {
	if strings.Contains(word, "://") {
		return false
	}
	if _, value, ok := strings.Cut(word, "="); ok {
		word = value
	}
	parts := strings.Split(strings.ReplaceAll(word, `\`, "/"), "/")
	switch strings.ToUpper(parts[0]) {
	case "~", "${HOME}", "${USERPROFILE}", "%USERPROFILE%", "%APPDATA%":
		return true
	case "":
		if len(parts) > 1 && slices.Contains([]string{"etc", "root", "home", "Users", "proc"}, parts[1]) {
			return true
		}
	}
	return slices.Contains(parts, "..")
}
