package upstream

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
	"github.com/pawl/pawl/safeexec"
)

// grace is how long a server gets to exit after its input closes, and again after SIGTERM.
const grace = time.Second

// A process is the stdio transport.
type process struct {
	client *Client
	cmd    *exec.Cmd
	group  *group

	stdin, stdout, stderr *os.File // our ends
	// outbox feeds one writer, so that a caller can give up on a server that does not read.
	outbox chan []byte

	exited, outputEnded, logEnded chan struct{}
	stopOnce                      sync.Once
}

func startProcess(client *Client, endpoint Endpoint) (*process, error) {
	env := os.Environ()
	for name, value := range endpoint.Env {
		env = append(env, name+"="+value)
	}
	cmd, err := safeexec.Command(context.Background(), safeexec.Program{Name: endpoint.Command, Args: endpoint.Args, Dir: endpoint.Dir, Env: env})
	if err != nil {
		return nil, err
	}
	// With pipes of its own making, exec would close our ends at the exit, before the last output is read.
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childErr
	p := &process{
		client: client, cmd: cmd, stdin: stdin, stdout: stdout, stderr: stderr, outbox: make(chan []byte),
		exited: make(chan struct{}), outputEnded: make(chan struct{}), logEnded: make(chan struct{}),
	}
	if err = errors.Join(errIn, errOut, errErr); err == nil {
		p.group, err = startGroup(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// watch starts the goroutines that serve the process until it ends.
func (p *process) watch() {
	go p.writeInput()
	go p.readOutput()
	go p.readLog()
	go func() {
		_ = p.cmd.Wait() // The exit status is read from ProcessState.
		close(p.exited)
		await(p.outputEnded) // A child of the server may hold the pipe open.
		p.fail("it stopped (" + p.cmd.ProcessState.String() + ")")
	}()
}

// await waits for an event, but no longer than the grace.
func await(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-time.After(grace):
		return false
	}
}

func (p *process) fail(text string) {
	if p.client.end(&Fault{text: text}) {
		p.client.options.Log(text)
	}
	p.close()
}

func (p *process) send(ctx context.Context, message jsonrpc.Message, answered <-chan struct{}) error {
	select {
	case p.outbox <- append(message.Encode(), '\n'):
	case <-answered:
	case <-p.exited: // The call fails with the exit status.
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
}

func (p *process) establish(ctx context.Context, _ string) error {
	return p.send(ctx, initialized(), nil)
}

func (p *process) writeInput() {
	for {
		select {
		case <-p.exited:
			return
		case line := <-p.outbox:
			if _, err := p.stdin.Write(line); err != nil && !await(p.exited) {
				p.fail("it closed its input")
			}
		}
	}
}

func (p *process) readOutput() {
	reader := jsonrpc.NewReader(p.stdout, p.client.options.MaxMessage)
	for {
		doc, err := reader.Read()
		if bad, ok := errors.AsType[*jsonrpc.BadLine](err); ok {
			p.client.reject(bad.ID, unreadable(bad))
		} else if err != nil {
			break
		} else if id, err := p.client.receive(doc.Value); err != nil {
			p.client.reject(id, err)
		}
	}
	close(p.outputEnded)
	if !await(p.exited) {
		p.fail("it closed its output")
	}
}

// readLog relays the server's standard error, with long lines in pieces.
func (p *process) readLog() {
	defer close(p.logEnded)
	reader := bufio.NewReader(p.stderr)
	for {
		line, _, err := reader.ReadLine()
		if err != nil {
			return
		}
		p.client.options.Log(string(line))
	}
}

func (p *process) close() {
	p.stopOnce.Do(func() {
		p.stdin.Close()
		if !await(p.exited) {
			p.group.terminate()
			await(p.exited)
		}
		p.group.kill()
		_ = p.cmd.Process.Kill() // It may have left the group, or exited already.
		await(p.logEnded)
		closeAll(p.stdout, p.stderr)
	})
}
