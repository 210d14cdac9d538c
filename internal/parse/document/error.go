package document

import (
	"errors"
	"fmt"
	"strings"
)

// The limits past which a document is refused.
const (
	// MaxSize is the length of the longest text, in bytes.
	MaxSize = 1 << 30
	// MaxDepth is the deepest nesting of mappings and sequences.
	MaxDepth = 500
	// MaxAliasNodes is how many nodes the aliases of a YAML text may stand for in all.
	MaxAliasNodes = 200_000
	// MaxAliasBytes is how much text the aliases of a YAML text may stand for in all.
	MaxAliasBytes = 16 << 20
)

// Error says where and why a text is not a valid document.
// Every error that this package returns has this type.
type Error struct {
	// Offset counts bytes from the start of the text.
	Offset int
	// Cause never quotes the text's keys or values.
	Cause string
}

func (e *Error) Error() string { return e.Cause }

// Explain returns the offset and cause of an *Error, and 0 and the message of any other.
func Explain(err error) (offset int, cause string) {
	if located, ok := errors.AsType[*Error](err); ok {
		return located.Offset, located.Cause
	}
	return 0, err.Error()
}

func overLimit(offset int, what string, limit int) error {
	return &Error{Offset: offset, Cause: fmt.Sprintf("it has more than %d %s, which is the limit", limit, what)}
}

func tooDeep(offset int) error { return overLimit(offset, "levels of nesting", MaxDepth) }

func checkSize(text string) error {
	if len(text) > MaxSize {
		return overLimit(0, "bytes", MaxSize)
	}
	return nil
}

// invalid returns a syntax error, blaming a merge conflict if the text has one.
func invalid(text, format string, offset int, cause string) error {
	if err := CheckConflict(text); err != nil {
		return err
	}
	offset = min(offset, len(text))
	if stray := strayCause(text, format, offset); stray != "" {
		cause += " (" + stray + ")"
	}
	return &Error{Offset: offset, Cause: "it is not valid " + format + ": " + cause}
}

// CheckConflict returns an error if a line of the text opens a git merge conflict.
func CheckConflict(text string) error {
	const marker = "<<<<<<<"
	offset := 0
	if !strings.HasPrefix(text, marker) {
		if offset = strings.Index(text, "\n"+marker) + 1; offset == 0 {
			return nil
		}
	}
	return &Error{Offset: offset, Cause: "it has merge-conflict markers"}
}
