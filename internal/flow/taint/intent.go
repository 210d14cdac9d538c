package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// isChosenFolder reports whether a path starts in a folder that the caller is meant to choose, such as
// the project that a tool works on. No folder is left when the caller names it.
func isChosenFolder(filePath *value) bool {
	starts := leading(filePath)
	return len(starts) > 0 && !slices.ContainsFunc(starts, func(start *value) bool { return !slices.ContainsFunc(start.taints, namesWorkingFolder) })
}

func namesWorkingFolder(t taint) bool {
	if t.joined != nil || t.read == nil || t.source != model.Request && t.source != model.ToolArgument {
		return false
	}
	name := words(inputName(t))
	last := name[max(len(name)-1, 0):]
	return hasAny(last, "cwd", "workdir", "workspace") || t.source == model.ToolArgument && len(name) == 1 && hasAny(name, "directory", "dir", "folder", "root") ||
		hasAny(last, "path", "dir", "directory", "folder", "root") && hasAny(name[:len(name)-1], "project", "workspace", "working", "repo", "repository") &&
			!hasAny(name, "file", "relative")
}

// isAdministrators reports whether input was read in a handler for administrators, who may choose whole paths and programs.
func (in *interpreter) isAdministrators(t taint) bool {
	if t.source != model.Request || t.read == nil {
		return false
	}
	handler := in.rootFrame()
	guards := decoratorsAt(handler.module.Text, int(handler.fn.Start))
	if route := in.run.route; route.in == handler.module && route.Start <= handler.fn.Start && handler.fn.End <= route.End {
		guards = append(guards, route.in.Text[route.Start:handler.fn.Start])
	}
	return hasAny(words(strings.Join(guards, " ")), "admin", "superuser")
}

// rootFrame returns the frame of the function that the run started from.
func (in *interpreter) rootFrame() *frame {
	f := in.frame
	for f.caller != nil {
		f = f.caller
	}
	return f
}

// runsCommands reports whether input that starts a command is there to do so: it is typed into a terminal or
// an administrator's console, or is the "command" of a tool.
func (in *interpreter) runsCommands(t taint, sink string) bool {
	if t.source == model.ToolArgument {
		return t.read != nil && hasAny(words(inputName(t)), "command", "cmd", "script", "shell") && in.isInProject(t.read.in.Path)
	}
	return t.source == model.Request && (hasAny(words(sink), "pty") || in.isAdministrators(t))
}

// isRouteIdentifier reports whether a handler's parameter is an id from a route whose pattern was not seen.
func isRouteIdentifier(t taint) bool {
	return t.parent == nil && t.read != nil && strings.HasPrefix(t.name, "<web>.Text") && isIdentifier(inputName(t))
}

// isTopFolder reports whether a value is the first of an archive's names, which says where the rest was unpacked.
func isTopFolder(t taint) bool {
	return t.source == model.ArchiveEntry && t.name == "0" && t.depth == 1
}

// isBlurred reports whether a value is a field of a record that was parsed from the field of another such record.
// That is how a program's settings look once one of them has come from input.
func isBlurred(o *origin) bool {
	records := 0
	for ; o.parent != nil; o = o.parent {
		if strings.HasSuffix(o.parent.name, "()") && isField(o) {
			records++
		}
	}
	return records > 1
}

func isField(o *origin) bool {
	return !strings.HasSuffix(o.name, "()") && strings.Trim(o.name, "0123456789!") != "" && !o.decoded
}

// isSampleServer reports whether outside input is read by a project's test, example or maintainer's script, which is not deployed.
func (a *analysis) isSampleServer(h hit) bool {
	if !isOutside(h.source) || h.source == model.Declared {
		return false
	}
	role := a.workspace.Role(h.root.path)
	isSample := role == flow.Tool && hasAny(words(path.Dir(h.root.path)), "example", "examples", "playground", "demo", "samples", "bench", "benchmark", "benchmarks",
		"test", "tests", "testdata", "e2e", "integration", "mock", "mocks", "fake", "fakes", "scripts", "hack", "contrib", "docs")
	return (role == flow.Test || isSample) && a.isInProject(h.root.path)
}
