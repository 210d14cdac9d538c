package coderule

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// What follows is known both to the Go analyzers and to the text test that spares
// pawl scan from running them on most files. One list keeps the two in step.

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

// IsWebFramework reports whether an import path is that of gin, echo or fiber, whose
// context stands for the request.
func IsWebFramework(path string) bool {
	return path == "github.com/gin-gonic/gin" ||
		strings.HasPrefix(path, "github.com/labstack/echo") || strings.HasPrefix(path, "github.com/gofiber/fiber")
}

// IsRouter reports whether an import path is that of a router that hands out path parameters.
func IsRouter(path string) bool {
	return path == "github.com/gorilla/mux" || path == "github.com/julienschmidt/httprouter" ||
		strings.HasPrefix(path, "github.com/go-chi/chi")
}

// BringsOutsideNames reports whether a file that imports the path can take names
// from requests or archives.
func BringsOutsideNames(path string) bool {
	return path == "net/http" || path == "archive/tar" || path == "archive/zip" || IsWebFramework(path) || IsRouter(path)
}

// PathArguments returns how many leading arguments are paths, for a function of the os or
// io/ioutil package that follows them into the file system.
func PathArguments(function string) int {
	switch function {
	case "Open", "OpenFile", "OpenRoot", "DirFS", "Create", "CreateTemp", "ReadFile", "WriteFile", "ReadDir", "Readlink",
		"Mkdir", "MkdirAll", "MkdirTemp", "Remove", "RemoveAll", "Truncate", "Chdir", "Chmod", "Chown", "Lchown",
		"Chtimes", "Stat", "Lstat", "CopyFS":
		return 1
	case "Rename", "Link", "Symlink":
		return 2
	default:
		return 0
	}
}
