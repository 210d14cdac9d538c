package taint

import (
	"strconv"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
)

func (e evaluator) call(n *actionlint.FuncCallNode) value {
	args := make([]value, max(2, len(n.Args)))
	for i, arg := range n.Args {
		args[i] = e.eval(arg)
	}
	switch name, _ := expr.Call(n); name {
	case "contains":
		e.work.Spend(len(args[0].fields))
		return search(args[0], args[1], strings.Contains).value()
	case "startswith":
		return search(args[0], args[1], strings.HasPrefix).value()
	case "endswith":
		return search(args[0], args[1], strings.HasSuffix).value()
	case "success":
		return e.succeeding.value()
	case "always":
		return yes.value()
	case "hashfiles":
		return opaque()
	case "format":
		return format(args[0], args[1:])
	case "tojson":
		return e.flatten(args[0]).with(encoded)
	case "fromjson":
		return e.fromJSON(args[0])
	case "case":
		return choose(args)
	default:
		for i, arg := range args {
			args[i] = e.flatten(arg)
		}
		return concat(args...).withoutText()
	}
}

func format(pattern value, args []value) value {
	parts := []value{{taints: pattern.taints}}
	for rest := pattern.text; rest != ""; {
		before, after, _ := strings.Cut(rest, "{")
		parts, rest = append(parts, literal(before)), after
		digits := len(after) - len(strings.TrimLeft(after, "0123456789"))
		if i, err := strconv.Atoi(after[:digits]); err == nil && i < len(args) {
			parts, rest = append(parts, args[i]), strings.TrimPrefix(after[digits:], "}")
		}
	}
	if !pattern.known() {
		parts = append(parts, args...)
	}
	return concat(parts...)
}

// choose evaluates case(test, result, ..., default).
func choose(args []value) value {
	result := args[len(args)-1]
	for i := len(args) - 3; i >= 0; i -= 2 {
		switch args[i].truth() {
		case yes:
			result = args[i+1]
		case maybe:
			result = either(args[i+1], result)
		case no:
		}
	}
	return result
}

func (e evaluator) fromJSON(text value) value {
	if text.role == refusal {
		return value{text: "false", typed: true, role: refusal}
	}
	if text.known() && e.work.Spend(len(text.text)/bytesPerUnit) {
		if node, err := document.ParseJSON(text.text); err == nil {
			return tree(node, func(leaf *document.Node) value {
				return value{text: leaf.Text(), typed: leaf.Kind() != document.String && leaf.Kind() != document.Null}
			})
		}
	}
	return text.withoutText().with(decoded)
}

// tree turns a document into an object. A sequence's members are named by their index.
func tree(node *document.Node, leaf func(*document.Node) value) value {
	if node.Kind() != document.Mapping && node.Kind() != document.Sequence {
		return leaf(node)
	}
	fields := map[string]value{}
	for i, item := range node.Items() {
		fields[strconv.Itoa(i)] = tree(item, leaf)
	}
	for _, entry := range node.Entries() {
		fields[strings.ToLower(entry.Name())] = tree(entry.Value, leaf)
	}
	return object(fields)
}
