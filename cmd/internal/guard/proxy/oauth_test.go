package proxy_test

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/pawl/pawl/cmd/internal/guard/proxy/jsonrpc"
)

// An issuer is an authorization server and the MCP server that it guards. Each of its tokens works until the next is issued.
type issuer struct {
	*httptest.Server
	mu        sync.Mutex
	challenge string
	// asked is the client and the scope of the last sign-in, and secret what the client proved itself with.
	asked, secret string
	issued        int
	revoked       bool
}

func newIssuer(t *testing.T) *issuer {
	mux := http.NewServeMux()
	s, tools := &issuer{Server: httptest.NewServer(mux)}, streamable(newSDKServer(nil, "read"), &mcp.StreamableHTTPOptions{Stateless: true})
	t.Cleanup(s.Close)
	reply := func(pattern string, body func(r *http.Request) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			text := strings.ReplaceAll(body(r), "$URL", s.URL)
			if w.Header().Set("Content-Type", "application/json"); strings.Contains(text, `"error"`) {
				w.WriteHeader(http.StatusBadRequest)
			}
			fmt.Fprint(w, text)
		})
	}
	reply("/.well-known/oauth-protected-resource/mcp", func(*http.Request) string { return `{"resource":"$URL/mcp","authorization_servers":["$URL"]}` })
	reply("/.well-known/oauth-authorization-server", func(*http.Request) string {
		return `{"issuer":"$URL","authorization_endpoint":"$URL/authorize","token_endpoint":"$URL/token","registration_endpoint":"$URL/register",` +
			`"response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`
	})
	reply("/register", func(*http.Request) string { return `{"client_id":"c","token_endpoint_auth_method":"none"}` })
	reply("/token", func(r *http.Request) string {
		hasCode := r.FormValue("code") == "code" && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == s.challenge && r.FormValue("resource") == s.URL+"/mcp"
		if !hasCode && r.FormValue("refresh_token") != fmt.Sprint("r", s.issued) {
			return `{"error":"invalid_grant"}`
		}
		_, password, _ := r.BasicAuth()
		s.secret = cmp.Or(password, r.FormValue("client_secret"))
		s.issued, s.revoked = s.issued+1, false
		return fmt.Sprintf(`{"access_token":"a%d","refresh_token":"r%[1]d","token_type":"Bearer","expires_in":3600}`, s.issued)
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		s.change(func() {
			s.challenge, s.asked = r.FormValue("code_challenge"), r.FormValue("client_id")+" "+r.FormValue("scope")
		})
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=code&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		var isValid bool
		if s.change(func() { isValid = !s.revoked && r.Header.Get("Authorization") == fmt.Sprint("Bearer a", s.issued) }); !isValid {
			http.Error(w, payload, http.StatusUnauthorized)
			return
		}
		tools.ServeHTTP(w, r)
	})
	return s
}

func (s *issuer) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// signIn runs `pawl proxy login`, and plays the browser.
func (h *home) signIn(server string) {
	cmd := h.command("login", server)
	out, err := cmd.StdoutPipe()
	must(h.t, errors.Join(err, cmd.Start()))
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if address, err := url.Parse(lines.Text()); err == nil && address.Scheme == "http" {
			for _, visit := range []string{address.Query().Get("redirect_uri") + "?code=stray&state=other", address.String()} {
				if response, err := http.Get(visit); err == nil { // pawl may exit before its page is read.
					response.Body.Close()
				}
			}
		}
	}
	if err := cmd.Wait(); err != nil {
		h.t.Fatalf("%v: %s", err, &h.log)
	}
}

func TestOAuth(t *testing.T) {
	t.Parallel()
	s := newIssuer(t)
	h := newHome(t, fmt.Sprintf("[[upstream]]\nname = \"r\"\nurl = %q\n", s.URL+"/mcp"))
	// This proxy ends before the sign-in, or its retries would use the tokens too.
	early := h.command("serve")
	early.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`)
	greeting, err := early.Output()
	must(t, err)
	expectParts(t, string(greeting), "pawl proxy login r")

	h.signIn("r")
	if info, err := os.Stat(h.path("oauth.json")); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the tokens are not private: %v, %v", info, err)
	}
	first, second := h.wire(), h.wire()
	s.change(func() { s.revoked = true })
	first.play("r__read")
	second.play("r__read")
	s.change(func() {
		if s.issued != 2 {
			t.Errorf("two proxies should share one refresh, but %d tokens were issued", s.issued)
		}
		s.issued++
	})
	expectError(t, first.call("r__read", "{}"), jsonrpc.InternalError, "pawl proxy login r")
	h.signIn("r")
	first.play("r__read")

	expectRun(t, h.command("login", "r", "--forget"), 0)
	expectRun(t, h.command("tools"), 2, "needs a sign-in")
	expectRun(t, h.command("login", "other"), 2, "no server")
}

func TestOAuthWithARegisteredClient(t *testing.T) {
	t.Parallel()
	s := newIssuer(t)
	h := newHome(t, fmt.Sprintf("[[upstream]]\nname = \"r\"\nurl = %q\n", s.URL+"/mcp")+
		`oauth = { client_id = "mine", client_secret = "${PAWL_TEST_UNSET:-sesame}", scopes = ["read"] }`)
	h.signIn("r")
	s.change(func() { s.revoked, s.secret = true, "" })
	h.wire().play("r__read")
	s.change(func() {
		if s.asked != "mine read" || s.secret != "sesame" {
			t.Errorf("signed in as %q, and refreshed with %q", s.asked, s.secret)
		}
	})
}
