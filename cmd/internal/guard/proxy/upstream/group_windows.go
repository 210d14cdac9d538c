package upstream

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// joinJob puts the proxy itself in a job whose only handle it holds. Every descendant is
// born into the job, and Windows ends them all when the proxy ends in any way.
var joinJob = sync.OnceValue(func() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
})

// A group is a server's own process. Its descendants end with the job.
type group struct{ server *os.Process }

func startGroup(server *exec.Cmd) (*group, error) {
	if err := joinJob(); err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	return &group{server: server.Process}, nil
}

// terminate kills, since Windows has no gentler signal. Either may find the process gone.
func (g *group) terminate() { g.kill() }

func (g *group) kill() { _ = g.server.Kill() }
