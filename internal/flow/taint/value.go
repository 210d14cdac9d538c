package taint

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

type kind uint8

const (
	// unknown is any value of which only the taints are known. With none, it is harmless, as a number is.
	unknown kind = iota
	constant
	number
	boolean
	null
	pattern
	concat // the text of parts, one after another
	choice // one of parts
	list
	record
	function
	class
	imported
)

type truth uint8

const (
	either truth = iota
	truthy
	falsy
)

// value is what is known of an expression. It never changes, though the object that it points to can.
type value struct {
	kind  kind
	truth truth
	path  model.PathTrait
	marks marks
	// safe is what a type or a schema rules out.
	safe safety
	// size counts the values within this one.
	size int32
	// text is a constant's. For other values it is the last name they had, and owner is the name before that.
	text, owner string
	parts       []*value
	taints      []taint
	symbol      *symbol
	object      *object
	closure     *closure
	module      *importedModule
	// typ is the class or the record of types that an unknown value is declared as.
	typ *value
	// later is the work that would tell more about an unknown value.
	later   *deferred
	proof   *proof
	from    *derivation
	process *process
}

type marks uint32

const (
	absent        marks = 1 << iota // a member or argument that was not given
	segment                         // one of the pieces of a text that was cut at slashes
	remainder                       // a piece of a text that may be all the rest of it
	filtered                        // what a filter has left of a list, which may be nothing
	anElement                       // any element or character of an unknown value
	failure                         // an error that is not nil
	getter                          // a function that runs when its member is read
	results                         // a list that is a function's several results
	separator                       // the platform's path separator
	fragment                        // a base name, which cannot be a root
	inert                           // a number or the like, whose methods return no dangerous text
	claimed                         // an unknown value whose type is only written down, and not enforced
	spreadOut                       // an unknown record whose members were copied into another
	verdict                         // a library's result that is true where the call succeeded
	query                           // the result of seeking a record by an identifier from input
	converting                      // a schema that changes input to make it fit, and so says nothing of the original
	libraryModule                   // a module from outside the tree
)

// derivation remembers how a value was computed, for a comparison that uses it.
type derivation struct {
	effect   model.Effect
	operands []*value
	at       site
	names    []string
}

// The limits of one value. Past them, only its taints are kept.
const (
	maxSize         = 400
	maxAlternatives = 24
	maxItems        = 200
	maxTaints       = 12
	maxUnsourced    = 4
	maxConstant     = 4096
)

func newConstant(text string) *value {
	return &value{kind: constant, text: text, truth: truthOf(text != "")}
}

func newBoolean(is bool) *value { return &value{kind: boolean, truth: truthOf(is)} }

func newScalar() *value { return &value{marks: inert} }

func newNull() *value { return &value{kind: null, truth: falsy} }

func truthOf(is bool) truth {
	if is {
		return truthy
	}
	return falsy
}

func (v *value) clone() *value {
	c := *v
	return &c
}

func (v *value) has(m marks) bool { return v.marks&m != 0 }

func (v *value) with(m marks) *value {
	c := v.clone()
	c.marks |= m
	return c
}

// alternatives returns the values that v may be.
func (v *value) alternatives() []*value {
	if v.kind == choice {
		return v.parts
	}
	return []*value{v}
}

func (v *value) may(test func(*value) bool) bool {
	if v.kind == choice {
		return slices.ContainsFunc(v.parts, test)
	}
	return test(v)
}

// constants returns the texts that v may be, or nil if it may be anything else.
func (v *value) constants() []string {
	var texts []string
	for _, alt := range v.alternatives() {
		if alt.kind != constant {
			return nil
		}
		texts = append(texts, alt.text)
	}
	return texts
}

func (v *value) isText(text string) bool { return v.kind == constant && v.text == text }

func (v *value) isSlash() bool { return v.isText("/") || v.isText(`\`) }

// pieces returns the parts of a text, with nested texts taken apart.
func (v *value) pieces() []*value {
	if v.kind != concat {
		return []*value{v}
	}
	var all []*value
	for _, part := range v.parts {
		all = append(all, part.pieces()...)
	}
	return all
}

// prefix returns the constant start of a text, and whether that is all of it.
func (v *value) prefix() (string, bool) {
	var text strings.Builder
	for _, piece := range v.pieces() {
		if piece.kind != constant {
			return text.String(), false
		}
		text.WriteString(piece.text)
	}
	return text.String(), true
}

func (v *value) suffix() string {
	text := ""
	for _, piece := range slices.Backward(v.pieces()) {
		if piece.kind != constant {
			break
		}
		text = piece.text + text
	}
	return text
}

// newConcat returns the text of the parts.
func newConcat(parts ...*value) *value {
	count := 0
	for _, part := range parts {
		count += max(len(part.parts), 1)
	}
	v := &value{kind: concat, parts: make([]*value, 0, count)}
	for _, part := range parts {
		switch {
		case part.isText(""):
			continue
		case part.kind == concat && part.path == 0:
			v.parts = append(v.parts, part.parts...)
		default:
			v.parts = append(v.parts, part)
		}
		v.size += part.size + 1
	}
	if len(v.parts) == 1 {
		return v.parts[0]
	}
	if !slices.ContainsFunc(v.parts, func(part *value) bool { return part.kind != constant || part.has(separator) }) {
		if text, _ := v.prefix(); len(text) <= maxConstant {
			return newConstant(text)
		}
		return newScalar()
	}
	if v.size > maxSize {
		return &value{taints: taintsOf(v)}
	}
	if slices.ContainsFunc(v.parts, func(part *value) bool { return part.kind == constant }) {
		v.truth = truthy
	}
	v.path = v.parts[0].path & model.FilePath
	if len(v.parts) == 2 && v.parts[1].isSlash() {
		v.path = v.parts[0].path
	}
	return v
}

// each applies f to every alternative of v, and joins the results.
func (v *value) each(f func(*value) *value) *value {
	if v.kind != choice {
		return f(v)
	}
	var all union
	for _, alt := range v.parts {
		result := f(alt)
		if result != nil && alt.proof != nil {
			result = result.given(alt.proof.given)
		}
		all.add(result)
	}
	return all.value
}
