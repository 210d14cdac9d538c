package taint

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

// runTop runs a file's top level, whose effects last.
func (in *interpreter) runTop(m *module) {
	outer, frame := in.run, in.frame
	started := in.steps
	in.run, in.frame = in.newRun(in.infoOf(m, m.Top), false), m.frame
	in.lasting(func() {
		m.frame.returns = in.fork()
		for _, n := range topStatements(m.Top.Body) {
			// What ends a script early does not hide the functions below it.
			in.eval(n)
			in.dead = false
		}
	})
	in.commit(in.run, nil)
	in.pending = append(in.pending, in.run.handlers...)
	if in.run, in.frame = outer, frame; outer != nil {
		outer.limit += in.steps - started
		outer.idleLimit += in.steps - started
	}
}

func topStatements(body *ir.Node) []*ir.Node {
	if body != nil && body.Op == ir.Block {
		return body.Args
	}
	return []*ir.Node{body}
}

// runFile runs those functions of a file, and its top level again, that overlap a span.
func (in *interpreter) runFile(path string, spans []ir.Span, again bool) {
	in.run = in.newRun(nil, false)
	m := in.load(path)
	if m == nil {
		return
	}
	in.frame = m.frame
	if m.Pending != nil {
		m.Pending.Within(func(at ir.Span) bool { return ir.Overlaps(spans, at) })
	}
	in.evalDeclarations(m, spans)
	in.runPending()
	for _, fn := range m.Funcs {
		if ir.Overlaps(spans, fn.Span) {
			c := m.closures[fn]
			if c == nil {
				c = &closure{fn: fn, home: m.frame}
			} else if c.handles && !again || c.invoked && fn.Name == "" && in.workspace.Role(path) == flow.Test {
				continue
			}
			root := in.infoOf(m, fn)
			if in.isTaking {
				root = &funcInfo{path: path}
			}
			in.start(c, root, spans, func() *call { return in.unknownCall(c) })
			in.forget()
		}
	}
	if again && !in.language.DetachedMethods {
		top := &closure{fn: &ir.Func{Span: m.Top.Span, Body: m.Top.Body, Slots: m.Top.Slots}, home: m.frame}
		in.start(top, in.infoOf(m, m.Top), nil, func() *call { return &call{} })
	}
	in.runPending()
	for _, skipped := range m.Skipped {
		if ir.Overlaps(in.options.Hits(path), skipped) {
			in.problems[path] = Problem{Path: path, Offset: int(skipped.Start), Cause: cmp.Or(m.SkipCause, SyntaxError)}
			break
		}
	}
}

func (in *interpreter) runPending() {
	for len(in.pending) > 0 {
		next := in.pending[0]
		in.pending = in.pending[1:]
		in.runHandler(next)
		in.forget()
	}
}

// forget drops what only a run that has ended needed.
func (in *interpreter) forget() {
	// A large map would make clearing slow for all the small runs after it.
	const worthKeeping = 1000
	if len(in.origins) > worthKeeping {
		in.origins = map[originKey]*origin{}
	}
	clear(in.origins)
	for _, v := range in.overlaid {
		if o := in.overlays[v]; isOutsideInput(v) || o.rest.value == nil && !slices.ContainsFunc(o.members, func(m *member) bool { return m.value != nil }) {
			delete(in.overlays, v)
		}
	}
	in.overlaid = nil
}

// evalDeclarations evaluates the Bindings and Exports that overlap a span, which makes their closures.
func (in *interpreter) evalDeclarations(m *module, spans []ir.Span) {
	type declaration struct {
		lookup
		node *ir.Node
	}
	var all []declaration
	for exported, nodes := range map[bool]map[string]*ir.Node{false: m.Bindings, true: m.Exports} {
		for name, n := range nodes {
			if n != nil && ir.Overlaps(spans, n.Span) {
				all = append(all, declaration{lookup{name: name, exported: exported}, n})
			}
		}
	}
	sort.Slice(all, func(i, j int) bool {
		a, b := all[i], all[j]
		if a.node.Start != b.node.Start {
			return a.node.Start < b.node.Start
		}
		return a.name < b.name || a.name == b.name && b.exported
	})
	in.run = in.newRun(in.infoOf(m, m.Top), false)
	for _, d := range all {
		in.evalOnce(m, d.lookup, d.node)
	}
	in.commit(in.run, nil)
	in.pending = append(in.pending, in.run.handlers...)
}

func (in *interpreter) isInFocus(c *closure) bool {
	return c.fn != nil && ir.Overlaps(in.options.Focus(c.home.module.Path), c.fn.Span)
}

// start runs a function by itself, then the handlers that it registers and the closures that it never calls.
func (in *interpreter) start(c *closure, root *funcInfo, spans []ir.Span, arguments func() *call) {
	outer, outerFrame := in.run, in.frame
	f := in.fork()
	var first []hit
	for _, thorough := range []bool{false, true} {
		in.rewind(&f)
		in.run, in.frame = in.newRun(root, thorough), c.home
		own := &frame{}
		result := in.execute(c, arguments(), own)
		in.run.noteResult(result)
		if in.isTaking {
			in.noteTaker(c, result)
		} else {
			in.noteSource(root, own, result)
		}
		if thorough {
			in.run.keepShells(first)
		}
		if first = in.run.hits; !in.run.touched && (!in.run.hasMiddleware || len(in.run.hits) == 0) {
			break
		}
	}
	r := in.run
	in.commit(r, c)
	in.dead, in.facts = false, f.facts
	if in.depth += 8; in.depth < flow.MaxDepth/8 {
		for _, h := range r.handlers {
			in.runHandler(h)
		}
		for _, inner := range r.closures {
			if !inner.invoked && inner.fn != c.fn && inner.home.module == c.home.module && c.fn.Start <= inner.fn.Start && inner.fn.End <= c.fn.End &&
				ir.Overlaps(spans, inner.fn.Span) {
				in.start(inner, root, spans, func() *call {
					// It is not known when a closure runs, so its function's checks may have come first.
					in.assume(r.vetted)
					return in.unknownCall(inner)
				})
			}
		}
	} else if len(r.closures) > 0 {
		m := c.home.module
		in.problems[m.Path] = Problem{Path: m.Path, Offset: int(c.fn.Start), Cause: "it has more than 32 levels of functions, which is the limit"}
	}
	in.depth -= 8
	in.rewind(&f)
	in.run, in.frame = outer, outerFrame
}

// keepShells keeps the shells that a first run found, where a thorough one spent its steps elsewhere and lost the program's name.
func (r *run) keepShells(first []hit) {
	r.hits = append(r.hits, slices.DeleteFunc(first, func(h hit) bool {
		return h.kind != ShellText || !slices.Contains(r.unknownPrograms, h.sink) ||
			slices.ContainsFunc(r.hits, func(found hit) bool { return found.kind == ShellText && found.sink == h.sink })
	})...)
}
