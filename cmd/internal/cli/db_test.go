package cli

import (
	"archive/zip"
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAdvisoryDatabase(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	entry, err := writer.Create("TEST-1.json")
	if err == nil {
		_, err = entry.Write([]byte(`{"id": "TEST-1", "affected": [{"package": {"ecosystem": "PyPI", "name": "a"}, "versions": ["1.0"]}]}`))
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	project, mirror, home := t.TempDir(), t.TempDir(), t.TempDir()
	write := func(name string, data []byte) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(status int, text string, args ...string) {
		t.Helper()
		var output strings.Builder
		if got := Run(args, Streams{Out: &output, Err: &output}); got != status || !strings.Contains(output.String(), text) {
			t.Errorf("%v: got status %d, want %d and %q in:\n%s", args, got, status, text, &output)
		}
	}
	write(filepath.Join(project, "requirements.txt"), []byte("a==1.0\n"))
	write(filepath.Join(mirror, "PyPI", "all.zip"), archive.Bytes())
	server := httptest.NewServer(http.FileServer(http.Dir(mirror)))
	defer server.Close()
	t.Setenv("PAWL_HOME", home)
	t.Chdir(project)

	expect(0, "vulnerabilities were not checked", "scan")
	expect(0, "vulnerabilities were not checked", "scan", "--only", "deps/vulnerable")
	write(filepath.Join(project, "notes.txt"), []byte("No packages here.\n"))
	var output strings.Builder
	if Run([]string{"scan", "notes.txt"}, Streams{Out: &output, Err: &output}) != 0 || strings.Contains(output.String(), "vulnerabilities") {
		t.Errorf("a scan of no lockfile said:\n%s", &output)
	}
	expect(1, "TEST-1", "scan", "--osv-db", mirror)
	expect(2, "ECOSYSTEM/all.zip", "scan", "--osv-db", filepath.Join(mirror, "absent"))
	expect(2, "nothing was changed", "db", "update", "--from", server.URL, "--ecosystem", "npm")
	expect(2, "is not one of", "db", "update", "--from", server.URL, "--ecosystem", "other")
	expect(0, "Stored 1 advisor", "db", "update", "--from", server.URL)
	expect(1, "TEST-1", "scan")

	write(filepath.Join(project, "Gemfile.lock"), []byte("GEM\n  specs:\n    a (1.0)\n"))
	expect(1, "not checked for RubyGems", "scan")

	write(filepath.Join(mirror, "PyPI", "all.zip"), bytes.Replace(archive.Bytes(), []byte("PK\x03\x04"), []byte("gone"), 1))
	expect(2, "corrupt", "scan", "--osv-db", mirror)
	write(filepath.Join(home, "advisories.index"), []byte("rubbish"))
	expect(2, "run `pawl db update`", "scan")
	expect(0, "", "scan", "--only", "secret")
}
