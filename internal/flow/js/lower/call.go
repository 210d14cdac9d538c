package lower

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

func (l *lowerer) call(n js.Node) *ir.Node {
	span, callee := at(n), n.Child(0)
	if callee.Kind() == js.Sequence && callee.Len() == 2 && callee.Child(0).Kind() == js.Number {
		callee = callee.Child(1) // compilers write (0, a.b)(c)
	}
	if lowered, ok := l.moduleCall(n, callee); ok {
		return lowered
	}
	name := lastName(callee)
	if body := n.Child(n.Len() - 1); (name == "__awaiter" || name == "__async") && body.Kind() == js.Function {
		return l.compiledAsync(n, body)
	}
	if procedure := l.procedure(n, name); procedure != nil {
		return procedure
	}
	if schema := l.schemaCall(n, callee, name); schema != nil {
		return schema
	}
	l.findHandler(n, name)
	if name == "on" {
		l.findConnection(n)
	}
	function, args := l.expression(callee), l.expressions(n, 1)
	if n.Kind() == js.Tagged && callee.Child(1).Kind() == js.Object && function != nil && function.Op == ir.Call && len(function.Args) == 2 {
		function, args = function.Arg(0), append(args, function.Arg(1)) // $(options)`command`
	}
	if n.Kind() == js.Tagged && (name == "execa" || name == "execaSync" || lastName(callee.Child(0)) == "execa") {
		function = field(at(callee), function, "template")
	}
	if name == "diskStorage" && strings.Contains(l.File.Text, "preservePath") {
		function = field(at(callee), function, "withFolders")
	}
	if callee.Kind() == js.Member && function != nil && function.Op == ir.Field {
		if event := l.event(n, name, function, args); event != nil {
			return event
		}
		l.markAbsolute(n, args)
		switch object := function.Arg(0); {
		case name == "replace" && replacesOnce(n.Child(1)):
			function.Text = "replaceFirst"
		case name == "parse" && l.parsesForm(n):
			return ir.New(ir.List, span, library(span, "(form).fields"), library(span, "(form).files"))
		case name == "join" && len(args) == 1 && callee.Child(0).Kind() == js.Call && lastName(callee.Child(0).Child(0)) == "split" &&
			len(object.Args) == 2 && object.Op == ir.Call && object.Arg(0).Op == ir.Field:
			return ir.New(ir.Call, span, field(function.Span, object.Arg(0).Arg(0), "replaceAll"), object.Arg(1), args[0])
		case name == "toString" && encoder(n.Child(1)) != "":
			return ir.New(ir.Call, span, library(at(callee), encoder(n.Child(1))), object)
		case name == "from" && lastName(callee.Child(0)) == "Buffer" && encoder(n.Child(2)) != "":
			return ir.New(ir.Call, span, ir.NewText(ir.Global, at(callee), "atob"), args[0])
		case name == "from" && lastName(callee.Child(0)) == "Buffer" && keepsLowBytes(n.Child(2)):
			return ir.New(ir.Call, span, library(at(callee), "(encode).latin1"), args[0])
		case (name == "merge" || name == "and") && len(args) == 1 && (namesSchema(callee.Child(0)) || namesSchema(n.Child(1))):
			function.Text = "extend"
		case name == "apply" && len(args) == 2:
			return ir.New(ir.Call, span, object, ir.New(ir.Spread, span, args[1]))
		case name == "then" && len(args) > 0 && object != nil && object.Op == ir.Import:
			return ir.New(ir.Call, span, args[0], object)
		case strings.HasPrefix(name, "safeParse"): // zod's, which wraps what parse returns
			data := ir.New(ir.Call, span, append([]*ir.Node{field(function.Span, object, "parse")}, args...)...)
			success := ir.New(ir.Scalar, span)
			if isPlace(callee.Child(0)) && isPlace(n.Child(1)) { // These can be evaluated twice.
				success = ir.New(ir.Call, span, library(span, "(schema).accepts"), object, args[0])
			}
			return ir.New(ir.Object, span, ir.NewText(ir.Named, span, "data", data), ir.NewText(ir.Named, span, "success", success))
		}
	}
	return ir.New(ir.Call, span, append([]*ir.Node{function}, args...)...)
}

// encoder returns the tables' name for one of a buffer's encodings that leaves few characters, or "".
func encoder(encoding js.Node) string {
	if name, _ := constant(encoding); name == "hex" || name == "base64" || name == "base64url" {
		return "(encode)." + name + ".toString"
	}
	return ""
}

// keepsLowBytes reports whether an encoding drops the high byte of each character, which turns U+012F into a slash.
func keepsLowBytes(encoding js.Node) bool {
	name, _ := constant(encoding)
	return name == "latin1" || name == "binary" || name == "ascii"
}

// replacesOnce reports whether replace leaves later matches of that argument in place.
// That does not matter for a longer text, which is a placeholder, or for a pattern that is tied to the start.
func replacesOnce(pattern js.Node) bool {
	if text, isText := constant(pattern); isText {
		return len(text) == 1 || text == ".."
	}
	source := pattern.Source()
	return pattern.Kind() == js.Regexp && !strings.Contains(source[strings.LastIndexByte(source, '/'):], "g") && source[1] != '^'
}

// compiledAsync runs the generator into which a compiler turned the body of an async function.
func (l *lowerer) compiledAsync(call, generator js.Node) *ir.Node {
	defer func(outer bool) { l.awaitsByYield = outer }(l.awaitsByYield)
	l.awaitsByYield = true
	return ir.New(ir.Call, at(call), l.Func("", at(generator), func(fn *ir.Func) { l.fill(fn, generator, nil) }))
}
