package upstream

import (
	"context"
	"fmt"
	"net/http"
)

// do makes one request with the user's OAuth token, if there is one, and once more if a new token may help.
func (r *remote) do(ctx context.Context, method string, body []byte, lastEventID string) (*http.Response, error) {
	tokens := r.endpoint.Tokens
	if tokens == nil {
		return r.doWith(ctx, "", method, body, lastEventID)
	}
	token, err := tokens.Get(ctx)
	for isRepeat := false; err == nil; isRepeat = true {
		if !isRepeat || token != "" {
			response, err := r.doWith(ctx, token, method, body, lastEventID)
			if err != nil || response.StatusCode != http.StatusUnauthorized {
				return response, err
			}
			response.Body.Close()
		}
		if isRepeat {
			return nil, &Fault{text: fmt.Sprintf("it needs a sign-in: run `pawl proxy login %s` in a terminal", r.endpoint.Name)}
		}
		token, err = tokens.Replace(ctx, token)
	}
	return nil, &Fault{"its token cannot be renewed", err}
}
