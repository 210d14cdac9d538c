package taint

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// The limits on work, in steps of about one node each.
const (
	// stepsPerRun is how far calls are followed from one function.
	stepsPerRun = 60_000
	// idleSteps is how far calls that are given nothing untrusted are followed. Later ones are put off.
	idleSteps = 2_500
	// stepsPerByte keeps the whole analysis linear. When that is used up, a run gets only fewSteps.
	stepsPerByte = 2
	fewSteps     = 2_000
)

// run is the analysis of one function by itself, with all that it calls.
type run struct {
	lineage
	// thorough also follows the function's own parameters, and touched says that this would be of use.
	thorough, touched bool
	// hasMiddleware is set for a handler that others come before. A thorough run includes their checks.
	hasMiddleware bool
	// limit is the count of steps at which calls are no longer followed, and idleLimit the same for those given nothing untrusted.
	limit, idleLimit int
	// progress is the count of steps when input last reached a new sink, or a call near the root.
	progress int
	reached  []site

	hits     []hit
	tests    []*containment
	called   []*funcInfo
	passages []passage
	closures []*closure
	handlers []handler

	// route is the call that registered the root as a handler, if one did.
	route site

	precautions precautions
	// worksAnywhere is set when a tool lets its caller choose the folder that it works in.
	worksAnywhere bool
	// unknownPrograms are the calls at which a thorough run could not tell what is started.
	unknownPrograms []Place
	restrictions    []restriction
	// ruledOut counts the arms around the current node that need an option which was not given.
	ruledOut int
	// makesLinks is set when input chooses where a symbolic link leads.
	makesLinks bool
	// unexplained counts the calls on input that were not followed.
	unexplained       int
	conditionalChecks []conditionalCheck
	// vetted marks the input that was checked anywhere in the run.
	vetted []fact

	summaries map[memoKey]summary
	costly    map[*ir.Func]bool
	// deciding are the tests that chose the current arm. Condition is the chain of && and || that
	// is being evaluated, and testedIn the one that the last test was in.
	deciding            []*containment
	condition, testedIn *ir.Node
}

// lineage is all that a call that was put off needs of its run, which it may outlive by far.
type lineage struct {
	root *funcInfo
	// forcedUntil bounds the limits of calls that were put off, within one another.
	forcedUntil int
}

// handler is a function that a framework will call.
type handler struct {
	*model.Handler
	closure *closure
	schema  *value
	types   *value
	at      site
	// before are the functions that are registered ahead of it, in the same call.
	before []*value
}

func (in *interpreter) newRun(root *funcInfo, thorough bool) *run {
	r := &run{lineage: lineage{root: root}, thorough: thorough, limit: in.steps + stepsPerRun, idleLimit: in.steps + idleSteps, summaries: map[memoKey]summary{}, costly: map[*ir.Func]bool{}}
	if in.steps > in.allowance || root != nil && in.workspace.Role(root.path) == flow.Test {
		r.limit, r.idleLimit = in.steps+fewSteps, in.steps+fewSteps/4
	}
	return r
}

// forcing returns a run for a call that was put off. Only its result counts.
func (r lineage) forcing(steps int) *run {
	// One such call leads to others, which together get no more than one run.
	end := cmp.Or(r.forcedUntil, steps+4*fewSteps)
	return &run{
		lineage: lineage{r.root, end}, limit: min(steps+fewSteps, end), idleLimit: steps + fewSteps/4, progress: steps,
		summaries: map[memoKey]summary{}, costly: map[*ir.Func]bool{},
	}
}

func (in *interpreter) hasBudget() bool { return in.steps < in.run.limit }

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
			in.start(c, in.infoOf(m, fn), spans, func() *call { return in.unknownCall(c) })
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
		if o := in.overlays[v]; o.rest.value == nil && !slices.ContainsFunc(o.members, func(m *member) bool { return m.value != nil }) {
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
		in.noteSource(root, own, result)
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

// unknownCall returns a call of a function by a caller that is not known.
func (in *interpreter) unknownCall(c *closure) *call {
	k := &call{at: c.fn.Span, named: newRecord()}
	for i, p := range c.fn.Ready().Params {
		v := in.parameter(c, strconv.Itoa(i), p)
		switch {
		case p.Keywords:
			k.named.object.rest.value = v.with(spreadOut)
		case slices.ContainsFunc(k.args, func(arg *item) bool { return arg.many }):
			k.named.object.slot(p.Name).value = v
		default:
			k.args = append(k.args, &item{value: v, many: p.Rest})
		}
	}
	if c.fn.Receiver != nil && !c.isBound {
		k.receiver = in.someReceiver(c)
	}
	return k
}

func (in *interpreter) parameter(c *closure, name string, p ir.Param) *value {
	if c.isCallback {
		return opaque(p.Name)
	}
	read := &sighting{site: site{in: c.home.module, Span: p.Span}, fn: c.fn}
	return &value{text: p.Name, taints: []taint{{origin: &origin{name: name, source: model.Parameter}, read: read}}}
}

// someReceiver returns an object that a method may be called on.
func (in *interpreter) someReceiver(c *closure) *value {
	switch {
	case c.fn.Ready().ReceiverType != nil:
		self := in.parameter(c, "receiver", ir.Param{Span: c.fn.Receiver.Span})
		self.typ = in.evalIn(c.home, c.fn.ReceiverType)
		return self
	case c.class != nil && c.class.kind == class && c.class.object.declaration.Constructor == c.fn.Name:
		return newInstance(c.class)
	case c.class != nil:
		return in.specimen(c.class)
	case c.self != nil:
		return c.self
	default:
		return newRecord()
	}
}

// initialise runs a constructor on unknown arguments, for its effects on the instance alone.
func (in *interpreter) initialise(constructor *closure, instance *value) {
	outer, outerFrame := in.run, in.frame
	in.run, in.frame = outer.forcing(in.steps), constructor.home
	in.run.thorough = true
	in.lasting(func() {
		c := bound(&value{kind: function, closure: constructor}, instance).closure
		in.execute(c, in.unknownCall(c), &frame{calls: maxThoroughCalls - 1})
	})
	in.run, in.frame = outer, outerFrame
}

func (in *interpreter) runHandler(h handler) {
	c := h.closure
	key := registration{fn: c.fn, at: h.at}
	if caller := c.home.call; caller != nil {
		key.made = caller.at
	}
	if in.registered[key] {
		return
	}
	in.registered[key], c.original().handles = true, true
	info := in.infoOf(c.home.module, c.fn)
	info.called, info.handles = true, true
	whole := []ir.Span{c.fn.Span}
	in.start(c, &funcInfo{path: info.path}, whole, func() *call {
		k := in.unknownCall(c)
		schema := h.schema
		for i, p := range c.fn.Params {
			input := h.Rest
			if i < len(h.Params) {
				input = h.Params[i]
			}
			v := in.handlerArgument(c, p, input)
			if schema != nil && input.Source != "" {
				v, schema = in.typed(v, in.forced(schema), p.Span), nil
			}
			if h.types != nil {
				v = in.typed(v, in.nth(newList(in.spread(h.types)), i, p.Span), p.Span)
			}
			switch {
			case i < len(k.args):
				k.args[i].value = v
			case p.Keywords:
				k.named.object.rest.value = v.with(spreadOut)
			default:
				k.named.object.slot(p.Name).value = v
			}
		}
		in.run.route = h.at
		if in.run.hasMiddleware = len(h.before) > 0; in.run.thorough {
			in.passMiddleware(h, k)
		}
		return k
	})
}

type registration struct {
	fn   *ir.Func
	at   site
	made ir.Span
}

// handlerArgument returns what a framework passes for a parameter.
func (in *interpreter) handlerArgument(c *closure, p ir.Param, input model.Input) *value {
	v := opaque(p.Name)
	at := &sighting{site: site{in: c.home.module, Span: p.Span}, fn: c.fn}
	if typ := in.evalIn(c.home, p.Type); typ != nil && typ.may(func(alt *value) bool {
		s := in.forced(alt).symbol
		return s != nil && (s.notable || s.Does == model.Fresh || alt.text == "Context")
	}) && input.Source != "" {
		return v // The type says what it is.
	}
	if d := p.Default; d != nil && d.Op == ir.Call && d.Arg(0) != nil && (d.Arg(0).Op == ir.Global || d.Arg(0).Op == ir.Field) {
		if s := in.evalIn(c.home, d.Arg(0)).symbol; s != nil && s.Sanitizes != 0 {
			return v
		}
	}
	source := input.Source
	if input.Type != "" {
		v.symbol = in.symbols.find(input.Type)
	}
	if v.symbol != nil && source == "" {
		source = v.symbol.source()
	}
	if source != "" {
		v.taints = []taint{{origin: &origin{name: strconv.Itoa(slices.IndexFunc(c.fn.Params, func(q ir.Param) bool { return q.Span == p.Span })), source: source}, read: at}}
	}
	if v.symbol != nil {
		v = sanitized(v, safeFrom(v.symbol.Sanitizes))
	}
	return v
}
