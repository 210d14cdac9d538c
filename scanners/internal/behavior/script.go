package behavior

import (
	"errors"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// Script is a file of code, and what it does.
type Script struct {
	// File is nil if the script cannot be opened.
	File *scan.File
	*Report
	// Fault says why some of it could not be read, or is "".
	Fault string
}

// Reading says how a script is read.
type Reading struct {
	// AsShell is set when a shell is told to run the file, whatever its name.
	AsShell bool
	// Whole asks for the actions of a script that has no word of harm or of the network, too.
	Whole bool
}

// OfFile reads a script of the tree, once for all who ask. Callers must not change the result.
func OfFile(tree *scan.Tree, name string, how Reading) Script {
	type key struct {
		name string
		Reading
	}
	return scan.Shared(tree, key{name, how}, func() Script {
		file, err := tree.Open(name)
		if err != nil {
			return Script{Report: &Report{}, Fault: "that cannot be read"}
		}
		script := Of(tree, file, how)
		if !how.Whole && len(script.Actions)+len(script.Harms) == 0 && !strings.Contains(file.Text, "://") {
			script.File = &scan.File{Path: file.Path} // Collections of skills hold thousands of scripts.
		}
		return script
	})
}

// Of reads a script in any language.
func Of(tree *scan.Tree, file *scan.File, how Reading) Script {
	script := Script{File: file, Report: &Report{}}
	switch language := syntax.Of(file); {
	case file.Binary:
	case language == syntax.PowerShell:
		script.Report = OfShell(shell.PowerShell(file.Text))
	case how.AsShell || language == syntax.Shell || language == syntax.Unknown && file.Interpreter() == "":
		parsed, err := shell.Parse(file.Text)
		if fault, ok := errors.AsType[*shell.Error](err); ok && (fault.Limit || fault.Suspect || language == syntax.Shell && mayHarmUnread(file.Text, parsed)) {
			script.Fault = fault.Cause
		}
		script.Report = OfShell(parsed)
		script.addInlinePrograms()
	case engineFor(file) != nil:
		script.Report, script.Fault = ofProgram(tree, file, how.Whole)
	case shell.MayReachOut(file.Text):
		script.Report = OfShell(readStatements(file))
	}
	return script
}

// mayHarmUnread reports whether the text after the last statement that was parsed could delete, copy away or plant something.
func mayHarmUnread(text string, parsed *shell.Script) bool {
	if n := len(parsed.File.Stmts); n > 0 {
		text = text[min(len(text), int(parsed.File.Stmts[n-1].End().Offset())):]
	}
	return ascii.ContainsAny(text, "rm -r", "rm -fr", "shred ", " -delete", "scp ", "rsync ", "s3://", "gs://", "crontab", "authorized_keys", "sudoers")
}
