package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// handler is a function that a framework will call.
type handler struct {
	*model.Handler
	closure *closure
	schema  *value
	types   *value
	at      site
	// before are the functions that are registered ahead of it, in the same call.
	before []middleware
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
	kept := in.inputsKept
	defer func() { c.original().keepsInput = in.inputsKept > kept }()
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
		in.run.hasMiddleware = len(h.before) > 0
		if in.run.thorough || slices.ContainsFunc(h.before, middleware.keepsInput) {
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
	if typ := in.evalIn(c.home, p.Type); typ != nil && in.forced(typ).may(func(alt *value) bool {
		s := alt.symbol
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

// inject calls a route's dependency, which reads the request through its parameters as the route does.
func (in *interpreter) inject(dependency *value, op *operation) *value {
	if direct := in.frame.call; direct != nil && direct.node != nil {
		return op.operand(1) // The framework has no part in a call by the program.
	}
	k := &call{at: op.at, name: dependency.text, named: newRecord()}
	dependency = in.forced(dependency)
	reader := dependency
	if dependency.kind == class {
		reader = in.constructor(dependency)
	}
	if reader == nil || reader.kind != function || reader.closure.fn == nil {
		return in.invoke(dependency, k)
	}
	c := reader.closure
	for _, p := range c.fn.Ready().Params {
		switch known := in.option(cmp.Or(op.named, k.named), p.Name, op.at); {
		case p.Rest || p.Keywords || p.IsInjected:
		case known != nil:
			k.named.object.slot(p.Name).value = known
		default:
			k.named.object.slot(p.Name).value = in.handlerArgument(c, p, model.Input{Source: model.Request})
		}
	}
	if findWord(c.text(), "yield", nil) { // Some of it runs only after the route.
		return in.element(in.perhaps(func() *value { return in.invoke(dependency, k) }))
	}
	return in.invoke(dependency, k)
}

// register notes the functions that a call hands to a framework, and returns the first. It is nil if there is none.
func (in *interpreter) register(s *symbol, k *call) (first *value) {
	in.listenToBody(k)
	for _, h := range s.handlers {
		if h.When != "" && (len(k.args) == 0 || !k.args[0].value.may(func(v *value) bool {
			return v.isText(h.When) || v.symbol != nil && v.symbol.name == h.When || v.kind == unknown && strings.HasSuffix(h.When, "."+v.text)
		})) {
			continue
		}
		before := in.mountedBefore(k)
		for _, arg := range in.pick(k, h.Func) {
			for _, fn := range in.functionsIn(arg.value, h, k) {
				in.run.handlers = append(in.run.handlers, handler{Handler: h, closure: fn.closure, schema: in.one(k, h.Schema), types: in.one(k, h.Types), at: in.site(k.at), before: before})
				if len(h.Methods) == 0 && arg.value.kind != choice {
					before = append(slices.Clip(before), middleware{fn: fn})
				}
				in.noteMounted(h, k, fn)
				if first == nil {
					first = arg.value
				}
			}
		}
	}
	if first == nil && len(s.handlers) > 0 && s.Source == "" && s.Does == model.Passes && s.returns == nil && len(s.Sinks) == 0 &&
		!slices.ContainsFunc(k.values(), isUntrusted) && !strings.HasPrefix(s.name, anyValue) {
		return &value{text: k.name, symbol: s, taints: opaque(k.name).taints}
	}
	if first != nil && k.receiver != nil && (len(k.args) > 1 || k.receiver.text == "route") && (s.returns == nil || s.returns.member(k.name) == s) {
		return k.receiver // Registrations are chained.
	}
	return first
}

func (in *interpreter) functionsIn(v *value, h *model.Handler, k *call) (found []*value) {
	for _, alt := range in.forced(v).alternatives() {
		switch alt.kind {
		case function:
			if alt.closure.fn != nil {
				found = append(found, alt)
			}
		case list:
			for _, it := range alt.items() {
				if it.value.kind != list {
					found = append(found, in.functionsIn(it.value, h, k)...)
				}
			}
		case imported:
			if whole := in.wholeExport(alt.module); whole != nil && whole.kind == function {
				found = append(found, whole)
			}
		case class, record:
			if alt.kind == class {
				alt = in.specimen(alt)
			}
			for _, name := range h.Methods {
				if method := in.member(alt, name, k.at); method.kind != record && method.kind != class {
					found = append(found, in.functionsIn(method, h, k)...)
				}
			}
		default:
		}
	}
	return found
}
