//go:build unix

package upstream

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// watchdogScript waits for the end of its input, which comes when the proxy ends in any
// way, and then ends its own process group. Nothing in the proxy could do that after
// SIGKILL, and Linux's parent-death signal would miss the server that npx starts.
const watchdogScript = `trap '' HUP INT TERM; read -r line; kill -TERM 0; sleep 1; kill -KILL 0`

// A group is a process group that holds a server and its descendants, led by a watchdog.
// The group's id cannot be reused before the watchdog is reaped, so signals never go astray.
type group struct {
	watchdog *exec.Cmd
	lifeline io.Closer
}

func startGroup(server *exec.Cmd) (*group, error) {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting its watchdog: %w", err)
	}
	g := &group{watchdog: watchdog, lifeline: lifeline}
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	if err := server.Start(); err != nil {
		g.kill()
		return nil, err
	}
	return g, nil
}

// terminate asks the group to end, and kill makes sure of it. Either may find it gone.
func (g *group) terminate() { _ = syscall.Kill(-g.watchdog.Process.Pid, syscall.SIGTERM) }

func (g *group) kill() {
	_ = syscall.Kill(-g.watchdog.Process.Pid, syscall.SIGKILL)
	g.lifeline.Close()
	_ = g.watchdog.Wait() // It was killed, which is an error to Wait.
}
