package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	editedLines = 2000
	keystrokes  = 51
)

// keystroke times the answer to an edit of 2,000 lines of net/http, in a repository of that package.
func keystroke(b *bench) error {
	goRoot, errRoot := output(".", "go", "env", "GOROOT")
	project, errProject := b.folder("editor")
	err := errors.Join(errRoot, errProject, os.CopyFS(project, os.DirFS(filepath.Join(goRoot, "src", "net", "http"))))
	_, errInit := output(project, "git", "init", "--quiet")
	_, errAdd := output(project, "git", "add", ".")
	source, errRead := os.ReadFile(filepath.Join(project, "server.go"))
	if err = errors.Join(err, errInit, errAdd, errRead); err != nil {
		return err
	}
	head := strings.Join(strings.SplitAfter(string(source), "\n")[:editedLines], "")
	text := string(source[:len(head)+strings.Index(string(source[len(head):]), "\n}\n")+len("\n}\n")])

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	server := exec.CommandContext(ctx, b.pawl, "lsp")
	in, errIn := server.StdinPipe()
	out, errOut := server.StdoutPipe()
	if err := errors.Join(errIn, errOut, server.Start()); err != nil {
		return err
	}
	answered := make(chan struct{}, 1)
	conn := jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}, jsonrpc2.VSCodeObjectCodec{}), signaller(answered))
	times := make([]time.Duration, keystrokes)
	for i := range times {
		var edit struct {
			TextDocument struct {
				URI string `json:"uri"`
			} `json:"textDocument"`
			ContentChanges [1]struct {
				Text string `json:"text"`
			} `json:"contentChanges"`
		}
		edit.TextDocument.URI = "file://" + filepath.ToSlash(project) + "/server.go"
		edit.ContentChanges[0].Text = text + "// " + strings.Repeat("a", i)
		start := time.Now()
		if err := conn.Notify(ctx, "textDocument/didChange", edit); err != nil {
			return err
		}
		select {
		case <-answered:
			times[i] = time.Since(start)
		case <-conn.DisconnectNotify():
			return errors.New("the language server stopped")
		}
	}
	taken := median(times)
	b.atMost("milliseconds to answer a keystroke", taken.Seconds()*1000, 30, fmt.Sprintf("median of %d", keystrokes))
	return errors.Join(conn.Call(ctx, "shutdown", nil, nil), conn.Close(), server.Wait())
}

type signaller chan struct{}

func (s signaller) Handle(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) { s <- struct{}{} }
