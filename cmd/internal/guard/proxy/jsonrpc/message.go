// Package jsonrpc reads and writes JSON-RPC 2.0 messages, leaving their payloads as they are.
// It imports only safejson.
package jsonrpc

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A Code classifies an error response.
type Code int

// The codes that JSON-RPC defines, and one of MCP's.
const (
	ParseError       Code = -32700
	InvalidRequest   Code = -32600
	MethodNotFound   Code = -32601
	InvalidParams    Code = -32602
	InternalError    Code = -32603
	ResourceNotFound Code = -32002
)

// ErrNotAMessage is returned for JSON that is no request, notification or response.
var ErrNotAMessage = errors.New("not a JSON-RPC 2.0 message")

// A Message is a request (ID and Method), a notification (Method alone) or a
// response (ID, and Result or Error).
type Message struct {
	ID            safejson.Value
	Method        string
	Params        safejson.Value
	Result, Error safejson.Value
}

// Success returns a response that lacks only its id.
func Success(result safejson.Value) Message { return Message{Result: result} }

// Failure returns an error response that lacks only its id.
func Failure(code Code, format string, args ...any) Message {
	return Message{Error: fmt.Appendf(nil, `{"code":%d,"message":%s}`, code, safejson.Quote(fmt.Sprintf(format, args...)))}
}

// Decode reads one message. Even with an error, the ID is set if there is a usable one.
func Decode(v safejson.Value) (Message, error) {
	var m Message
	var version, id, method safejson.Value
	for key, value := range v.Members() {
		switch key {
		case "jsonrpc":
			version = value
		case "id":
			id = value
		case "method":
			method = value
		case "params":
			m.Params = value
		case "result":
			m.Result = value
		case "error":
			m.Error = value
		}
	}
	m.ID, m.Method = usableID(id), method.Text()
	// Some libraries write null for the members that they do not use.
	if m.Error.Kind() == safejson.Null {
		m.Error = nil
	}
	if m.Error != nil && m.Result.Kind() == safejson.Null {
		m.Result = nil
	}
	if m.Params.Kind() == safejson.Null {
		m.Params = nil
	}
	isCall := m.Method != "" && (id == nil || m.ID != nil)
	isResponse := m.Method == "" && (m.Result != nil && m.Error == nil || m.Result == nil && isErrorObject(m.Error))
	if version.Text() != "2.0" || !isCall && !isResponse {
		return Message{ID: m.ID}, ErrNotAMessage
	}
	return m, nil
}

// isErrorObject is strict, because some clients hang up on an error that they cannot decode.
func isErrorObject(v safejson.Value) bool {
	_, err := strconv.ParseInt(string(v.Get("code")), 10, 64)
	return err == nil && v.Get("message").Kind() == safejson.String
}

func usableID(id safejson.Value) safejson.Value {
	if id.Kind() == safejson.String || id.Kind() == safejson.Number {
		return id
	}
	return nil
}

// Encode returns the message as JSON with no line break in it, and with room to append one.
func (m Message) Encode() safejson.Value {
	out := make([]byte, 0, 64+len(m.ID)+len(m.Method)+len(m.Params)+len(m.Result)+len(m.Error))
	out = append(out, `{"jsonrpc":"2.0"`...)
	add := func(key string, value safejson.Value) {
		if value != nil {
			out = append(append(out, key...), value...)
		}
	}
	add(`,"id":`, m.ID)
	if m.Method != "" {
		add(`,"method":`, safejson.Quote(m.Method))
	} else if m.ID == nil {
		out = append(out, `,"id":null`...)
	}
	add(`,"params":`, m.Params)
	add(`,"result":`, m.Result)
	add(`,"error":`, m.Error)
	// In valid JSON, a raw line break can only be white space.
	for _, lineBreak := range []byte("\r\n") {
		for rest, i := out, bytes.IndexByte(out, lineBreak); i >= 0; i = bytes.IndexByte(rest, lineBreak) {
			rest[i] = ' '
			rest = rest[i:]
		}
	}
	return append(out, '}')
}

// Key returns a map key for an id or a progress token, the same however it is spelled.
func Key(id safejson.Value) string { return string(id.Canonical()) }
