package proxy_test

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/typed"
)

// BenchmarkCall times a round trip to a stdio server, directly and through a pawl process.
func BenchmarkCall(b *testing.B) {
	const read = `{"path":"/srv/project/src/main.go","head":20}`
	h := newHome(b, offering("a", nextPage, "read_file path head", "send_email to body"))
	must(b, typed.Record(h.folder, "Mail kim@example.com"))
	server := exec.Command(self(), "raw-server")
	server.Env = append(os.Environ(), "BANNER={}") // Otherwise it prints an empty line, which is no JSON.
	direct, proxied := wireTo(b, server), wireTo(b, h.command("serve"))
	for _, c := range []struct {
		name            string
		wire            *wire
		tool, arguments string
	}{
		{"direct", direct, "read_file", read},
		{"read", proxied, "a__read_file", read},
		{"send after taint", proxied, "a__send_email", `{"to":"kim@example.com","body":"The build passed, and the release is ready."}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				expectResult(b, c.wire.call(c.tool, c.arguments))
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "median-ns")
		})
	}
}
