package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
)

// hasUnknownCallers reports whether nothing shows what a hit's root is given.
func (a *analysis) hasUnknownCallers(h hit) bool {
	root := h.root
	holdsHit := h.at.Path == root.path && root.span.Start <= h.at.Start && h.at.End <= root.span.End
	pastesParameter := h.kind == ShellText && h.open && h.reader == root.place()
	switch {
	case !a.isInProject(root.path):
		return true
	case pastesParameter && len(root.names) == 0:
		return !a.isCommandAction(root) // A library calls it.
	case pastesParameter && a.isListener(root):
		return true
	case a.isInUse(root):
		return false
	case pastesParameter && holdsHit && !root.isMethod:
		return !h.whole || !a.workspace.IsProgram(root.path) // A program's spare runner of whole commands pastes nothing.
	default:
		return !a.workspace.IsProgram(root.path) && !a.isImported(root.path)
	}
}

func (info *funcInfo) place() Place { return Place{Path: info.path, Span: info.span} }

// isCommandAction reports whether an anonymous function is given to a parser of command lines.
func (a *analysis) isCommandAction(info *funcInfo) bool {
	const reach = 40
	text, _ := a.tree.Read(info.path)
	end := min(int(info.span.Start), len(text))
	before := words(text[max(0, end-reach):end])
	return hasAny(before[max(0, len(before)-2):], "action", "run", "command")
}

// isImported reports whether a file is a part of a larger program, whose other parts would bring it any input.
func (a *analysis) isImported(file string) bool {
	is, known := a.imported[file]
	if !known {
		is = len(a.tree.Paths()) <= maxSearched && slices.ContainsFunc(a.options.Importers([]string{file}), func(importer string) bool {
			return importer != file && a.workspace.Role(importer) == flow.Shipped && (!a.language.DetachedMethods || path.Dir(importer) != path.Dir(file))
		})
		a.imported[file] = is
	}
	return is
}

// isInUse reports whether a function's own project is seen to run it. Input is followed from where it enters, so
// such a function has a finding with a source if it gets any. One that nothing uses may be given anything.
func (a *analysis) isInUse(info *funcInfo) bool {
	if info.inUse == either {
		isEntry := len(info.names) == 0 || info.names[0] == "main"
		info.inUse = truthOf(isEntry || info.called || a.isMentioned(info))
	}
	return info.inUse == truthy
}

// isListener reports whether a function's file hands it to a library under a name, as in queue.consume("jobs", run).
// The library then chooses its arguments. A parser of command lines gives it only the user's own.
func (a *analysis) isListener(info *funcInfo) bool {
	if len(info.names) == 0 {
		return false
	}
	text, _ := a.tree.Read(info.path)
	return findWord(text, info.names[0], func(after string) bool {
		line := lineUpTo(text, len(text)-len(after)-len(info.names[0]))
		return strings.HasPrefix(after, ")") && (strings.HasSuffix(line, `",`) || strings.HasSuffix(line, "',")) &&
			!hasAny(words(line), "action", "command", "option", "task")
	})
}

// isInProject reports whether a manifest stands above a file. A loose file's callers can be anywhere.
func (a *analysis) isInProject(file string) bool { return a.projectOf(file) != "" }

// projectOf returns the folder of the nearest manifest above a file, or "".
func (a *analysis) projectOf(file string) string {
	manifests := []string{"go.mod", "package.json", "deno.json", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "environment.yml", "environment.yaml"}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if slices.ContainsFunc(manifests, func(name string) bool { return a.tree.IsFile(path.Join(dir, name)) }) {
			return dir
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}

// isMentioned looks in the text for the uses that runs do not follow: decorators, callbacks and methods of unknown objects.
func (a *analysis) isMentioned(info *funcInfo) bool {
	text, _ := a.tree.Read(info.path)
	start, end := min(int(info.span.Start), len(text)), min(int(info.span.End), len(text))
	if slices.ContainsFunc(decoratorsAt(text, start), makesCommand) || uses(text[:start], info, true) || uses(text[end:], info, true) {
		return true
	}
	mentions := func(file string) bool {
		// A library's tests stand in for callers that are not seen. A program has no such callers.
		if file == info.path || !a.language.Owns(file) || a.workspace.Role(file) == flow.Test && a.workspace.Entries(info.path) != nil {
			return false
		}
		text, _ := a.tree.Read(file)
		return uses(text, info, false)
	}
	if a.language.DetachedMethods && slices.ContainsFunc(a.tree.List(path.Dir(info.path)), mentions) {
		return true
	}
	switch {
	case a.language.DetachedMethods && (a.language.Private(info.names[0]) || len(a.tree.Paths()) > maxSearched):
		return false
	case info.isMethod && len(a.tree.Paths()) <= maxSearched:
		return slices.ContainsFunc(a.tree.Paths(), mentions)
	default:
		return slices.ContainsFunc(a.options.Importers([]string{info.path}), mentions)
	}
}

// makesCommand reports whether a decorator makes its function a command of the program, or a maintainer's task.
func makesCommand(decorator string) bool {
	name, _, _ := strings.Cut(decorator, "(")
	return hasAny(words(name), "click", "cli", "command", "option", "argument", "callback", "session")
}

// uses reports whether a text calls a function or passes it on. Declaring, exporting and describing it do not count.
func uses(text string, info *funcInfo, isOwnFile bool) bool {
	name := info.names[0]
	return findWord(text, name, func(after string) bool {
		line := lineUpTo(text, len(text)-len(after)-len(name))
		isMember, isCall := strings.HasSuffix(line, "."), strings.HasPrefix(after, "(")
		startsWith := func(starts ...string) bool {
			return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line+" ", start) })
		}
		switch {
		case startsWith("//", "#", "* ", "/*", "export {", "__all__"):
			return false
		case startsWith("func ", "def ", "async def ", "module.exports", "exports.") && !strings.ContainsAny(line, ":{"):
			return false
		case strings.HasSuffix(line, "function"), strings.HasSuffix(line, `"`), strings.HasSuffix(line, "'"):
			return false
		case info.isMethod:
			return isMember && (!info.hasParameters || !strings.HasPrefix(after, "()"))
		case isOwnFile:
			return !isMember && (isCall || strings.Contains(line, "(") || strings.HasSuffix(line, ":") && !strings.Contains(line, "exports"))
		default:
			return true
		}
	})
}

// lineUpTo returns the part of a line that is just before an offset.
func lineUpTo(text string, offset int) string {
	const reach = 200
	before := text[max(0, offset-reach):offset]
	return strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
}
