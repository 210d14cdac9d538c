package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
	"github.com/pawl/pawl/internal/text/ascii"
)

// middleware is a function that runs before a handler.
type middleware struct {
	fn *value
	// prefix is that of the paths for which a router runs it. Parameter is set if it runs only for the routes that have one of that name.
	prefix, parameter string
	// goesOnByReturn is set if it lets the handler run by returning nothing, and not by calling the next function.
	goesOnByReturn bool
}

func (m middleware) keepsInput() bool { return m.fn.closure.original().keepsInput }

// runsFor reports whether a router runs it for a route. The path is "" if it is not known.
func (m middleware) runsFor(path string) bool {
	if m.parameter != "" {
		return slices.ContainsFunc(strings.Split(path, ":")[1:], func(rest string) bool {
			after, found := strings.CutPrefix(rest, m.parameter)
			return found && (after == "" || !ascii.IsWord(after[0]))
		})
	}
	return m.prefix == "" || path != "" && strings.HasPrefix(path+"/", m.prefix+"/")
}

// noteMounted notes a function that is given to a router's "use", "param" or "addHook", or that precedes its file's routes.
func (in *interpreter) noteMounted(h *model.Handler, k *call, fn *value) {
	const most = 16
	if m := in.frame.module; h.Precedes && len(m.middleware) < most {
		m.middleware, m.hasMiddleware = append(m.middleware, middleware{fn: fn, goesOnByReturn: true}), true
	}
	if k.name != "use" && k.name != "param" && k.name != "addHook" || k.receiver == nil || len(in.mounted[k.receiver]) == most {
		return
	}
	m := middleware{fn: fn}
	switch first := k.args[0].value; {
	case k.name == "param" && first.kind == constant:
		m.parameter = first.text
	case k.name == "addHook" && (first.isText("onRequest") || first.isText("preValidation") || first.isText("preHandler")):
		m.goesOnByReturn = len(fn.closure.fn.Ready().Params) < 3
	case k.name != "use", len(fn.closure.fn.Ready().Params) > 3: // One with four handles errors.
		return
	case first.kind == constant:
		m.prefix = strings.TrimSuffix(first.text, "/")
	case in.forced(first).kind != function:
		return
	}
	in.mounted[k.receiver], in.frame.module.hasMiddleware = append(in.mounted[k.receiver], m), true
}

// mountedBefore returns the functions that run before the route that a call registers.
func (in *interpreter) mountedBefore(k *call) (before []middleware) {
	before = slices.Clip(in.frame.module.middleware)
	path := ""
	if len(k.args) > 0 && k.args[0].value.kind == constant {
		path = k.args[0].value.text
	}
	for _, m := range in.mounted[k.receiver] {
		if m.runsFor(path) {
			before = append(before, m)
		}
	}
	return before
}

// refusesNothing reports whether the text of a parameter's callback has no condition, and always goes on.
func refusesNothing(callback string) bool {
	_, body, _ := strings.Cut(callback, ")")
	return !hasAny(words(body), "if", "throw", "switch", "catch", "await", "assert") && strings.Count(body, "next") == 1 && strings.Contains(body, "next()")
}

// passMiddleware assumes what holds where each function before a handler calls the next, and keeps what it stores on the request.
func (in *interpreter) passMiddleware(h handler, k *call) {
	for _, m := range h.before {
		var passed []fact
		var ways []wayOn
		start := in.facts
		args := slices.Clone(k.args[:min(len(k.args), len(h.Params))])
		for len(args) < len(h.Params) {
			args = append(args, &item{value: opaque("")})
		}
		args = append(args, &item{value: newNative(func(next *call) *value {
			if len(next.args) > 0 && next.node != nil { // It passes an error on. A promise's value is none.
				return newNull()
			}
			way := wayOn{learnt: in.facts.since(start)}
			if len(ways) < maxAlternatives && in.hasBudget() {
				way.replaced = in.run.replacedInput()
			}
			if passed = common(passed, way.learnt); len(ways) == 0 {
				passed = way.learnt
			}
			ways = append(ways, way)
			return newNull()
		})})
		if m.parameter != "" {
			args = append(args, &item{value: in.member(in.member(args[0].value, "params", k.at), m.parameter, k.at)})
			if refusesNothing(m.fn.closure.text()) {
				in.run.unchecked = append(in.run.unchecked, m.parameter)
			}
		}
		hits := len(in.run.hits)
		in.perhaps(func() *value {
			result := in.invoke(m.fn, &call{at: k.at, args: args})
			if m.goesOnByReturn && !in.dead {
				shown, _ := onlyNothing(result).shows(falsy)
				passed = slices.Concat(in.facts.since(start), shown)
			}
			return result
		})
		in.run.hits = in.run.hits[:hits] // Its own run reports them.
		in.assume(passed)
		in.keepReplaced(ways)
	}
}

// wayOn is one call of the next function, with what is known there.
type wayOn struct {
	learnt   []fact
	replaced map[*cell]*value
}

// keepReplaced makes the replaced parts of the request what they are on the ways to the handler.
func (in *interpreter) keepReplaced(ways []wayOn) {
	if len(ways) > maxAlternatives || !in.hasBudget() {
		return
	}
	in.steps += len(in.run.kept) * len(ways)
	for at, before := range in.run.replacedInput() {
		var now *value
		for _, way := range ways {
			now = join(now, settled(cmp.Or(way.replaced[at], before), way.learnt))
		}
		in.set(at, cmp.Or(now, before))
	}
}

// onlyNothing returns a result where it is null, or else the result as it is.
func onlyNothing(result *value) *value {
	return cmp.Or(result.each(func(alt *value) *value {
		if alt.kind != null {
			return nil
		}
		return alt
	}), result)
}
