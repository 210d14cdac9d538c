package behavior

import (
	"path"
	"slices"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/js"
	"github.com/pawl/pawl/internal/flow/model"
	"github.com/pawl/pawl/internal/flow/python"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// engine is the flow engine for a language, with the calls that this package watches.
type engine struct {
	*taint.Engine
	calls map[string]watchedCall
}

func newEngine(language *flow.Language, calls []watchedCall, entries model.Library) *engine {
	e := &engine{calls: map[string]watchedCall{}}
	for _, call := range calls {
		entries = append(entries, model.Entry{Names: call.names})
	}
	extended := *language
	extended.Libraries = func() []model.Library { return append(language.Libraries(), entries) }
	e.Engine = taint.New(&extended)
	for _, call := range calls {
		for _, name := range e.CanonicalNames(call.names) {
			e.calls[name] = call
		}
	}
	return e
}

var (
	pythonEngine = sync.OnceValue(func() *engine { return newEngine(python.Language, pythonCalls(), pythonEntries()) })
	jsEngine     = sync.OnceValue(func() *engine { return newEngine(js.Language, jsCalls(), jsEntries()) })
)

// engineFor returns how to get the engine for a file's language, or nil.
func engineFor(file *scan.File) func() *engine {
	switch {
	case syntax.Of(file) == syntax.Python:
		return pythonEngine
	case js.Language.Owns(file.Path) || file.Ext() == "" && shell.Among(file.Interpreter(), "node bun deno tsx"):
		return jsEngine
	}
	return nil
}

// ofProgram follows the values of a Python or JavaScript script, through the modules that it imports.
func ofProgram(tree *scan.Tree, file *scan.File, whole bool) (_ *Report, fault string) {
	files := &moduleTree{Tree: tree, dir: file.Dir(), opened: map[string]*scan.File{file.Path: file}}
	script := files.plan(file, whole)
	if len(script.Focus) == 0 {
		return &Report{}, ""
	}
	e := engineFor(file)()
	o := &observer{Report: &Report{}, calls: e.calls, files: files, start: file.Path, saved: map[string][]taint.Origin{}, seen: map[sighting]bool{}}
	o.encrypted = map[string]Place{}
	for _, problem := range e.Observe(script, o) {
		if fault == "" && len(script.Focus[problem.Path]) > 0 {
			fault = problem.Cause
		}
	}
	o.finish()
	return o.Report, fault
}

const (
	// Up to smallProgram bytes of script and imports, every function is run and every call followed.
	// Of a larger one, the functions that can do harm are run, and calls are followed where they are given data.
	smallProgram = 48 << 10
	// maxModules is how many of a script's imports, the nearest first, are searched for signs of harm.
	maxModules = 1000
)

// plan says what to run of a script and its imports. That is nothing if they lack the words for any harm.
func (t *moduleTree) plan(file *scan.File, whole bool) taint.Script {
	surveys := map[string]survey{file.Path: surveyOf(t.Tree, file)}
	var all signs
	size := 0
	for queue := []string{file.Path}; len(queue) > 0; queue = queue[1:] {
		s := surveys[queue[0]]
		all, size = all|s.signs, size+s.size
		for _, name := range s.imports {
			if _, seen := surveys[name]; !seen && len(surveys) < maxModules {
				surveys[name], queue = t.survey(name), append(queue, name)
			}
		}
	}
	script := taint.Script{Tree: t, Focus: map[string][]ir.Span{}, FollowsEveryCall: whole || size <= smallProgram}
	for name, s := range surveys {
		if script.FollowsEveryCall && (whole || all.worthFinding() != 0) {
			script.Focus[name] = []ir.Span{ir.At(0, s.size)}
		} else if spans := s.suspectSpans(); len(spans) > 0 {
			script.Focus[name] = spans
		}
	}
	return script
}

func (t *moduleTree) survey(name string) survey {
	type key string
	return scan.Shared(t.Tree, key(name), func() survey {
		if _, ok := t.Read(name); !ok {
			return survey{}
		}
		return surveyOf(t.Tree, t.opened[name])
	})
}

// moduleTree gives the engine the files around a script.
type moduleTree struct {
	*scan.Tree
	dir    string
	opened map[string]*scan.File
}

func (t *moduleTree) Read(name string) (string, bool) {
	file, ok := t.opened[name]
	if !ok {
		file, _ = t.Open(name) // An import need not be in the tree.
		t.opened[name] = file
	}
	if file == nil || file.Binary {
		return "", false
	}
	return file.Text, true
}

func (t *moduleTree) List(dir string) (names []string) {
	entries, _ := t.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// Paths lists only what is below the script's own folder, since listing a repository is slow.
func (t *moduleTree) Paths() []string {
	type key string
	return scan.Shared(t.Tree, key(t.dir), func() (names []string) {
		const mostFolders = 200
		for queue, i := []string{t.dir}, 0; i < min(len(queue), mostFolders); i++ {
			entries, _ := t.ReadDir(queue[i])
			for _, entry := range entries {
				if name := path.Join(queue[i], entry.Name()); !entry.IsDir() {
					names = append(names, name)
				} else if entry.Name() != "node_modules" && entry.Name()[0] != '.' {
					queue = append(queue, name)
				}
			}
		}
		slices.Sort(names)
		return names
	})
}
