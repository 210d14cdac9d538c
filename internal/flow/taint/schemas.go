package taint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/model"
)

// isVettedByRoute reports whether a handler's decorators, or the declaration of its route, restrict a part of the request.
func (in *interpreter) isVettedByRoute(t taint, danger safety) bool {
	field := inputName(t)
	if slices.ContainsFunc(decoratorsAt(t.read.in.Text, int(t.read.fn.Start)), func(decorator string) bool {
		return validates(decorator, field, danger) && !in.isSeenNotToCheck(decorator, t.read.in) ||
			danger == traversal && in.guardsLookUp(decorator, t)
	}) {
		return true
	}
	if t.parent == nil && strings.HasPrefix(t.name, "<web>.Text") && in.isNarrowGroup(field, t.read.in.Path, danger) {
		return true
	}
	route := in.run.route
	if route.in == nil || field == "" {
		return false
	}
	checks, declaration := route.in.routeChecks(), route.in.Text[route.Start:route.End]
	return checks.callbacks[field] && !strings.Contains(declaration, ".param(") && !slices.Contains(in.run.unchecked, field) ||
		slices.ContainsFunc(checks.withSchemas(declaration), func(schema string) bool {
			// The engine knows what a zod schema admits where the handler applies it.
			return constrains(schema, field, danger) && (!strings.Contains(schema, "z.") || !strings.Contains(declaration, ".parse("))
		})
}

// isNarrowGroup reports whether the files that import a handler's name a group of their routes' patterns after
// its parameter, and none of those can hold a danger.
func (in *interpreter) isNarrowGroup(parameter, file string, danger safety) bool {
	groups := in.routeGroups(file)[parameter]
	return len(groups) > 0 && !slices.ContainsFunc(groups, func(group string) bool { return !excludes(group, model.MatchesWhole, danger) })
}

// excludes reports whether no text that a pattern matches can hold a danger.
func excludes(pattern string, effect model.Effect, danger safety) bool {
	e := parseExpression(pattern)
	return e != nil && e.allows(effect).covers(danger)
}

// namedInput returns the part of a request or of a tool's arguments that a value was computed from.
func namedInput(o *origin) *origin {
	for o.parent != nil && (strings.HasSuffix(o.name, "()") || o.decoded) {
		o = o.parent
	}
	return o
}

// inputName returns the name by which input was taken from a request or from a tool's arguments.
func inputName(t taint) string {
	if o := namedInput(t.origin); o.parent != nil {
		return o.name
	}
	name, _, _ := strings.Cut(t.read.in.Text[t.read.Start:t.read.End], ":")
	return name
}

// constrains reports whether a schema or a chain of validators keeps a danger out of a field.
// It reads JSON Schema, TypeBox, Joi, Yup, zod and express-validator.
func constrains(schema, field string, danger safety) bool {
	return findWord(schema, field, func(after string) bool {
		rule, isKey := strings.CutPrefix(strings.TrimLeft(after, `"'`), ":")
		if !isKey {
			var isChain bool
			if rule, isChain = strings.CutPrefix(strings.TrimLeft(after, `"'`), ")"); !isChain || len(rule)+1 == len(after) {
				return false
			}
		}
		rule = rule[:expressionEnd(rule)]
		all := words(rule)
		return strings.ContainsAny(rule, "({") && narrows(rule, danger) &&
			(!isKey || hasAny(all[:min(len(all), 1)], "joi", "yup", "z", "t", "type", "pattern", "enum", "format", "in", "is", "matches"))
	})
}

// ruleParts finds, in a field's rule, a pattern that is written out or any other quoted text.
var ruleParts = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `'((?:\\.|[^\\'])*)'|"((?:\\.|[^\\"])*)"`
	return regexp.MustCompile(`\b(?:pattern|regex|matches)["']?\s*[(:]\s*(?:/((?:\\.|\[(?:\\.|[^\\\]])*\]|[^\\/])+)/|` + quoted + `)|` + quoted)
})

// narrows reports whether one field's rule admits only numbers, listed values or a format that cannot hold a danger.
func narrows(rule string, danger safety) bool {
	for _, part := range ruleParts().FindAllStringSubmatch(rule, -1) {
		pattern := part[1] + strings.ReplaceAll(part[2]+part[3], `\\`, `\`)
		if pattern != "" && excludes(pattern, model.Matches, danger) {
			return true
		}
		if pattern != "" || strings.Contains(part[0], " ") { // Neither such a pattern nor a message counts.
			rule = strings.Replace(rule, part[0], "", 1)
		}
	}
	return findWord(rule, "isIn", nil) || findWord(rule, "oneOf", nil) || hasAny(words(rule), "pattern", "regex", "matches", "enum", "valid", "literal", "uuid", "guid",
		"alphanum", "alphanumeric", "alpha", "hex", "hexadecimal", "token", "slug", "mongo", "number", "numeric", "integer", "int")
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
