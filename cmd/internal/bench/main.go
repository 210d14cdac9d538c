// Command bench measures pawl beside other tools, as docs/performance.md describes, and exits 1 if a
// ratio misses its target. It runs pawl as a program, and of pawl imports only safeexec.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

// workload is one named comparison.
type workload struct {
	name string
	run  func(*bench) error
}

func workloads() []workload {
	return []workload{
		{"go-src", goSource},
		{"agent-repo", agentRepository},
		{"apps", applications},
		{"gosec", gosec},
		{"zizmor", zizmor},
		{"small-files", smallFiles},
		{"cores", cores},
		{"scaling", scaling},
		{"growth", growth},
		{"shapes", shapes},
		{"staged", staged},
		{"history", history},
		{"lockfile", lockfile},
		{"keystroke", keystroke},
		{"hook", hookCall},
		{"proxy", mcpProxy},
	}
}

// bench is one run of the benchmark.
type bench struct {
	// pawl is the binary under test, and scratch a folder that is deleted afterwards.
	pawl, scratch          string
	rounds                 int
	agentRepo, historyRepo string
	apps                   []string
	table                  *tabwriter.Writer
	missed                 bool
}

func main() {
	b := &bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&b.pawl, "pawl", "", "the `binary` to measure (default: build ./cmd/pawl)")
	flag.IntVar(&b.rounds, "rounds", 5, "how often each long command runs; the median counts")
	flag.StringVar(&b.agentRepo, "agent-repo", "", "a `checkout` heavy in agent files and JS/TS")
	flag.StringVar(&b.historyRepo, "history-repo", "", "a `clone` with several thousand commits")
	flag.Func("app", "the `checkout` of an application; repeat it for each", func(dir string) error {
		b.apps = append(b.apps, dir)
		return nil
	})
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if b.missed {
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(workloads(), func(w workload) bool { return w.name == name }) {
			return fmt.Errorf("there is no workload %q", name)
		}
	}
	if b.scratch, err = os.MkdirTemp("", "pawl-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.pawl == "" {
		b.pawl = filepath.Join(b.scratch, "pawl")
		// A release is linked statically, and so starts sooner.
		if err := os.Setenv("CGO_ENABLED", "0"); err != nil {
			return err
		}
		if _, err := output(".", "go", "build", "-o", b.pawl, "./cmd/pawl"); err != nil {
			return err
		}
	}
	if b.pawl, err = filepath.Abs(b.pawl); err != nil {
		return err
	}
	for _, w := range workloads() {
		if len(names) > 0 && !slices.Contains(names, w.name) {
			continue
		}
		fmt.Printf("%s\n", w.name)
		if failure := errors.Join(w.run(b), b.table.Flush()); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", w.name, failure))
		}
	}
	return err
}

// fewRounds is for the workloads that take longest.
func (b *bench) fewRounds() int { return max(b.rounds/2, 1) }

// show prints a figure that has no target.
func (b *bench) show(what string, value float64, detail string) {
	fmt.Fprintf(b.table, "  %s\t%.3f\t\t%s\n", what, value, detail)
}

// atMost prints a figure beside its ceiling.
func (b *bench) atMost(what string, value, limit float64, detail string) {
	b.judge(what, value, value <= limit, fmt.Sprintf("at most %.3g", limit), detail)
}

// atLeast prints a figure beside its floor.
func (b *bench) atLeast(what string, value, limit float64, detail string) {
	b.judge(what, value, value >= limit, fmt.Sprintf("at least %.3g", limit), detail)
}

func (b *bench) judge(what string, value float64, met bool, target, detail string) {
	if !met {
		b.missed, target = true, target+": MISSED"
	}
	fmt.Fprintf(b.table, "  %s\t%.3f\t%s\t%s\n", what, value, target, detail)
}

// folder makes a new folder in the scratch space.
func (b *bench) folder(name string) (string, error) {
	dir := filepath.Join(b.scratch, name)
	return dir, os.MkdirAll(dir, 0o755)
}
