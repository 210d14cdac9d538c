package taint

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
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
	}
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
func (sh *bash) caseClause(clause *syntax.CaseClause, stdin []value) []value {
	sh.word(clause.Word)
	subject, given := soleVariable(clause.Word), sh.arguments()
	var out []value
	var before value
	if subject != "" {
		before = sh.variable(subject, sh.place(clause))
	}
	for i, item := range clause.Items {
		if subject == "1" && isOption(item) {
			out = append(out, sh.optionItem(item, given, stdin)...)
			continue
		}
		if subject != "" && subject == sh.optionVariable {
			sh.vars["OPTARG"] = sh.fromOption(given, item, "-")[1]
		}
		if len(before.taints) > 0 && isWordList(item) && (i == 0 || clause.Items[i-1].Op == syntax.Break) {
			sh.vars[subject] = before.with(sanitized)
			out = append(out, sh.control.Branch(item.Stmts, stdin)...)
			// The branch may have given the variable another outsider's text.
			sh.vars[subject] = either(before, sh.vars[subject])
			continue
		}
		out = append(out, sh.control.Branch(item.Stmts, stdin)...)
	}
	if len(before.taints) > 0 && sh.isAllowList(clause) {
		sh.passCheck(subject, before, sanitized)
	}
	return out
}

// isWordList accepts an item that matches only the words that it spells out, and does not run on into the next.
func isWordList(item *syntax.CaseItem) bool {
	return item.Op == syntax.Break && !slices.ContainsFunc(item.Patterns, func(pattern *syntax.Word) bool {
		return pattern.Lit() == "" || strings.ContainsAny(pattern.Lit(), "*?[")
	})
}

// isAllowList accepts a case that does nothing for some words, and leaves for anything else.
func (sh *bash) isAllowList(clause *syntax.CaseClause) bool {
	for _, item := range clause.Items {
		if len(item.Patterns) == 1 && item.Patterns[0].Lit() == "*" {
			return sh.leaves(item.Stmts, maxFunctionDepth)
		}
		if !isWordList(item) || len(item.Stmts) > 0 {
			return false
		}
	}
	return false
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
