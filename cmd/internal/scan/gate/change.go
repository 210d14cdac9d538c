package gate

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/cmd/internal/scan/gate/history"
	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// scanChange scans both sides of a change, and reports what is new.
func (r *run) scanChange() error {
	change, err := r.findChange()
	if err != nil {
		return err
	}
	review, err := r.review(change)
	if err != nil {
		return err
	}
	before, after := treefs.New(change.Before), treefs.New(change.After)
	paths, err := r.affected(change, review)
	if err != nil {
		return err
	}
	packagesErr, err := r.supplyPackages(change)
	if err != nil {
		return err
	}
	options := r.scanOptions(review.Policy())
	was, is := r.side(before, paths), r.side(after, paths)
	var wasErr error
	var group sync.WaitGroup
	group.Go(func() {
		earlier := options
		earlier.Progress = nil
		was.Result, wasErr = r.scan(before, present(before, paths), earlier)
	})
	later := options
	later.Base = treefs.New(change.BeforeUnderNewNames())
	is.Result, err = r.scan(after, present(after, paths), later)
	group.Wait()
	if err := errors.Join(err, wasErr, packagesErr()); err != nil {
		return err
	}
	if len(was.Result.Unread) > 0 {
		// The same failure on the other side would look like nothing new.
		return was.Result.Unread[0]
	}
	known, err := r.scanAsKnown(review, before, paths, options)
	if err != nil {
		return err
	}
	r.outcome.Read, r.outcome.Verdict = *is.Result, review.Judge(was, is, known)
	r.outcome.Excluded = review.Policy().Excluded(present(after, change.Paths))
	if change.Commits != "" {
		if err := r.addRemovedSecrets(change.Commits, review.Policy(), options, is); err != nil {
			return err
		}
	}
	// What concerns the policy is shown whichever paths were named.
	r.outcome.Findings = slices.DeleteFunc(r.outcome.Findings, func(f finding.Finding) bool {
		return f.Rule.ID.Family() != finding.Ratchet && f.Path != shallowPath && !r.root.Covers(f.Path)
	})
	return nil
}

// scanAsKnown scans the base with its own settings, if the change alters them.
func (r *run) scanAsKnown(review *ratchet.Review, before fs.FS, paths []string, options scanners.Options) (known *scanners.Result, err error) {
	if settings, altered := review.BaseSettings(); altered {
		options.Settings = r.supplied(settings)
		known, err = r.scan(before, present(before, paths), options)
	}
	return known, err
}

func (r *run) findChange() (*source.Change, error) {
	if r.Staged {
		if err := r.root.NeedGit("--staged"); err != nil {
			return nil, err
		}
		return r.root.Staged()
	}
	if err := r.root.NeedGit("--base"); err != nil {
		return nil, err
	}
	return r.root.Since(r.Base)
}

func (r *run) review(change *source.Change) (*ratchet.Review, error) {
	options, err := r.changePolicyOptions(change)
	if err != nil {
		return nil, err
	}
	sides := ratchet.Change{Paths: change.Paths, OldNames: change.OldNames}
	if sides.After, err = ratchet.Load(treefs.New(change.After), options); err != nil {
		return nil, err
	}
	if sides.Before, err = r.basePolicy(change.Before, options); err != nil {
		return nil, err
	}
	if sides.Judge = sides.Before; change.Judge != change.Before {
		if sides.Judge, err = r.basePolicy(change.Judge, options); err != nil {
			return nil, err
		}
	}
	switch {
	case r.AcceptExceptions:
		sides.Stance = ratchet.Accept
	case r.Staged:
		sides.Stance = ratchet.Warn
	}
	return ratchet.NewReview(sides), nil
}

// basePolicy falls back on the defaults, or else the change that mends a broken policy could never land.
func (r *run) basePolicy(store treefs.Store, options ratchet.Options) (*ratchet.Policy, error) {
	policy, err := ratchet.Load(treefs.New(store), options)
	if _, unread := errors.AsType[*fs.PathError](err); err == nil || unread {
		return policy, err
	}
	cause, _, _ := strings.Cut(err.Error(), "; ")
	r.note("the base's policy is broken, so the defaults judged this change (%s)", cause)
	return ratchet.Load(treefs.Texts(nil), options)
}

// affected lists the names whose findings or exceptions can differ between the sides, sorted.
func (r *run) affected(change *source.Change, review *ratchet.Review) ([]string, error) {
	all, named := review.Reach()
	if all {
		paths, err := change.After.Paths()
		return sortedSet(paths, change.Paths, named), err
	}
	paths := sortedSet(change.Paths, named)
	if len(paths) == 0 {
		return nil, nil
	}
	before, after := treefs.New(change.Before), treefs.New(change.After)
	paths = sortedSet(paths, scanners.Dependents(after, paths), scanners.Dependents(before, paths))
	return sortedSet(paths, source.LinksTo(after, paths, !r.Staged)), nil
}

func (r *run) side(tree fs.FS, paths []string) ratchet.Side {
	return ratchet.Side{Scope: ratchet.Scope{Tree: tree, Ran: r.ran, Covers: func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return found
	}}}
}

func present(tree fs.FS, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		info, err := fs.Lstat(tree, path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
	})
}

// addRemovedSecrets adds the secrets that one commit of the change added and a later one took out.
func (r *run) addRemovedSecrets(commits string, policy *ratchet.Policy, options scanners.Options, today ratchet.Side) error {
	past, err := history.Scan(r.ctx, r.root.Repo, history.Options{Range: commits, Scan: options})
	if err != nil {
		return err
	}
	remaining := history.Levels{}
	for _, f := range today.Result.Findings {
		remaining.Add(f)
	}
	// One that is still in the tree but excused there may have been added elsewhere, where it is not.
	for _, excused := range r.outcome.Excused {
		if excused.By.Kind != ratchet.Allow && excused.By.Kind != ratchet.Baseline {
			delete(remaining, excused.Finding.Identity)
		}
	}
	removed := slices.DeleteFunc(past.Findings, remaining.Covers)
	today.Scope.Covers = func(string) bool { return false }
	verdict := policy.JudgePast(ratchet.Past{Findings: removed}, today.Scope)
	r.outcome.Commits = past.Commits
	for _, f := range verdict.Findings {
		if f.Commit != "" {
			r.outcome.Findings = append(r.outcome.Findings, f)
		}
	}
	if past.Shallow {
		r.outcome.Findings = append(r.outcome.Findings, shallowFinding())
	}
	return nil
}
