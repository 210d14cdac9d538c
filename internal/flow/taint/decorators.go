package taint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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

// guardsLookUp reports whether a decorator names a guard of NestJS that goes on only if a record has a route's parameter as its identifier.
func (in *interpreter) guardsLookUp(decorator string, t taint) bool {
	guards, isGuarded := strings.CutPrefix(decorator, "@UseGuards(")
	if field := inputName(t); isGuarded && isIdentifier(field) && strings.HasPrefix(rootOf(t.origin).name, "@nestjs/common.Param") {
		for name := range strings.SplitSeq(strings.TrimSuffix(guards, ")"), ",") {
			guard := in.forced(in.evalIn(t.read.in.frame, ir.NewText(ir.Global, ir.Span{}, strings.TrimSpace(name))))
			if method := in.classMember(guard, "canActivate", 0); method != nil && method.kind == function && refusesUnknown(method.closure.text(), field) {
				return true
			}
		}
	}
	return false
}

var (
	recordLookup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+) = await [\w.]+\.(?:find|get)\w*\(`) })
	declaredAs   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:const|let) (\w+)[^=;]*=`) })
)

// refusesUnknown reports whether a guard's text seeks a record by a route's parameter, and leaves if there is none.
func refusesUnknown(guard, parameter string) bool {
	names := []string{"params." + parameter}
	declarations := declaredAs().FindAllStringSubmatchIndex(guard, -1)
	for i, at := range declarations {
		value := guard[at[1]:]
		if i+1 < len(declarations) {
			value = guard[at[1]:declarations[i+1][0]]
		}
		if findWord(value[:expressionEnd(value)], names[0], nil) {
			names = append(names, guard[at[2]:at[3]])
		}
	}
	return slices.ContainsFunc(recordLookup().FindAllStringSubmatchIndex(guard, -1), func(at []int) bool {
		record, after := guard[at[2]:at[3]], guard[at[1]:]
		arguments := after[:groupEnd("("+after, 0)-1]
		// A field of another value, such as user.id, is not the variable of that name.
		isSought := func(name string) bool {
			return findWord(arguments, name, func(rest string) bool {
				before := arguments[:len(arguments)-len(rest)-len(name)]
				return !strings.HasPrefix(rest, ":") && (name == names[0] || !strings.HasSuffix(before, "."))
			})
		}
		return slices.ContainsFunc(names, isSought) && findWord(after, "if (!"+record, func(rest string) bool {
			rest = strings.TrimLeft(rest, "){ \t\r\n")
			return strings.HasPrefix(rest, "throw ") || strings.HasPrefix(rest, "return false")
		})
	})
}
