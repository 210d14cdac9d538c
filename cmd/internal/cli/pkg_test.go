package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// inPackageProject moves to an empty folder, and points every ecosystem at one loopback server.
// That has acme-text, which is 400 days old, and acme-fresh, which is 3.
func inPackageProject(t *testing.T) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		days, ok := map[string]time.Duration{"acme-text": 400, "acme-fresh": 3}[path.Base(r.URL.Path)]
		switch {
		case !ok:
			http.NotFound(w, r)
		case strings.HasPrefix(r.URL.Path, "/downloads/"):
			fmt.Fprint(w, `{"downloads": 5000}`)
		default:
			fmt.Fprintf(w, `{"dist-tags": {"latest": "1.0.0"}, "time": {"created": %q}, "versions": {"1.0.0": {"repository": "https://example.com/a|b\u001b"}}}`,
				time.Now().Add(-days*24*time.Hour-time.Hour).Format(time.RFC3339))
		}
	}))
	t.Cleanup(server.Close)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if prefix, _, _ := strings.Cut(strings.ToUpper(name), "_"); prefix == "NPM" || prefix == "PIP" || prefix == "UV" || prefix == "PAWL" {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"PAWL_NPM_REGISTRY", "PAWL_PYPI_REGISTRY", "PAWL_CRATES_REGISTRY", "PAWL_NPM_DOWNLOADS_API"} {
		t.Setenv(name, server.URL)
	}
	t.Setenv("PIP_CONFIG_FILE", os.DevNull)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PAWL_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	return server.URL
}

func expectFromPawl(t *testing.T, line string, status int, texts ...string) {
	t.Helper()
	var output strings.Builder
	got := Run(strings.Fields(line), Streams{Out: &output, Err: &output})
	for _, text := range append(texts, "") {
		if got != status || !strings.Contains(output.String(), text) {
			t.Fatalf("%s: got status %d, want %d and %q in:\n%s", line, got, status, text, &output)
		}
	}
}

func writeProjectFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestPkgCheck(t *testing.T) {
	address := inPackageProject(t)
	const check = "pkg check --ecosystem npm "
	expectFromPawl(t, check+"acme-text", 0, "[OK] acme-text\n")
	expectFromPawl(t, check+"acme-text acme-fresh acme-invented@1.0.0", 1,
		"[SUS] acme-fresh: too-new\n", "review "+address+"/acme-fresh", "checkpoint:human-verify", "[SLOP] acme-invented@1.0.0: does-not-exist\n")
	expectFromPawl(t, check+"--assumed acme-text acme-fresh", 1, "[ASSUMED] acme-text\n", "[SUS] [ASSUMED] acme-fresh")
	expectFromPawl(t, check+"--format json acme-text", 0, `"verdict": "OK"`, `"reasons": []`, `"weeklyDownloads": 5000`, `"postinstall": null`, `"ecosystem": "npm"`)
	expectFromPawl(t, check+"--format markdown acme-text", 0, "## Package Legitimacy Audit\n",
		"| `acme-text` | npm | 400 days | 5000/week | `https://example.com/a<U+007C>b<U+001B>` | [OK] | Approved |\n", "removed:** none", "flagged:** none")
	expectFromPawl(t, check+"--format markdown acme-fresh acme-invented", 1,
		"| [SUS] | Flagged |", "| - | - | - | [SLOP] | REMOVED |", "removed:** `acme-invented`", "flagged:** `acme-fresh`", "(<"+address+"/acme-fresh>)")

	writeProjectFile(t, ".pawl.toml", "[packages]\nmin_age_days = 3\n")
	expectFromPawl(t, check+"acme-fresh", 0)

	expectFromPawl(t, "pkg check acme-text", 2, "--ecosystem")
	expectFromPawl(t, check, 2, "at least one")
	expectFromPawl(t, check+"./folder", 2, "not the name")
	expectFromPawl(t, check+"--registry= acme-text", 2, "needs a value")
	t.Setenv("PATH", "")
	t.Setenv("PAWL_NPM_REGISTRY", "")
	expectFromPawl(t, check+"acme-text", 2, "--registry")
}

func TestScanChecksPackages(t *testing.T) {
	address := inPackageProject(t)
	var planted atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { planted.Add(1) }))
	defer other.Close()
	git := func(line string) {
		t.Helper()
		if out, err := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=Test -c user.email=test@example.com "+line)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
	t.Setenv("PAWL_NPM_REGISTRY", "")
	writeProjectFile(t, ".npmrc", "registry="+address+"\n")
	writeProjectFile(t, "package.json", `{"dependencies": {"acme-old": "1"}}`)
	git("init -q")
	git("add .")
	git("commit -qm base")
	const scan = "scan --base HEAD --check-packages"

	writeProjectFile(t, "package.json", `{"dependencies": {"acme-old": "2", "acme-text": "1"}}`)
	expectFromPawl(t, scan+" --fail-on warning", 0)
	writeProjectFile(t, "package.json", `{"dependencies": {"acme-fresh": "1"}}`)
	expectFromPawl(t, scan, 0, "deps/suspicious-package")

	// The change cannot choose its own registry or thresholds.
	writeProjectFile(t, ".npmrc", "registry="+other.URL+"\n@acme:registry="+other.URL+"\n")
	writeProjectFile(t, ".pawl.toml", "[packages]\nmin_age_days = 0\n")
	writeProjectFile(t, "package.json", `{"dependencies": {"acme-fresh": "1", "acme-invented": "1", "@acme/own": "1"}}`)
	writeProjectFile(t, "requirements.txt", "acme-absent\n")
	git("add .")
	want := []string{`"acme-fresh" is SUS`, `"acme-invented" is SLOP`, `"acme-absent" is SLOP`, "named only by this change"}
	expectFromPawl(t, scan, 1, want...)
	expectFromPawl(t, "scan --staged --check-packages", 1, want...)
	if planted.Load() != 0 {
		t.Error("the change's own registry was asked")
	}
	expectFromPawl(t, scan+" --registry pypi="+other.URL, 1, `"acme-absent" is SUS: the registry sent a malformed reply`)

	expectFromPawl(t, scan+" --registry rubbish", 2, "not a plain http")
	expectFromPawl(t, scan+" --registry gems="+address, 2, "--registry takes")
	expectFromPawl(t, "scan --check-packages", 2, "--base")
	expectFromPawl(t, "scan --staged --registry "+address, 2, "needs --check-packages")
}
