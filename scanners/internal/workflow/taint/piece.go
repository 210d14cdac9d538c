package taint

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

// A script often cuts a text into pieces before it checks the whole. The check then counts for the pieces too.

// wholeOf returns the key of the variable from which a word takes all of its untrusted text, or "".
func (sh *bash) wholeOf(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	name, onlyCuts := "", true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.ParamExp:
			if onlyCuts = onlyCuts && n.Param != nil && !n.Excl; onlyCuts && sh.holdsText(n.Param.Value) {
				name = n.Param.Value
			}
		case *syntax.CallExpr:
			onlyCuts = onlyCuts && len(n.Assigns) == 0 && shell.Among(n.Args[0].Lit(), "echo printf cut awk sed tr head tail rev grep basename")
		case *syntax.Redirect:
			onlyCuts = onlyCuts && n.Op == syntax.WordHdoc
		}
		return onlyCuts
	})
	if !onlyCuts || name == "" {
		return ""
	}
	// The word has no other source if it is harmless once the variable is.
	held, isOwn := sh.vars[name]
	sh.vars[name] = opaque()
	rest := concat(sh.word(word)...)
	if sh.vars[name] = held; !isOwn {
		delete(sh.vars, name)
	}
	if slices.ContainsFunc(rest.taints, isText) {
		return ""
	}
	return sh.key(name)
}

// notePiece records that a variable has just been cut from the one with the key.
func (sh *bash) notePiece(name, whole string) {
	key := sh.key(name)
	if whole == "" || whole == key || !sh.holdsText(name) {
		return
	}
	sh.update(func(r route) route {
		f := r.about(key)
		f.pieceOf = whole
		return sh.withRoom(r).with(f)
	})
}

// noteSplit follows read -r a b <<< "$whole".
func (sh *bash) noteSplit(stmt *syntax.Stmt, args []*syntax.Word) {
	if len(stmt.Redirs) != 1 || stmt.Redirs[0].Op != syntax.WordHdoc {
		return
	}
	whole := sh.wholeOf(stmt.Redirs[0].Word)
	for _, arg := range args {
		sh.notePiece(arg.Lit(), whole)
	}
}

// vouchForPieces makes safe what was cut from a safe variable.
func (sh *bash) vouchForPieces(r route, whole string) route {
	sh.spendOn(r)
	for _, f := range r.facts {
		if f.pieceOf == whole && r.about(f.key).safety != safe {
			f.safety, sh.checked[f.key] = safe, true
			r = sh.vouchForPieces(r.with(f), f.key)
		}
	}
	return r
}

// forgetPieces stands for a loop, in which a later turn may check another text.
func (sh *bash) forgetPieces() {
	sh.updateFacts(func(f *fact) { f.pieceOf = "" })
}
