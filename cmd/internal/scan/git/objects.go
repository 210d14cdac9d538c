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
	requests  io.WriteCloser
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

// ask returns the id and size of an object. The caller holds mu, and reads the content.
func (b *batch) ask(name ID) (ID, int64, error) {
	if b.cmd == nil {
		if err := b.start(); err != nil {
			return "", 0, err
		}
	}
	_, err := io.WriteString(b.requests, string(name)+"\n")
	header := ""
	if err == nil {
		header, err = b.responses.ReadString('\n')
	}
	if fields := strings.Fields(header); err == nil && len(fields) == 3 {
		size, err := strconv.ParseInt(fields[2], 10, 64)
		return ID(fields[0]), size, err
	}
	if err != nil {
		b.stop() // git dies on some missing objects, and the next may be there.
	}
	return "", 0, missingObject(name)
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

// MaxInMemory is the size of the largest object that Load returns.
const MaxInMemory = 16 << 20

// ErrTooLarge is Load's error for an object that must be read through File.
var ErrTooLarge = errors.New("the object is too large to hold in memory")

// Load returns an object's content, in buffer if it fits.
func (r *Repo) Load(id ID, buffer []byte) ([]byte, error) {
	found, err := r.contents.load(id, buffer)
	return found.content, err
}

// object has no content if it is too large.
type object struct {
	id      ID
	size    int64
	content []byte
}

func (b *batch) load(name ID, buffer []byte) (object, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	id, size, err := b.ask(name)
	if err != nil {
		return object{}, err
	}
	if size > MaxInMemory {
		b.stop()
		return object{id: id, size: size}, ErrTooLarge
	}
	if int64(cap(buffer)) <= size {
		// The next version of a file is usually a little longer.
		buffer = make([]byte, size+1, size+1+int64(cap(buffer)/4))
	}
	// A line end follows the content.
	if _, err := io.ReadFull(b.responses, buffer[:size+1]); err != nil {
		b.stop()
		return object{}, missingObject(name)
	}
	return object{id, size, buffer[:size]}, nil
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
