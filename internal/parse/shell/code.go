package shell

import "strings"

// CodeSource is where an interpreter finds its code.
type CodeSource uint8

// The sources of code.
const (
	// NoCode is for a run that only checks syntax or prints a version.
	NoCode CodeSource = iota
	Inline
	// Encoded is inline code in base64.
	Encoded
	Stdin
	File
	// Module is Python's -m.
	Module
)

// Code is what an interpreter is told to run.
type Code struct {
	From CodeSource
	// Word is the code itself, or the name of its file or module.
	Word
	// Args are the words after it. After a shell's inline code they begin with $0.
	Args []Word
	// Interactive is set when a shell is given -i.
	Interactive bool
}

// CodeOf reads the arguments of an interpreter. The options after the code are the code's, whatever they look like.
func CodeOf(name string, args []Word) (code Code, isInterpreter bool) {
	tool := ToolNamed(name)
	switch {
	case name == "pwsh" || name == "powershell":
		return powerShellCode(args), true
	case name == "bun":
		tool = ToolNamed("node") // The table has it as a package manager.
	case tool.Role != Interpreter:
		return Code{}, false
	}
	a := tool.Parse(args)
	if (name == "deno" || name == "bun") && len(a.Operands) > 0 && Among(a.Operands[0].Text, "run eval") {
		isEval := a.Operands[0].Text == "eval"
		if a = ordered("", "").Parse(a.Operands[1:]); isEval {
			return Code{From: Inline, Word: joinWords(a.Operands)}, true
		}
	}
	if word, ok := a.Get(tool.inline); ok {
		return Code{From: Inline, Word: word, Args: a.Operands}, true
	}
	if word, ok := a.Get(tool.Final); ok {
		return Code{From: Module, Word: word, Args: a.Operands}, true
	}
	switch isInline, none := IsShell(name) && a.Has("-c"), len(a.Operands) == 0; {
	case a.Has(tool.checks) || a.Has("--version"), none && (isInline || len(args) == 1 && args[0].Text == "-v" && !IsShell(name)):
		return Code{}, true
	case isInline:
		return Code{From: Inline, Word: a.Operands[0], Args: a.Operands[1:]}, true
	case none, isStdin(a.Operands[0].Text), IsShell(name) && a.Has("-s"), name == "php" && args[0].Text == "--":
		return Code{From: Stdin, Interactive: a.Has("-i")}, true
	default:
		return Code{From: File, Word: a.Operands[0], Args: a.Operands[1:]}, true
	}
}

// powerShellCode allows for options that are in any case and cut short.
func powerShellCode(args []Word) Code {
	for i, isFile := 0, false; i < len(args); i++ {
		flag := strings.ToLower(args[i].Text)
		switch abbreviates := func(name string) bool { return len(flag) > 1 && strings.HasPrefix(name, flag) }; {
		case abbreviates("-encodedcommand") || flag == "-ec":
			return Code{From: Encoded}
		case abbreviates("-executionpolicy") || abbreviates("-windowstyle") || flag == "-ep":
			i++
		case strings.HasPrefix(flag, "-"):
			isFile = abbreviates("-file")
		case isFile || strings.HasSuffix(flag, ".ps1") && !strings.Contains(flag, " "):
			return Code{From: File, Word: args[i], Args: args[i+1:]}
		default:
			return Code{From: Inline, Word: joinWords(args[i:])}
		}
	}
	return Code{From: Stdin}
}
