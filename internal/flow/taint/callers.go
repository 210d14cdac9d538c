package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
	"github.com/pawl/pawl/internal/text/ascii"
)

// funcInfo is what is known of a function's callers. It outlives the loaded files.
type funcInfo struct {
	path string
	// names are those by which it is called: its own, and its class's if it is a constructor.
	names []string
	span  ir.Span
	// called is set once it has been followed from another function.
	called bool
	// givenFile is the source of the archive's entry or the upload that such a caller has passed it, if any.
	givenFile model.Source
	// handles is set if a framework calls it, with arguments that a run of its own describes.
	handles bool
	// public is set if a library exports it, and examined once that has been looked into.
	public, examined bool
	// crowded is set when not all that may call it were looked at.
	crowded bool
	sought  bool
	// inUse says whether its project runs it, once that has been asked.
	inUse                   truth
	isMethod, hasParameters bool
	// returns is the kind of source that it reads by itself and returns, if any.
	returns model.Source
}

func (in *interpreter) infoOf(m *module, fn *ir.Func) *funcInfo {
	key := Place{Path: m.Path, Span: fn.Span}
	info := in.functions[key]
	if info == nil {
		info = &funcInfo{path: m.Path, span: fn.Span}
		if fn.Name != "" {
			info.names = []string{strings.Clone(fn.Name)}
		}
		in.functions[key] = info
	}
	return info
}

func (in *interpreter) noteCall(c *closure, k *call) {
	root := in.run.root
	if c.home.outer != nil || root == nil {
		return
	}
	// What tests pass says nothing of what the program does.
	if info := in.infoOf(c.home.module, c.fn); info != root && (in.workspace.Role(root.path) != flow.Test || in.workspace.Role(info.path) == flow.Test) {
		in.run.called = append(in.run.called, info)
		info.givenFile = cmp.Or(info.givenFile, namedFileIn(k.args))
	}
}

// passage is a shell's call that was come to through a function, from one of its callers.
type passage struct {
	through *funcInfo
	sink    Place
}

func (in *interpreter) notePassage(k *call) {
	for f := in.frame; f.caller != nil; f = f.caller {
		if f.outer.outer == nil {
			in.run.passages = append(in.run.passages, passage{through: in.infoOf(f.module, f.fn), sink: in.site(k.at).place()})
		}
	}
}

// commit keeps what a run has found. The closure is the function that it started from, if any.
func (in *interpreter) commit(r *run, c *closure) {
	in.post(r)
	if in.isTaking { // All else has been found, by runs that knew more of the root's arguments.
		r.hits, r.tests, r.called, r.passages = slices.DeleteFunc(r.hits, func(h hit) bool { return !h.isTaken }), nil, nil, nil
	}
	for _, info := range r.called {
		info.called = true
	}
	for _, p := range r.passages {
		in.passages[p] = true
	}
	in.noteFileTools(r)
	noteBackedUp(r.tests)
	for _, test := range r.tests {
		if h, ok := in.containmentHit(test); ok {
			r.hits = append(r.hits, h)
		}
	}
	for _, h := range r.hits {
		if in.workspace.Role(r.root.path) == flow.Test && in.workspace.Role(h.sink.Path) != flow.Test && !isOutside(h.source) {
			continue
		}
		if h.detail == Extraction {
			var stands bool
			if h, stands = in.weighed(h, r.precautions); !stands {
				continue
			}
		}
		h.root = r.root
		h.slight = h.slight || r.worksAnywhere && h.freedom == wholePath
		if c != nil && c.fn.Span == r.root.span {
			r.root.isMethod, r.root.hasParameters = c.fn.Receiver != nil && (c.class != nil || c.fn.ReceiverType != nil), len(c.fn.Params) > 0
		}
		if h.open && c != nil {
			in.examine(r.root, c)
		}
		in.keep(h)
	}
}

// seekCallers returns, for each file, the places that may call a function whose parameter reaches a sink,
// or that returns a source.
func (in *interpreter) seekCallers(open []hit) map[string][]ir.Span {
	const mostFiles, mostFunctions, mostInTests = 48, 500, 3
	sought := 0
	calls := map[string][]ir.Span{}
	wanted := in.producers
	in.producers = nil
	kinds := map[*funcInfo]Kind{}
	reportable := map[*funcInfo]bool{}
	for _, h := range open {
		reportable[h.root] = reportable[h.root] || h.open && (h.kind != OptionValue || h.program != "")
		if _, known := kinds[h.root]; h.open && !known && (!h.root.public || h.kind != ShellText || h.isCommand) {
			wanted, kinds[h.root] = append(wanted, h.root), h.kind
		}
	}
	for _, info := range wanted {
		if info.sought || len(info.names) == 0 {
			continue
		}
		kind, isOpen := kinds[info]
		if !isOpen {
			kind = ShellText
		}
		if sought++; sought > mostFunctions {
			break
		}
		info.sought = true
		files := in.mayCall(info, kind)
		if isOpen && !reportable[info] {
			files, info.crowded = in.likelyCallers(files, info), true
		}
		found := 0
		for _, file := range files {
			text, _ := in.read(file)
			if !in.mayMention(file, text, info.names[0]) {
				continue
			}
			if !isOpen && info.returns == model.Reply && !MayHaveSink(text) {
				continue // Replies are too common to follow further.
			}
			spans := Mentions(text, info.names[0])
			if file == info.path {
				spans = slices.DeleteFunc(spans, func(s ir.Span) bool { return info.span.Start <= s.Start && s.End <= info.span.End })
			}
			if len(spans) == 0 {
				continue
			}
			if found++; found > mostFiles || len(spans) > mostInTests && in.workspace.Role(file) == flow.Test {
				info.crowded = true
				break
			}
			calls[file] = append(calls[file], spans...)
		}
		in.wanted[info.names[0]] = true
	}
	for _, spans := range calls {
		slices.SortFunc(spans, func(a, b ir.Span) int { return int(a.Start - b.Start) })
	}
	return calls
}

// noteHandedBack notes the input with which the run's root calls one of its own parameters, as one that walks an archive does.
func (in *interpreter) noteHandedBack(callee *value, k *call) {
	if k.receiver != nil || !slices.ContainsFunc(callee.taints, func(t taint) bool { return t.source == model.Parameter && t.parent == nil }) {
		return
	}
	in.run.handsBack = cmp.Or(in.run.handsBack, namedFileIn(k.args))
	for _, t := range taintsOf(k.values()...) {
		if isOutside(t.source) {
			in.run.handsBack = t.source
		}
	}
}

// noteSource notes a function that returns, or hands to a callback, input which it was not given. Its callers need hold no trigger.
func (in *interpreter) noteSource(root *funcInfo, own *frame, result *value) {
	if root.returns != "" || root.handles || len(root.names) == 0 || own.outer.outer != nil || in.workspace.Role(root.path) == flow.Test ||
		slices.ContainsFunc(own.given, func(v *value) bool { return v != nil && v.isInput() }) {
		return
	}
	root.returns = in.run.handsBack
	for _, t := range taintsOf(result) {
		if t.untrusted() && t.source != model.Listing && !t.safe.covers(traversal|shell|option) && !isOutside(root.returns) {
			root.returns = t.source
		}
	}
	// The callers of a function that returns a wanted one call that one.
	if root.returns == "" && result.may(func(v *value) bool {
		return (v.kind == function || v.later != nil && v.later.module != nil) && in.wanted[v.text]
	}) {
		root.returns = model.Parameter
	}
	if root.returns != "" {
		in.producers = append(in.producers, root)
	}
}

// MayHaveSink reports whether a file names a library for files or processes.
func MayHaveSink(text string) bool {
	return ascii.ContainsAny(text, `"os`, `fs"`, "fs'", "fs/promises", "fs-extra", "child_process", "open(", "subprocess", "pathlib", "shutil", "import os")
}

// maxSearched is the most files that a tree can have for the callers of a Go function to be sought in other packages.
const maxSearched = 5000

// mayCall returns the files from which a function can be called.
func (in *interpreter) mayCall(info *funcInfo, kind Kind) []string {
	var files []string
	if in.language.DetachedMethods {
		files = append(slices.Clone(in.workspace.Resolve(info.path, flow.Siblings).Files), info.path)
		text, _ := in.read(info.path)
		if isShared := !in.language.Private(info.names[0]) && !strings.Contains(text, "package main"); isShared && (kind == ShellText || !info.public) && len(in.tree.Paths()) <= maxSearched {
			files = append(files, in.options.Importers([]string{info.path})...)
		} else {
			info.crowded = isShared
		}
	} else {
		files = append(in.options.Importers([]string{info.path}), info.path)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		return file != info.path && in.workspace.Role(file) == flow.Test
	})
}

// Mentions returns where a text has a name as a whole word.
func Mentions(text, name string) (spans []ir.Span) {
	findWord(text, name, func(after string) bool {
		end := len(text) - len(after)
		spans = append(spans, ir.At(end-len(name), end))
		return false
	})
	return spans
}
