package taint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/text/treefs"
)

// funcInfo is what is known of a function's callers. It outlives the loaded files.
type funcInfo struct {
	path string
	// names are those by which it is called: its own, and its class's if it is a constructor.
	names []string
	span  ir.Span
	// called is set once it has been followed from another function.
	called bool
	// handles is set if a framework calls it, with arguments that a run of its own describes.
	handles bool
	// public is set if a library exports it, and examined once that has been looked into.
	public, examined bool
	// crowded is set when not all that may call it were looked at.
	crowded bool
	sought  bool
}

func (in *interpreter) infoOf(m *module, fn *ir.Func) *funcInfo {
	key := Place{Path: m.Path, Span: fn.Span}
	info := in.functions[key]
	if info == nil {
		info = &funcInfo{path: m.Path, span: fn.Span}
		if fn.Name != "" {
			info.names = []string{strings.Clone(fn.Name)}
		}
		in.functions[key] = info
	}
	return info
}

func (in *interpreter) noteCall(c *closure) {
	root := in.run.root
	if c.home.outer != nil || root == nil {
		return
	}
	// What tests pass says nothing of what the program does.
	if info := in.infoOf(c.home.module, c.fn); info != root && (in.workspace.Role(root.path) != flow.Test || in.workspace.Role(info.path) == flow.Test) {
		in.run.called = append(in.run.called, info)
	}
}

// commit keeps what a run has found. The closure is the function that it started from, if any.
func (in *interpreter) commit(r *run, c *closure) {
	for _, info := range r.called {
		info.called = true
	}
	noteBackedUp(r.tests)
	for _, test := range r.tests {
		if h, ok := in.containmentHit(test); ok {
			r.hits = append(r.hits, h)
		}
	}
	for _, h := range r.hits {
		if in.workspace.Role(r.root.path) == flow.Test && in.workspace.Role(h.sink.Path) != flow.Test && !isOutside(h.source) {
			continue
		}
		if h.detail == Extraction {
			var stands bool
			if h, stands = in.weighed(h, r.precautions); !stands {
				continue
			}
		}
		h.root = r.root
		if h.open && c != nil {
			in.examine(r.root, c)
		}
		in.keep(h)
	}
}

// examine finds out whether a library exports a function whose parameter reaches a sink.
func (in *interpreter) examine(info *funcInfo, c *closure) {
	if info.examined {
		return
	}
	info.examined = true
	m, fn := c.home.module, c.fn
	if c.home.outer != nil {
		fn = c.home.outermost().fn
	}
	owner := ""
	if top := m.closures[fn]; top != nil && top.class != nil {
		owner = top.class.text
		if top.class.kind == class && top.class.object.declaration.Constructor == fn.Name {
			info.names = []string{strings.Clone(owner)}
		}
	}
	entries := in.workspace.Entries(m.Path)
	isPrivate := len(info.names) > 0 && in.language.Private != nil && in.language.Private(info.names[0])
	switch {
	case len(entries) == 0 || isPrivate || in.workspace.Role(m.Path) != flow.Shipped:
	case in.language.ExportsGlobals && slices.Contains(entries, m.Path):
		info.public = len(info.names) > 0 && (owner == "" || !in.language.Private(owner))
	default:
		info.public = in.exportedBy(entries)[Place{Path: m.Path, Span: fn.Span}]
	}
}

// exportedBy returns the functions that can be reached from what some files export.
func (in *interpreter) exportedBy(entries []string) map[Place]bool {
	key := strings.Join(entries, "\n")
	if in.interfaces[key] != nil {
		return in.interfaces[key]
	}
	w := exportWalker{interpreter: in, found: map[Place]bool{}, seen: map[*object]bool{}, files: map[*module]bool{}}
	in.interfaces[key] = w.found
	saved := in.run
	in.run = saved.forcing(in.steps + 10*stepsPerRun)
	w.module(entries, 0)
	in.run = saved
	return w.found
}

type exportWalker struct {
	*interpreter
	found map[Place]bool
	seen  map[*object]bool
	files map[*module]bool
}

func (w *exportWalker) module(files []string, depth int) {
	const mostFiles = 300
	for _, file := range files {
		if len(w.files) > mostFiles {
			return
		}
		m := w.load(file)
		if m == nil || w.files[m] {
			continue
		}
		w.files[m] = true
		w.value(m.exports.value, depth)
		names := slices.Collect(maps.Keys(m.Exports))
		if w.language.ExportsGlobals {
			names = slices.AppendSeq(names, maps.Keys(m.Bindings))
			for _, global := range m.globals.members {
				names = append(names, global.name)
			}
		}
		slices.Sort(names)
		for _, name := range names {
			if v := w.exportOf(m, name, ir.Span{}, 0); v != nil && !w.language.Private(name) {
				w.value(v, depth)
			}
		}
		for _, wildcard := range m.Wildcards {
			w.module(w.resolve(m, wildcard).Files, depth)
		}
	}
}

func (w *exportWalker) value(v *value, depth int) {
	const deepest = 4
	if v == nil || depth > deepest {
		return
	}
	for _, alt := range w.forced(v).alternatives() {
		o := alt.object
		switch alt.kind {
		case imported:
			w.module(alt.module.Files, depth+1)
		case function:
			if c := alt.closure; c.fn != nil {
				w.found[Place{Path: c.home.module.Path, Span: c.fn.Span}] = true
				o = c.original().props
			}
		default:
		}
		if o == nil || w.seen[o] {
			continue
		}
		w.seen[o] = true
		for _, m := range o.members {
			if !w.language.Private(m.name) || o.declaration != nil && o.declaration.Constructor == m.name {
				w.value(m.value, depth+1)
			}
		}
		for _, base := range append(slices.Clip(o.bases), o.class) {
			w.value(base, depth)
		}
	}
}

// seekCallers returns, for each file, the places that may call a function whose parameter reaches a sink.
func (in *interpreter) seekCallers() map[string][]ir.Span {
	const mostFiles, mostFunctions, mostInTests = 48, 500, 3
	sought := 0
	calls := map[string][]ir.Span{}
	for _, h := range in.hits {
		info := h.root
		if !h.open || info.sought || info.public && h.kind == ShellText || len(info.names) == 0 {
			continue
		}
		if sought++; sought > mostFunctions {
			break
		}
		info.sought = true
		files := in.mayCall(info, h.kind)
		found := 0
		for _, file := range files {
			text, _ := in.read(file)
			spans := Mentions(text, info.names[0])
			if file == info.path {
				spans = slices.DeleteFunc(spans, func(s ir.Span) bool { return info.span.Start <= s.Start && s.End <= info.span.End })
			}
			if len(spans) == 0 {
				continue
			}
			if found++; found > mostFiles || len(spans) > mostInTests && in.workspace.Role(file) == flow.Test {
				info.crowded = true
				break
			}
			calls[file] = append(calls[file], spans...)
		}
		in.wanted[info.names[0]] = true
	}
	for _, spans := range calls {
		slices.SortFunc(spans, func(a, b ir.Span) int { return int(a.Start - b.Start) })
	}
	return calls
}

// maxSearched is the most files that a tree can have for the callers of a Go function to be sought in other packages.
const maxSearched = 5000

// mayCall returns the files from which a function can be called.
func (in *interpreter) mayCall(info *funcInfo, kind Kind) []string {
	var files []string
	if in.language.DetachedMethods {
		files = append(slices.Clone(in.workspace.Resolve(info.path, flow.Siblings).Files), info.path)
		text, _ := in.read(info.path)
		if isShared := !in.language.Private(info.names[0]) && !strings.Contains(text, "package main"); isShared && kind == ShellText && len(in.tree.Paths()) <= maxSearched {
			files = append(files, in.options.Importers([]string{info.path})...)
		} else {
			info.crowded = isShared
		}
	} else {
		files = append(in.options.Importers([]string{info.path}), info.path)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		return file != info.path && in.workspace.Role(file) == flow.Test
	})
}

// Mentions returns where a text has a name as a whole word.
func Mentions(text, name string) (spans []ir.Span) {
	findWord(text, name, func(after string) bool {
		end := len(text) - len(after)
		spans = append(spans, ir.At(end-len(name), end))
		return false
	})
	return spans
}

// implementations returns the methods that a call on a value of unknown class may mean: those of that name in the
// file, in its package or its imports, and in the file of the receiver's declared type.
func (in *interpreter) implementations(k *call) (found []*closure) {
	homes := []*module{in.frame.module}
	if typ := k.receiver.typ; typ != nil && in.forced(typ).kind == class {
		homes = append(homes, in.forced(typ).object.home.module)
	}
	var files []string
	if len(homes) > 1 && in.language.DetachedMethods {
		files = in.filesBelow(path.Dir(homes[1].Path))
	}
	for _, m := range homes {
		files = append(append(files, m.Path), in.resolve(m, flow.Siblings).Files...)
	}
	if !in.language.DetachedMethods {
		files = append(files, in.importedFiles(in.frame.module)...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if text, _ := in.read(file); !findWord(text, k.name, nil) || in.language.MayDeclare != nil && !in.language.MayDeclare(text, "."+k.name) {
			continue
		}
		m := in.load(file)
		if m == nil {
			continue
		}
		for _, fn := range m.Funcs {
			if fn.Name != k.name || fn == in.frame.fn {
				continue
			}
			c := m.closures[fn]
			if c == nil && in.language.DetachedMethods {
				c = &closure{fn: fn, home: m.frame}
			}
			if c != nil && (c.class != nil || c.self != nil || fn.Ready().ReceiverType != nil) {
				found = append(found, c)
			}
		}
	}
	return found
}

// filesBelow returns the code in the folders below that of an interface, where its implementations usually are, if it is little.
func (in *interpreter) filesBelow(dir string) (files []string) {
	const most = 80
	for _, file := range treefs.Below(in.tree.Paths(), dir) {
		if in.language.Owns(file) && in.workspace.Role(file) == flow.Shipped {
			if files = append(files, file); len(files) > most {
				return nil
			}
		}
	}
	return files
}

// importedFiles returns the files of the tree that a file imports at its top.
func (in *interpreter) importedFiles(m *module) []string {
	if m.imported == nil {
		m.imported = []string{}
		for _, n := range m.Bindings {
			for n != nil && n.Op == ir.Field {
				n = n.Arg(0)
			}
			if n != nil && n.Op == ir.Import {
				m.imported = append(m.imported, in.resolve(m, n.Text).Files...)
			}
		}
	}
	return m.imported
}
