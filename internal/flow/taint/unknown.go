package taint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/model"
)

// passThrough is what a call does of which nothing is known.
func (in *interpreter) passThrough(callee *value, k *call) *value {
	operands := slices.DeleteFunc(k.values(), func(v *value) bool { return v.kind == function })
	if len(operands) > 0 && isSQL(operands[0]) {
		operands = nil
	}
	receiver := k.receiver
	switch ofMatch := receiver != nil && isMatch(receiver); { // Python's ways to read groups
	case ofMatch && k.name == "group" && len(operands) == 1:
		return in.index(receiver, operands[0], k.at)
	case ofMatch && k.name == "groups" && len(operands) == 0:
		return in.groups(receiver, k.at)
	}
	if receiver != nil && receiver.kind != imported && !receiver.has(libraryModule) {
		if looksUp(k.name) && !isUntrusted(receiver) {
			operands = nil
		}
		operands = append(operands, receiver)
	} else if isUntrusted(callee) {
		operands = append(operands, callee)
	}
	name := k.name
	if len(k.args) == 1 && k.args[0].value.kind == constant {
		name += " " + k.args[0].value.text
	}
	v := in.passed(name, operands...)
	if !isUntrusted(callee) {
		markAsGuess(v, k)
	}
	if receiver != nil && receiver.has(inert) && !slices.ContainsFunc(operands, isTainted) {
		v = newScalar()
	}
	v.text, v.symbol, v.process = k.name, callee.symbol, callee.process
	if receiver != nil {
		v.safe = receiver.safe
	}
	if k.name == "or" && len(k.args) == 1 { // A schema's choice.
		v.safe &= in.ruledOut(k.args[0].value)
	}
	functions := slices.DeleteFunc(k.values(), func(v *value) bool { return v.kind != function && v.kind != class })
	if len(functions) == 0 {
		return v
	}
	if wrapped := functions[0]; len(k.args) == 1 && (wrapped.kind == class || wrapped.text != "") && !isUntrusted(v) && !k.discarded {
		return wrapped // A decorator.
	}
	if results := in.callBack(k, v); results != nil && isUntrusted(results) {
		v = join(v, results)
	}
	if len(functions) == 1 && functions[0].kind == function && !isUntrusted(v) {
		return join(functions[0], v)
	}
	return v
}

var sqlStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^\s*(select\s.*\sfrom\s|insert\s+into\s|delete\s+from\s|update\s.{0,80}\sset\s)`)
})

// isSQL reports whether a text that holds input is a database's statement, whose result comes from the database.
func isSQL(v *value) bool {
	if v.kind != concat || v.parts[0].kind != constant || !strings.Contains(v.parts[0].text, " ") || !isUntrusted(v) {
		return false
	}
	const enough = 400
	var text strings.Builder
	for _, part := range v.parts {
		if part.kind == constant {
			text.WriteString(part.text[:min(len(part.text), enough-text.Len())])
		}
	}
	return sqlStatement().MatchString(text.String())
}

// markAsGuess notes that the result of a call is only assumed to hold its arguments.
func markAsGuess(result *value, k *call) *value {
	if isUntrusted(result) && (k.receiver == nil || !isUntrusted(k.receiver)) && !reshapes(k.name) {
		for _, t := range result.taints {
			t.guessed = true
		}
	}
	return result
}

// callUnknown is for a function that is in no table and is not followed. Its name may say that it checks or cleans.
func (in *interpreter) callUnknown(callee *value, k *call) *value {
	if observed := in.observeUnknown(k); observed != nil {
		return observed
	}
	in.noteUse(k)
	in.noteUnexplained(k)
	in.noteSampleMatched(k)
	in.noteHandedBack(callee, k)
	in.checkListedShell(k)
	in.fillByName(k)
	v := in.lookedUp(in.passThrough(callee, k), k)
	if v.kind != unknown || len(k.args) == 0 {
		return v
	}
	if hasAny(words(k.name), "unquote", "unescape", "urldecode") {
		return in.decoded(v, model.Decodes)
	}
	switch purpose, safe := purposeOf(k.name); purpose {
	case cleans:
		return sanitized(v, safe).clone()
	case asserts:
		if k.discarded {
			in.assume(safeFacts(tupleOf(k.values()...), safe))
		}
		fallthrough
	case approves:
		v = sanitized(v, safe).proving(func(p *proof) { p.ifTrue = safeFacts(tupleOf(k.values()...), safe) })
		v.marks |= verdict
	case disapproves:
		v = v.proving(func(p *proof) { p.ifFalse = safeFacts(tupleOf(k.values()...), safe) })
	case asksForText:
		v = v.proving(func(p *proof) { p.ifFalse = safeFacts(k.args[0].value, everything) })
	case other:
		if sortsPaths(k.name) {
			v = v.proving(func(p *proof) { p.ifTrue = vettedFacts(k.values()) })
		}
	}
	return v
}

// methodsNamed returns the methods of the loaded classes that a call on a value of unknown type may mean, if they are few.
func (in *interpreter) methodsNamed(callee *value, k *call) *value {
	const most = 5
	if k.receiver == nil || callee.symbol != nil || k.receiver.symbol != nil || k.receiver.has(libraryModule) || isUntrusted(k.receiver) ||
		!k.receiver.may(func(alt *value) bool { return alt.kind == unknown || alt.kind == record }) ||
		!in.wanted[k.name] && !slices.ContainsFunc(k.values(), isUntrusted) {
		return nil
	}
	var methods *value
	count := 0
	for _, c := range in.implementations(k) {
		if params := c.fn.Ready().Params; (len(params) == len(k.args) || !in.language.DetachedMethods && len(params) >= len(k.args)) && in.fitsInterface(c, k) {
			methods = join(methods, bound(&value{kind: function, text: k.name, closure: c}, in.someReceiver(c)))
			count++
		}
	}
	if count > most {
		return nil
	}
	return methods
}
