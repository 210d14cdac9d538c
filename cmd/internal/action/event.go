package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/scan/git"
)

// event is what the Action needs of a pull request's payload.
type event struct {
	Action string
	Label  struct{ Name string }
	Sender struct{ Login, Type string }

	PullRequest *struct {
		Merged     bool
		Base, Head struct {
			Ref string
			SHA git.ID
		}
	} `json:"pull_request"`
}

// readEvent returns nil for an event that is not about a pull request.
func readEvent() (*event, error) {
	if !strings.HasPrefix(os.Getenv("GITHUB_EVENT_NAME"), "pull_request") {
		return nil, nil
	}
	var e event
	payload, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(payload, &e)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the event: %w", err)
	}
	if e.PullRequest == nil || e.PullRequest.Base.Ref == "" || !isCommitID(e.PullRequest.Head.SHA) {
		return nil, errors.New("the event names no base branch or no head commit")
	}
	return &e, nil
}

func isCommitID(id git.ID) bool {
	return len(id) >= 40 && strings.Trim(string(id), "0123456789abcdef") == ""
}

// checkLabel returns nil if a maintainer gave the label to the commit that is being scanned.
// Only the event that adds a label says who did, and to which commit.
func (j *job) checkLabel(e *event, exact bool, token string) error {
	switch {
	case !exact:
		return errors.New("the branch has moved on since it was given")
	case e.Sender.Type != "User":
		return errors.New("it was not given by a person")
	}
	// The triage role can label too. GitHub reports it as "read", and the maintain role as "write".
	permission, err := j.permission(e.Sender.Login, token)
	switch {
	case err != nil:
		return fmt.Errorf("GitHub did not say whether %s is a maintainer: %w", e.Sender.Login, err)
	case permission != "admin" && permission != "write":
		return fmt.Errorf("%s cannot write to the repository", e.Sender.Login)
	}
	return nil
}

func (j *job) permission(login, token string) (string, error) {
	ctx, cancel := context.WithTimeout(j.ctx, 30*time.Second)
	defer cancel()
	address := fmt.Sprintf("%s/repos/%s/collaborators/%s/permission", os.Getenv("GITHUB_API_URL"), os.Getenv("GITHUB_REPOSITORY"), url.PathEscape(login))
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	var answer struct{ Permission string }
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer)
	return answer.Permission, err
}
