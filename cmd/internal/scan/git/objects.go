package git

import (
	"bufio"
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

// pipeSize is what a pipe holds, so that one read takes all that git has written.
const pipeSize = 64 << 10

// batch is a git cat-file process, started on first use.
type batch struct {
	repo *Repo

	mu        sync.Mutex
	cmd       *exec.Cmd
	requests  io.Writer
	responses *bufio.Reader
}

func (b *batch) start() error {
	cmd, err := b.repo.command("cat-file", "--batch")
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
	b.cmd, b.requests, b.responses = cmd, requests, bufio.NewReaderSize(responses, pipeSize)
	return nil
}

// header reads git's answer to the request for an object, up to its content.
func (b *batch) header(name ID) (object, error) {
	header, err := b.responses.ReadString('\n')
	if fields := strings.Fields(header); err == nil && len(fields) == 3 {
		size, err := strconv.ParseUint(fields[2], 10, 62)
		return object{id: ID(fields[0]), size: int64(size)}, err
	}
	if err != nil {
		b.stop() // git dies on some missing objects, and the next may be there.
	}
	return object{}, missingObject(name)
}

func (b *batch) content(of object, buffer []byte) ([]byte, error) {
	if int64(cap(buffer)) <= of.size {
		// The next version of a file is usually a little longer.
		buffer = make([]byte, of.size+1, of.size+1+int64(cap(buffer)/4))
	}
	// A line end follows the content.
	if _, err := io.ReadFull(b.responses, buffer[:of.size+1]); err != nil {
		b.stop()
		return nil, missingObject(of.id)
	}
	return buffer[:of.size], nil
}

func missingObject(id ID) error {
	return fmt.Errorf("git cannot read object %.12s: the clone is damaged or partial (git fetch --refetch --no-filter fills one in)", id)
}

func (b *batch) stop() {
	if b.cmd != nil {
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

// MaxInMemory is the size of the largest object that is held whole.
const MaxInMemory = 16 << 20

// ErrTooLarge is the error for an object that must be read through File.
var ErrTooLarge = errors.New("the object is too large to hold in memory")

// object has no content if it is too large.
type object struct {
	id      ID
	size    int64
	content []byte
}

func (b *batch) load(name ID) (object, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd == nil {
		if err := b.start(); err != nil {
			return object{}, err
		}
	}
	_, _ = io.WriteString(b.requests, string(name)+"\n") // If git has died, there is no header either.
	found, err := b.header(name)
	if err != nil {
		return object{}, err
	}
	if found.size > MaxInMemory {
		b.stop()
		return found, ErrTooLarge
	}
	if found.content, err = b.content(found, nil); err != nil {
		return object{}, err
	}
	return found, nil
}

func (r *Repo) stream(id ID) (io.ReadCloser, error) {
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
