package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// failedStatus stands for the text of $? after a failure, which is any number but 0.
const failedStatus = unknown

// key tells a function's arguments and local variables from those of its callers.
func (sh *bash) key(name string) string {
	for depth, locals := range slices.Backward(sh.locals) {
		if _, ok := locals[name]; ok || isPositional(name) {
			return name + " " + strconv.Itoa(depth)
		}
	}
	return name
}

func isPositional(name string) bool { return strings.Trim(name, "0123456789@*") == "" }

// variable returns a variable's value, made harmless if it has passed a check on every route.
func (sh *bash) variable(name string, at model.Place) value {
	v := sh.script.variable(name, at)
	if !slices.ContainsFunc(v.taints, isText) {
		return v
	}
	key, least := sh.key(name), safe
	if len(sh.routes) == 0 && !sh.checked[key] { // Code that seems out of reach is still judged.
		return v
	}
	for _, r := range sh.routes {
		least = min(least, r.about(key).safety)
	}
	return v.with(func(t taint) taint {
		if isText(t) && (least == safe || least == safeIfOneLine && t.shape == oneLine) {
			return sanitized(t)
		}
		return t
	})
}

// passOn writes what the checks have made safe into the variables of code that has routes of its own.
func (sh *bash) passOn(vars map[string]value, at model.Place) {
	if len(sh.routes) == 0 {
		return
	}
	for _, f := range sh.routes[0].facts {
		if name, _, _ := strings.Cut(f.key, " "); f.safety != unchecked && sh.holdsText(name) {
			vars[name] = sh.variable(name, at)
		}
	}
}

func (sh *bash) holdsText(name string) bool {
	if name == "" {
		return false
	}
	v, ok := sh.vars[name]
	if !ok {
		v = evaluator{scope: sh.scope}.processEnv(name)
	}
	return slices.ContainsFunc(v.taints, isText)
}

// vouch makes a variable safe on the current routes, with its copies and pieces. A test of an array sees only its first item.
func (sh *bash) vouch(name string, level safety) {
	if !sh.holdsText(name) || sh.arrays[name] {
		return
	}
	key := sh.key(name)
	// A piece of one line may come from another line than the one that grep matched.
	coversAll := level == safe || !slices.ContainsFunc(sh.script.variable(name, sh.text.Place()).taints, func(t taint) bool { return t.shape > oneLine })
	sh.update(func(r route) route {
		original := cmp.Or(r.about(key).copyOf, key)
		for _, f := range append([]fact{r.about(original)}, r.facts...) {
			if f.key == original || f.copyOf == original {
				f.safety, sh.checked[f.key] = max(f.safety, level), true
				if r = sh.withRoom(r).with(f); coversAll {
					r = sh.vouchForPieces(r, f.key)
				}
			}
		}
		return r
	})
}

// withRoom makes room in a full route, at the cost of the variables that no check has looked at.
func (sh *bash) withRoom(r route) route {
	if len(r.facts) == maxFacts {
		r.facts = slices.DeleteFunc(slices.Clone(r.facts), func(f fact) bool { return !sh.checked[f.key] })
	}
	return r
}

func (sh *bash) assign(name string, v value, at model.Place) {
	sh.script.assign(name, v, at)
	sh.forget(sh.key(name))
}

func (sh *bash) forget(key string) {
	if sh.changed != nil {
		sh.changed[key] = true
	}
	sh.update(func(r route) route { return r.without(key) })
}

func (sh *bash) forgetConstants() {
	sh.updateFacts(func(f *fact) { f.text, f.isConstant = "", false })
}

// copied returns the key of the variable whose text a word is, or "".
func (sh *bash) copied(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	p := soleParameter(word)
	if p == nil || p.Exp != nil && p.Exp.Word != nil && p.Exp.Word.Lit() == "" || sh.arrays[p.Param.Value] || p.Param.Value == "@" {
		return ""
	}
	return sh.key(p.Param.Value)
}

// learn notes what a variable has just been given. The source is the key of the variable that it was copied from, or "".
func (sh *bash) learn(name string, v value, source string) {
	given := fact{key: sh.key(name)}
	if !slices.ContainsFunc(v.taints, isText) {
		given.safety = safe
	}
	if v.known() && !v.conditional {
		given.text, given.isConstant = v.text, true
	}
	if source == "?" {
		failed := sh.take(shell.Failure)
		sh.routes = append(sh.routes, failed...)
	}
	sh.update(func(r route) route {
		f := given
		if source == "?" {
			f.text, f.isConstant = r.constant(source)
		} else if source != "" && source != f.key && f.safety == unchecked {
			f.safety, f.copyOf = r.about(source).safety, cmp.Or(r.about(source).copyOf, source)
		}
		if f == (fact{key: f.key}) {
			return r
		}
		return sh.withRoom(r).with(f)
	})
}

func (r route) constant(key string) (text string, ok bool) {
	switch {
	case key != "?":
		return r.about(key).text, r.about(key).isConstant
	case r.status == shell.Success:
		return "0", true
	default:
		return failedStatus, r.status == shell.Failure
	}
}
