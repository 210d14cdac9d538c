package gate

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
)

// tally counts the findings that are the same but for their place in a file.
type tally map[tallyKey]int

type tallyKey struct {
	path, identity string
	rule           *finding.Rule
}

func keyOf(f finding.Finding) tallyKey { return tallyKey{f.Path, f.Identity, f.Rule} }

func tallyOf(findings []finding.Finding) tally {
	counts := tally{}
	for _, f := range findings {
		counts[keyOf(f)]++
	}
	return counts
}

// dropMergedIn leaves in the verdict on a staged merge only what its other parents lack as well.
func (r *run) dropMergedIn(verdict *ratchet.Verdict) error {
	if !r.Staged || len(verdict.Findings)+len(verdict.NewExceptions) == 0 {
		return nil
	}
	merging, err := r.root.Repo.Merging()
	if err != nil {
		return err
	}
	against := func(commit git.ID) (*ratchet.Verdict, error) {
		change, err := r.root.StagedSince(commit)
		if err != nil {
			return nil, err
		}
		judged, err := r.judgeChange(change)
		if err != nil {
			return nil, err
		}
		return judged.verdict, nil
	}
	for _, parent := range merging {
		other, err := against(parent)
		if err != nil {
			return err
		}
		fork, err := r.root.Repo.MergeBase(parent, "HEAD")
		if err != nil {
			return err
		}
		sinceFork, err := against(fork)
		if err != nil {
			return err
		}
		// Both sides may have added a copy of one finding, and then each has added what the other lacks.
		ours, theirs, both := tallyOf(verdict.Findings), tallyOf(other.Findings), tallyOf(sinceFork.Findings)
		for key, count := range ours {
			ours[key] = min(count, theirs[key], count+theirs[key]-both[key])
		}
		verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f finding.Finding) bool {
			ours[keyOf(f)]--
			return ours[keyOf(f)] < 0
		})
		verdict.NewExceptions = slices.DeleteFunc(verdict.NewExceptions, func(e ratchet.Exception) bool { return !slices.Contains(other.NewExceptions, e) })
	}
	return nil
}
