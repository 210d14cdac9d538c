package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// programsOf returns the programs that some words may start. One that is chosen elsewhere is known by git's commands.
func programsOf(words []*item) []string {
	names := slices.DeleteFunc(programs(words[0].value), func(name string) bool { return name == "" })
	if len(names) == 0 && len(words) > 1 && !isUntrusted(words[0].value) &&
		words[1].isOneOf("clone", "checkout", "ls-remote", "ls-tree", "rev-parse", "rev-list", "cat-file", "for-each-ref", "merge-base") {
		return []string{"git"}
	}
	return names
}

// noteWrapper notes a library's function whose callers choose both a program and its arguments.
// Nothing is reported there, but its callers are sought, since they need hold no trigger.
func (in *interpreter) noteWrapper(words []*item, name string, k *call) {
	if !in.isInLibrary(in.run.root.path) || in.frame.caller != nil && !in.mayChooseProgram(words[0].value) {
		return
	}
	for i, word := range words {
		given := slices.IndexFunc(word.value.taints, func(t taint) bool { return t.source == model.Parameter })
		// A list that is not known looks like one word.
		if given >= 0 && (word.many || i == len(words)-1 && i < 2) {
			h := in.newHit(OptionValue, name, k, word.value.taints[given])
			h.passesAll = true
			in.run.hits = append(in.run.hits, h)
			return
		}
	}
}

// mayChooseProgram reports whether a function's own callers, or its subclasses, can still say what a word is.
func (in *interpreter) mayChooseProgram(word *value) bool {
	return word.isText("") || word.kind == null || word.has(absent) ||
		slices.ContainsFunc(taintsOf(word), func(t taint) bool { return t.source == model.Parameter && t.depth <= 2 })
}

// likelyCallers narrows the files that mention a wrapper with a common name to those that also name a program.
func (in *interpreter) likelyCallers(files []string, wrapper *funcInfo) []string {
	const few = 6
	has := func(file string, words ...string) bool {
		text, _ := in.read(file)
		return slices.ContainsFunc(words, func(word string) bool { return in.mayMention(file, text, word) && findWord(text, word, nil) })
	}
	if files = slices.DeleteFunc(files, func(file string) bool { return !has(file, wrapper.names[0]) }); len(files) <= few {
		return files
	}
	var programs []string
	for name := range strings.FieldsSeq("git hg svn bzr ssh scp rsync tar curl wget") {
		programs = append(programs, `"`+name+`"`, "'"+name+"'")
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return file != wrapper.path && !has(file, programs...)
	})
}

// noteQueue does the same for a method that takes a program's whole command from its object, where another one put it.
func (in *interpreter) noteQueue(words []*item, name string, k *call) {
	if len(words) != 2 || words[1].value.kind != unknown || in.frame.outermost().fn.Receiver == nil || !in.isInLibrary(in.run.root.path) {
		return
	}
	h := in.newHit(OptionValue, name, k, taint{origin: &origin{source: model.Parameter}})
	h.passesAll = true
	in.run.hits = append(in.run.hits, h)
}

// splitLoosely cuts a command into words after values were put into it, so that a value with a space starts another word.
func (in *interpreter) splitLoosely(command *value) []*item {
	var all []*item
	for _, word := range splitWords(command) {
		all = append(all, word)
		for _, piece := range word.value.pieces()[1:] {
			if len(in.unsafe(piece, shell)) > 0 && !isQuotedIn(command, piece) {
				all = append(all, &item{value: piece, many: true})
			}
		}
	}
	return all
}

func isQuotedIn(command, piece *value) bool {
	var quote byte
	for _, before := range command.pieces() {
		if before == piece {
			break
		} else if before.kind == constant {
			quote = quoteAfter(before.text, quote)
		}
	}
	return quote != 0
}
