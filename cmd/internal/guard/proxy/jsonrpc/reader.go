package jsonrpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A BadLine is the error for a line that was skipped. Reading can go on after it.
type BadLine struct {
	// ID is the id that the line seems to have, so that its call need not hang, or nil.
	ID  safejson.Value
	Err error
}

func (e *BadLine) Error() string { return e.Err.Error() }

func (e *BadLine) Unwrap() error { return e.Err }

// A Reader reads one JSON text from each line, in bounded memory.
type Reader struct {
	in    *bufio.Reader
	limit int
}

// NewReader returns a Reader for lines of up to limit bytes.
func NewReader(in io.Reader, limit int) *Reader {
	return &Reader{in: bufio.NewReaderSize(in, 64<<10), limit: limit}
}

// Read returns the next line that is not blank, a *BadLine, or the input's own error.
func (r *Reader) Read() (safejson.Document, error) {
	for {
		line, err := r.line()
		if err != nil {
			return safejson.Document{}, err
		}
		doc, err := safejson.Parse("message", bytes.TrimPrefix(line, []byte("\ufeff")), r.limit)
		switch {
		case err == nil:
			return doc, nil
		case !errors.Is(err, safejson.ErrEmpty):
			var finder idFinder
			finder.feed(line)
			return doc, &BadLine{ID: finder.found, Err: err}
		}
	}
}

func (r *Reader) line() ([]byte, error) {
	var line []byte
	for {
		part, err := r.in.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull) && len(line) > r.limit+len("\r"):
			return nil, r.skipRest(line)
		case errors.Is(err, bufio.ErrBufferFull):
		case len(line) > 0:
			return bytes.TrimRight(line, "\r\n"), nil
		default:
			return nil, err
		}
	}
}

func (r *Reader) skipRest(start []byte) error {
	var finder idFinder
	finder.feed(start)
	for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = r.in.ReadSlice('\n')
		finder.feed(part)
	}
	return &BadLine{ID: finder.found, Err: TooLarge(r.limit)}
}

// TooLarge returns the error for a message that was not read to its end.
func TooLarge(limit int) error {
	return fmt.Errorf("message: %w: the limit is %d bytes", safejson.ErrTooLarge, limit)
}

// maxIDMember bounds the length of `"id": VALUE`.
const maxIDMember = 256

// An idFinder picks the top-level id out of a stream that is too long or too broken to parse.
type idFinder struct {
	depth             int
	inString, escaped bool
	member            []byte // the start of the current top-level member
	found             safejson.Value
}

func (f *idFinder) feed(data []byte) {
	for _, c := range data {
		switch {
		case f.escaped:
			f.escaped = false
		case f.inString:
			f.inString, f.escaped = c != '"', c == '\\'
		case c == '"':
			f.inString = true
		case c == '{' || c == '[':
			if f.depth++; f.depth == 1 {
				continue
			}
		case f.depth == 1 && (c == ',' || c == '}'):
			f.endMember()
			continue
		case c == '}' || c == ']':
			f.depth--
		}
		if len(f.member) < maxIDMember {
			f.member = append(f.member, c)
		}
	}
}

func (f *idFinder) endMember() {
	if f.found == nil && bytes.Contains(f.member, []byte(`"id"`)) {
		doc, _ := safejson.Parse("id", fmt.Appendf(nil, "{%s}", f.member), maxIDMember) // A broken member gives no id.
		f.found = usableID(doc.Get("id"))
	}
	f.member = f.member[:0]
}
