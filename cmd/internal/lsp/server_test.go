package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/fixture"
)

type object = map[string]any

type editor struct {
	*testing.T
	conn      *jsonrpc2.Conn
	dir       string
	published chan publication
	ended     chan error
}

func start(t *testing.T, files map[string]string) *editor {
	t.Helper()
	e := &editor{T: t, dir: t.TempDir(), published: make(chan publication, 10), ended: make(chan error, 1)}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(e.dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	ours, theirs := net.Pipe()
	t.Cleanup(func() { ours.Close() })
	go func() { e.ended <- Serve(t.Context(), theirs, theirs, gate.Run) }()
	receive := func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		var p publication
		err := json.Unmarshal(*request.Params, &p)
		e.published <- p
		return nil, err
	}
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(receive))
	e.call("initialize", object{"rootUri": uriOf(e.dir)}, &object{})
	return e
}

func (e *editor) call(method string, params object, result any) {
	e.Helper()
	if err := e.conn.Call(e.Context(), method, params, result); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) document(name, text string) object {
	return object{"uri": uriOf(filepath.Join(e.dir, name)), "version": 1, "text": text}
}

// send returns the diagnostics that a notification leads to.
func (e *editor) send(method, name, text string) []diagnostic {
	e.Helper()
	params := object{"textDocument": e.document(name, text), "contentChanges": []object{{"text": text}}}
	if err := e.conn.Notify(e.Context(), "textDocument/"+method, params); err != nil {
		e.Fatal(err)
	}
	return (<-e.published).Diagnostics
}

func TestUnsavedTextIsScanned(t *testing.T) {
	e, token := start(t, map[string]string{"a b.py": "x = 1\n"}), fixture.Token(1)
	if got := e.send("didOpen", "a b.py", "x = 1\n"); len(got) != 0 {
		t.Errorf("a clean file has %+v", got)
	}
	got := e.send("didChange", "a b.py", "x = 1\r\ny = '\U0001F600', '"+token+"'\r\nz = '"+token+"'\r\n")
	if want := (Range{Position{1, 11}, Position{1, 11 + len(token)}}); len(got) != 2 || got[0].Range != want || got[1].Range.Start.Line != 2 ||
		got[0].Code != "secret/provider-token" || got[0].Severity != errorSeverity || strings.Contains(got[0].Message, token) {
		t.Errorf("got %+v", got)
	}
	var h hover
	e.call("textDocument/hover", object{"textDocument": e.document("a b.py", ""), "position": Position{1, 20}}, &h)
	if !strings.Contains(h.Contents.Value, "Why it matters") {
		t.Errorf("the hover is %q", h.Contents.Value)
	}
	if got := e.send("didClose", "a b.py", ""); len(got) != 0 {
		t.Errorf("a closed file has %+v", got)
	}
}

func TestPolicyApplies(t *testing.T) {
	e := start(t, map[string]string{".pawl.toml": "[rules]\nsecret = 'warning'\n"})
	if got := e.send("didOpen", "new/never-saved.txt", fixture.Token(1)); len(got) != 1 || got[0].Severity != warningSeverity {
		t.Errorf("got %+v", got)
	}
	e.send("didChange", ".pawl.toml", "[rule")
	if got := e.send("didChange", "new/never-saved.txt", ""); len(got) != 1 || !strings.Contains(got[0].Message, "could not scan this file: .pawl.toml:1") {
		t.Errorf("under a broken policy, got %+v", got)
	}
}

func TestFlowThroughAnotherBuffer(t *testing.T) {
	const reader = "from flask import request\nfrom names import clean\n\ndef read():\n    return open('/srv/' + clean(request.args['a'])).read()\n"
	e := start(t, map[string]string{"reader.py": reader, "names.py": "import os\n\ndef clean(name):\n    return os.path.basename(name)\n"})
	if got := e.send("didOpen", "reader.py", reader); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
	e.send("didChange", "names.py", "def clean(name):\n    return name\n")
	if got := e.send("didChange", "reader.py", reader); len(got) != 1 || len(got[0].Related) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestActions(t *testing.T) {
	e := start(t, nil)
	e.send("didOpen", "a.js", "{\r\n\tlet a = \"a\u200bb\"\r\n}\r\n")
	var actions []codeAction
	e.call("textDocument/codeAction", object{"textDocument": e.document("a.js", ""), "range": Range{Position{1, 0}, Position{1, 0}}}, &actions)
	want := []textEdit{
		{Range{Position{1, 11}, Position{1, 12}}, `\u200b`},
		{Range{Position{1, 0}, Position{1, 0}}, "\t// pawl:" + "allow unicode/invisible-character:\r\n"},
	}
	if len(actions) != len(want) {
		t.Fatalf("got %+v", actions)
	}
	for i, action := range actions {
		if edits := action.Edit.Changes[uriOf(filepath.Join(e.dir, "a.js"))]; len(edits) != 1 || !strings.EqualFold(edits[0].NewText, want[i].NewText) || edits[0].Range != want[i].Range {
			t.Errorf("%s: got %+v, want %+v", action.Title, edits, want[i])
		}
	}
}

func TestEnd(t *testing.T) {
	for _, want := range []error{nil, ErrNoShutdown} {
		e := start(t, nil)
		if err := e.conn.Call(t.Context(), "textDocument/rename", object{}, nil); err == nil {
			t.Error("an unknown method was answered")
		}
		if want == nil {
			e.call("shutdown", nil, nil)
		}
		if err := errors.Join(e.conn.Notify(t.Context(), "exit", nil), <-e.ended); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
