package gate

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/scan/gate/history"
	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/sorted"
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
	change.After, change.Paths = r.overlaid(change.After), sorted.Set(change.Paths, slices.Collect(maps.Keys(r.Overlay)))
	judged, err := r.judgeChange(change)
	if err != nil {
		return err
	}
	if err := r.dropMergedIn(judged.verdict); err != nil {
		return err
	}
	policy := judged.review.Policy()
	r.outcome.Read, r.outcome.Verdict = *judged.is.Result, judged.verdict
	r.outcome.Excluded = policy.Excluded(present(judged.after, change.Paths))
	if change.Commits != "" {
		if err := r.addRemovedSecrets(change.Commits, policy, judged.options, judged.is); err != nil {
			return err
		}
	}
	// What concerns the policy is shown whichever paths were named.
	r.outcome.Findings = slices.DeleteFunc(r.outcome.Findings, func(f finding.Finding) bool {
		return f.Rule.ID.Family() != finding.Ratchet && f.Path != shallowPath && !r.root.Covers(f.Path)
	})
	return nil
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

type judgedChange struct {
	*sides
	verdict *ratchet.Verdict
}

func (r *run) judgeChange(change *source.Change) (*judgedChange, error) {
	review, err := r.review(change)
	if err != nil {
		return nil, err
	}
	packagesErr, err := r.supplyPackages(change)
	if err != nil {
		return nil, err
	}
	s := &sides{run: r, change: change, review: review, options: r.scanOptions(review.Policy())}
	s.before, s.after = treefs.New(change.Before), treefs.New(change.After)
	if err := errors.Join(s.scanAffected(), packagesErr()); err != nil {
		return nil, err
	}
	// Only a scan with the base's own settings tells what it knew from what new ones uncover.
	var known *scanners.Result
	if settings, altered := review.BaseSettings(); altered {
		options := s.options
		options.Settings = r.supplied(settings)
		if known, err = s.scanBefore(options); err != nil {
			return nil, err
		}
	}
	return &judgedChange{s, review.Judge(s.was, s.is, known)}, nil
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

// basePolicy falls back on the defaults, or else the change that fixes a broken policy could never land.
func (r *run) basePolicy(store treefs.Store, options ratchet.Options) (*ratchet.Policy, error) {
	policy, err := ratchet.Load(treefs.New(store), options)
	if _, unread := errors.AsType[*fs.PathError](err); err == nil || unread {
		return policy, err
	}
	cause, _, _ := strings.Cut(err.Error(), "; ")
	r.note("the base's policy is broken, so the defaults judged this change (%s)", cause)
	return ratchet.Load(treefs.Texts(nil), options)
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
