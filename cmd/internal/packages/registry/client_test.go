package registry

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pawl/pawl/internal/policy/config"
)

func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestBrokenRegistryGivesSus(t *testing.T) {
	elsewhere := serve(t, reply(http.StatusNotFound, ""))
	stall := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		why     string
	}{
		"slow": {stall, "timed out"},
		"slow body": {func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).Flush()
			stall(w, r)
		}, "timed out"},
		"down":          {nil, "could not be reached"},
		"server error":  {reply(500, `{"error": "Not found"}`), "status 500"},
		"unauthorized":  {reply(401, `{"error": "log in"}`), "status 401"},
		"limited":       {reply(429, `{"error": "slow down"}`), "rate-limited"},
		"still limited": {reply(429, "", "Retry-After", "0"), "rate-limited"},
		"long pause":    {reply(503, "", "Retry-After", "3600"), "rate-limited"},
		"other server":  {reply(302, "", "Location", elsewhere.URL), "redirected"},
		"loop":          {reply(301, "", "Location", "/again"), "redirected"},
		"web page":      {reply(200, "<html>Sign in</html>"), "malformed"},
		"nothing":       {reply(200, ""), "malformed"},
		"null":          {reply(200, "null"), "malformed"},
		"empty object":  {reply(200, "{}"), "malformed"},
		"wrong types":   {reply(200, `{"versions": 1, "info": 1, "crate": 1}`), "malformed"},
		"deep":          {reply(200, strings.Repeat("[", 100000)), "malformed"},
		"cut short":     {reply(200, "{", "Content-Length", "100"), "broke off"},
		"huge": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			fmt.Fprint(packed, strings.Repeat(" ", 2<<20))
			packed.Close()
		}, "limit of 1 MiB"},
	} {
		for _, ecosystem := range []Ecosystem{NPM, PyPI, Crates} {
			s := serve(t, c.handler)
			if c.handler == nil {
				s.Close()
			}
			// Not even the loosest thresholds let it pass.
			checker := newChecker(t, Options{DownloadsAPI: elsewhere.URL, Thresholds: config.Packages{MinAgeDays: -1}})
			if checker.client.maxBody = 1 << 20; c.why == "timed out" {
				checker.client.http.Timeout = 50 * time.Millisecond
			}
			got := checkOne(t, checker, Request{Ecosystem: ecosystem, Name: "acme", Registry: strings.Replace(s.URL, "//", "//user:hunter@", 1)})
			if got.Verdict != Sus || got.Signals != (Signals{Ecosystem: ecosystem}) || !strings.Contains(got.Why(), c.why) || strings.Contains(got.Why()+got.Page, "hunter") {
				t.Errorf("%s, %s: got %+v", ecosystem, name, got)
			}
		}
	}
	if asked := elsewhere.asked(); asked != nil {
		t.Errorf("another server was asked for %v", asked)
	}
}

func TestBrokenStatisticsNullOnlyDownloads(t *testing.T) {
	s := serve(t, reply(200, npmDocument(longAgo, withRepo)))
	for _, handler := range []http.HandlerFunc{reply(404, ""), reply(500, ""), reply(200, `{"downloads": "many"}`), reply(200, `{"downloads": -1}`)} {
		got := checkOne(t, newChecker(t, Options{DownloadsAPI: serve(t, handler).URL}), Request{Ecosystem: NPM, Name: "acme", Registry: s.URL})
		if summary(got) != "SUS unknown-downloads" || *got.Signals.PublishedAt != longAgo || !strings.Contains(got.Why(), "the statistics service") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	var refused atomic.Pointer[time.Time]
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case refused.CompareAndSwap(nil, new(time.Now())), time.Since(*refused.Load()) < time.Second:
			reply(429, "", "Retry-After", "1")(w, r)
		case r.URL.Path != "/moved":
			reply(301, "", "Location", "/moved")(w, r)
		default:
			fmt.Fprint(w, crateDocument("90000"))
		}
	})
	if got := checkOne(t, newChecker(t, Options{}), Request{Ecosystem: Crates, Name: "acme", Registry: s.URL}); got.Verdict != OK || len(s.asked()) != 3 {
		t.Errorf("got %s after %v", got.Why(), s.asked())
	}
}

func TestLongPauseStopsLaterRequests(t *testing.T) {
	s := serve(t, reply(429, "", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)))
	checker := newChecker(t, Options{})
	for _, name := range []string{"a", "b"} {
		if got := checkOne(t, checker, Request{Ecosystem: Crates, Name: name, Registry: s.URL}); got.Verdict != Sus || len(s.asked()) != 1 {
			t.Errorf("got %s after %v", got.Verdict, s.asked())
		}
	}
}

func TestOnlyCratesIOIsPaced(t *testing.T) {
	c := newClient()
	start := time.Now()
	if c.takeTurn(cratesHost) > 0 || c.next[cratesHost].Sub(start) < time.Second || c.takeTurn("example.com") > 0 || c.takeTurn("example.com") > 0 {
		t.Errorf("next turns: %v", c.next)
	}
}

func TestLookUpsAreParallelBoundedAndOrdered(t *testing.T) {
	var running, arrived atomic.Int32
	full := make(chan struct{})
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if running.Add(1) > parallel {
			t.Error("too many requests at once")
		}
		if arrived.Add(1) == parallel {
			close(full)
		}
		select {
		case <-full:
		case <-r.Context().Done():
		}
		running.Add(-1)
		w.WriteHeader(http.StatusNotFound)
	})
	var requests []Request
	for i := range 60 {
		requests = append(requests, Request{Ecosystem: Crates, Name: fmt.Sprint("acme", i%30), Registry: s.URL})
	}
	results, err := newChecker(t, Options{}).Check(t.Context(), requests)
	if err != nil || arrived.Load() != 30 {
		t.Fatalf("%d requests, %v", arrived.Load(), err)
	}
	for i, result := range results {
		if result.Name != requests[i].Name || result.Verdict != Slop {
			t.Errorf("result %d is %+v", i, result)
		}
	}
}

func TestNamesAreEncoded(t *testing.T) {
	s := serve(t, documents(nil))
	for _, name := range []string{"@acme/text", "a b?c#d", "../up", ".."} {
		checkOne(t, newChecker(t, Options{}), Request{Ecosystem: NPM, Name: name, Registry: s.URL + "/npm"})
	}
	if want := []string{"/npm/..%2Fup", "/npm/@acme%2Ftext", "/npm/a%20b%3Fc%23d"}; !slices.Equal(s.asked(), want) {
		t.Errorf("asked for %v, want %v", s.asked(), want)
	}
	if agent := s.requests[0].UserAgent(); !strings.HasPrefix(agent, "pawl/") {
		t.Errorf("the User-Agent is %q", agent)
	}
}
