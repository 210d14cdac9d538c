package taint

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/ir"
)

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

// validates reports whether a decorator is named as a check of paths or of the field.
func validates(decorator, field string, danger safety) bool {
	name, arguments, _ := strings.Cut(decorator, "(")
	if purpose, safe := purposeOf(lastName(name)); purpose != other && safe == danger {
		return true
	}
	return hasAny(words(name), "validate", "validated", "valid", "sanitize", "check") && (findWord(arguments, field, nil) || hasAny(words(name), words(field)...))
}

// isSeenNotToCheck reports whether a decorator is the project's own, and has no word that a check of a text's form needs.
func (in *interpreter) isSeenNotToCheck(decorator string, m *module) bool {
	name, _, _ := strings.Cut(decorator[1:], "(")
	defined := in.forced(in.evalIn(m.frame, ir.NewText(ir.Global, ir.Span{}, name)))
	if defined.kind != function || defined.closure.fn == nil {
		return false
	}
	text := strings.Replace(defined.closure.text(), name, "", 1)
	return !strings.Contains(text, `".."`) && !strings.Contains(text, "'..'") && !hasAny(words(text), "realpath", "abspath", "normpath", "resolve", "basename",
		"safe", "secure", "sanitize", "valid", "validate", "validator", "schema", "match", "fullmatch", "isalnum", "isdigit", "int", "uuid", "traversal")
}
