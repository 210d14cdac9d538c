package autofix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/semver"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/safeexec"
	"github.com/pawl/pawl/scanners"
)

const (
	lookupsAtOnce = 8
	lookupTimeout = time.Minute
)

// remoteAction matches owner/repository, an optional path, and a ref. Only these characters reach git or a comment.
var remoteAction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w[\w-]*/[\w.-]*\w[\w.-]*)(?:/[^@\s]*)?@([\w.+/-]+)$`)
})

// Pins is what a server said about the actions that a scan reported as unpinned.
type Pins struct {
	// ByUses has the answers, by the value of "uses".
	ByUses map[string]scanners.Pin
	// Notes name the refs that have no one commit.
	Notes []string
	// Err names the repositories that could not be reached.
	Err error
}

// LookUpPins asks the server, with git ls-remote, once for each repository.
func LookUpPins(ctx context.Context, server string, findings []finding.Finding) Pins {
	wanted := map[string][]string{}
	for _, f := range findings {
		if parts := remoteAction().FindStringSubmatch(f.Excerpt.Match); f.Rule.ID == "workflow/unpinned-action" && parts != nil && !f.Excerpt.Payload {
			wanted[parts[1]] = append(wanted[parts[1]], parts[0])
		}
	}
	repositories := slices.Sorted(maps.Keys(wanted))
	answers, errs := make([]refs, len(repositories)), make([]error, len(repositories))
	var group sync.WaitGroup
	slots := make(chan struct{}, lookupsAtOnce)
	for i, repository := range repositories {
		slots <- struct{}{}
		group.Go(func() {
			answers[i], errs[i] = listRefs(ctx, server, repository)
			<-slots
		})
	}
	group.Wait()
	pins := Pins{ByUses: map[string]scanners.Pin{}, Err: errors.Join(errs...)}
	for i, repository := range repositories {
		for _, uses := range slices.Compact(slices.Sorted(slices.Values(wanted[repository]))) {
			_, ref, _ := strings.Cut(uses, "@")
			if pin, err := answers[i].pin(ref); err == nil {
				pins.ByUses[uses] = pin
			} else if errs[i] == nil {
				pins.Notes = append(pins.Notes, fmt.Sprintf("%s was not pinned: %v", uses, err))
			}
		}
	}
	return pins
}

// refs maps the full names of a repository's tags and branches to their commits.
type refs map[string]string

func listRefs(ctx context.Context, server, repository string) (refs, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	cmd, err := safeexec.Command(ctx, safeexec.Program{
		Name: "git", Args: []string{"ls-remote", "--tags", "--heads", "--", strings.TrimSuffix(server, "/") + "/" + repository},
		// The user's configuration applies. That of the scanned repository could redirect git or start a program.
		Env: append(os.Environ(), "GIT_DIR="+os.DevNull, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never"),
	})
	if err != nil {
		return nil, err
	}
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(complaints.String()), "\n")
		return nil, fmt.Errorf("cannot pin %s: git ls-remote: %s", repository, cmp.Or(strings.TrimPrefix(said, "fatal: "), err.Error()))
	}
	found := refs{}
	for line := range strings.Lines(string(out)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		// An annotated tag is an object of its own, and a second line gives its commit.
		if name, peeled := strings.CutSuffix(name, "^{}"); peeled || found[name] == "" {
			found[name] = id
		}
	}
	return found, nil
}

// pin names the commit by its most exact version, so that v4 becomes v4.2.1.
func (r refs) pin(ref string) (scanners.Pin, error) {
	const tags = "refs/tags/"
	tag, branch := r[tags+ref], r["refs/heads/"+ref]
	pin := scanners.Pin{Commit: cmp.Or(tag, branch), Version: ref}
	switch {
	case pin.Commit == "":
		return pin, errors.New("its repository has no such tag or branch")
	case branch != "" && branch != pin.Commit:
		return pin, errors.New("a tag and a branch of that name differ")
	}
	asVersion := func(name string) string { return "v" + strings.TrimPrefix(name, "v") }
	for _, name := range slices.Sorted(maps.Keys(r)) {
		version, isTag := strings.CutPrefix(name, tags)
		if isTag && r[name] == pin.Commit && strings.HasPrefix(version, ref+".") && semver.IsValid(asVersion(version)) &&
			semver.Prerelease(asVersion(version)) == "" && semver.Compare(asVersion(version), asVersion(pin.Version)) >= 0 {
			pin.Version = version
		}
	}
	return pin, nil
}
