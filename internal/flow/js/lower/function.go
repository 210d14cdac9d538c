package lower

import (
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// functionValue lowers a function that is not a member of a class.
func (l *lowerer) functionValue(name string, n js.Node) *ir.Node {
	function := l.function(name, n, !n.Has(js.Arrow), nil)
	if !isConstructor(name, n) {
		return function
	}
	class := &ir.Class{Name: name, Span: at(n), Constructor: constructor, Members: []*ir.Node{ir.NewText(ir.Named, at(n), constructor, function)}}
	return &ir.Node{Op: ir.ClassOf, Span: at(n), Class: class}
}

// isConstructor recognises a class in the old style: a function whose name is capitalised, and that is empty or uses "this".
func isConstructor(name string, n js.Node) bool {
	body := n.Child(3)
	return !n.Has(js.Arrow) && name != "" && unicode.IsUpper(rune(name[0])) && strings.HasPrefix(n.Source(), "function") &&
		(body.Len() == 0 || strings.Contains(body.Source(), "this"))
}

// function lowers a function, when it is first needed. The prologue, if any, gives statements that come before its own.
func (l *lowerer) function(name string, n js.Node, hasReceiver bool, prologue func() []*ir.Node) *ir.Node {
	define := l.Later
	if !hasReceiver && l.hasArguments && strings.Contains(n.Source(), "arguments") {
		define = l.Func // The function around an arrow must learn that its arguments are read.
	}
	return define(name, at(n), func(fn *ir.Func) {
		defer func(outer bool) { l.awaitsByYield = outer }(l.awaitsByYield)
		l.awaitsByYield = false
		if hasReceiver {
			fn.Receiver = l.Declare("this", at(n))
		}
		l.fill(fn, n, prologue)
	})
}

// fill lowers the parameters and the body of a function, inside its scope.
func (l *lowerer) fill(fn *ir.Func, n js.Node, prologue func() []*ir.Node) {
	span, body := at(n), n.Child(3)
	var arguments *ir.Node
	if l.hasArguments && !n.Has(js.Arrow) {
		defer func(outer bool) { l.readsArguments = outer }(l.readsArguments)
		arguments, l.readsArguments = l.Declare("arguments", span), false
	}
	fn.Result = l.typ(n.Child(2))
	steps := l.parameters(fn, n)
	if prologue != nil {
		steps = append(steps, prologue()...)
	}
	if body.Kind() == js.Block {
		l.hoistVars(body)
		steps = append(steps, l.statements(body, 0)...)
	} else if body.Exists() {
		steps = append(steps, ir.New(ir.Return, at(body), l.expression(body)))
	}
	if arguments != nil && l.readsArguments {
		steps = append([]*ir.Node{assign(span, arguments, l.allArguments(fn))}, steps...)
	}
	fn.Body = ir.New(ir.Block, span, steps...)
}

// parameters declares a function's parameters, and returns the statements that take patterns apart.
func (l *lowerer) parameters(fn *ir.Func, n js.Node) []*ir.Node {
	var steps []*ir.Node
	params := n.Child(1)
	for param := range params.Children() {
		if param.Child(0).Source() != "this" {
			l.declare(param)
		}
	}
	for param := range params.Children() {
		pattern := param.Child(0)
		if pattern.Source() == "this" {
			continue
		}
		lowered := ir.Param{Span: at(pattern), Type: l.parameterType(n, len(fn.Params), param), Default: l.expression(param.Child(2)), Rest: param.Has(js.Rest)}
		if pattern.Kind() == js.Name {
			lowered.Name, lowered.Var = pattern.Source(), l.Name(pattern.Source(), at(pattern))
		} else {
			lowered.Var = l.Temp(at(pattern))
		}
		// A decorator or a convention says where the value comes from, and the declared type what it can hold.
		if declared := l.typ(param.Child(1)); declared != nil && (sourceDecorator(param).Exists() || l.routed[n] != nil) {
			steps = append(steps, assign(lowered.Span, lowered.Var, typed(lowered.Span, lowered.Var, declared)))
		}
		if pattern.Kind() != js.Name {
			steps = append(steps, l.bind(lowered.Span, pattern, lowered.Var))
		}
		fn.Params = append(fn.Params, lowered)
	}
	return steps
}

// allArguments returns the value of "arguments", for which it adds a parameter.
func (l *lowerer) allArguments(fn *ir.Func) *ir.Node {
	if n := len(fn.Params); n == 0 || !fn.Params[n-1].Rest {
		fn.Params = append(fn.Params, ir.Param{Name: "arguments", Span: fn.Span, Var: l.Temp(fn.Span), Rest: true})
	}
	list := ir.New(ir.List, fn.Span)
	for _, param := range fn.Params {
		if param.Rest {
			list.Args = append(list.Args, ir.New(ir.Spread, fn.Span, param.Var))
		} else {
			list.Args = append(list.Args, param.Var)
		}
	}
	return list
}
