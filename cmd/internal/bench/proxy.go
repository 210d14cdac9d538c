package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pawl/pawl/safeexec"
)

const (
	filesystemServer = "mcp-server-filesystem"

	// The first calls warm up both the server's compiler and the proxy's heap.
	warmUpCalls, timedCalls                   = 1_000, 3_000
	settlingCalls, memoryCalls, callsInFlight = 5_000, 100_000, 20

	fileLine = "A line of an ordinary file, which an agent reads.\n"
)

// mcpProxy reads a 4 kB file from the real filesystem server, directly and through the proxy.
// The server is untrusted, so each call adds taint and two ledger entries.
func mcpProxy(b *bench) error {
	files, errFiles := b.folder("proxy-files")
	state, errState := b.folder("proxy-state")
	file := filepath.Join(files, "notes.txt")
	config := fmt.Sprintf("[[upstream]]\nname = \"fs\"\ncommand = %q\nargs = [%q]\n", filesystemServer, files)
	if err := errors.Join(errFiles, errState,
		os.WriteFile(file, []byte(strings.Repeat(fileLine, 80)), 0o644),
		os.WriteFile(filepath.Join(state, "proxy.toml"), []byte(config), 0o600),
	); err != nil {
		return err
	}
	direct, err := startReader(safeexec.Program{Name: filesystemServer, Args: []string{files}}, "read_text_file", file)
	if err != nil {
		return err
	}
	defer direct.stop()
	pawl := safeexec.Program{Name: b.pawl, Args: []string{"proxy", "serve"}, Env: append(os.Environ(), "PAWL_HOME="+state)}
	proxied, err := startReader(pawl, "fs__read_text_file", file)
	if err != nil {
		return err
	}
	defer proxied.stop()
	if err := b.proxyLatency(direct, proxied); err != nil {
		return err
	}
	if err := b.table.Flush(); err != nil {
		return err
	}
	return b.proxyMemory(proxied)
}

// proxyLatency alternates the two sides call by call, so that they meet the same load.
func (b *bench) proxyLatency(direct, proxied *fileReader) error {
	var samples [2][]time.Duration
	for range warmUpCalls + timedCalls {
		for side, reader := range []*fileReader{direct, proxied} {
			start := time.Now()
			if err := reader.read(1); err != nil {
				return err
			}
			samples[side] = append(samples[side], time.Since(start))
		}
	}
	without, with := median(samples[0][warmUpCalls:]).Seconds()*1000, median(samples[1][warmUpCalls:]).Seconds()*1000
	b.atMost("ms added to the median call", with-without, max(0.3, without/4), fmt.Sprintf("%.3f ms against %.3f ms", with, without))
	return nil
}

// proxyMemory keeps several calls in flight, so that it ends in good time on a busy machine.
func (b *bench) proxyMemory(proxied *fileReader) error {
	var megabytes [2]float64
	for i, calls := range []int{settlingCalls, memoryCalls} {
		var err error
		for done := 0; done < calls && err == nil; done += callsInFlight {
			err = proxied.read(callsInFlight)
		}
		if err == nil {
			megabytes[i], err = residentMegabytes(proxied.cmd.Process.Pid)
		}
		if err != nil {
			return err
		}
	}
	before, after := megabytes[0], megabytes[1]
	b.atMost("memory after 100,000 more calls / before", after/before, 1.15, fmt.Sprintf("%.1f MB against %.1f MB", after, before))
	return nil
}

func residentMegabytes(pid int) (float64, error) {
	text, err := output(".", "ps", "-o", "rss=", "-p", strconv.Itoa(pid))
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseFloat(text, 64)
	return kibibytes * 1024 / 1e6, err
}

// A fileReader is an MCP client that does as little as it can, so as not to dilute the ratio.
type fileReader struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	params string
	lastID int
}

func startReader(server safeexec.Program, tool, file string) (*fileReader, error) {
	cmd, err := safeexec.Command(context.Background(), server)
	if err != nil {
		return nil, err
	}
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return nil, err
	}
	r := &fileReader{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 64<<10), params: fmt.Sprintf(`{"name":%q,"arguments":{"path":%q}}`, tool, file)}
	err = r.ask(1, "initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`, "serverInfo")
	if err == nil {
		_, err = fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	if err != nil {
		r.stop()
		return nil, err
	}
	return r, nil
}

func (r *fileReader) read(times int) error {
	return r.ask(times, "tools/call", r.params, strings.TrimSpace(fileLine))
}

// ask sends a request several times at once, and checks that each response holds want.
func (r *fileReader) ask(times int, method, params, want string) error {
	var requests []byte
	for range times {
		r.lastID++
		requests = fmt.Appendf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", r.lastID, method, params)
	}
	_, err := r.in.Write(requests)
	for ; times > 0 && err == nil; times-- {
		var line []byte
		if line, err = r.out.ReadSlice('\n'); err == nil && !bytes.Contains(line, []byte(want)) {
			err = fmt.Errorf("%s answered %.300s", r.cmd.Path, line)
		}
	}
	return err
}

func (r *fileReader) stop() {
	r.in.Close()
	_ = r.cmd.Wait() // Every answer has been checked.
}
