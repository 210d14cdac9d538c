package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/pawl/pawl/safeexec"
)

// command is a program to measure. Exit statuses 0 and 1 both count as a finished job.
type command struct {
	dir   string
	argv  []string
	env   []string
	stdin string
}

// cost is what a command took. CPU time includes that of its child processes.
type cost struct {
	cpu, wall time.Duration
	// megabytes is the peak resident memory, or 0 where the system does not say.
	megabytes float64
}

// compare runs the commands in turns, so that they meet the same load, and returns each one's
// median times and highest memory. A first round warms the caches and is not counted.
func compare(rounds int, commands ...command) ([]cost, error) {
	forgetPeak()
	samples := make([][]cost, len(commands))
	for round := range rounds + 1 {
		for i, c := range commands {
			took, err := c.measure()
			if err != nil {
				return nil, err
			}
			if round > 0 {
				samples[i] = append(samples[i], took)
			}
		}
	}
	costs := make([]cost, len(commands))
	for i, all := range samples {
		var cpus, walls []time.Duration
		for _, sample := range all {
			cpus, walls = append(cpus, sample.cpu), append(walls, sample.wall)
			costs[i].megabytes = max(costs[i].megabytes, sample.megabytes)
		}
		costs[i].cpu, costs[i].wall = median(cpus), median(walls)
	}
	return costs, nil
}

// forgetPeak lowers this process's peak memory, from which a child's starts on Linux.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o600) // Other systems have no such file.
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (c command) measure() (cost, error) {
	program := safeexec.Program{Name: c.argv[0], Args: c.argv[1:], Dir: c.dir, Env: append(os.Environ(), c.env...)}
	if c.stdin != "" {
		program.Stdin = strings.NewReader(c.stdin)
	}
	cmd, err := safeexec.Command(context.Background(), program)
	if err != nil {
		return cost{}, err
	}
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	start := time.Now()
	err = cmd.Run()
	wall, state := time.Since(start), cmd.ProcessState
	if state == nil || state.ExitCode() != 0 && state.ExitCode() != 1 {
		return cost{}, fmt.Errorf("%s: %w: %s", strings.Join(c.argv, " "), err, complaints.Bytes())
	}
	return cost{cpu: state.UserTime() + state.SystemTime(), wall: wall, megabytes: peakMegabytes(state)}, nil
}

// output runs a program that prepares a workload.
func output(dir string, argv ...string) (string, error) {
	result, err := safeexec.Run(context.Background(), safeexec.Program{Name: argv[0], Args: argv[1:], Dir: dir, Timeout: -1})
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", strings.Join(argv, " "), err, result.Stderr)
	}
	return strings.TrimSpace(string(result.Stdout)), nil
}

// ratio returns a over b, and the two times for a row's detail.
func ratio(a, b time.Duration) (float64, string) {
	return a.Seconds() / b.Seconds(), fmt.Sprintf("%v against %v", a.Round(100*time.Microsecond), b.Round(100*time.Microsecond))
}
