package taint

import (
	"cmp"
	"strconv"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/model"
)

// Advice is how one language's users fix each kind of finding. Each is a clause that starts with a verb.
type Advice struct {
	// Confine keeps a path below a folder, also through symbolic links.
	Confine string
	// Spawn starts a program without a shell.
	Spawn string
	// Batch starts a Windows batch file safely. The default is Spawn.
	Batch string
	// Extract unpacks an archive safely. The default is Confine.
	Extract string
}

// Rule returns the code rule that reports the finding, or "".
func (f *Finding) Rule() finding.RuleID {
	switch f.Kind {
	case HomeMadeTest, DiscardedAnswer:
		return coderule.UnconfinedPathJoin
	case UntrustedPath:
		return coderule.UntrustedPathJoin
	case ShellText:
		return coderule.ShellSpawn
	case OptionValue:
		return coderule.ArgumentInjection
	default:
		return ""
	}
}

// Message says what is wrong and, after a semicolon, what to do.
func (f *Finding) Message(advice Advice) string {
	value := describe(f.Source)
	switch {
	case f.Kind == HomeMadeTest:
		return "home-made containment test: " + f.flaw(advice)
	case f.Kind == DiscardedAnswer:
		return "the answer of " + strconv.QuoteToASCII(f.Name) + " is thrown away; test it, and carry on with the path that it returns"
	case f.Detail == LinksUnchecked:
		return "an archive's names are tested, but without a safe filter its links can lead outside; " + cmp.Or(advice.Extract, advice.Confine)
	case f.Detail == ToolExtraction, f.Detail == Extraction && f.Source == model.ArchiveEntry:
		return "an archive is unpacked without a safe filter, so its entries can leave the folder; " + cmp.Or(advice.Extract, advice.Confine)
	case f.Detail == Extraction:
		return "an archive that is " + value + " is unpacked without a safe filter; " + cmp.Or(advice.Extract, advice.Confine)
	case f.Detail == WholePath:
		return value + " is used as a path, so it can name any file; " + advice.Confine
	case f.Kind == UntrustedPath:
		return value + ` is joined to a root, which ".." can leave; ` + advice.Confine
	case f.Detail == ProgramName:
		return value + " names the program to start; choose it from a fixed list"
	case f.Kind == OptionValue && f.Program == "find":
		return "find can read " + value + ` as an option; refuse a value that starts with "-"`
	case f.Kind == OptionValue && f.Program == "git":
		return "git can read " + value + ` as an option; put "--end-of-options" before a revision and "--" before a path or address, or refuse a leading "-"`
	case f.Kind == OptionValue:
		return f.Program + " can read " + value + ` as an option; put "--" before it, or refuse a value that starts with "-"`
	case f.Detail == BatchFile:
		return "cmd.exe parses a batch file's arguments, which hold " + value + "; " + cmp.Or(advice.Batch, advice.Spawn)
	case f.Detail == ProgramText:
		return "an interpreter runs text that holds " + value + "; keep the text constant, and pass the value as an argument"
	case f.Detail == WindowsShell:
		return "on Windows a shell parses text that holds " + value + "; " + cmp.Or(advice.Batch, advice.Spawn)
	case f.Whole && f.Source == "" && !f.Fails:
		return "a shell parses a command that is chosen at run time; if only the user can choose it, say so in an allow comment"
	case f.Source == "":
		return "a shell parses text built at run time; " + advice.Spawn
	default:
		return "a shell parses text that holds " + value + "; " + advice.Spawn
	}
}

func (f *Finding) flaw(advice Advice) string {
	const keepOne = "keep one such function, and list it under predicates in .pawl.toml"
	switch f.Detail {
	case NoSeparator:
		return `without a separator, the root "data" admits "data-old"; ` + advice.Confine
	case Sound:
		return "it resolves links and compares whole components; " + keepOne
	case RootUnresolved:
		return "a prefix match of a resolved path, against a root that is not seen to be resolved; resolve both, " + keepOne
	case RelativePrefix:
		return `a test of a relative path for ".." does not see symbolic links; ` + advice.Confine
	case Lexical:
		return "a prefix match does not see symbolic links; " + advice.Confine
	default:
		return `a prefix match sees neither ".." nor symbolic links; ` + advice.Confine
	}
}

func describe(source model.Source) string {
	switch source {
	case model.Request:
		return "a value from the HTTP request"
	case model.ToolArgument:
		return "an MCP tool's argument"
	case model.ArchiveEntry:
		return "an archive entry's name or link target"
	case model.Declared:
		return "a value from a source that the project declares"
	case model.Reply:
		return "a value from a remote server's reply"
	case model.Listing:
		return "a name from a folder listing"
	case model.Parameter:
		return "a parameter of an exported function"
	default:
		return "a value built at run time"
	}
}

// StepMessage says what happens at a step of the finding.
func (f *Finding) StepMessage(step Step) string {
	switch {
	case step.Kind == Read:
		return describe(f.Source) + " enters here"
	case step.Kind == Left:
		return "it is left for other code to take"
	case step.Kind == Joined:
		return "it is joined to a root"
	case step.Kind == Passed && step.Name != "":
		return "it is passed to " + strconv.QuoteToASCII(step.Name)
	case step.Kind == Passed:
		return "it is passed on"
	case f.Kind == UntrustedPath:
		return "it reaches the file system"
	case f.Kind == ShellText:
		return "it is parsed as commands"
	default:
		return "it reaches the program"
	}
}
