package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
	// MaxTokens bounds the memory of the syntax tree. See tokensIn.
	MaxTokens = 1_000_000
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
		if Among(word, programs) {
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

func tooLong() *Error { return overLimit(0, MaxSize, "bytes of shell") }

func tooManyTokens(offset int) *Error { return overLimit(offset, MaxTokens, "tokens of shell") }

// Syntax returns the tree that Parse would, and judges nothing. Any error is an *Error.
func Syntax(text string) (*syntax.File, error) {
	file, err := parse(text)
	if err != nil {
		return file, err
	}
	return file, nil
}

// CheckSize is for a file that shell code is cut out of. It returns the *Error that
// Downloads would for a script of that size, or nil.
func CheckSize(text string) error {
	var err *Error
	switch {
	case len(text) > MaxSize:
		err = tooLong()
	case tokensIn(text) > MaxTokens:
		err = tooManyTokens(0)
	default:
		return nil
	}
	err.Suspect = names(text, downloaders)
	return err
}

func parse(text string) (*syntax.File, *Error) {
	const mostRetries = 8
	file, err := parseInAnyDialect(text)
	for range mostRetries {
		if err == nil || err.Limit {
			break
		}
		respelt, ok := respell(text, err.Offset)
		if !ok {
			break
		}
		text = respelt
		file, err = parseInAnyDialect(text)
	}
	return file, err
}

// parseInAnyDialect falls back on the dialect that got furthest.
func parseInAnyDialect(text string) (*syntax.File, *Error) {
	if len(text) > MaxSize {
		return &syntax.File{}, tooLong()
	}
	best, failure := &syntax.File{}, &Error{Cause: "it is not valid shell syntax"}
	for _, dialect := range [...]syntax.LangVariant{syntax.LangBash, syntax.LangPOSIX, syntax.LangZsh, syntax.LangBats} {
		reader := &limitedReader{text: text}
		file, err := statements(dialect, reader)
		if reader.err != nil {
			return &syntax.File{}, reader.err
		}
		if err == nil {
			return file, nil
		}
		offset, inEveryDialect := failureOf(err)
		if offset = min(offset, len(text)); offset > failure.Offset {
			best, failure.Offset = file, offset
		}
		// Trying another dialect holds two trees at once.
		if inEveryDialect || reader.tokens > MaxTokens/2 {
			break
		}
	}
	return best, failure
}

func failureOf(err error) (offset int, inEveryDialect bool) {
	if e, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(e.Pos.Offset()), strings.HasPrefix(e.Text, "unclosed here-document")
	}
	if e, ok := errors.AsType[syntax.LangError](err); ok {
		return int(e.Pos.Offset()), false
	}
	return 0, false
}

// statements returns the statements before the first error. The tree of a failed Parse has holes.
func statements(dialect syntax.LangVariant, text io.Reader) (file *syntax.File, failure error) {
	file = &syntax.File{}
	for stmt, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(text) {
		if failure = cmp.Or(failure, err); failure == nil {
			file.Stmts = append(file.Stmts, stmt)
		}
	}
	return file, failure
}

// limitedReader stops the parser before its tree fills the memory, or its recursion the stack, which no
// recover can catch. The parser has no limits of its own, but it reads as it goes.
type limitedReader struct {
	text         string
	read, tokens int
	err          *Error
}

func (r *limitedReader) Read(p []byte) (int, error) {
	// Counting frames is slow, and so short a text cannot have made many.
	const short = 200
	var frame [1]uintptr
	switch {
	case r.read > short && runtime.Callers(maxFrames, frame[:]) > 0:
		r.err = tooDeep(r.read)
	case r.tokens > MaxTokens:
		r.err = tooManyTokens(r.read)
	case r.read == len(r.text):
		return 0, io.EOF
	default:
		n := copy(p, r.text[r.read:])
		r.read, r.tokens = r.read+n, r.tokens+tokensIn(r.text[r.read:r.read+n])
		return n, nil
	}
	return 0, r.err
}

// tokensIn estimates the parser's nodes: one for each gap between words and each sign, and
// four for a sign that can start a command.
func tokensIn(text string) (tokens int) {
	for i := range len(text) {
		switch text[i] {
		case '\n', ';', '|', '&', '(', '`':
			tokens += 4
		case ' ', '\t':
			if i == 0 || text[i-1] > ' ' {
				tokens++
			}
		case '$', '"', '\'', '<', '>', '=', '{', '[', '+', '*', ',', '%', '^', '?', '!':
			tokens++
		}
	}
	return tokens
}
