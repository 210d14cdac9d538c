// Package oauth signs the user in to remote servers and keeps their tokens, readable only by the user.
// It imports the state files, x/oauth2 and the authorization flow of the MCP SDK.
package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"github.com/pawl/pawl/cmd/internal/guard/state"
)

// refreshTime is below the time for which another proxy waits for the file's lock.
const refreshTime = 8 * time.Second

// contents is oauth.json.
type contents struct {
	// Grants go by the server's URL, so that a token is sent nowhere else.
	Grants map[string]grant `json:"grants"`
}

type grant struct {
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style,omitempty"`
	Token        *oauth2.Token    `json:"token"`
}

func file(folder string) state.File[contents] {
	return state.File[contents]{Path: filepath.Join(folder, "oauth.json"), Version: 1}
}

// newClient follows no redirect, which could take a code or a refresh token elsewhere.
func newClient(limit time.Duration) *http.Client {
	return &http.Client{Timeout: limit, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Tokens gives the access tokens for one server. Its methods may be called concurrently.
type Tokens struct {
	file state.File[contents]
	url  string

	mu      sync.Mutex
	current *oauth2.Token
	loaded  bool
}

// Open returns the tokens for a URL in a state folder. It does not touch the disk.
func Open(folder, url string) *Tokens { return &Tokens{file: file(folder), url: url} }

// Get returns an access token, or "" if the user is not signed in.
func (t *Tokens) Get(ctx context.Context) (string, error) { return t.get(ctx, false, "") }

// Replace is Get after the server has rejected a token, or a request without one.
func (t *Tokens) Replace(ctx context.Context, rejected string) (string, error) {
	return t.get(ctx, true, rejected)
}

func (t *Tokens) get(ctx context.Context, wasRejected bool, rejected string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	usable := func(token *oauth2.Token) bool { return token.Valid() && token.AccessToken != rejected }
	if !usable(t.current) && (!t.loaded || wasRejected || t.current != nil) {
		if err := t.load(ctx, usable); err != nil {
			return "", err
		}
	}
	if t.current == nil {
		return "", nil
	}
	return t.current.AccessToken, nil
}

// load refreshes under the file's lock, since a refresh token may work only once and proxies share it.
func (t *Tokens) load(ctx context.Context, usable func(*oauth2.Token) bool) (err error) {
	errFile := t.file.Update(func(c *contents) bool {
		g := c.Grants[t.url]
		if t.current, t.loaded = g.Token, true; usable(g.Token) {
			return false
		}
		if t.current = nil; g.Token == nil || g.Token.RefreshToken == "" {
			return false
		}
		config := oauth2.Config{ClientID: g.ClientID, ClientSecret: g.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: g.TokenURL, AuthStyle: g.AuthStyle}}
		ctx := context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, newClient(refreshTime))
		if g.Token, err = config.TokenSource(ctx, &oauth2.Token{RefreshToken: g.Token.RefreshToken}).Token(); err != nil {
			return false
		}
		t.current, c.Grants[t.url] = g.Token, g
		return true
	})
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.Response.StatusCode < http.StatusInternalServerError {
		err = nil // The grant has ended, so the user is not signed in.
	}
	return cmp.Or(errFile, err)
}

// Forget removes the tokens for a URL.
func Forget(folder, url string) error {
	return file(folder).Update(func(c *contents) bool {
		_, had := c.Grants[url]
		delete(c.Grants, url)
		return had
	})
}
