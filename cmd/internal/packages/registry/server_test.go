package registry

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/config"
)

var today = time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC)

const (
	longAgo   = "2015-03-04T05:06:07.000Z"
	yesterday = "2026-05-31T00:00:00.000Z"
	countPath = "/downloads/point/last-week/"
)

// server is a loopback registry that notes what it is asked.
type server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// documents answers with the text for each path, and otherwise 404.
func documents(byPath map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if text, ok := byPath[r.RequestURI]; ok {
			fmt.Fprint(w, text)
		} else {
			http.Error(w, `{"error": "Not found"}`, http.StatusNotFound)
		}
	}
}

func (s *server) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var paths []string
	for _, r := range s.requests {
		paths = append(paths, r.RequestURI)
	}
	slices.Sort(paths)
	return paths
}

type loopbackOnly struct{ t *testing.T }

func (l loopbackOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if !shell.IsLoopback(r.URL.Hostname()) {
		l.t.Errorf("a request was about to leave the machine: %s", r.URL)
		return nil, http.ErrNotSupported
	}
	return http.DefaultTransport.RoundTrip(r)
}

// newChecker sees none of the machine's settings or programs, and cannot leave it.
func newChecker(t *testing.T, options Options) *Checker {
	options.Environ = append([]string{"PIP_CONFIG_FILE=" + os.DevNull}, options.Environ...)
	if options.Thresholds == (config.Packages{}) {
		options.Thresholds = config.DefaultPackages()
	}
	c := New(options)
	c.now, c.client.http.Transport = func() time.Time { return today }, loopbackOnly{t}
	return c
}

func checkOne(t *testing.T, c *Checker, request Request) Result {
	t.Helper()
	results, err := c.Check(t.Context(), []Request{request})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// summary is the verdict and its reasons, as in "SUS too-new".
func summary(r Result) string {
	return strings.TrimSpace(string(r.Verdict) + " " + strings.Trim(fmt.Sprint(r.Reasons), "[]"))
}

const withRepo = `"repository": {"type": "git", "url": "git+https://example.com/acme.git"}`

// npmDocument has an old 1.0.0, and a 2.0.0 from yesterday that has these fields.
func npmDocument(created, fields string) string {
	return `{"name": "acme", "dist-tags": {"latest": "2.0.0", "legacy": "1.0.0"},
		"versions": {"0.1.0": {"scripts": [], "repository": []}, "1.0.0": {"repository": "acme/acme", "deprecated": "use 2"}, "2.0.0": {` + fields + `}},
		"time": {"created": "` + created + `", "modified": "` + yesterday + `", "1.0.0": "` + longAgo + `", "2.0.0": "` + yesterday + `"}}`
}

func pypiDocument(info string) string {
	return `{"info": {"name": "acme", ` + info + `}, "urls": [], "releases": {"0.1": [],
		"1.0": [{"upload_time_iso_8601": "2015-03-04T05:06:07.123456Z"}], "2.0.0": [{"upload_time_iso_8601": "` + yesterday + `"}]}}`
}

func crateDocument(recent string) string {
	return `{"crate": {"name": "acme", "created_at": "2015-03-04T05:06:07.123456+00:00", "repository": "https://example.com/acme", "recent_downloads": ` + recent + `},
		"versions": [{"num": "2.0.0+extra", "created_at": "` + yesterday + `"}, {"num": "1.0.0", "created_at": "` + longAgo + `"}]}`
}
