// Package shcode checks shell code: scripts, the RUN lines of Dockerfiles and the recipes of Makefiles.
// It may import the shell parser, the code rules and what the scanners share.
package shcode

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Scanner reports code/download-to-shell.
var Scanner = &scan.Scanner{
	Name:  "shell",
	Rules: []*finding.Rule{rules.DownloadToShell},
	Wants: func(file *scan.File, _ *scan.Settings) scan.Interest {
		if languageOf(file) == other {
			return scan.Never
		}
		return scan.OnHit
	},
	Literals:   func(*scan.Settings) []string { return literals },
	MaxSize:    scan.MaxCompanionSize,
	Dependents: dependents,
	Run:        run,
}

// literals are in every script that downloads.
var literals = []string{"://", "curl", "wget", "aria2c", "fetch ", "iwr ", "irm ", "invoke-", ".download"}

// dependents names whatever may be a script when the project's own addresses may have changed.
func dependents(tree *scan.Tree, changed []string) []string {
	if !origin.DependsOn(changed) {
		return nil
	}
	paths, _ := tree.Paths() // The scan itself reports a tree that cannot be listed.
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		file := &scan.File{Path: name}
		return file.Ext() != "" && languageOf(file) == other
	})
}

type language uint8

const (
	other language = iota
	posix
	powerShell
	dockerfile
	makefile
)

func languageOf(file *scan.File) language {
	switch ext, name := file.Ext(), file.Name(); {
	case ext == ".sh" || ext == ".bash" || ext == ".zsh" || ext == ".ksh" || ext == ".bats" || ext == ".command" || name == ".envrc":
		return posix
	case ext == ".ps1" || ext == ".psm1":
		return powerShell
	case ext == ".mk" || name == "GNUmakefile" || strings.EqualFold(name, "Makefile"):
		return makefile
	case ext == ".dockerfile" || ext == ".containerfile" || isDockerfileName(name, ext):
		return dockerfile
	case shell.IsShell(file.Interpreter()):
		return posix
	}
	return other
}

func isDockerfileName(name, ext string) bool {
	if !strings.HasPrefix(name, "Dockerfile") && !strings.HasPrefix(name, "Containerfile") {
		return name == "dockerfile"
	}
	switch ext {
	case ".md", ".txt", ".go", ".py", ".js", ".ts", ".java", ".cs", ".json", ".yml", ".yaml", ".dockerignore":
		return false
	}
	return true
}

func run(pass *scan.Pass) error {
	text := pass.File.Text
	switch languageOf(pass.File) {
	case dockerfile:
		return checkGroups(pass, stages)
	case makefile:
		return checkGroups(pass, recipes)
	case powerShell:
		return check(pass, excerptOf(text), true)
	default:
		return check(pass, excerptOf(text), false)
	}
}

// checkGroups reads the commands of each group as one script, since they share their files.
func checkGroups(pass *scan.Pass, split func(text string) [][]*excerpt) (err error) {
	if err := shell.CheckSize(pass.File.Text); err != nil {
		return unread(err, &excerpt{})
	}
	for _, group := range split(pass.File.Text) {
		if !slices.ContainsFunc(group, mayDownload) {
			continue
		}
		var script excerpt
		for _, command := range group {
			if _, failure := shell.Syntax(command.String()); failure != nil || command.powerShell {
				err = cmp.Or(err, check(pass, command, command.powerShell))
			} else {
				script.join(command)
			}
		}
		err = cmp.Or(err, check(pass, &script, false))
	}
	return err
}

func mayDownload(command *excerpt) bool {
	lower := strings.ToLower(command.String())
	return slices.ContainsFunc(literals, func(literal string) bool { return strings.Contains(lower, literal) })
}

func check(pass *scan.Pass, code *excerpt, isPowerShell bool) error {
	var hazards []shell.Hazard
	var err error
	if isPowerShell {
		hazards = shell.PowerShell(code.String()).Hazards
	} else {
		hazards, err = shell.Downloads(code.String())
	}
	for _, hazard := range hazards {
		if hazard.Kind != shell.Download {
			continue
		}
		d := scan.Diagnostic{Rule: rules.DownloadToShell, Span: code.place(hazard.Span), Pedantic: origin.Of(pass.Tree).Controls(hazard.URL)}
		if hazard.Source.End <= hazard.Start || hazard.Source.Start >= hazard.End {
			d.Flow = []scan.Step{{Span: code.place(hazard.Source), Message: "downloaded here"}, {Span: d.Span, Message: "run here"}}
		}
		pass.Emit(d)
	}
	return unread(err, code)
}

// unread tolerates an error that cannot hide a download, as in a template or a self-extracting archive.
func unread(err error, code *excerpt) error {
	if failure, ok := errors.AsType[*shell.Error](err); ok && failure.Suspect {
		return scan.Unparsable(code.offset(failure.Offset), failure.Cause)
	}
	return nil
}
