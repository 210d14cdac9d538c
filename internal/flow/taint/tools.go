package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/model"
)

// Some MCP servers exist to work on their user's files, as an editor of documents does. Where one tool takes any path,
// that is a hole. Where several do and none is confined, it is the server's interface, and only its user can judge it.

// fewestFileTools is how many such tools show that.
const fewestFileTools = 3

// freedom is how much of a path a tool's argument chooses, with no attempt to restrict it.
type freedom uint8

const (
	confinedPath freedom = iota
	wholePath
	// chosenFolder is below a folder that the same caller chooses at will.
	chosenFolder
)

// toolServer is what the tools of one file are seen to do with paths.
type toolServer struct {
	// free are those that take any file.
	free     []Place
	confines bool
}

func (in *interpreter) freedomOf(t taint, path *value) freedom {
	isWhole := func(t taint) bool {
		return t.source == model.ToolArgument && (t.joined == nil || t.joined.isOpen) && !in.run.restricts(t, traversal)
	}
	switch {
	case isWhole(t):
		return wholePath
	case t.source != model.ToolArgument || in.run.restricts(t, traversal):
		return confinedPath
	// A project's folder is there to hold the rest.
	case slices.ContainsFunc(in.unsafe(path, traversal), func(folder taint) bool { return isWhole(folder) && !namesWorkingFolder(folder) }):
		return chosenFolder
	default:
		return confinedPath
	}
}

func (a *analysis) serverIn(file string) *toolServer {
	if a.servers[file] == nil {
		a.servers[file] = &toolServer{}
	}
	return a.servers[file]
}

func (a *analysis) noteFileTools(r *run) {
	if r.hasRoot || slices.ContainsFunc(r.restrictions, func(test restriction) bool { return test.confines && test.input.source == model.ToolArgument }) {
		a.serverIn(r.root.path).confines = true
	}
	for _, h := range r.hits {
		if h.freedom != confinedPath && !h.isOfFolder {
			if server := a.serverIn(h.reader.Path); len(server.free) < fewestFileTools && !slices.Contains(server.free, h.reader) {
				server.free = append(server.free, h.reader)
			}
		}
	}
}

// isUsersOwnFile reports whether a hit is of a server whose tools are meant to take any path.
func (a *analysis) isUsersOwnFile(h hit) bool {
	server := a.servers[h.reader.Path]
	return h.freedom != confinedPath && server != nil && len(server.free) == fewestFileTools && !server.confines && a.isInProject(h.reader.Path)
}

// noteRootOfTool looks at a join that has just put a part of a path below a folder. The working folder only makes
// a relative path absolute. Any other that the caller does not choose is where the server means its files to be.
func (in *interpreter) noteRootOfTool(part *value, join *operation) {
	for _, t := range in.unsafe(part, traversal) {
		switch root := join.values[0]; {
		case t.source != model.ToolArgument || t.joined == nil || isUntrusted(root):
		case (root.text == "getcwd" || root.text == "cwd") && join.entry.Path&model.Restarts != 0 && len(join.values) == 2:
			t.joined.isOpen = t.joined.site == in.site(join.at) || t.joined.isOpen
		default:
			in.run.hasRoot = true
		}
	}
}
