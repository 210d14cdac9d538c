package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// ID is an object's full name in hex. The zero value is no object.
type ID string

// batch is a git cat-file process, started on first use.
type batch struct {
	repo *Repo
	mode string

	mu        sync.Mutex
	cmd       *exec.Cmd
	requests  io.WriteCloser
	responses *bufio.Reader
}

func (b *batch) start() error {
	cmd, err := b.repo.command("cat-file", b.mode)
	if err != nil {
		return err
	}
	requests, inErr := cmd.StdinPipe()
	responses, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.requests, b.responses = cmd, requests, bufio.NewReader(responses)
	return nil
}

// ask returns an object's size. The caller holds mu, and reads the content if there is any.
func (b *batch) ask(id ID) (int64, error) {
	if b.cmd == nil {
		if err := b.start(); err != nil {
			return 0, err
		}
	}
	_, err := io.WriteString(b.requests, string(id)+"\n")
	header := ""
	if err == nil {
		header, err = b.responses.ReadString('\n')
	}
	if fields := strings.Fields(header); err == nil && len(fields) == 3 {
		return strconv.ParseInt(fields[2], 10, 64)
	}
	if err != nil {
		b.stop() // git dies on some missing objects, and the next may be there.
	}
	return 0, missingObject(id)
}

func missingObject(id ID) error {
	return fmt.Errorf("git cannot read object %.12s: the clone is damaged or partial (git fetch --refetch --no-filter fills one in)", id)
}

func (b *batch) stop() {
	if b.cmd != nil {
		b.requests.Close()
		_ = b.cmd.Process.Kill() // It may have ended already.
		_ = b.cmd.Wait()         // Its status says nothing that a read has not said.
		b.cmd = nil
	}
}

func (b *batch) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}

// Size returns the size of an object.
func (r *Repo) Size(id ID) (int64, error) {
	r.sizing.mu.Lock()
	defer r.sizing.mu.Unlock()
	return r.sizing.ask(id)
}

// MaxInMemory is the size of the largest object that Load returns.
const MaxInMemory = 16 << 20

// ErrTooLarge is Load's error for an object that must be streamed with Read.
var ErrTooLarge = errors.New("the object is too large to hold in memory")

// Load returns an object's content, in buffer if it fits.
func (r *Repo) Load(id ID, buffer []byte) ([]byte, error) {
	b := &r.contents
	b.mu.Lock()
	defer b.mu.Unlock()
	size, err := b.ask(id)
	if err != nil {
		return nil, err
	}
	if size > MaxInMemory {
		b.stop()
		return nil, ErrTooLarge
	}
	if int64(cap(buffer)) <= size {
		buffer = make([]byte, size+1)
	}
	// A line end follows the content.
	if _, err := io.ReadFull(b.responses, buffer[:size+1]); err != nil {
		b.stop()
		return nil, missingObject(id)
	}
	return buffer[:size], nil
}

// Read returns a blob's content, at any size.
func (r *Repo) Read(id ID) (io.ReadCloser, error) {
	content, err := r.Load(id, nil)
	if !errors.Is(err, ErrTooLarge) {
		return io.NopCloser(bytes.NewReader(content)), err
	}
	cmd, err := r.command("cat-file", "blob", string(id))
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return &stream{out, id, sync.OnceValue(cmd.Wait)}, nil
}

// stream is a blob that a process of its own writes.
type stream struct {
	pipe io.ReadCloser
	id   ID
	wait func() error
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.pipe.Read(p)
	if errors.Is(err, io.EOF) && s.wait() != nil {
		err = missingObject(s.id)
	}
	return n, err
}

func (s *stream) Close() error {
	s.pipe.Close()
	_ = s.wait() // Closing early breaks git's pipe, which is no fault.
	return nil
}
