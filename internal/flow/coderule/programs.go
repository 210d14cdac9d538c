package coderule

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// PredicateName reduces a configured predicate, or a Go function's name, to the form in
// which the two are compared. Go capitalises a name to export it, so that is disregarded.
func PredicateName(name string) string {
	name = name[strings.LastIndexByte(name, '.')+1:]
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

// Launcher is the way in which a program reads its arguments.
type Launcher uint8

// The launchers.
const (
	// Plain programs take their arguments as data.
	Plain Launcher = iota
	// Wrapper programs start the program that their arguments name.
	Wrapper
	// POSIX shells run the operand after -c.
	POSIX
	// Cmd is cmd.exe.
	Cmd
	// Batch files have their arguments parsed by cmd.exe.
	Batch
	// WindowsPowerShell takes a bare operand for a command.
	WindowsPowerShell
	// PowerShell takes a bare operand for a file.
	PowerShell
)

// ProgramName returns a program's name in lower case, without its folder or ".exe".
func ProgramName(program string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimRight(program[strings.LastIndexAny(program, `/\`)+1:], ". ")), ".exe")
}

// LauncherOf classifies a program by its name or path, on any platform.
func LauncherOf(program string) Launcher {
	name := ProgramName(program)
	switch name {
	case "sh", "bash", "zsh", "dash", "ash", "ksh", "mksh", "csh", "tcsh", "fish":
		return POSIX
	case "cmd":
		return Cmd
	case "powershell":
		return WindowsPowerShell
	case "pwsh":
		return PowerShell
	case "env", "sudo", "doas", "nohup", "nice", "timeout", "setsid", "stdbuf", "busybox":
		return Wrapper
	}
	if strings.HasSuffix(name, ".bat") || strings.HasSuffix(name, ".cmd") {
		return Batch
	}
	return Plain
}
