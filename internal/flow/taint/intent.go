package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/model"
)

// isFreePath reports whether the caller is meant to choose any path for a use. That is never so of input
// that is put below a folder, or that the code tries to restrict.
func (in *interpreter) isFreePath(t taint, filePath *value, sink model.Sink, name string) bool {
	switch {
	case t.joined != nil || t.read == nil || in.run.restricts(t, traversal):
		return false
	case sink.OnlyFolder && t.source != model.ArchiveEntry, in.isAdministrators(t):
		return true
	case namesWorkingFolder(t):
		isRemoved := filePath.kind != concat && hasAny(words(name), "rm", "rmtree", "rmdir", "remove", "rimraf", "del", "empty")
		in.run.worksAnywhere = in.run.worksAnywhere || t.source == model.ToolArgument && !isRemoved
		return !isRemoved
	default:
		return t.source == model.ToolArgument && in.facts.safetyOf(t).covers(isAbsolute) && in.isInProject(t.read.in.Path)
	}
}

// namesWorkingFolder reports whether input is named as the folder to work in, such as a tool's project.
func namesWorkingFolder(t taint) bool {
	if t.source != model.Request && t.source != model.ToolArgument {
		return false
	}
	if o := namedInput(t.origin).parent; o != nil && o.depth > 1 && strings.HasSuffix(o.name, "()") && t.source == model.ToolArgument {
		return false // The name is a library's, as the "dir" of a parsed path is.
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
	return slices.ContainsFunc(guards, func(guard string) bool { return hasAny(words(afterRoutePath(guard)), "admin", "superuser") })
}

// afterRoutePath cuts off a route's router and path, whose names keep nobody out.
func afterRoutePath(registration string) string {
	_, arguments, _ := strings.Cut(registration, "(")
	if arguments = strings.TrimSpace(arguments); len(arguments) < 2 || !strings.ContainsAny(arguments[:1], "\"'`") || arguments[1] != '/' {
		return registration
	}
	_, rest, _ := strings.Cut(arguments[1:], arguments[:1])
	return rest
}

// rootFrame returns the frame of the function that the run started from.
func (in *interpreter) rootFrame() *frame {
	f := in.frame
	for f.caller != nil {
		f = f.caller
	}
	return f
}

// runsCommands reports whether input that starts a command is there to do so: it is typed into a terminal or an
// administrator's console, or is the "command" of a tool. A list of commands to allow or refuse says otherwise.
func (in *interpreter) runsCommands(t taint, sink string) bool {
	switch {
	case t.source == model.Request && hasAny(words(sink), "pty"):
		return true
	case t.read == nil || in.run.restricts(t, shell):
		return false
	case t.source == model.ToolArgument:
		name := slices.DeleteFunc(words(inputName(t)), func(word string) bool { return word == "line" })
		return hasAny(name[max(len(name)-1, 0):], "command", "cmd", "script", "shell") && in.isInProject(t.read.in.Path)
	default:
		return in.isAdministrators(t)
	}
}

// isTopFolder reports whether the first of an archive's names is used as the folder that the rest was unpacked to, and is not written.
func isTopFolder(t taint, sink string) bool {
	return t.source == model.ArchiveEntry && t.whole().name == "0" && t.whole().depth == 1 && !hasAny(words(sink), "open", "write", "create", "symlink", "link")
}

// isUploadsBaseName reports whether input is the name of a file from multer or express-fileupload, whose parser takes the folder off it unless it is told to keep that.
func (a *analysis) isUploadsBaseName(t taint) bool {
	o := t.origin
	for ; o.parent != nil; o = o.parent {
		if o.decoded || o.name != partName && strings.HasSuffix(o.name, "()") {
			return false
		}
	}
	if o.name != "multer.File.originalname" && o.name != "multer.File.name" || !a.isInProject(t.read.in.Path) {
		return false
	}
	if a.keepsUploadsFolders == either {
		a.keepsUploadsFolders = truthOf(len(a.tree.Paths()) > maxSearched || slices.ContainsFunc(a.tree.Paths(), func(file string) bool {
			if !a.language.Owns(file) {
				return false
			}
			text, _ := a.tree.Read(file)
			return strings.Contains(text, "preservePath")
		}))
	}
	return a.keepsUploadsFolders == falsy
}

// isTestServer reports whether outside input is read by a project's test, mock or benchmark. People do run its examples and scripts.
func (a *analysis) isTestServer(h hit) bool {
	if !isOutside(h.source) || h.source == model.Declared {
		return false
	}
	role := a.workspace.Role(h.root.path)
	servesTests := role == flow.Tool && hasAny(words(path.Dir(h.root.path)), "playground", "bench", "benchmark", "benchmarks",
		"test", "tests", "testdata", "e2e", "mock", "mocks", "fake", "fakes")
	if !servesTests && a.language.DetachedMethods && isNamedForTests(path.Dir(h.root.path)) {
		text, _ := a.tree.Read(h.root.path)
		servesTests = !strings.Contains(text, "package main") && strings.Contains("/"+h.root.path, "/internal/") && !a.isImported(h.root.path)
	}
	return (role == flow.Test || servesTests) && a.isInProject(h.root.path)
}

// isNamedForTests reports whether a Go package is named as httptest is.
func isNamedForTests(dir string) bool {
	name, isTest := strings.CutSuffix(path.Base(dir), "test")
	return isTest && !slices.Contains([]string{"la", "con", "at", "pro", "speed"}, name)
}
