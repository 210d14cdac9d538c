package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/pawl/pawl/internal/parse/shell"
)

const requestTime, loginTime = 30 * time.Second, 10 * time.Minute

// Settings are an [upstream.oauth] table, which a server needs only if clients cannot register themselves.
type Settings struct {
	ClientID     string   `toml:"client_id"`
	ClientSecret string   `toml:"client_secret"`
	Scopes       []string `toml:"scopes"`
	// Port is that of the redirect to http://127.0.0.1:PORT/callback. Zero picks a free one.
	Port uint16 `toml:"port"`
}

// Login runs the authorization code flow for a server, and stores the tokens. show gets the address that the user must open.
func Login(ctx context.Context, folder, serverURL string, settings Settings, show func(address string)) error {
	ctx, cancel := context.WithTimeout(ctx, loginTime)
	defer cancel()
	client := newClient(requestTime)
	request, response, err := challenge(ctx, client, serverURL)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", settings.Port))
	if err != nil {
		return err
	}
	defer listener.Close()
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: fmt.Sprintf("http://%s/callback", listener.Addr()), Client: client, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			return awaitRedirect(ctx, listener, args.URL, show)
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return oauth2.StaticTokenSource(token), store(folder, serverURL, grant{c.ClientID, c.ClientSecret, c.Endpoint.TokenURL, c.Endpoint.AuthStyle, token})
		},
	}
	settings.apply(config)
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	return handler.Authorize(ctx, request, response)
}

func (s Settings) apply(config *auth.AuthorizationCodeHandlerConfig) {
	if s.Scopes != nil {
		config.ScopeFilter = func([]string) []string { return s.Scopes }
	}
	if s.ClientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "pawl", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"},
		}}
		return
	}
	config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: s.ClientID}
	if s.ClientSecret != "" {
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: s.ClientSecret}
	}
}

// challenge makes a request without a token, whose refusal says where to sign in.
func challenge(ctx context.Context, client *http.Client, serverURL string) (*http.Request, *http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, serverURL, strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"ping"}`))
	if err != nil {
		return nil, nil, errors.New("its URL is not valid")
	}
	if request.URL.Scheme != "https" && !shell.IsLoopback(request.URL.Hostname()) {
		return nil, nil, errors.New("a token would travel in the clear; use https")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, fmt.Errorf("it cannot be reached: %w", errors.Unwrap(err)) // The URL may hold a key.
	}
	if response.StatusCode != http.StatusUnauthorized {
		response.Body.Close()
		return nil, nil, fmt.Errorf("it does not ask for a sign-in, but answers with HTTP status %d", response.StatusCode)
	}
	return request, response, nil
}

// awaitRedirect ignores any request that lacks this sign-in's state, since every local program and web page can make one.
func awaitRedirect(ctx context.Context, listener net.Listener, address string, show func(string)) (*auth.AuthorizationResult, error) {
	start, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	arrived := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: requestTime, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != start.Query().Get("state") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintln(w, "You can close this page, and go back to pawl.")
		select {
		case arrived <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }() // It ends when the listener is closed.
	show(address)
	select {
	case <-ctx.Done():
		return nil, errors.New("nobody finished the sign-in")
	case query := <-arrived:
		if query.Has("error") {
			return nil, fmt.Errorf("the sign-in was refused: %.64q", query.Get("error"))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
	}
}

func store(folder, serverURL string, g grant) error {
	return file(folder).Update(func(c *contents) bool {
		if c.Grants == nil {
			c.Grants = map[string]grant{}
		}
		c.Grants[serverURL] = g
		return true
	})
}
