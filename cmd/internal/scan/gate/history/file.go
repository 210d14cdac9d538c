package history

import (
	"context"
	"errors"
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

// Levels holds the highest level at which each secret was seen, by its identity.
type Levels map[string]finding.Severity

// Add notes a finding.
func (l Levels) Add(f finding.Finding) { l[f.Identity] = max(l[f.Identity], f.Severity) }

// Covers reports whether the secret was seen at the finding's level or a higher one.
func (l Levels) Covers(f finding.Finding) bool { return l[f.Identity] >= f.Severity }

// file is what the versions of one path held.
type file struct {
	path     string
	findings []finding.Finding
	seen     Levels
	// earlier secrets were there before the range, and allowed ones had a comment with a reason.
	earlier, allowed Levels
	versions         int
	bytes            int64
}

// reader keeps the buffers of one worker.
type reader struct {
	repo                    *git.Repo
	options                 Options
	blobs                   *git.Sequence
	scanFile                func(context.Context, string, *treefs.File) *scanners.Result
	previous, current, news []byte
}

func (r *reader) scan(ctx context.Context, path string, versions []version) (*file, error) {
	f := &file{path: path, seen: Levels{}, earlier: Levels{}, allowed: Levels{}}
	r.current = r.current[:0]
	for _, v := range versions {
		content, err := r.blobs.Next(r.previous)
		r.previous, r.current = r.current, content
		whole := treefs.Text(charset.Text{Bytes: content}.String())
		if errors.Is(err, git.ErrTooLarge) {
			whole = r.repo.File(git.Entry{ID: v.blob})
		} else if err != nil {
			return nil, err
		}
		if size, err := whole.Size(); v.commit != "" && err == nil {
			f.versions++
			f.bytes += size
		}
		if err == nil && v.commit != "" && !r.options.Exhaustive {
			if worthIt, err := r.mayHoldNews(ctx, f); err != nil {
				return nil, err
			} else if !worthIt {
				continue
			}
		}
		result, err := r.run(ctx, path, whole)
		if err != nil {
			return nil, err
		}
		r.record(f, v, result)
	}
	return f, nil
}

// mayHoldNews scans what the current version does not share with the previous one.
func (r *reader) mayHoldNews(ctx context.Context, f *file) (bool, error) {
	var partial bool
	if r.news, partial = appendNews(r.news[:0], r.previous, r.current); !partial {
		return true, nil
	}
	result, err := r.run(ctx, f.path, treefs.Text(charset.Text{Bytes: r.news}.String()))
	if err != nil {
		return false, err
	}
	isNew := func(found finding.Finding) bool { return !f.seen.Covers(found) }
	return slices.ContainsFunc(result.Findings, isNew) || len(result.Comments) > 0 && len(f.findings) > 0, nil
}

func (r *reader) run(ctx context.Context, path string, content *treefs.File) (*scanners.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// A scan that cannot be cancelled needs no goroutine, and these are many and short.
	return r.scanFile(context.WithoutCancel(ctx), path, content), nil
}

func (r *reader) record(f *file, v version, result *scanners.Result) {
	for _, found := range result.Findings {
		switch {
		case v.commit == "":
			f.earlier.Add(found)
		case !f.seen.Covers(found):
			found.Commit = string(v.commit)
			f.findings = append(f.findings, found)
		}
		f.seen.Add(found)
	}
	if !r.options.HonourComments {
		return
	}
	for _, paired := range allow.Pair(allow.ParseAll(result.Comments), result.Findings) {
		if paired != allow.Unpaired {
			f.allowed.Add(result.Findings[paired])
		}
	}
}
