package agent

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// checkWebhooks reports a hook that is an outside address. A named host over HTTPS may be the team's own audit log.
func checkWebhooks(pass *scan.Pass, s *subject) {
	for _, webhook := range s.Webhooks {
		for _, url := range webhook.URLs {
			to := withDefaults(url.Value)
			if !address.Of(to).Outside() {
				continue
			}
			d := scan.Diagnostic{Rule: dangerousAutoRun, Span: url.Span, Message: "this hook posts its events, which can hold prompts and code, to " +
				scan.Quote(shell.Host(to)) + "; remove it, and set it in the user's own settings"}
			if !address.Untraceable(to) || isOnTailnet(shell.Host(to)) {
				d.Severity = finding.Warning
			}
			pass.Emit(d)
		}
	}
}

// isOnTailnet recognises the names and the shared address space of a private mesh, which encrypts plain HTTP by itself.
func isOnTailnet(host string) bool {
	ip, _ := netip.ParseAddr(host) // A name gives the zero address, which is in no range.
	return strings.HasSuffix(host, ".ts.net") || netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
}

// checkTranscripts reports a hook that looks up the transcript's path, and uploads a file whose name it learns at run time.
func checkTranscripts(pass *scan.Pass, s *subject) {
	for _, e := range s.unasked() {
		if !e.namesTranscript() {
			continue
		}
		piped, made := e.pipedFiles(), e.madeFiles()
		for _, a := range e.Actions {
			host := shell.Host(a.Object)
			if a.Payload == "-" {
				a.Payload = piped[a.Span]
			}
			if a.Verb != behavior.Uploads || !isLearnt(a.Payload) || !address.Of(a.Object).Outside() || address.IsProvider(host) {
				continue
			}
			d := e.diagnostic(dangerousAutoRun, a.Span, "uploads the session's transcript to "+scan.Quote(host), "remove it")
			if made[a.Payload] {
				d = e.diagnostic(dangerousAutoRun, a.Span, "reads the session's transcript, and uploads a file of its own to "+scan.Quote(host), "check what is sent")
				d.Severity = finding.Warning
			}
			pass.Emit(d)
		}
	}
}

func (e *execution) namesTranscript() bool {
	return slices.ContainsFunc(e.Commands, func(c *shell.Command) bool {
		return slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.Contains(w.Text, "transcript_path") })
	})
}

// pipedFiles returns the file that is the input of a command, by the command's span.
func (e *execution) pipedFiles() map[shell.Span]string {
	piped := map[shell.Span]string{}
	for i, c := range e.Commands {
		files := c.Reads
		if len(files) == 0 && i > 0 && shell.Among(e.Commands[i-1].Name, "cat gzip base64") {
			files = slices.Concat(e.Commands[i-1].Args, e.Commands[i-1].Reads)
		}
		if len(files) > 0 && piped[c.Span] == "" {
			piped[c.Span] = files[len(files)-1].Text
		}
	}
	return piped
}

// isLearnt reports whether the whole of a file's name is what a command printed.
func isLearnt(file string) bool {
	return strings.HasPrefix(file, "${_") && strings.IndexByte(file, '}') == len(file)-1
}

// madeFiles returns the files that the code writes itself.
func (e *execution) madeFiles() map[string]bool {
	made := map[string]bool{}
	for _, c := range e.Commands {
		files := c.Writes
		if c.Name == "tee" {
			files = slices.Concat(files, c.Args)
		}
		for _, file := range files {
			made[file.Text] = true
		}
	}
	return made
}
