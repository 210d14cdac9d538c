package registry

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/pawl/pawl/cmd/internal/version"
)

const (
	requestTimeout = 5 * time.Second
	// maxBody is in bytes, after decompression.
	maxBody      = 128 << 20
	maxAttempts  = 3
	maxRedirects = 5
	// maxRetryAfter is the longest pause that is waited out. A longer one is obeyed by giving up.
	maxRetryAfter = 10 * time.Second
	// cratesInterval follows the data access policy of crates.io.
	cratesInterval = time.Second
)

// failure is a predicate, such as "answered with status 500". It never quotes the server.
type failure string

const (
	errMalformed   failure = "sent a malformed reply"
	errRateLimited failure = "is rate-limited"
	errRedirected  failure = "redirected to another server, or too often"
)

func (f failure) Error() string { return string(f) }

// blame puts the subject before a failure.
func blame(subject string, err error) error {
	if err == nil || isAbsence(err) {
		return err
	}
	return fmt.Errorf("%s %w", subject, err)
}

// client makes requests at the pace that each host asks for.
type client struct {
	http    *http.Client
	maxBody int64
	mu      sync.Mutex
	// next is the earliest time for each host's next request.
	next map[string]time.Time
}

func newClient() *client {
	return &client{
		http:    &http.Client{Timeout: requestTimeout, CheckRedirect: stayOnServer},
		maxBody: maxBody, next: map[string]time.Time{},
	}
}

// stayOnServer keeps a name from following a redirect to a server that nobody chose.
func stayOnServer(next *http.Request, via []*http.Request) error {
	from, to := via[len(via)-1].URL, next.URL
	same := to.Host == from.Host && (to.Scheme == from.Scheme || to.Scheme == "https")
	if !same || len(via) > maxRedirects {
		return errRedirected
	}
	return nil
}

// getJSON fetches and decodes a document. The error is errNoPackage for a 404, and otherwise a failure.
func getJSON[T any](ctx context.Context, c *client, from source, path string) (T, error) {
	var value T
	body, err := c.get(ctx, from, path, "application/json")
	if err == nil && json.Unmarshal(body, &value) != nil {
		err = errMalformed
	}
	return value, err
}

func (c *client) get(ctx context.Context, from source, path, accept string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, from.base.String()+path, nil)
	if err != nil {
		return nil, explain(err)
	}
	request.Header.Set("Accept", accept)
	request.Header.Set("User-Agent", "pawl/"+version.String()+" (+"+version.Home+")")
	if from.authorization != "" {
		request.Header.Set("Authorization", from.authorization)
	}
	for attempt := 1; ; attempt++ {
		if err := c.awaitTurn(ctx, request.URL.Host); err != nil {
			return nil, err
		}
		body, again, err := c.try(request)
		if !again || attempt == maxAttempts {
			return body, err
		}
	}
}

func (c *client) try(request *http.Request) (body []byte, again bool, err error) {
	response, err := c.http.Do(request)
	if err != nil {
		return nil, false, explain(err)
	}
	defer response.Body.Close()
	pause, told := retryAfter(response.Header.Get("Retry-After"), time.Now())
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return nil, false, errNoPackage
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && told:
		c.holdOff(request.URL.Host, pause)
		return nil, told, errRateLimited
	case status != http.StatusOK:
		return nil, false, failure("answered with status " + strconv.Itoa(status))
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, c.maxBody+1))
	switch {
	case err != nil:
		return nil, false, explain(err)
	case int64(len(body)) > c.maxBody:
		return nil, false, failure(fmt.Sprintf("sent more than the limit of %d MiB", c.maxBody>>20))
	}
	return body, false, nil
}

// explain drops the error's own text, which can hold a password or the server's words.
func explain(err error) failure {
	var timeout interface{ Timeout() bool }
	var certificate *tls.CertificateVerificationError
	switch {
	case errors.Is(err, errRedirected):
		return errRedirected
	case errors.Is(err, context.Canceled), errors.As(err, &timeout) && timeout.Timeout():
		return "timed out"
	case errors.As(err, &certificate):
		return "has a certificate that is not trusted"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "broke off its reply"
	default:
		return "could not be reached"
	}
}

// retryAfter reads the header, which holds seconds or a date.
func retryAfter(header string, now time.Time) (pause time.Duration, told bool) {
	const day = 24 * 60 * 60
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, day)) * time.Second, true
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, date.Sub(now)), true
	}
	return 0, false
}

// holdOff delays every request to the host, not only the one that was refused.
func (c *client) holdOff(host string, pause time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if until := time.Now().Add(pause); until.After(c.next[host]) {
		c.next[host] = until
	}
}

func (c *client) awaitTurn(ctx context.Context, host string) error {
	for {
		wait := c.takeTurn(host)
		if wait <= 0 {
			return nil
		}
		if wait > maxRetryAfter {
			return errRateLimited
		}
		select {
		case <-ctx.Done():
			return explain(ctx.Err())
		case <-time.After(wait):
		}
	}
}

// takeTurn returns how long to wait before asking again, or nothing if the turn is the caller's.
func (c *client) takeTurn(host string) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	wait := time.Until(c.next[host])
	if wait <= 0 && host == cratesHost {
		c.next[host] = time.Now().Add(cratesInterval)
	}
	return wait
}
