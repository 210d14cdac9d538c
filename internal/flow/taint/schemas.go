package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// isVetted reports whether input has passed a check that is not understood well enough to count as a sanitizer.
func (in *interpreter) isVetted(t taint, mark safety) bool {
	if in.facts.safetyOf(t).covers(mark) {
		return true
	}
	if mark == vettedPath && slices.ContainsFunc(in.run.tests, func(test *containment) bool { return test.refusesSome(t) }) {
		return true
	}
	if t.source != model.Request || t.read == nil {
		return false
	}
	field := inputName(t)
	if slices.ContainsFunc(decoratorsAt(t.read.in.Text, int(t.read.fn.Start)), func(decorator string) bool { return validates(decorator, field, mark) }) {
		return true
	}
	route := in.run.route
	if route.in == nil || field == "" {
		return false
	}
	text, declaration := route.in.Text, route.in.Text[route.Start:route.End]
	return strings.Contains(text, ".param('"+field+"',") || strings.Contains(text, `.param("`+field+`",`) ||
		slices.ContainsFunc(withSchemas(declaration, text), func(schema string) bool {
			// The engine knows what a zod schema admits where the handler applies it.
			return constrains(schema, field) && (!strings.Contains(schema, "z.") || !strings.Contains(declaration, ".parse("))
		})
}

// inputName returns the name by which input was taken from a request or from a tool's arguments.
func inputName(t taint) string {
	o := t.origin
	for o.parent != nil && (strings.HasSuffix(o.name, "()") || o.decoded) {
		o = o.parent
	}
	if o.parent != nil {
		return o.name
	}
	name, _, _ := strings.Cut(t.read.in.Text[t.read.Start:t.read.End], ":")
	return name
}

// decoratorsAt returns the first lines of the decorators of the function at an offset.
func decoratorsAt(text string, offset int) (decorators []string) {
	isDecorator := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "@") }
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	for start > 0 {
		above := strings.LastIndexByte(text[:start-1], '\n') + 1
		if !isDecorator(text[above:start]) {
			break
		}
		start = above
	}
	for line := range strings.Lines(text[start:]) {
		if !isDecorator(line) {
			break
		}
		decorators = append(decorators, strings.TrimSpace(line))
	}
	return decorators
}

// validates reports whether a decorator is named as a check of paths, of names or of the field.
func validates(decorator, field string, mark safety) bool {
	name, arguments, _ := strings.Cut(decorator, "(")
	purpose, safe := purposeOf(lastName(name))
	if purpose != other && (safe == everything || mark == vettedPath) {
		return true
	}
	return hasAny(words(name), "validate", "validated", "sanitize", "check") && (findWord(arguments, field, nil) || hasAny(words(name), words(field)...))
}

// withSchemas returns a route's declaration, and those of the schemas and validators of its file that it names.
func withSchemas(declaration, file string) []string {
	const most = 8
	texts := []string{declaration}
	for rest, found := file, true; found && len(texts) < most; {
		if _, rest, found = strings.Cut(rest, "const "); !found {
			break
		}
		name := rest[:strings.IndexAny(rest[:min(len(rest), 80)]+" ", " :=")]
		if hasAny(words(name), "schema", "validator", "validators", "validate", "validation", "rules", "opts", "options", "params") && findWord(declaration, name, nil) {
			end := strings.Index(rest, "\n\n")
			if next := strings.Index(rest, "\nconst "); end < 0 || next >= 0 && next < end {
				end = next
			}
			texts = append(texts, rest[:max(end, min(len(rest), strings.IndexByte(rest+"\n", '\n')))])
		}
	}
	return texts
}

// constrains reports whether a schema or a chain of validators admits less than any text for a field.
// It reads JSON Schema, TypeBox, Joi, Yup, zod and express-validator.
func constrains(schema, field string) bool {
	return findWord(schema, field, func(after string) bool {
		rule, isKey := strings.CutPrefix(strings.TrimLeft(after, `"'`), ":")
		if !isKey {
			var isChain bool
			if rule, isChain = strings.CutPrefix(strings.TrimLeft(after, `"'`), ")"); !isChain || len(rule)+1 == len(after) {
				return false
			}
		}
		rule = rule[:expressionEnd(rule)]
		return strings.ContainsAny(rule, "({") && hasAny(words(rule), "pattern", "regex", "matches", "enum", "valid", "in", "one", "literal", "uuid", "guid",
			"alphanum", "alphanumeric", "alpha", "hex", "hexadecimal", "token", "slug", "mongo", "number", "numeric", "integer", "int", "custom") &&
			(!isKey || hasAny(words(rule)[:1], "joi", "yup", "z", "t", "type", "pattern", "enum", "format", "in", "is", "matches"))
	})
}

// expressionEnd returns where a comma, a semicolon or a closing bracket ends the expression that a text starts with.
func expressionEnd(text string) int {
	const longest = 400
	depth := 0
	for i := range min(len(text), longest) {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 || depth == 0 && (text[i] == ',' || text[i] == ';') {
			return i
		}
	}
	return min(len(text), longest)
}
