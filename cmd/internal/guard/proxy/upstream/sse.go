package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
)

// A stream is the state of server-sent events that outlives one connection.
type stream struct {
	lastEventID string
	retry       time.Duration
}

// events yields the data of each message event, until the connection ends or an event is too large.
func (s *stream) events(body io.Reader, limit int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		lines := bufio.NewScanner(body)
		lines.Buffer(nil, limit+len("data: \r\n"))
		lines.Split(new(lineSplitter).split)
		var data []byte
		kind, id := "", s.lastEventID
		for len(data) <= limit+len("\n") && lines.Scan() {
			field, value, _ := bytes.Cut(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")), []byte(":"))
			value = bytes.TrimPrefix(value, []byte(" "))
			switch string(field) {
			case "data":
				data = append(append(data, value...), '\n')
			case "event":
				kind = string(value)
			case "id":
				id = string(value)
			case "retry":
				if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
					s.retry = time.Duration(ms) * time.Millisecond
				}
			}
			if len(lines.Bytes()) > 0 {
				continue
			}
			s.lastEventID = id
			if data = bytes.TrimSpace(data); len(data) > 0 && (kind == "" || kind == "message") && !yield(data, nil) {
				return
			}
			data, kind = nil, ""
		}
		if len(data) > limit+len("\n") || errors.Is(lines.Err(), bufio.ErrTooLong) {
			yield(nil, jsonrpc.TooLarge(limit))
		}
	}
}

// A lineSplitter ends a line at CR, LF or CRLF, without waiting to see what follows a CR.
type lineSplitter struct {
	afterCR  bool
	searched int // so that a long line is not searched again after each read
}

func (l *lineSplitter) split(data []byte, _ bool) (advance int, line []byte, err error) {
	start := 0
	if l.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	from := max(start, l.searched)
	i := bytes.IndexAny(data[from:], "\r\n")
	if i < 0 {
		l.searched = len(data)
		return 0, nil, nil
	}
	end := from + i
	l.afterCR, l.searched = data[end] == '\r', 0
	return end + 1, data[start:end], nil
}
