package model

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Repo gives the workflows and actions of a tree, parsing each once. It is safe for concurrent use.
type Repo struct {
	tree *scan.Tree
	// edited stands in for the tree's file of the same path.
	edited *scan.File
	files  sync.Map // path to func() (*File, error)
	graphs sync.Map // root folder to func() callGraph
	// scripts maps a path to a func() *scan.File.
	scripts sync.Map
}

// NewRepo returns the repository in the tree. If edited is not nil, it replaces the file at its path.
func NewRepo(tree *scan.Tree, edited *scan.File) *Repo { return &Repo{tree: tree, edited: edited} }

// Load returns the workflow or action at the path, and nil if there is none.
func (r *Repo) Load(name string) (*File, error) {
	load, _ := r.files.LoadOrStore(name, sync.OnceValues(func() (*File, error) {
		if r.edited != nil && r.edited.Path == name {
			return Parse(r.edited)
		}
		source, err := r.tree.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return Parse(source)
	}))
	return load.(func() (*File, error))()
}

// MayBeScript reports whether a file of this name is read when a step runs it. Leaving out
// other languages and data spares most commits a new analysis of the workflows.
func MayBeScript(name string) bool {
	return !shell.Among(strings.TrimPrefix(path.Ext(name), "."), "c cc cjs cpp cs css go h html java js json jsx kt lock md mdx mjs php png "+
		"ps1 py rb rs rst scss snap sql svg swift toml ts tsx vue xml yaml yml")
}

// Script returns a text file that may be a script, or nil. One that cannot be read is reported by its own pass.
func (r *Repo) Script(name string) *scan.File {
	if !MayBeScript(name) {
		return nil
	}
	load, _ := r.scripts.LoadOrStore(name, sync.OnceValue(func() *scan.File {
		if source, err := r.tree.Open(name); err == nil && !source.Binary {
			return source
		}
		return nil
	}))
	return load.(func() *scan.File)()
}

// FromRoot returns the path in the tree of a file that is named from the top of f's repository.
func (f *File) FromRoot(name string) string { return path.Join(rootOf(f.Source.Path), name) }

// Callee returns the local action or workflow that the file uses, or nil. A callee that
// does not parse is nil too: its own pass reports that.
func (r *Repo) Callee(from *File, uses Uses) *File {
	for _, name := range calleePaths(from, uses) {
		if callee, _ := r.Load(name); callee != nil {
			return callee
		}
	}
	return nil
}

func calleePaths(from *File, uses Uses) []string {
	if uses.Local == "" {
		return nil
	}
	root := rootOf(from.Source.Path)
	name := path.Join(root, uses.Local)
	if IsWorkflowPath(name) {
		return []string{name}
	}
	dirs := []string{name}
	// The repository may have been checked out into a folder of the workspace.
	if _, rest, ok := strings.Cut(uses.Local, "/.github/"); ok {
		dirs = append(dirs, path.Join(root, ".github", rest))
	}
	var names []string
	for _, dir := range dirs {
		names = append(names, path.Join(dir, "action.yml"), path.Join(dir, "action.yaml"))
	}
	return names
}

// rootOf returns the folder from which the file's local references start.
func rootOf(name string) string {
	if i := strings.LastIndex(name, "/.github/"); i >= 0 {
		return name[:i]
	}
	return "."
}

// WorkflowPaths lists the workflows of the repository that holds the path, without reading them.
func (r *Repo) WorkflowPaths(near string) []string {
	dir := path.Join(rootOf(near), ".github/workflows")
	entries, _ := r.tree.ReadDir(dir) // Without the folder there are no workflows.
	var names []string
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); IsWorkflowPath(name) {
			names = append(names, name)
		}
	}
	return names
}

// Workflows returns the workflows of the repository that holds the path.
func (r *Repo) Workflows(near string) []*File {
	var workflows []*File
	for _, name := range r.WorkflowPaths(near) {
		if file, _ := r.Load(name); file != nil && !file.IsAction {
			workflows = append(workflows, file)
		}
	}
	return workflows
}

// callGraph links paths in both directions. A callee need not exist.
type callGraph struct {
	callers, callees map[string][]string
}

func (r *Repo) graph(near string) callGraph {
	build, _ := r.graphs.LoadOrStore(rootOf(near), sync.OnceValue(func() callGraph {
		graph := callGraph{callers: map[string][]string{}, callees: map[string][]string{}}
		seen := map[*File]bool{}
		for queue := r.Workflows(near); len(queue) > 0; queue = queue[1:] {
			file := queue[0]
			if file == nil || seen[file] {
				continue
			}
			seen[file] = true
			for _, uses := range file.AllUses() {
				for _, name := range calleePaths(file, uses) {
					graph.callers[name] = append(graph.callers[name], file.Source.Path)
					graph.callees[file.Source.Path] = append(graph.callees[file.Source.Path], name)
				}
				queue = append(queue, r.Callee(file, uses))
			}
		}
		return graph
	}))
	return build.(func() callGraph)()
}

// Callers returns the paths of the files through which a workflow reaches this one, sorted.
func (r *Repo) Callers(name string) []string { return reachable(r.graph(name).callers, name) }

// Callees returns the paths that this file may reach, sorted.
func (r *Repo) Callees(name string) []string { return reachable(r.graph(name).callees, name) }

func reachable(edges map[string][]string, start string) []string {
	found, seen := []string{start}, map[string]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, next := range edges[found[i]] {
			if !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return slices.Sorted(slices.Values(found[1:]))
}
