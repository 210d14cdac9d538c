package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/safeexec"
)

// checkout is the job's clone, which is usually one commit deep.
type checkout struct {
	*job
	repo  *git.Repo
	token string
}

// baseRef keeps the fetched base apart from the refs that the job may use.
const baseRef = "refs/pawl/base"

// findBase fetches what the comparison needs, and returns the commit to compare with.
// exact is set when the checkout is the event's head commit, or GitHub's merge of it.
func (c *checkout) findBase(e *event) (base git.ID, exact bool, err error) {
	head := e.PullRequest.Head.SHA
	current, err := c.repo.Resolve("HEAD")
	if err != nil {
		return "", false, err
	}
	parents, err := c.repo.Parents(current)
	if err != nil {
		return "", false, err
	}
	// The event's base.sha can be older than the commit that GitHub merged into.
	merged := string(current) == os.Getenv("GITHUB_SHA") && len(parents) == 2 && parents[1] == head
	target, wanted := baseRef, []string{string(current), "+refs/heads/" + e.PullRequest.Base.Ref + ":" + baseRef}
	if merged {
		target, wanted = string(parents[0]), wanted[:1]
	}
	if err := c.deepen(target, head, wanted); err != nil {
		return "", false, err
	}
	if fork, err := c.repo.MergeBase(head, current); err != nil || fork != head {
		return "", false, errors.New("the checkout is not of this pull request; use the pull_request event, and actions/checkout without a ref")
	}
	base, err = c.repo.Resolve(target)
	return base, merged || current == head, err
}

// deepen fetches ever more until the clone holds the whole change.
func (c *checkout) deepen(base string, head git.ID, wanted []string) error {
	for _, depth := range []string{"--depth=50", "--depth=1000", "--unshallow"} {
		edge, err := c.repo.ShallowEdge()
		if err != nil || c.holdsChange(base, head, edge) {
			return err
		}
		if len(edge) == 0 {
			return c.fetch(wanted...) // A depth would make a whole clone shallow.
		}
		if err := c.fetch(append([]string{depth}, wanted...)...); err != nil {
			return err
		}
	}
	return nil
}

func (c *checkout) holdsChange(base string, head git.ID, edge []git.ID) bool {
	tip, _ := c.repo.Resolve(base) // Any failure here means that more is needed.
	if fork, _ := c.repo.MergeBase(tip, head); fork == "" {
		return false
	}
	commits, err := c.repo.Commits(string(tip) + "..HEAD")
	return err == nil && !slices.ContainsFunc(commits, func(id git.ID) bool { return slices.Contains(edge, id) })
}

func (c *checkout) fetch(args ...string) error {
	env := os.Environ()
	if server := os.Getenv("GITHUB_SERVER_URL"); c.token != "" && server != "" {
		// The empty value drops a header that actions/checkout left, since two are refused.
		key := "http." + server + "/.extraheader"
		header := "Authorization: basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+c.token))
		env = git.WithConfig(env, git.Setting{Key: key}, git.Setting{Key: key, Value: header})
	}
	result, err := safeexec.Run(c.ctx, safeexec.Program{
		Name: "git", Args: append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin"}, args...),
		Dir: c.repo.Root, Env: append(env, "GIT_TERMINAL_PROMPT=0"), Timeout: 30 * time.Minute,
	})
	if err != nil {
		return fmt.Errorf("cannot fetch the base of the pull request: %w: %s", err, strings.TrimSpace(string(result.Stderr)))
	}
	return nil
}
