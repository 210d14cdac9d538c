package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	// maxInput is the longest event, in bytes.
	maxInput = 32 << 20
	// maxReading is how long the event may take to arrive.
	maxReading = 3 * time.Second
	// pause is the silence after which a host may have sent all, and left the stream open.
	pause = 20 * time.Millisecond
	// maxMembers is far more than any host's event has.
	maxMembers = 100

	inputLabel = "the event on standard input"
)

// readPayload returns the event. With an error, it returns those members that could be had.
func readPayload(ctx context.Context, in io.Reader) (safejson.Value, error) {
	data, err := readInput(ctx, in)
	if err == nil {
		var payload safejson.Value
		if payload, err = parsePayload(data); err == nil {
			return payload, nil
		}
	}
	return salvage(data), err
}

func parsePayload(data []byte) (safejson.Value, error) {
	doc, err := safejson.Parse(inputLabel, withoutBOM(data), maxInput)
	if err == nil && doc.Kind() != safejson.Object {
		return nil, errors.New(inputLabel + " is not a JSON object")
	}
	return doc.Value, err
}

// withoutBOM drops the mark that PowerShell puts at the start of a pipe.
func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// readInput reads to the end of the stream or of the event. It drains what is past the limit,
// since a host that cannot finish writing reports a broken hook.
func readInput(ctx context.Context, in io.Reader) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, maxReading)
	defer cancel()
	chunks := make(chan []byte, 2)
	go readChunks(ctx, in, chunks)
	var data []byte
	silence := time.NewTimer(pause)
	defer silence.Stop()
	for {
		select {
		case chunk, more := <-chunks:
			switch {
			case !more:
				return data, nil
			case data == nil:
				data = chunk
			case len(data) <= maxInput:
				data = append(data, chunk...)
			}
			silence.Reset(pause)
		case <-silence.C:
			if bytes.HasSuffix(bytes.TrimSpace(data), []byte("}")) && json.Valid(withoutBOM(data)) {
				return data, nil
			}
		case <-ctx.Done():
			return data, fmt.Errorf("%s did not end within %v", inputLabel, maxReading)
		}
	}
}

// readChunks stops at any error: what is then missing shows as malformed JSON.
func readChunks(ctx context.Context, in io.Reader, chunks chan<- []byte) {
	var buffer []byte
	for {
		if len(buffer) == 0 {
			buffer = make([]byte, 64<<10)
		}
		n, err := in.Read(buffer)
		if n > 0 {
			select {
			case chunks <- buffer[:n:n]:
			case <-ctx.Done():
				return
			}
		}
		if buffer = buffer[n:]; err != nil {
			close(chunks)
			return
		}
	}
}

// salvage returns the members that precede the fault in a damaged event, read as leniently as
// a host would. So a result cannot escape its scan by nesting deeply or by repeating a key.
// A member whose value is cut short is null.
func salvage(data []byte) safejson.Value {
	decoder := json.NewDecoder(bytes.NewReader(withoutBOM(data)))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil
	}
	var payload safejson.Value
	for range maxMembers {
		token, _ := decoder.Token()
		key, ok := token.(string)
		if !ok {
			break
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return payload.With(key, safejson.Value("null"))
		}
		payload = payload.With(key, bytes.ToValidUTF8(value, []byte("\ufffd")))
	}
	return payload
}
