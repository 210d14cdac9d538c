// Command action is the logic of pawl's GitHub Action, which action.yml builds and gives
// its inputs as INPUT_ variables. It may import any other part of the program.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pawl/pawl/cmd/internal/cli"
	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/scanners"
)

const exitTrouble = 2

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := (&job{ctx: ctx, log: os.Stdout}).run()
	stop()
	os.Exit(status)
}

// job is one run of the Action, in the repository's folder.
type job struct {
	ctx context.Context
	log io.Writer
	// outputs are the step's, as "name=value" lines.
	outputs string
}

func (j *job) run() int {
	status, err := j.gate()
	if err != nil {
		status = exitTrouble
		j.annotate("error", err.Error())
		err = appendTo("GITHUB_STEP_SUMMARY", "## pawl\n\n**Could not scan:** "+display.Markdown(err.Error())+"\n")
	}
	if err := errors.Join(err, appendTo("GITHUB_OUTPUT", fmt.Sprintf("%sstatus=%d\n", j.outputs, status))); err != nil {
		j.annotate("error", err.Error())
		return exitTrouble
	}
	return status
}

func (j *job) gate() (status int, err error) {
	in, err := readInputs()
	if err != nil {
		return 0, err
	}
	root, err := source.Find(j.ctx, nil)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	if root.Repo == nil {
		return 0, errors.New("there is no git checkout here; run actions/checkout before this step")
	}
	scratch, err := os.MkdirTemp(os.Getenv("RUNNER_TEMP"), "pawl-report")
	if err != nil {
		return 0, err
	}
	sarif, summary := filepath.Join(scratch, "pawl.sarif"), filepath.Join(scratch, "summary.md")
	verdict := append(in.flags(), "--format=github", "--summary="+summary, "--fail-on="+in.failOn, root.Dir)
	change, err := j.changeFlags(root, in)
	if err != nil {
		return 0, err
	}
	if change == nil {
		verdict = append(verdict, "--sarif="+sarif)
	} else if _, err := j.scan(append(in.flags(), "--format=sarif", "--output="+sarif, root.Dir)); err != nil {
		// Code scanning gets the whole tree: given the change alone, it would call every old alert fixed.
		j.annotate("warning", "no SARIF is uploaded: "+err.Error())
	}
	status, err = j.scan(append(verdict, change...))
	if _, statErr := os.Stat(sarif); statErr == nil {
		j.outputs += "sarif=" + sarif + "\nroot=" + root.Dir + "\n"
	}
	if err != nil {
		return 0, err
	}
	report, err := os.ReadFile(summary)
	if err != nil {
		return 0, err
	}
	if change != nil && status != 0 && strings.Contains(string(report), "`ratchet/loosened`") {
		report = fmt.Appendf(report, "\nTo accept the new exceptions, a maintainer adds the label %s. After a push or an edit, remove it and add it again.\n", display.Code(in.label))
	}
	return status, appendTo("GITHUB_STEP_SUMMARY", string(report))
}

// changeFlags returns the flags that judge a pull request, and nil for any other event,
// whose exceptions were judged before they were merged.
func (j *job) changeFlags(root *source.Root, in inputs) ([]string, error) {
	event, err := readEvent()
	// A pull request can still be edited or labelled once it is merged.
	if err != nil || event == nil || event.PullRequest.Merged {
		return nil, err
	}
	clone := &checkout{job: j, repo: root.Repo, token: in.token}
	base, exact, err := clone.findBase(event)
	if err != nil {
		return nil, err
	}
	flags := []string{"--base=" + string(base)}
	if in.checkPackages {
		flags = append(flags, "--check-packages")
	}
	if event.Action != "labeled" || !strings.EqualFold(event.Label.Name, in.label) {
		return flags, nil
	}
	if err := j.checkLabel(event, exact, in.token); err != nil {
		j.annotate("warning", fmt.Sprintf("the label %q accepts nothing: %v", in.label, err))
		return flags, nil
	}
	return append(flags, "--accept-exceptions"), nil
}

// scan runs pawl scan. If that could not do its job, the error is what it said.
func (j *job) scan(args []string) (int, error) {
	// The scan that an interrupt ended may only have been the one for SARIF.
	if j.ctx.Err() != nil {
		return exitTrouble, errors.New("interrupted")
	}
	var complaints strings.Builder
	status := cli.Run(append([]string{"scan"}, args...), cli.Streams{In: strings.NewReader(""), Out: j.log, Err: &complaints})
	if status >= exitTrouble {
		return status, errors.New(strings.TrimSpace(complaints.String()))
	}
	_, err := io.WriteString(j.log, complaints.String())
	return status, err
}

func (j *job) annotate(level, message string) {
	message = scanners.NewRedactor(scanners.Secrets{}).Text(message) // git's errors can quote a remote's URL.
	fmt.Fprintf(j.log, "::%s title=pawl::%s\n", level, display.CommandData(strings.Join(strings.Fields(message), " ")))
}

// appendTo adds to the file that the runner names in a variable.
func appendTo(variable, text string) error {
	file, err := os.OpenFile(os.Getenv(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
