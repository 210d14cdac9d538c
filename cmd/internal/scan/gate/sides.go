package gate

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// sides scans the same names before and after a change.
type sides struct {
	*run
	change        *source.Change
	review        *ratchet.Review
	options       scanners.Options
	before, after treefs.FS

	// paths are the names that are scanned, sorted.
	paths   []string
	was, is ratchet.Side
}

// scanAffected scans every file whose findings or exceptions can differ between the sides.
func (s *sides) scanAffected() error {
	all, wanted := s.review.Reach()
	s.options.Settings.Change = &scanners.Change{Paths: s.change.Paths, Reviewed: wanted, HasExceptions: s.review.MayExcuse(finding.Code)}
	if wanted = sorted.Set(s.change.Paths, wanted); all {
		return s.scanAll(wanted)
	}
	listing, err := s.change.Listing()
	if err != nil {
		return err
	}
	// The entries of a file that was renamed earlier may be in use anywhere.
	s.paths = slices.DeleteFunc(s.review.Policy().BaselinePaths(), func(name string) bool { return sorted.Has(listing.Paths, name) })
	for {
		s.cover(wanted, listing)
		if err := s.scanBoth(); err != nil {
			return err
		}
		differing := s.differing()
		if wanted = sorted.Set(s.uncovered(differing), s.reviewExceptions(differing)); len(wanted) == 0 {
			break
		}
	}
	if s.review.ReleasesMoved(s.was, s.after) {
		return s.scanAll(s.paths)
	}
	return nil
}

// scanAll scans the whole tree, and covers the further names, which may be gone.
func (s *sides) scanAll(further []string) error {
	paths, err := s.change.After.Paths()
	if err != nil {
		return err
	}
	s.paths = sorted.Set(paths, further, s.review.Policy().BaselinePaths())
	return s.scanBoth()
}

// cover adds the names to those that are scanned, with the files that can have findings about them.
func (s *sides) cover(names []string, listing treefs.Listing) {
	if len(names) > 0 {
		options := s.options
		options.Paths, options.Base = names, s.before
		s.paths = sorted.Set(s.paths, names, scanners.Dependents(s.after, listing, options))
	}
}

// differing returns the findings that only one side has.
func (s *sides) differing() []finding.Finding {
	type graded struct {
		tallyKey
		severity finding.Severity
	}
	balance := map[graded]int{}
	for _, f := range s.was.Result.Findings {
		balance[graded{keyOf(f), f.Severity}]--
	}
	for _, f := range s.is.Result.Findings {
		balance[graded{keyOf(f), f.Severity}]++
	}
	return slices.DeleteFunc(slices.Concat(s.was.Result.Findings, s.is.Result.Findings), func(f finding.Finding) bool {
		return balance[graded{keyOf(f), f.Severity}] == 0
	})
}

// uncovered returns the files outside the scan that decide on the findings which only one side has:
// the one it lies in, those on its way from any source, and one whose baseline entry it may have taken along.
func (s *sides) uncovered(differing []finding.Finding) []string {
	names := s.review.Policy().EntriesElsewhere(differing, s.after)
	for _, f := range differing {
		if names = append(names, f.Path); f.Known.Ends == nil {
			continue
		}
		for _, step := range f.Flow {
			names = append(names, step.Path)
		}
		for _, end := range slices.Concat(f.Known.Ends.Sources, f.Known.Ends.Sinks) {
			names = append(names, end.Path)
		}
	}
	return slices.DeleteFunc(sorted.Set(names), s.covers)
}

// reviewExceptions returns the files whose flows must all be seen from now on. An exception whose finding one side
// lacks may be in use through a source that the change does not touch.
func (s *sides) reviewExceptions(differing []finding.Finding) (names []string) {
	change := s.options.Settings.Change
	for _, f := range differing {
		hasComment := slices.ContainsFunc(s.is.Result.Comments, func(c finding.Comment) bool { return c.Path == f.Path })
		if f.Known.Ends != nil && (change.HasExceptions || hasComment) && !sorted.Has(change.Reviewed, f.Path) {
			names = append(names, f.Path)
		}
	}
	change.Reviewed = sorted.Set(change.Reviewed, names)
	return names
}

func (s *sides) covers(name string) bool { return sorted.Has(s.paths, name) }

func (s *sides) scanBoth() error {
	s.was.Scope = ratchet.Scope{Tree: s.before, Ran: s.ran, Covers: s.covers}
	s.is.Scope = ratchet.Scope{Tree: s.after, Ran: s.ran, Covers: s.covers}
	var wasErr, isErr error
	var group sync.WaitGroup
	hasBaseline := s.review.HasBaseline()
	if hasBaseline {
		group.Go(func() { s.was.Result, wasErr = s.scanBefore(s.options) })
	}
	later := s.options
	later.Base = treefs.New(s.change.BeforeUnderNewNames())
	s.is.Result, isErr = s.scan(s.after, present(s.after, s.paths), later)
	if group.Wait(); !hasBaseline && isErr == nil {
		s.was.Result, wasErr = s.scanBeforeAsNeeded()
	}
	if err := errors.Join(isErr, wasErr); err != nil || len(s.was.Result.Unread) == 0 {
		return err
	}
	// The same failure on the other side would look like nothing new.
	return s.was.Result.Unread[0]
}

// scanBeforeAsNeeded spares work whose result could only cancel findings that the change does not have.
func (s *sides) scanBeforeAsNeeded() (*scanners.Result, error) {
	verdict := s.review.Policy().Judge(s.is.Result, s.is.Scope)
	if len(s.is.Result.Findings)+len(verdict.Findings) == 0 {
		return &scanners.Result{}, nil
	}
	options := s.options
	if !slices.ContainsFunc(slices.Concat(s.is.Result.Findings, verdict.Findings), func(f finding.Finding) bool {
		family := f.Rule.ID.Family()
		return family == finding.Code || family == finding.Scan || family == finding.Ratchet
	}) {
		options.Enabled = func(rule *finding.Rule) bool { return rule.ID.Family() != finding.Code && s.options.Enabled(rule) }
	}
	return s.scanBefore(options)
}

func (s *sides) scanBefore(options scanners.Options) (*scanners.Result, error) {
	options.Progress = nil
	return s.scan(s.before, present(s.before, s.paths), options)
}

func present(tree fs.FS, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		info, err := fs.Lstat(tree, path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
	})
}
