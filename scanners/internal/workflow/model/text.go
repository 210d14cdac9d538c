package model

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
)

// Text is a scalar with its expressions. A nil *Text is an absent key.
type Text struct {
	File  *File
	Node  *document.Node
	Exprs []expr.Expr
}

// String returns the scalar's value.
func (t *Text) String() string {
	if t == nil {
		return ""
	}
	return t.Node.Text()
}

// Whole returns the expression that makes up the entire value, if one does.
func (t *Text) Whole() (expr.Expr, bool) {
	if t == nil || len(t.Exprs) != 1 {
		return expr.Expr{}, false
	}
	return t.Exprs[0], t.Exprs[0].Start == 0 && t.Exprs[0].End == len(t.String())
}

// Masked returns the value with each expression replaced by a plain word of the same length,
// so that a script can be parsed and every offset kept.
func (t *Text) Masked() string {
	masked := []byte(t.String())
	if t != nil && t.File.IsGitLab {
		masked = gitLabInput().ReplaceAllFunc(masked, func(input []byte) []byte { return bytes.Repeat([]byte("_"), len(input)) })
	}
	for _, x := range t.Exprs {
		for i := x.Start; i < x.End; i++ {
			masked[i] = '_'
		}
	}
	return string(masked)
}

var gitLabInput = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\[\[[^\]\n]*\]\]`) })

// Place returns the place of the value, without its quotes or trailing line breaks.
func (t *Text) Place() Place { return t.At(0, len(t.String())) }

// At returns the place of String()[start:end], without trailing white space.
func (t *Text) At(start, end int) Place {
	end = min(end, len(t.String()))
	start = min(start, end)
	return Place{Text: t, Start: start, End: start + len(strings.TrimRight(t.String()[start:end], " \t\n"))}
}

// Place is a part of a scalar's value. Only places that are reported need to be found in the file.
type Place struct {
	Text       *Text
	Start, End int
	// Within is set when the place is a command that runs a script file.
	Within ScriptPlace
}

// ScriptPlace is a command in a script file.
type ScriptPlace struct {
	File *scan.File
	scan.Span
	Line, Column uint
}

// Source returns the part of the value that the place covers.
func (p Place) Source() string { return p.Text.String()[p.Start:p.End] }

// Span returns where the place is written in its file.
func (p Place) Span() scan.Span {
	if p.Start == p.End {
		return p.Text.Node.Span()
	}
	return p.Text.Node.Locate(p.Text.File.Source.Text, p.Start, p.End)
}

// Var is one entry of a mapping such as "env", "with" or "outputs".
type Var struct {
	// Name is in lower case, as expressions ignore case.
	Name       string
	Key, Value *Text
}

// Vars is a mapping of scalars, in the order written.
type Vars []Var

// Get returns the value of the entry with the lower-case name, or nil.
func (v Vars) Get(name string) *Text {
	for _, entry := range v {
		if entry.Name == name {
			return entry.Value
		}
	}
	return nil
}
