package taint

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

// arguments returns $1 and those after it.
func (sh *bash) arguments() []value {
	var all []value
	for {
		v, ok := sh.vars[strconv.Itoa(len(all)+1)]
		if !ok {
			sh.work.Spend(len(all))
			return all
		}
		all = append(all, v)
	}
}

// setArguments replaces $1 and those after it, and returns the old ones.
func (sh *bash) setArguments(all []value) []value {
	old := sh.arguments()
	for i := range old {
		delete(sh.vars, strconv.Itoa(i+1))
		sh.forget(sh.key(strconv.Itoa(i + 1)))
	}
	sh.forget(sh.key("@"))
	sh.forget(sh.key("*"))
	sh.work.Spend(len(all))
	var spaced []value
	for i, v := range all {
		sh.vars[strconv.Itoa(i+1)] = v
		spaced = append(spaced, literal(" "), v)
	}
	joined := concat(spaced[min(1, len(spaced)):]...)
	sh.vars["@"], sh.vars["*"] = joined, joined
	return old
}

func (sh *bash) shift(c command) {
	all := sh.arguments()
	count, err := 1, error(nil)
	if len(c.args) > 1 {
		count, err = strconv.Atoi(c.arg(1))
	}
	if err == nil && count >= 0 && sh.branches == sh.branchesAtCall {
		sh.setArguments(all[min(count, len(all)):])
		return
	}
	sh.setArguments(shiftedAnyTimes(all))
}

// shiftedAnyTimes stands for arguments that were shifted an unknown number of times: each may be any later one.
func shiftedAnyTimes(all []value) []value {
	all = slices.Clone(all)
	later := opaque()
	for i, v := range slices.Backward(all) {
		later = either(later, v.with(maybeSanitized)).withoutText()
		all[i] = later
	}
	return all
}

// caseClause runs every item. In a loop over options, each sees the arguments from its own option on.
func (sh *bash) caseClause(clause *syntax.CaseClause, stdin []value) (out []value) {
	sh.word(clause.Word)
	subject, given := soleVariable(clause.Word), sh.arguments()
	var ended []route
	sh.setStatus(shell.AnyStatus)
	for i, item := range clause.Items {
		entry := sh.routes
		if isWordList(item) && (i == 0 || clause.Items[i-1].Op == syntax.Break) {
			sh.vouch(subject, safe)
		}
		if subject != "" && subject == sh.optionVariable {
			sh.vars["OPTARG"] = sh.fromOption(given, item, "-")[1]
			sh.forget("OPTARG")
		}
		if subject == "1" && isOption(item) {
			out = append(out, sh.optionItem(item, given, stdin)...)
		} else {
			out = append(out, sh.control.Branch(item.Stmts, stdin)...)
		}
		after := sh.routes
		ended, sh.routes = sh.join(ended, after), entry
		switch {
		case item.Op != syntax.Break:
			sh.routes = sh.join(entry, after)
		case slices.ContainsFunc(item.Patterns, func(pattern *syntax.Word) bool { return pattern.Lit() == "*" }):
			sh.routes = nil
		case slices.ContainsFunc(item.Patterns, matchesAllUnsafe):
			sh.vouch(subject, safe)
		}
	}
	sh.routes = sh.join(sh.routes, ended)
	return out
}

// isWordList accepts an item that matches only the words that it spells out, and does not run on into the next.
func isWordList(item *syntax.CaseItem) bool {
	return item.Op == syntax.Break && !slices.ContainsFunc(item.Patterns, func(pattern *syntax.Word) bool {
		return pattern.Lit() == "" || strings.ContainsAny(pattern.Lit(), "*?[")
	})
}

func (sh *bash) optionItem(item *syntax.CaseItem, given, stdin []value) []value {
	own := sh.fromOption(given, item, "")
	after, branches := sh.setArguments(own), sh.branchesAtCall
	sh.branchesAtCall = sh.branches + 1
	out := sh.control.Branch(item.Stmts, stdin)
	if len(sh.arguments()) != len(own) {
		after = shiftedAnyTimes(given)
	}
	sh.setArguments(after)
	sh.branchesAtCall = branches
	return out
}

func isOption(item *syntax.CaseItem) bool {
	return slices.ContainsFunc(item.Patterns, func(pattern *syntax.Word) bool { return strings.HasPrefix(pattern.Lit(), "-") })
}

// fromOption returns at least two arguments, from the first that the item matches.
func (sh *bash) fromOption(given []value, item *syntax.CaseItem, prefix string) []value {
	sh.work.Spend(len(given) * len(item.Patterns))
	for i, argument := range given {
		for _, pattern := range item.Patterns {
			// A slash is an ordinary character to the shell.
			if ok, _ := path.Match(prefix+pattern.Lit(), strings.ReplaceAll(argument.text, "/", "_")); ok {
				return append(slices.Clone(given[i:]), opaque())
			}
		}
	}
	return []value{opaque(), opaque()}
}
