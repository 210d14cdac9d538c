package flowscan

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/places"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/internal/text/ascii"
)

// edit is what a change does to the code of one file.
type edit struct {
	// spans are the functions and statements that are new, or that may behave differently.
	spans []ir.Span
	// names are those of the statements among them and of what has gone, by which other code can be affected.
	names []string
	// removed are the pieces of the text before that have gone, or been edited.
	removed []ir.Span
	before  string
}

// version is the text of a file on one side of a change, in pieces.
type version struct {
	text   string
	pieces []places.Piece
}

func (p *project) versionOf(name, text string) version {
	if text == "" {
		return version{}
	}
	file, err := p.language.Lower(name, text)
	if err != nil {
		return version{} // No value is followed into it.
	}
	return version{text, places.Pieces(file)}
}

func (v version) textOf(piece places.Piece) string { return textAt(v.text, piece.Span) }

func textAt(text string, span ir.Span) string {
	end := min(int(span.End), len(text))
	return text[min(int(span.Start), end):end]
}

// editBetween compares two texts of a file by their code.
func (p *project) editBetween(name, before, after string) (e edit) {
	old, now := p.versionOf(name, before), p.versionOf(name, after)
	e.before = before
	gone, added := old.pieces, now.pieces
	keys := []func(version, places.Piece) string{p.behaviourOf}
	// Under the same imports, the same text means the same, which spares lowering the functions that are untouched.
	if p.importsIn(before) == p.importsIn(after) {
		keys = slices.Insert(keys, 0, version.textOf)
	}
	for _, keyOf := range keys {
		gone, added = withoutCommon(gone, added, keysOf(old, gone, added, keyOf), keysOf(now, added, gone, keyOf))
	}
	for _, piece := range gone {
		if e.removed = append(e.removed, piece.Span); !piece.Imports {
			e.names = append(e.names, piece.Names...)
		}
	}
	added = slices.DeleteFunc(added, func(piece places.Piece) bool {
		return piece.Func != nil && isInert(piece.Func) && len(taint.Mentions(before, piece.Func.Name)) == 0 || piece.Func == nil && piece.Key == "" && old.pieces == nil
	})
	for _, piece := range now.withUsers(added, gone) {
		if e.spans = append(e.spans, piece.Span); piece.Func == nil && (!piece.Imports || p.mayExportAgain(now, piece)) {
			e.names = append(e.names, piece.Names...)
		}
	}
	return e
}

// keysOf returns a key for each piece. A function whose name the other side lacks needs no more than that.
func keysOf(v version, pieces, others []places.Piece, keyOf func(version, places.Piece) string) []string {
	isInOthers := map[string]bool{}
	for _, piece := range others {
		if piece.Func != nil {
			isInOthers[piece.Func.Name] = true
		}
	}
	keys := make([]string, len(pieces))
	for i, piece := range pieces {
		if keys[i] = piece.Key; piece.Func != nil {
			if keys[i] += " func " + piece.Func.Name; isInOthers[piece.Func.Name] {
				keys[i] += keyOf(v, piece)
			}
		}
	}
	return keys
}

// behaviourOf is a function's shape, with what the engine takes from its text.
func (p *project) behaviourOf(v version, piece places.Piece) string {
	text := v.textOf(piece)
	return places.Shape(piece.Func) + taint.TextClass(text) + strings.Repeat("!", len(p.matcher().Append(nil, text)))
}

// withoutCommon drops the pieces that both lists have. A statement that has moved ahead of another is not common.
func withoutCommon(old, now []places.Piece, oldKeys, newKeys []string) (gone, added []places.Piece) {
	byKey, isCommon, latest := map[string][]int{}, make([]bool, len(old)), 0
	for i, key := range oldKeys {
		byKey[key] = append(byKey[key], i)
	}
	for i, piece := range now {
		key := newKeys[i]
		same := byKey[key]
		isOrdered := piece.Func == nil && !piece.Imports
		if len(same) == 0 || isOrdered && same[0] < latest {
			added = append(added, piece)
			continue
		}
		if byKey[key], isCommon[same[0]] = same[1:], true; isOrdered {
			latest = same[0]
		}
	}
	for i, piece := range old {
		if !isCommon[i] {
			gone = append(gone, piece)
		}
	}
	return gone, added
}

// withUsers adds to the edited pieces those that name an edited or a removed statement.
func (v version) withUsers(edited, gone []places.Piece) []places.Piece {
	var names []string
	sought, taken := map[string]bool{"": true}, map[ir.Span]bool{}
	note := func(piece places.Piece) {
		for _, name := range piece.Names {
			if piece.Func == nil && !sought[name] {
				names, sought[name] = append(names, name), true
			}
		}
	}
	for _, piece := range slices.Concat(edited, gone) {
		note(piece)
	}
	for _, piece := range edited {
		taken[piece.Span] = true
	}
	if len(names) == 0 || len(v.pieces) == 0 {
		return edited
	}
	var functions []ir.Span
	for _, piece := range v.pieces {
		if piece.Func != nil {
			functions = append(functions, piece.Span)
		}
	}
	functions = inOrder(functions, nil)
	file := outline{text: v.text}
	for round := 0; len(names) > 0; round++ {
		if round == maxLevels {
			return v.pieces // Following a long chain of constants would cost more.
		}
		inside := inOrder(file.appendMentions(nil, names), nil)
		outside := slices.DeleteFunc(slices.Clone(inside), func(at ir.Span) bool { return ir.Overlaps(functions, at) })
		names = nil
		for _, piece := range v.pieces[1:] {
			if !taken[piece.Span] && (piece.Func != nil && ir.Overlaps(inside, piece.Span) || piece.Func == nil && !piece.Imports && ir.Overlaps(outside, piece.Span)) {
				edited, taken[piece.Span] = append(edited, piece), true
				note(piece)
			}
		}
	}
	return edited
}

// mayExportAgain reports whether other files can get an imported name from this one, as from a package's __init__.py.
func (p *project) mayExportAgain(v version, piece places.Piece) bool {
	return p.language.ExportsGlobals && !p.language.DetachedMethods &&
		(!strings.Contains(v.text, "def ") || slices.ContainsFunc(piece.Names, func(name string) bool { return len(taint.Mentions(v.text, name)) == 1 }))
}

// isInert reports whether a function only returns a number or a plain word. Then a call of it, which
// was of an unknown function while it was not there, leads nothing further than it did.
func isInert(fn *ir.Func) bool {
	var inert func(n *ir.Node) bool
	inert = func(n *ir.Node) bool {
		switch {
		case n == nil:
			return true
		case n.Op == ir.String:
			return !strings.ContainsFunc(n.Text, func(r rune) bool { return r > 'z' || !ascii.IsWord(byte(r)) }) && !taint.HasDangerousOptions(n.Text) && coderule.LauncherOf(n.Text) == 0
		case n.Op == ir.Block, n.Op == ir.Return:
			return !slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return !inert(arg) })
		default:
			return n.Op == ir.Number || n.Op == ir.Nil
		}
	}
	// A method may take the place of another, and a function that is given something may have been taken for a check.
	return fn.Name != "" && fn.Ready().Receiver == nil && len(fn.Params) == 0 && inert(fn.Body)
}
