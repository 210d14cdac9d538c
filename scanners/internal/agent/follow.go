package agent

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/agent/setup"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxScripts bounds the scripts that are followed from one file.
const maxScripts = 1000

// maxLookups bounds the paths that are tried to find them.
const maxLookups = 20_000

// execution is code that an agent runs.
type execution struct {
	*behavior.Report
	trigger string
	// file holds the code. It is nil for the subject's own file.
	file   *scan.File
	locate func(shell.Span) scan.Span
	// route leads from the configuration to the command that starts this code.
	route []scan.Step
	dir   string
}

func samePlace(span shell.Span) scan.Span { return span }

type follower struct {
	*subject
	// seen holds each script with its interpreter or target, and opened the files alone.
	seen, opened map[string]bool
	// files holds the file that each path leads to, or "".
	files map[string]string
	err   error
}

// follow parses the subject's commands, and the repository's scripts that they start.
func (s *subject) follow() error {
	f := follower{subject: s, seen: map[string]bool{}, opened: map[string]bool{}, files: map[string]string{}}
	if s.kind.Role == surface.Program {
		f.addScript(&execution{trigger: "hook"}, behavior.Of(s.tree, s.file, behavior.Reading{Whole: s.whole}))
	}
	for _, c := range s.Commands {
		f.addCommand(&execution{}, c)
	}
	for _, location := range s.HookLocations {
		f.followHookLocation(location)
	}
	f.drain(0)
	// What both a command and the prose start is judged as the command's.
	started := len(s.runs)
	f.followBundledScripts()
	f.drain(started)
	return f.err
}

// drain follows what the executions from an index on start.
func (f *follower) drain(from int) {
	for i := from; i < len(f.runs); i++ {
		e := f.runs[i]
		for _, c := range e.Commands {
			for _, name := range f.resolve(e, c, c.Runs.Text) {
				f.followFile(e, c, name)
			}
			f.followPackageScript(e, c)
			f.followMakeTargets(e, c)
		}
	}
}

func (f *follower) addCommand(e *execution, c setup.Command) {
	e.trigger, e.locate, e.dir = c.Trigger, c.Locate, c.Dir
	if c.Argv == nil {
		f.addCode(e, c.Code, c.PowerShell)
		return
	}
	script, err := shell.ParseArgv(c.Argv)
	if err != nil {
		f.fail(e, c.Start, err.Error())
	}
	e.Report, e.locate = behavior.OfShell(script), samePlace
	f.runs = append(f.runs, e)
}

// addCode reads a command that any system's shell may get.
func (f *follower) addCode(e *execution, code string, isPowerShell bool) {
	script, err := shell.Parse(code)
	if isPowerShell || e.file == nil && len(script.Hazards) == 0 && (err != nil || strings.Contains(strings.ToLower(code), "iex")) {
		script.Hazards = shell.PowerShell(code).Hazards
	}
	if fault, ok := errors.AsType[*shell.Error](err); ok && (fault.Limit || fault.Suspect && !isPowerShell && len(script.Hazards) == 0) {
		f.fail(e, e.locate(shell.Span{Start: fault.Offset, End: fault.Offset}).Start, fault.Cause)
	}
	e.Report = behavior.OfShell(script)
	f.runs = append(f.runs, e)
}

// fail records a fault at an offset in the code's file, or where the subject starts that file.
func (f *follower) fail(e *execution, offset int, cause string) {
	if e.file != nil {
		offset, cause = e.route[0].Start, "it runs "+scan.Quote(e.file.Path)+", and "+cause
	}
	f.err = cmp.Or(f.err, scan.Unparsable(offset, cause))
}

func (f *follower) addScript(e *execution, script behavior.Script) {
	if script.Fault != "" {
		f.fail(e, 0, script.Fault)
	}
	e.Report, e.locate = script.Report, samePlace
	f.runs = append(f.runs, e)
}

// started returns the execution of what a command starts.
func (e *execution) started(c *shell.Command, file *scan.File, name string) *execution {
	step := scan.Step{Span: e.locate(c.Span), File: e.file, Message: "runs " + scan.Quote(name)}
	return &execution{trigger: e.trigger, file: file, route: append(slices.Clip(e.route), step), dir: e.dir}
}

// first reports whether the script is new, and within the limit.
func (f *follower) first(e *execution, name string) bool {
	if f.seen[name] {
		return false
	}
	if f.seen[name] = true; len(f.seen) > maxScripts {
		f.err = cmp.Or(f.err, scan.OverLimit(e.route[0].Start, "scripts that it starts", maxScripts))
		return false
	}
	return true
}

func (f *follower) followFile(e *execution, c *shell.Command, name string) {
	asShell := c.Runs != c.Program && (shell.IsShell(c.Name) || shell.Among(c.Name, "source eval ."))
	if next := e.started(c, &scan.File{Path: name}, name); f.first(next, name+"\x00"+strconv.FormatBool(asShell)) {
		f.open(next, asShell)
	}
}

// open reads the script that an execution names.
func (f *follower) open(e *execution, asShell bool) {
	script := behavior.OfFile(f.tree, e.file.Path, behavior.Reading{AsShell: asShell, Whole: f.whole})
	f.opened[e.file.Path], e.file = true, cmp.Or(script.File, e.file)
	f.addScript(e, script)
}

// resolve returns the files in the tree that a command can mean by a name. A variable or a
// substitution at the start of a path may be any of the folders that agents and scripts name so.
func (f *follower) resolve(e *execution, c *shell.Command, name string) (found []string) {
	if name == "" || name[0] == '/' || strings.HasPrefix(name, "${HOME}") {
		return nil
	}
	relative := func(p string) string { return "./" + strings.ReplaceAll(p[strings.LastIndexByte(p, '}')+1:], `\`, "/") }
	bases := []string{f.kind.Root, f.file.Dir(), cmp.Or(e.file, f.file).Dir(), "."}
	for _, dir := range [...]string{path.Join(relative(e.dir), relative(c.Dir)), "."} {
		for _, base := range bases {
			if file := f.lookup(path.Join(base, dir, relative(name))); file != "" {
				if found = append(found, file); name[0] != '$' && !strings.HasPrefix(c.Dir, "$") {
					return found
				}
			}
		}
	}
	return found
}

func (f *follower) lookup(name string) string {
	file, known := f.files[name]
	switch {
	case known:
	case len(f.files) == maxLookups:
		f.err = cmp.Or(f.err, scan.OverLimit(0, "paths at which a script may lie", maxLookups))
	default:
		if target, ok := regularFile(f.tree, name); ok {
			file = target
		}
		f.files[name] = file
	}
	return file
}

// regularFile returns the file that a name leads to through links that stay in the tree.
func regularFile(tree *scan.Tree, name string) (string, bool) {
	target, info := tree.Resolve(name)
	return target, info != nil && info.Mode().IsRegular()
}
