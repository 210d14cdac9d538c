package taint

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// safety is a model.Danger that a value is safe from, with the partial results that can add up to one.
type safety uint32

const (
	noParent safety = 1 << (16 + iota) // no ".." element
	notAbsolute
	noSlash
	noSemicolon
	noPipe
	noAmpersand
	noDollar
	noBacktick
	noSingleQuote
	noDoubleQuote
	isAbsolute
	// Input is vetted for a danger by a check that is not understood, or may not apply. That lowers a level and rules nothing out.
	vettedPath
	vettedParent // for "..", and not for an absolute path
	vettedCommand
	vettedOption
	hasScheme // it is an address, which says nothing of its parts

	// noNewline has the highest bit of a danger, which no question uses.
	noNewline safety = 1 << 15

	everything = ^safety(0)
	traversal  = safety(model.Traversal)
	shell      = safety(model.Shell)
	option     = safety(model.Option)

	noExpansion   = noDollar | noBacktick
	noShellSyntax = noSemicolon | noNewline | noPipe | noAmpersand | noExpansion
)

// tracked are the characters whose absence is tracked, in the order of their bits from noSlash on.
const tracked = "/;|&$`'\""

// telling are all the characters whose absence makes a text safe from something.
const telling = tracked + ".-\n"

func safeFrom(danger model.Danger) safety {
	if danger == model.Everything {
		return everything
	}
	return safety(danger)
}

// closure adds what the partial results add up to.
func (s safety) closure() safety {
	if s&noSlash != 0 || s&(noParent|notAbsolute) == noParent|notAbsolute {
		s |= traversal
	}
	if s&traversal != 0 {
		s |= noParent
	}
	if s&noShellSyntax == noShellSyntax {
		s |= shell
	}
	if s&option != 0 {
		s |= vettedOption
	}
	return s
}

func (s safety) covers(need safety) bool {
	if s&hasScheme != 0 {
		s |= option
	}
	return s.closure()&need == need
}

// lacking returns what a value is safe from if it does not contain the text.
func lacking(text string) safety {
	switch {
	case strings.Trim(text, `/\`) == "..", text == ".":
		return noParent
	case text == "-":
		return option
	case text == "\n":
		return noNewline
	case text == "$(":
		return noDollar
	case len(text) == 1 && strings.Contains(tracked, text):
		return noSlash << strings.Index(tracked, text)
	default:
		return 0
	}
}

// lackingAll returns what a value is safe from if it has none of the characters for which lacks is true.
func lackingAll(lacks func(char string) bool) (safe safety) {
	for _, char := range telling {
		if lacks(string(char)) {
			safe |= lacking(string(char))
		}
	}
	return safe
}

// schemeFacts returns what a known scheme shows of the text that an address was parsed from: it starts with no "-".
func schemeFacts(t taint, safe safety) []fact {
	if safe != everything || !strings.EqualFold(t.name, "scheme") || t.parent == nil || t.parent.parent == nil || !strings.HasSuffix(t.parent.name, "()") {
		return nil
	}
	return []fact{{origin: t.parent.parent, safe: hasScheme}}
}
