// Package rules holds the code rules, which the scanners of every language share. It may import scan and
// internal, and no scanner.
package rules

import (
	_ "embed" // for the rules' pages

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/scanners/internal/scan"
)

var (
	//go:embed doc/no-unconfined-path-join.md
	unconfinedPathJoinDoc string
	//go:embed doc/untrusted-path-join.md
	untrustedPathJoinDoc string
	//go:embed doc/no-shell-spawn.md
	shellSpawnDoc string
	//go:embed doc/argument-injection.md
	argumentInjectionDoc string
	//go:embed doc/download-to-shell.md
	downloadToShellDoc string
)

// UnconfinedPathJoin reports home-made containment tests and discarded containment answers.
var UnconfinedPathJoin = &finding.Rule{
	ID:       coderule.UnconfinedPathJoin,
	Severity: finding.Error,
	Message:  "home-made path containment test; call one containment function and use its result",
	Doc:      unconfinedPathJoinDoc,
	CWE:      22,
}

// UntrustedPathJoin reports a name from a request or an archive that reaches the file system unchecked.
var UntrustedPathJoin = &finding.Rule{
	ID:       coderule.UntrustedPathJoin,
	Severity: finding.Error,
	Message:  "an untrusted name reaches the file system; confine it to a root first",
	Doc:      untrustedPathJoinDoc,
	CWE:      22,
}

// ShellSpawn reports a shell that is given text built at run time.
var ShellSpawn = &finding.Rule{
	ID:       coderule.ShellSpawn,
	Severity: finding.Error,
	Message:  "a shell parses text built at run time; start the program from an argument list",
	Doc:      shellSpawnDoc,
	CWE:      78,
}

// ArgumentInjection reports an untrusted value that a program can read as an option.
var ArgumentInjection = &finding.Rule{
	ID:       coderule.ArgumentInjection,
	Severity: finding.Error,
	Message:  `a program can read an untrusted value as an option; put "--" before it, or refuse a leading "-"`,
	Doc:      argumentInjectionDoc,
	CWE:      88,
}

// DownloadToShell reports a download that is executed unverified.
var DownloadToShell = &finding.Rule{
	ID:       coderule.DownloadToShell,
	Severity: finding.Warning,
	Message:  "a download is executed unverified; save it, check its checksum, then run it",
	Doc:      downloadToShellDoc,
	CWE:      494,
}

// Predicates returns the names of the containment functions whose result must be used:
// the defaults, then the project's own.
func Predicates(settings *scan.Settings) []string {
	return coderule.Predicates(settings.Predicates)
}

// Flow are the rules that the flow engine checks.
var Flow = []*finding.Rule{UnconfinedPathJoin, UntrustedPathJoin, ShellSpawn, ArgumentInjection}
