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
	merged := string(current) == os.Getenv("GITHUB_SHA") && len(parents) == 2 && parents[1] == head
	// Only the branch's name can be trusted. After the base is changed, the event's base.sha
	// and GitHub's merge commit can both still belong to the old one.
	if err := c.deepen(head, string(current), "+refs/heads/"+e.PullRequest.Base.Ref+":"+baseRef); err != nil {
		return "", false, err
	}
	if fork, err := c.repo.MergeBase(head, current); err != nil || fork != head {
		return "", false, errors.New("the checkout is not of this pull request; use the pull_request event, and actions/checkout without a ref")
	}
	if base, err = c.repo.Resolve(baseRef); err != nil {
		return "", false, err
	}
	return base, merged || current == head, c.fillIn(base)
}

// deepen fetches ever more until the clone holds the whole change.
func (c *checkout) deepen(head git.ID, wanted ...string) error {
	for _, depth := range []string{"--depth=50", "--depth=1000", "--unshallow"} {
		edge, err := c.repo.ShallowEdge()
		if err != nil {
			return err
		}
		if len(edge) == 0 {
			return c.fetch(wanted...) // A depth would make a whole clone shallow.
		}
		if err := c.fetch(append([]string{depth}, wanted...)...); err != nil {
			return err
		}
		if edge, err = c.repo.ShallowEdge(); err != nil || len(edge) == 0 || c.holdsChange(head, edge) {
			return err
		}
	}
	return nil
}

func (c *checkout) holdsChange(head git.ID, edge []git.ID) bool {
	tip, _ := c.repo.Resolve(baseRef) // Any failure here means that more is needed.
	if fork, _ := c.repo.MergeBase(tip, head); fork == "" {
		return false
	}
	commits, err := c.repo.Commits(string(tip) + "..HEAD")
	return err == nil && !slices.ContainsFunc(commits, func(id git.ID) bool { return slices.Contains(edge, id) })
}

// fillIn fetches the files that a sparse or filtered checkout lacks, in the commits that
// a scan reads. Such a clone filters its later fetches too, and a scan never fetches.
func (c *checkout) fillIn(base git.ID) error {
	if partial, err := c.git("", "config", "--bool", "--default=false", "remote.origin.promisor"); err != nil || partial != "true" {
		return err
	}
	commits, err := c.git("", "rev-list", "--boundary", string(base)+"..HEAD")
	if err != nil {
		return err
	}
	// A dash marks a commit on the boundary.
	commits = strings.TrimSpace(string(base) + "\nHEAD\n" + strings.ReplaceAll(commits, "-", ""))
	objects, err := c.git(commits+"\n", "rev-list", "--objects", "--quiet", "--missing=print", "--no-walk", "--stdin")
	if err != nil || objects == "" {
		return err
	}
	// A question mark stands before each missing object. With no negotiation,
	// the server does not assume that the clone has the files of its commits.
	_, err = c.git(strings.ReplaceAll(objects, "?", "")+"\n",
		"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-filter", "--stdin", "origin")
	return err
}

func (c *checkout) fetch(args ...string) error {
	_, err := c.git("", append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin"}, args...)...)
	return err
}

// git runs git with the job's token, and returns its output.
func (c *checkout) git(input string, args ...string) (string, error) {
	env := os.Environ()
	if server := os.Getenv("GITHUB_SERVER_URL"); c.token != "" && server != "" {
		// The empty value drops a header that actions/checkout left, since two are refused.
		key := "http." + server + "/.extraheader"
		header := "Authorization: basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+c.token))
		env = git.WithConfig(env, git.Setting{Key: key}, git.Setting{Key: key, Value: header})
	}
	result, err := safeexec.Run(c.ctx, safeexec.Program{
		Name: "git", Args: args, Stdin: strings.NewReader(input),
		Dir: c.repo.Root, Env: append(env, "GIT_TERMINAL_PROMPT=0"), Timeout: 30 * time.Minute,
	})
	if err != nil {
		return "", fmt.Errorf("cannot fetch the base of the pull request: %w: %s", err, strings.TrimSpace(string(result.Stderr)))
	}
	return strings.TrimSpace(string(result.Stdout)), nil
}
