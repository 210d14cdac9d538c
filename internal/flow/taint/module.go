package taint

import (
	"errors"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

// module is a loaded file.
type module struct {
	*ir.File
	frame   *frame
	globals object
	exports cell
	// closures are those of File.Funcs that have been made.
	closures map[*ir.Func]*closure
	// found remembers the Globals and exports that are evaluated on first use. Nil marks one that is under way.
	found map[lookup]*value
	// reassigned holds the names that functions assign to, once that is needed.
	reassigned map[string]bool
	// imported are the files that it imports, once they have been asked for.
	imported []string
	// middleware runs before the handlers that the file registers later.
	middleware []middleware
	// hasMiddleware is set once it has given any to an application or a router.
	hasMiddleware bool
	// checks is nil until a route's finding needs them.
	checks *routeChecks
}

type lookup struct {
	name     string
	exported bool
}

// importedModule is the target of an import, in the tree.
type importedModule struct {
	flow.Module
	from *module
	// library is its value, if it is one.
	library *value
}

type importKey struct {
	from *module
	name string
}

// load returns a file after running its top level, or nil if it cannot be had.
func (in *interpreter) load(path string) *module {
	if m, ok := in.modules[path]; ok {
		return m
	}
	in.modules[path] = nil
	text, ok := in.read(path)
	if !ok {
		return nil
	}
	file, err := in.language.Lower(path, text)
	if err != nil {
		problem := Problem{Path: path, Cause: err.Error()}
		if limit, ok := errors.AsType[*flow.LimitError](err); ok {
			problem.Offset = limit.Offset
		}
		in.problems[path] = problem
		return nil
	}
	m := &module{File: file, closures: map[*ir.Func]*closure{}, found: map[lookup]*value{}}
	m.exports.value = newRecord()
	m.frame = &frame{fn: file.Top, module: m, slots: make([]cell, file.Top.Slots), captured: true}
	in.modules[path] = m
	in.loaded += len(text)
	in.allowance += stepsPerByte * len(text)
	in.runTop(m)
	return m
}

func (in *interpreter) read(path string) (string, bool) {
	text, ok := in.texts[path]
	if !ok {
		if text, ok = in.tree.Read(path); ok {
			in.texts[path] = text
			in.loaded += len(text) / 8
		}
	}
	return text, ok
}

// global returns the value of a name that is no function's variable.
func (in *interpreter) global(m *module, name string, at ir.Span) *value {
	if v := in.ownGlobal(m, name); v != nil {
		if in.frame.fn != m.Top && (v.kind == constant || v.kind == null) && m.isReassigned(name) {
			return join(v, opaque(name))
		}
		return v
	}
	if v := in.fromWildcards(m, name, at, 0); v != nil {
		return v
	}
	if in.language.DetachedMethods {
		return in.deferring(name, func() *value { return in.declared(m, name) })
	}
	return in.library(name, at)
}

// isReassigned reports whether the text of a function shows an assignment to a name.
func (m *module) isReassigned(name string) bool {
	if m.reassigned == nil {
		m.reassigned = map[string]bool{}
		for _, fn := range m.Funcs {
			for before, rest, ok := strings.Cut(m.Text[fn.Start:fn.End], "= "); ok; before, rest, ok = strings.Cut(rest, "= ") {
				before = strings.TrimRight(before, " +")
				start := strings.LastIndexFunc(before, func(r rune) bool {
					return r != '_' && r != '$' && r < 0x80 && !unicode.IsLetter(r) && !unicode.IsDigit(r)
				})
				m.reassigned[before[start+1:]] = true
			}
		}
	}
	return m.reassigned[name]
}

func (in *interpreter) ownGlobal(m *module, name string) *value {
	if v := m.globals.get(name); v != nil {
		return v
	}
	if m.Bindings[name] == nil && m.Pending != nil {
		m.Pending.Named(name)
	}
	return in.evalOnce(m, lookup{name: name}, m.Bindings[name])
}

func (in *interpreter) evalOnce(m *module, key lookup, n *ir.Node) *value {
	v, ok := m.found[key]
	if ok || n == nil {
		return v
	}
	m.found[key] = nil
	in.lasting(func() { v = in.evalIn(m.frame, n) })
	m.found[key] = v
	return v
}

// declared returns a name of a file or of its siblings, or nil.
func (in *interpreter) declared(m *module, name string) *value {
	if v := in.ownGlobal(m, name); v != nil {
		return v
	}
	return in.declaredIn(in.resolve(m, flow.Siblings).Files, name)
}

// declaredIn loads only the files that mention the name. Those for different platforms may each declare it.
func (in *interpreter) declaredIn(files []string, name string) *value {
	if len(files) == 0 {
		return nil
	}
	key := packageName{first: files[0], last: files[len(files)-1], files: len(files), name: name}
	all, ok := in.packageNames[key]
	if ok {
		return all
	}
	for _, path := range files {
		if text, _ := in.read(path); in.language.MayDeclare(text, name) {
			if m := in.load(path); m != nil {
				all = join(all, in.ownGlobal(m, name))
			}
		}
	}
	in.packageNames[key] = all
	return all
}

type packageName struct {
	first, last string
	files       int
	name        string
}

func (in *interpreter) resolve(from *module, name string) *importedModule {
	key := importKey{from: from, name: name}
	if in.imports[key] == nil {
		in.imports[key] = &importedModule{Module: in.workspace.Resolve(from.Path, name), from: from}
	}
	return in.imports[key]
}

func (in *interpreter) importModule(from *module, name string, at ir.Span) *value {
	target := in.resolve(from, name)
	if target.Library != "" {
		if target.library == nil || len(target.library.taints) > 0 && target.library.symbol != nil {
			target.library = in.library(target.Library, at).with(libraryModule)
		}
		return target.library
	}
	if len(target.Files) == 0 && target.Submodules == "" {
		return &value{text: name, marks: libraryModule}
	}
	return &value{kind: imported, text: name, truth: truthy, module: target}
}

// library returns a module or a built-in from the tables.
func (in *interpreter) library(name string, at ir.Span) *value {
	v := &value{text: name, symbol: in.symbols.find(name)}
	if v.symbol != nil {
		in.applySymbol(v, at)
	} else if name != strings.ToUpper(name) {
		v.taints = opaque(name).taints
	}
	return v
}
