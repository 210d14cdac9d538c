package taint

import (
	"cmp"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// Place is a span of a file.
type Place struct {
	Path string
	ir.Span
}

func (p Place) compare(q Place) int {
	return cmp.Or(strings.Compare(p.Path, q.Path), cmp.Compare(p.Start, q.Start), cmp.Compare(p.End, q.End))
}

// Kind is what was found.
type Kind uint8

// The kinds.
const (
	HomeMadeTest Kind = iota
	DiscardedAnswer
	UntrustedPath
	ShellText
	OptionValue
	// OtherFlow is a source that reaches a sink of a Danger that the code rules do not know.
	OtherFlow
)

// Detail tells the findings of one kind apart.
type Detail string

// The details.
const (
	NoSeparator    Detail = "no-separator"
	NotNormalised  Detail = "not-normalised"
	Lexical        Detail = "lexical"
	RootUnresolved Detail = "root-unresolved"
	RelativePrefix Detail = "relative"
	Sound          Detail = "sound"

	WholePath  Detail = "whole-path"
	Extraction Detail = "extraction"
	// LinksUnchecked and ToolExtraction are extractions that only warn.
	LinksUnchecked Detail = "links-unchecked"
	ToolExtraction Detail = "tool-extraction"

	ScriptText    Detail = "script"
	BatchFile     Detail = "batch"
	WindowsShell  Detail = "windows"
	OptionalShell Detail = "optional"
	ProgramText   Detail = "program-text"

	ProgramName Detail = "program-name"
)

// Finding is a sink, with all that reaches it.
type Finding struct {
	Kind   Kind
	Detail Detail
	Place
	// Fails is set for an error, and not for a warning.
	Fails bool
	// Source is the strongest kind that reaches the sink. It is "" if only the program's own values do.
	Source model.Source
	// Whole is set when the value is all of a shell's script.
	Whole bool
	// Name is the sink's in the tables, or the containment function's. Program is the one that is started.
	Name, Program string
	Danger        model.Danger
	// Sources and Sinks are all that the finding stands for, in order.
	Sources, Sinks []End
	// FormerKey is what a baseline entry without sinks knows the finding by, after its level.
	FormerKey string
	// Starts are the files from which the analysis came here.
	Starts []string
	// Steps lead from the source to the sink.
	Steps []Step
	// Sink is the call itself, with its callee and first argument.
	Sink                  Place
	Callee, FirstArgument ir.Span
}

// Step is a place that a value passes.
type Step struct {
	Place
	Kind StepKind
	// Name is the function that the value is passed to.
	Name string
}

// StepKind says what happens to a value at a step.
type StepKind uint8

// The kinds of step.
const (
	Read StepKind = iota
	Passed
	Left
	Joined
	Used
)
