package lower

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
	js "github.com/pawl/pawl/internal/parse/jsparse"
)

// A browser calls procedures and server actions as if they were its own functions. These are the names that the tables have for them.
const (
	procedureDefinition = "(procedure).define"
	actionArgument      = "(action).Argument"
)

// procedure lowers the end of a chain such as tRPC's procedure.input(schema).mutation(handler), or returns nil for any other call.
func (l *lowerer) procedure(call js.Node, method string) *ir.Node {
	if call.Len() != 2 || !slices.Contains([]string{"query", "mutation", "subscription", "handler", "action"}, method) {
		return nil
	}
	span := at(call)
	var member string
	var schemas []*ir.Node
	for _, link := range l.links(call) {
		switch name := lastName(link.Child(0)); {
		case link.Len() != 2:
			continue
		case name == "input":
			member = "input"
		case (name == "schema" || name == "inputSchema") && method == "action" && member == "": // next-safe-action
			member = "parsedInput"
		default:
			continue
		}
		schemas = append(schemas, l.expression(link.Child(1)))
	}
	if member == "" {
		return nil
	}
	// The other links may hold functions of their own.
	var steps []*ir.Node
	link := call.Child(0).Child(0)
	for ; isLink(link); link = link.Child(0).Child(0) {
		if !slices.Contains([]string{"input", "schema", "inputSchema"}, lastName(link.Child(0))) {
			steps = append(steps, l.expressions(link, 1)...)
		}
	}
	schema := schemas[0]
	for _, earlier := range schemas[1:] { // tRPC merges them.
		schema = ir.New(ir.Call, span, field(span, earlier, "extend"), schema)
	}
	options := ir.New(ir.Object, span, ir.NewText(ir.Named, span, member, schema))
	definition := ir.New(ir.Call, span, library(span, procedureDefinition), l.expression(call.Child(1)), ir.New(ir.List, span, options))
	return ir.New(ir.Block, span, append(steps, l.expression(link), definition)...)
}

func isLink(n js.Node) bool { return n.Kind() == js.Call && n.Child(0).Kind() == js.Member }

// links returns the calls before one in its chain, from the last on, and then those of the chains that it is built on.
func (l *lowerer) links(call js.Node) (all []js.Node) {
	const most = 64
	for link := call.Child(0).Child(0); len(all) < most; link = link.Child(0).Child(0) {
		if link.Kind() == js.Name && l.isGlobal(link, link.Source()) {
			link = l.chains[link.Source()]
		}
		if !isLink(link) {
			break
		}
		all = append(all, link)
	}
	return all
}

// findChains notes the variables at the top of a file whose values are calls of methods.
func (l *lowerer) findChains(root js.Node) {
	for statement := range root.Children() {
		if declaration := declarationIn(statement); declaration.Kind() == js.Declaration {
			for variable := range declaration.Children() {
				if value := variable.Child(2); isLink(value) {
					l.chains[variable.Child(0).Source()] = value
				}
			}
		}
	}
}

// usesServer reports whether a file or a function's body starts with React's directive.
func usesServer(block js.Node) bool {
	for statement := range block.Children() {
		directive := strings.TrimRight(statement.Source(), "; \t\r\n")
		if directive == "" || directive[0] != '"' && directive[0] != '\'' {
			break
		}
		if strings.Trim(directive, `"'`) == "use server" {
			return true
		}
	}
	return false
}

// findActions finds the functions that a file of server actions exports.
func (l *lowerer) findActions(root js.Node) {
	if !usesServer(root) {
		return
	}
	var lists string
	for statement := range root.Children() {
		if text := statement.Source(); strings.HasPrefix(text, "export {") || statement.Kind() == js.ExportDefault && statement.Child(0).Kind() == js.Name {
			lists += text + " "
		}
	}
	listed := strings.FieldsFunc(lists, func(char rune) bool { return strings.ContainsRune("{},; \t\r\n", char) })
	for statement := range root.Children() {
		isExported := statement.Kind() == js.Exported || statement.Kind() == js.ExportDefault
		if isExported {
			statement = statement.Child(0)
		}
		note := func(name, function js.Node) {
			if function = bare(function); function.Kind() == js.Function && (isExported || slices.Contains(listed, name.Source())) {
				l.actions[function] = true
			}
		}
		if note(statement.Child(0), statement); statement.Kind() == js.Declaration {
			for variable := range statement.Children() {
				note(variable.Child(0), variable.Child(2))
			}
		}
	}
}

// isAction reports whether a client chooses a function's arguments. Nothing holds it to their declared types.
func (l *lowerer) isAction(function js.Node) bool {
	body := function.Child(3)
	return l.actions[function] || body.Kind() == js.Block && usesServer(body)
}
