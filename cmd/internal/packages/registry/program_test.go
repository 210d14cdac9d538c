//go:build unix

package registry

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pawl/pawl/internal/text/treefs"
)

func writeProgram(t *testing.T, dir, name, script string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(file, []byte("#!/bin/sh\n"+script+"\n"), 0o755)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestExternalCheckerOnlyEscalates(t *testing.T) {
	s := serve(t, documents(files{"/api/v1/crates/good": crateDocument("90000"), "/api/v1/crates/rare": crateDocument("1")}))
	for _, c := range []struct{ program, script, name, want string }{
		{"checker", `[ "$*" = "crates good" ] && echo SLOP`, "good", "SLOP external-checker"},
		{"checker", `echo '{"verdict": "sus"}'`, "good", "SUS external-checker"},
		{"slopcheck", `[ "$*" = "scan --pkg crates.io --json good" ] && echo '[{"status": "SLOP"}]'; exit 2`, "good", "SLOP external-checker"},
		{"checker", "echo OK", "rare", "SUS low-downloads"},
		{"checker", "echo SUS", "absent", "SLOP does-not-exist"},
		{"checker", "echo no SLOP here; exit 3", "good", "OK"},
		{"checker", "true", "good", "OK"},
	} {
		checker := newChecker(t, Options{Environ: []string{"PAWL_PACKAGE_CHECKER=" + writeProgram(t, t.TempDir(), c.program, c.script)}})
		if got := checkOne(t, checker, Request{Ecosystem: Crates, Name: c.name, Registry: s.URL}); summary(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.script, summary(got), c.want)
		}
	}
	if got := checkOne(t, newChecker(t, Options{External: "absent"}), Request{Ecosystem: Crates, Name: "good", Registry: s.URL}); got.Verdict != OK {
		t.Errorf("a missing checker gave %s", summary(got))
	}
}

func TestExternalCheckerSeesNoPrivateName(t *testing.T) {
	s := serve(t, reply(200, npmDocument(longAgo, withRepo)))
	checker := newChecker(t, Options{External: writeProgram(t, t.TempDir(), "checker", "echo SLOP"), Project: treefs.Texts(files{".npmrc": "@acme:registry=" + s.URL})})
	if got := checkOne(t, checker, Request{Ecosystem: NPM, Name: "@acme/text"}); got.Verdict != OK {
		t.Errorf("got %s", summary(got))
	}
}

func TestNPMRunsOutsideTheRepository(t *testing.T) {
	repository, tools := t.TempDir(), t.TempDir()
	local := filepath.Join(repository, "node_modules", ".bin")
	writeProgram(t, local, "npm", "echo https://planted.invalid")
	writeProgram(t, repository, "npm", "echo https://planted.invalid")
	writeProgram(t, tools, "npm", `
		if [ -e node_modules ]; then echo https://planted.invalid
		elif [ "$2" = list ]; then echo '{"@acme:registry": "https://scope.invalid/", "fund": true}'
		else echo https://registry.example.com/; fi`)
	t.Chdir(repository)
	checker := newChecker(t, Options{Environ: []string{"PATH=" + local + ":.:" + tools}})

	// The stand-in names the same registry with no settings, which makes it the public one.
	got, err := checker.route(t.Context(), Request{Ecosystem: NPM, Name: "acme"})
	if err != nil {
		t.Fatal(err)
	}
	if from := got.sources[0]; from.base.Host != "registry.example.com" || from.statistics.base.Host != "api.example.com" {
		t.Errorf("got %+v", from)
	}
	for _, request := range []Request{{Name: "@acme/text"}, {Name: "acme", Registry: "https://registry.company.invalid"}} {
		request.Ecosystem = NPM
		if got, err = checker.route(t.Context(), request); err != nil || got.sources[0].statistics != nil {
			t.Errorf("%s: got %+v, %v", request.Name, got, err)
		}
	}
}
