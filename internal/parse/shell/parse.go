package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// The limits, past which Parse returns an error.
const (
	// MaxSize is the longest script, in bytes.
	MaxSize = 4 << 20
	// MaxNesting bounds blocks, substitutions, function calls and scripts within scripts.
	MaxNesting = 200
	// maxFrames bounds the parser's stack. It is far more than MaxNesting needs.
	maxFrames = 10_000
)

// Error says where and why a script could not be read.
type Error struct {
	Offset int
	// Cause never quotes the script.
	Cause string
	// Limit is set when the script passes a limit, and unset when its syntax is wrong.
	Limit bool
	// Suspect is set when the part that was not read names a program that downloads, connects or decodes.
	Suspect bool
}

// The programs that download, and with them those that connect or decode.
const (
	downloaders   = "curl wget aria2c iwr irm urlopen"
	riskyPrograms = downloaders + " nc ncat netcat socat tcp base64 xxd openssl"
)

// names reports whether a word of the text is one of the programs.
func names(text, programs string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if among(word, programs) {
			return true
		}
	}
	return false
}

func (e *Error) Error() string { return e.Cause }

func overLimit(offset, limit int, what string) *Error {
	cause := fmt.Sprintf("it has more than %d %s, which is the limit", limit, what)
	return &Error{Offset: offset, Cause: cause, Limit: true}
}

func tooDeep(offset int) *Error { return overLimit(offset, MaxNesting, "levels of shell nesting") }

// Syntax returns the tree that Parse would, and judges nothing. Any error is an *Error.
func Syntax(text string) (*syntax.File, error) {
	file, err := parse(text)
	if err != nil {
		return file, err
	}
	return file, nil
}

// parse tries each dialect, and falls back on the one that got furthest.
func parse(text string) (*syntax.File, *Error) {
	if len(text) > MaxSize {
		return &syntax.File{}, overLimit(0, MaxSize, "bytes of shell")
	}
	best, fault := syntax.LangBash, &Error{Cause: "it is not valid shell syntax"}
	for _, dialect := range [...]syntax.LangVariant{syntax.LangBash, syntax.LangPOSIX, syntax.LangZsh, syntax.LangBats} {
		reader := &shallowReader{text: strings.NewReader(text)}
		file, err := syntax.NewParser(syntax.Variant(dialect), syntax.KeepComments(true)).Parse(reader, "")
		if err == nil {
			return file, nil
		}
		if reader.tooDeep {
			return &syntax.File{}, tooDeep(len(text) - reader.text.Len())
		}
		offset, inEveryDialect := faultOf(err)
		if offset = min(offset, len(text)); offset > fault.Offset {
			best, fault.Offset = dialect, offset
		}
		if inEveryDialect {
			break
		}
	}
	return finishedStatements(best, text), fault
}

func faultOf(err error) (offset int, inEveryDialect bool) {
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(e.Pos.Offset()), strings.HasPrefix(e.Text, "unclosed here-document")
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return int(e.Pos.Offset()), false
	}
	return 0, false
}

// finishedStatements stands in for the tree of a failed parse, which has holes.
func finishedStatements(dialect syntax.LangVariant, text string) *syntax.File {
	file := &syntax.File{}
	for stmt, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(strings.NewReader(text)) {
		if err == nil {
			file.Stmts = append(file.Stmts, stmt)
		}
	}
	return file
}

// shallowReader stops the parser before its recursion exhausts the stack, which no
// recover can catch. The parser has no limit of its own, but it reads as it descends.
type shallowReader struct {
	text    *strings.Reader
	tooDeep bool
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		r.tooDeep = true
		return 0, tooDeep(0)
	}
	return r.text.Read(p)
}
