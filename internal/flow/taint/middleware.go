package taint

import (
	"slices"
	"strings"
)

// mount is a function that a router runs before its later routes whose paths have a prefix.
type mount struct {
	prefix     string
	middleware *value
}

// noteMounted notes a function that is given to a router's "use".
func (in *interpreter) noteMounted(k *call, middleware *value) {
	const most = 8
	if k.name != "use" || k.receiver == nil || len(in.mounted[k.receiver]) == most || len(middleware.closure.fn.Ready().Params) > 3 {
		return
	}
	switch first := k.args[0].value; first.kind {
	case constant:
		in.mounted[k.receiver] = append(in.mounted[k.receiver], mount{prefix: strings.TrimSuffix(first.text, "/"), middleware: middleware})
	case function:
		in.mounted[k.receiver] = append(in.mounted[k.receiver], mount{middleware: middleware})
	default:
	}
}

// mountedBefore returns the functions that run before the route that a call registers.
func (in *interpreter) mountedBefore(k *call) (before []*value) {
	for _, m := range in.mounted[k.receiver] {
		if m.prefix == "" || len(k.args) > 0 && k.args[0].value.kind == constant && strings.HasPrefix(k.args[0].value.text+"/", m.prefix+"/") {
			before = append(before, m.middleware)
		}
	}
	return before
}

// passMiddleware assumes what holds where each function before a handler calls the next, which is its last parameter.
func (in *interpreter) passMiddleware(h handler, k *call) {
	for _, middleware := range h.before {
		var passed []fact
		calls, start := 0, in.facts
		args := slices.Clone(k.args[:min(len(k.args), len(h.Params))])
		for len(args) < len(h.Params) {
			args = append(args, &item{value: opaque("")})
		}
		args = append(args, &item{value: newNative(func(next *call) *value {
			if learnt := in.facts.since(start); len(next.args) == 0 && calls == 0 {
				passed, calls = learnt, 1
			} else if len(next.args) == 0 {
				passed = common(passed, learnt)
			}
			return newNull()
		})})
		hits := len(in.run.hits)
		in.perhaps(func() *value { return in.invoke(middleware, &call{at: k.at, args: args}) })
		in.run.hits = in.run.hits[:hits] // Its own run reports them.
		in.assume(passed)
	}
}
