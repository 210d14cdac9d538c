package jsonrpc

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func TestReaderSkipsBadLinesAndFindsTheirIDs(t *testing.T) {
	long := strings.Repeat(`\"id\":1,}`, 30_000)
	input := "\ufeff{}\r\n\n" +
		`{"result":{"id":2,"text":"` + long + `"}, "id" : "last"}` + "\n" +
		`{"id":7,"a":1,"a":2}` + "\nstarting up\n" +
		`{"id":8,"text":"` + long[:200] + "\"}\n[1]"
	var got []string
	reader := NewReader(strings.NewReader(input), 100)
	for {
		doc, err := reader.Read()
		if bad, ok := errors.AsType[*BadLine](err); ok {
			got = append(got, string(bad.ID)+" "+bad.Error())
			continue
		}
		if errors.Is(err, io.EOF) {
			break
		}
		got = append(got, string(doc.Value))
	}
	want := []string{
		"{}",
		`"last" message: too large: the limit is 100 bytes`,
		"7 message: duplicate key at byte 14",
		" message: not valid JSON at byte 0",
		"8 message: too large: the limit is 100 bytes",
		"[1]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDecodeThenEncode(t *testing.T) {
	for text, want := range map[string]string{
		`{"method":"a","id":9007199254740993,"jsonrpc":"2.0"}`:                      `{"jsonrpc":"2.0","id":9007199254740993,"method":"a"}`,
		`{"jsonrpc":"2.0","method":"a","params":null,"Method":"b"}`:                 `{"jsonrpc":"2.0","method":"a"}`,
		"{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":[\r\n\n1]}":                       `{"jsonrpc":"2.0","id":1,"result":[   1]}`,
		`{"jsonrpc":"2.0","id":null,"result":null,"error":{"code":1,"message":""}}`: `{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":""}}`,
		`{"jsonrpc":"2.0","id":1,"result":{},"error":{}}`:                           "",
		`{"jsonrpc":"2.0","id":null,"method":"a"}`:                                  "",
		`{"jsonrpc":"2.0","id":1}`:                                                  "",
		`{"id":1,"method":"a"}`:                                                     "",
		`{"jsonrpc":"2.0","id":1,"error":"text"}`:                                   "",
		`"text"`: "",
	} {
		m, err := Decode(safejson.Value(text))
		if (err != nil) != (want == "") || err == nil && string(m.Encode()) != want {
			t.Errorf("%s: got %s, %v", text, m.Encode(), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","params":{"id":"\\"},"id":"a,}","method":"m"}` + "\n{"))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := NewReader(bytes.NewReader(data), 200)
		for doc, err := reader.Read(); !errors.Is(err, io.EOF); doc, err = reader.Read() {
			m, err := Decode(doc.Value)
			if err != nil {
				continue
			}
			line := m.Encode()
			var finder idFinder
			finder.feed(line)
			if _, err := safejson.Parse("line", line, len(line)); err != nil || !bytes.Equal(finder.found, m.ID) {
				t.Fatalf("%s: %v, found the id %s", line, err, finder.found)
			}
		}
	})
}
