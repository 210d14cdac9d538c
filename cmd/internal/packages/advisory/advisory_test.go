package advisory

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/osv-scanner/pkg/models"
)

// osv returns an advisory for one package. The rest is more members of the top object.
func osv(id, ecosystem, name, affected, rest string) string {
	return fmt.Sprintf(`{"id": %q, "affected": [{"package": {"ecosystem": %q, "name": %q}, %s}]%s}`, id, ecosystem, name, affected, rest)
}

func ranges(events string) string {
	return `"ranges": [{"type": "SEMVER", "events": [` + events + `]}]`
}

func zipped(t testing.TB, advisories ...string) []byte {
	t.Helper()
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for i, advisory := range advisories {
		file, err := archive.Create(fmt.Sprint(i, ".json"))
		if err == nil {
			_, err = file.Write([]byte(advisory))
		}
		must(t, err)
	}
	must(t, archive.Close())
	return buffer.Bytes()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, data, 0o644))
}

func lookUp(t *testing.T, db *Database, ecosystem, name, version string) string {
	t.Helper()
	matches, err := db.Affecting(ecosystem, name, version)
	must(t, err)
	return strings.Trim(fmt.Sprint(matches), "[]")
}

func fixedIn(version string) string {
	return osv("A-1", "npm", "a", ranges(`{"introduced": "0"}, {"fixed": "`+version+`"}`), "")
}

func TestMatching(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "npm", archiveName), zipped(t,
		osv("A-1", "npm", "two", ranges(`{"introduced": "2.0.0"}, {"fixed": "2.1.0"}, {"introduced": "0"}, {"fixed": "1.10.0"}`), ""),
		osv("A-2", "npm", "last", ranges(`{"introduced": "1.0.0"}, {"last_affected": "1.2.0"}`), ""),
		osv("A-3", "npm", "listed", `"versions": ["1.0.0"], "ranges": [{"type": "GIT", "events": [{"introduced": "0"}]}]`, ""),
		osv("A-4", "npm", "withdrawn", `"versions": ["1.0.0"]`, `, "withdrawn": "2030-01-01T00:00:00Z"`),
		osv("A-5", "PyPI", "other", `"versions": ["1.0.0"]`, ""),
		osv("A-6", "npm", "limit", ranges(`{"introduced": "0"}, {"limit": "2.0.0"}`), ""),
		osv("B-1", "npm", "twice", ranges(`{"introduced": "0"}, {"fixed": "2.0.0"}`), `, "aliases": ["CVE-1"]`),
		osv("A-7", "npm", "twice", ranges(`{"introduced": "0"}, {"fixed": "1.5.0"}`), `, "aliases": ["CVE-1"]`),
		osv("MAL-1", "npm", "@bad/all", ranges(`{"introduced": "0"}`), ""),
		osv("A-8", "npm", "hijacked", `"versions": ["1.0.1"]`, `, "database_specific": {"cwe_ids": ["CWE-506"]}`),
	))
	write(t, filepath.Join(dir, "PyPI", archiveName), zipped(t, osv("P-1", "PyPI", "Acme_Text", `"versions": ["1.0"]`, "")))
	db, err := OpenArchives(t.Context(), dir, "")
	must(t, err)
	defer db.Close()
	for query, want := range map[string]string{
		"npm two 1.9.0": "{A-1 [] 1.10.0 false }", "npm two 1.10.0": "", "npm two 2.0.0-rc.1": "", "npm two 2.1.0-rc.1": "{A-1 [] 2.1.0 false }",
		"npm last 1.2.0": "{A-2 []  false }", "npm last 1.2.1": "", "npm last 0.9.0": "",
		"npm listed 1.0.0": "{A-3 []  false }", "npm listed 1.0.1": "",
		"npm withdrawn 1.0.0": "", "npm other 1.0.0": "", "npm absent 1.0.0": "",
		"npm limit 1.0.0": "{A-6 []  false }", "npm limit 2.0.0": "",
		"npm twice 1.0.0":      "{A-7 [B-1 CVE-1] 2.0.0 false }",
		"npm @bad/all 0.0.0-0": "{MAL-1 []  true }", "npm @bad/all main": "{MAL-1 []  true }", "npm two main": "",
		"npm hijacked 1.0.1":   "{A-8 []  true }",
		"PyPI acme.text 1.0.0": "{P-1 []  false }",
	} {
		words := strings.Fields(query)
		if got := lookUp(t, db, words[0], words[1], words[2]); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if _, err := db.Affecting("Go", "a", "v1.0.0"); err == nil || fmt.Sprint(db.Lacking()) != "[Go]" {
		t.Errorf("an ecosystem that is not covered passed as clean: %v", err)
	}
}

func TestNotices(t *testing.T) {
	dir := t.TempDir()
	const all = `"versions": ["1.0.0"], "database_specific": `
	write(t, filepath.Join(dir, "crates.io", archiveName), zipped(t,
		osv("R-1", "crates.io", "old", all+`{"informational": "unmaintained"}`, ""),
		osv("R-2", "crates.io", "broken", all+`{"informational": null}`, ""),
		osv("R-3", "crates.io", "both", all+`{"informational": "unsound"}`, ""),
		osv("G-3", "crates.io", "both", all+`{}`, `, "aliases": ["R-3"]`),
	))
	db, err := OpenArchives(t.Context(), dir, "")
	must(t, err)
	for name, want := range map[string]string{"old": "unmaintained", "broken": "", "both": ""} {
		if got, err := db.Affecting("crates.io", name, "1.0.0"); err != nil || len(got) != 1 || got[0].Notice != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	must(t, db.Close())
}

func TestOrder(t *testing.T) {
	for ecosystem, ascending := range map[models.Ecosystem]string{
		"npm":       "1.0.0-2 1.0.0-10 1.0.0-a 1.0.0-a.1 1.0.0-b 1.0.0 1.2.0 1.10.0",
		"Go":        "v0.0.0-20200101000000-abc 0.0.0-20210101000000-abc v0.1.0 1.21.0-0 1.21.0-rc.2 v1.21.0 v2.0.0+incompatible 2.0.1",
		"PyPI":      "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 1.0.1 1!0.1",
		"Maven":     "1.0-alpha-1 1.0-M1 1.0-RC1 1.0-SNAPSHOT 1.0 1.0-sp1 1.0.1.Final 1.0.10",
		"NuGet":     "1.0.0-beta 1.0.0 1.0.0.1 1.0.1",
		"RubyGems":  "1.0.0.beta1 1.0.0.rc1 1.0.0 1.0.0.1 1.1",
		"Packagist": "1.0.0-dev v1.0.0-alpha2 1.0.0-beta1 1.0.0-RC1 v1.0.0 1.0.0-p1 1.0.1",
		"Pub":       "1.0.0-dev 1.0.0 1.0.0+1 1.0.0+10",
		"CRAN":      "1.0 1.0-2 1.0-10 1.1",
	} {
		versions, order := strings.Fields(ascending), orderOf(ecosystem)
		for i, a := range versions {
			for _, b := range versions[i+1:] {
				if order(a, b) >= 0 || order(b, a) <= 0 {
					t.Errorf("%s: %s should come before %s", ecosystem, a, b)
				}
			}
		}
	}
}

func TestArchivesAreIndexedOnceAndAgainWhenTheyChange(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	fixed := func() (string, fs.FileInfo) {
		db, err := OpenArchives(t.Context(), dir, home)
		must(t, err)
		defer db.Close()
		got := lookUp(t, db, "npm", "a", "1.0.0")
		cached, err := filepath.Glob(filepath.Join(home, "cache", "*"))
		must(t, err)
		info, err := os.Stat(cached[0])
		must(t, err)
		return got, info
	}
	write(t, filepath.Join(dir, "npm", archiveName), zipped(t, fixedIn("2.0.0")))
	_, first := fixed()
	if got, second := fixed(); !strings.Contains(got, "2.0.0") || !os.SameFile(first, second) {
		t.Errorf("the index was built again, or gave %s", got)
	}
	write(t, filepath.Join(dir, "npm", archiveName), zipped(t, fixedIn("3.0.0")))
	if got, _ := fixed(); !strings.Contains(got, "3.0.0") {
		t.Errorf("a stale index gave %s", got)
	}
}

func TestBadArchives(t *testing.T) {
	whole := zipped(t, fixedIn("2.0.0"))
	for name, data := range map[string][]byte{
		"absent": nil, "empty": {}, "truncated": whole[:len(whole)/2], "not JSON": zipped(t, "<html>"), "not OSV": zipped(t, "{}"),
	} {
		dir := t.TempDir()
		if data != nil {
			write(t, filepath.Join(dir, "npm", archiveName), data)
		}
		db, err := OpenArchives(t.Context(), dir, "")
		if err == nil {
			_, _ = db.Affecting("npm", "a", "1.0.0")
			err = db.Close()
		}
		if err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// The sample has every kind of record, in more than one bucket.
func TestVersion1OpensWhole(t *testing.T) {
	db, err := OpenStored("../../../../testdata/advisories/v1")
	must(t, err)
	if got := db.Downloaded.Format(time.RFC3339); got != "2026-12-25T15:15:18Z" {
		t.Errorf("downloaded at %s", got)
	}
	for query, want := range map[[3]string]string{
		{"npm", "a", "1.9.0"}:        "[{A-1 [B-1] 2.0.0 false }]",
		{"npm", "a", "2.0.0"}:        "[]",
		{"npm", "@scope/b", "0.9.0"}: "[]",
		{"npm", "@scope/b", "1.2.0"}: "[{A-2 []  false }]",
		{"npm", "@scope/b", "1.2.1"}: "[]",
		{"npm", "c", "0.1.0"}:        "[{MAL-1 []  true }]",
		{"PyPI", "Some.Name", "2.0"}: "[{A-3 []  false }]",
		{"PyPI", "some-name", "3.0"}: "[]",
		{"PyPI", "e", "1.0"}:         "[{A-4 []  false }]",
	} {
		if got, err := db.Affecting(query[0], query[1], query[2]); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%v: got %v, %v, want %s", query, got, err, want)
		}
	}
	must(t, db.Close())
}

func TestStoredSample(t *testing.T) {
	sample, err := os.ReadFile(filepath.Join("testdata", "v1", storedName))
	must(t, err)
	read := func(data []byte) (string, error) {
		x, err := openIndex(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return "", err
		}
		records, err := x.records("npm a")
		return fmt.Sprint(match(records, compareSemantic, "1.0.0")), err
	}
	if got, err := read(sample); err != nil || got != "[{A-1 [] 2.0.0 false }]" {
		t.Errorf("got %s, %v", got, err)
	}
	for i := range sample {
		damaged := bytes.Clone(sample)
		damaged[i] ^= 1
		if _, err := read(damaged); err == nil {
			t.Errorf("a flipped bit at %d went unnoticed", i)
		}
		if _, err := read(sample[:i]); err == nil {
			t.Errorf("a cut at %d went unnoticed", i)
		}
	}
	if _, err := read(bytes.Replace(sample, []byte("index 1"), []byte("index 2"), 1)); !errors.Is(err, errFormat) {
		t.Errorf("a later format: got %v", err)
	}
}

// update runs an update against a server that has only npm's archive.
func update(ctx context.Context, home string, patience time.Duration, npm http.HandlerFunc) error {
	routes := http.NewServeMux()
	routes.Handle("/osv/npm/all.zip", npm)
	server := httptest.NewServer(routes)
	defer server.Close()
	return Update{
		Home: home, From: server.URL + "/osv/", Patience: patience,
		Downloading: func(models.Ecosystem, int64, int64) {}, Finished: func(models.Ecosystem, int, bool) {},
	}.Run(ctx)
}

func serve(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

func TestFailedUpdateKeepsTheOldDatabase(t *testing.T) {
	home, newer := t.TempDir(), zipped(t, fixedIn("3.0.0"))
	stored := func() string {
		db, err := OpenStored(home)
		must(t, err)
		defer db.Close()
		return lookUp(t, db, "npm", "a", "1.0.0")
	}
	if _, err := OpenStored(home); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("with no database: got %v", err)
	}
	must(t, update(t.Context(), home, time.Minute, serve(zipped(t, fixedIn("2.0.0")))))

	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	half := func(then func(*http.Request)) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(newer)))
			_, _ = w.Write(newer[:len(newer)/2])
			_ = http.NewResponseController(w).Flush()
			then(r)
		}
	}
	for cause, handler := range map[string]http.HandlerFunc{
		"broke off":        half(func(*http.Request) {}),
		"stopped sending":  half(func(r *http.Request) { <-r.Context().Done() }),
		"context canceled": half(func(r *http.Request) { interrupt(); <-r.Context().Done() }),
		"zip archive":      serve([]byte("<html>")),
		"503":              func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"no advisories":    serve(zipped(t)),
		"old database":     http.NotFound,
	} {
		ctx, patience := t.Context(), time.Minute
		switch cause {
		case "context canceled":
			ctx = interrupted
		case "stopped sending":
			patience = time.Second / 5
		}
		if err := update(ctx, home, patience, handler); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
		if left, _ := os.ReadDir(home); len(left) != 1 || !strings.Contains(stored(), "2.0.0") {
			t.Errorf("%s: the old database is not alone and whole: %v", cause, left)
		}
	}
	abandoned, underWay := filepath.Join(home, ".download-1.zip"), filepath.Join(home, ".download-2.zip")
	write(t, abandoned, nil)
	write(t, underWay, nil)
	must(t, os.Chtimes(abandoned, time.Time{}, time.Now().AddDate(0, 0, -2)))
	must(t, update(t.Context(), home, time.Minute, serve(newer)))
	if left, _ := filepath.Glob(filepath.Join(home, downloadPattern)); len(left) != 1 || left[0] != underWay {
		t.Errorf("got downloads %v, want only the one under way", left)
	}
	if got := stored(); !strings.Contains(got, "3.0.0") {
		t.Errorf("after an update: got %s", got)
	}
}

func FuzzIndex(f *testing.F) {
	sample, err := os.ReadFile(filepath.Join("testdata", "v1", storedName))
	must(f, err)
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		x, err := openIndex(bytes.NewReader(data), int64(len(data)))
		if err == nil {
			_, err = x.records("npm a")
		}
		if err != nil && !errors.Is(err, errCorrupt) && !errors.Is(err, errFormat) {
			t.Error(err)
		}
	})
}

func FuzzOrder(f *testing.F) {
	f.Add("1.0.0-rc.1+b", "v1!2.0.post1")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, ecosystem := range Ecosystems() {
			orderOf(ecosystem)(a, b)
		}
		for _, order := range []ordering{compareSemantic, compareLoosely} {
			if order(a, a) != 0 || order(a, b) != -order(b, a) {
				t.Error("the order is not antisymmetric")
			}
		}
	})
}
