package taint

import (
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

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
			info.names, info.isMethod = []string{strings.Clone(owner)}, false
		}
	}
	entries := in.workspace.Entries(m.Path)
	isPrivate := len(info.names) > 0 && in.language.Private != nil && in.language.Private(info.names[0])
	switch {
	case len(entries) == 0 || isPrivate || in.workspace.Role(m.Path) != flow.Shipped:
	case in.language.ExportsGlobals && slices.Contains(entries, m.Path):
		info.public = len(info.names) > 0 && (owner == "" || !in.language.Private(owner))
	default:
		exported := in.exportedBy(entries)
		info.public = exported[Place{Path: m.Path, Span: fn.Span}] || exported[Place{Path: m.Path, Span: c.fn.Span}]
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

// products looks at the classes of which a function returns a new instance.
func (w *exportWalker) products(factory *closure, depth int) {
	for _, start := range []string{"return new ", "=> new "} {
		for _, rest, found := strings.Cut(factory.text(), start); found; _, rest, found = strings.Cut(rest, start) {
			w.value(w.ownGlobal(factory.home.module, rest[:strings.IndexAny(rest+"(", "(<;\n")]), depth+1)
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
				if at := (Place{Path: c.home.module.Path, Span: c.fn.Span}); !w.found[at] {
					w.found[at] = true
					w.products(c, depth)
				}
				o = c.original().props
			}
		default:
		}
		if o == nil || w.seen[o] {
			continue
		}
		w.seen[o] = true
		w.value(o.rest.value, depth+1)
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
