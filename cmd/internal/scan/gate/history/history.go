// Package history finds secrets in past commits, scanning only what each version of a file adds to
// the one before. It may import git, scanners and internal.
package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners"
)

// Options adjust a scan of history.
type Options struct {
	// Range is as git rev-list takes it. Empty means every commit that a ref reaches.
	Range string
	// Scan holds the rules, settings and limits. Only secret rules run.
	Scan scanners.Options
	// HonourComments lets an allow comment excuse the secret that it stood beside.
	HonourComments bool
	// Exhaustive scans every version whole. Tests compare both ways.
	Exhaustive bool
}

// Result is what the commits added.
type Result struct {
	// Findings hold each secret once for each path and level, at the first commit that has it there,
	// in the order of the commits. Secrets from before the range are left out.
	Findings []finding.Finding
	// Commits counts the range, Versions the file versions in it, and Bytes their size.
	Commits, Versions int
	Bytes             int64
	// Shallow is set when the range reaches the edge of a shallow clone.
	Shallow bool
}

// version is one content of one path. It has no commit if it is from before the range.
type version struct {
	commit, blob git.ID
}

// Scan searches the commits of a range.
func Scan(ctx context.Context, repo *git.Repo, options Options) (*Result, error) {
	commits, err := repo.Commits(options.Range)
	if err != nil || len(commits) == 0 {
		return &Result{}, err
	}
	edits, err := repo.Edits(commits)
	edge, edgeErr := repo.ShallowEdge()
	if err := errors.Join(err, edgeErr); err != nil {
		return nil, err
	}
	order := make(map[string]int, len(commits))
	for i, id := range commits {
		order[string(id)] = i
	}
	files, err := scanFiles(ctx, repo, versionsByPath(edits), options)
	if err != nil {
		return nil, err
	}
	result := &Result{Commits: len(commits)}
	result.Shallow = slices.ContainsFunc(edge, func(id git.ID) bool { _, ok := order[string(id)]; return ok })
	settled := Levels{}
	for _, file := range files {
		for identity, level := range file.earlier {
			settled[identity] = max(settled[identity], level)
		}
	}
	for _, file := range files {
		result.Versions += file.versions
		result.Bytes += file.bytes
		for _, f := range file.findings {
			if !settled.Covers(f) && !file.allowed.Covers(f) {
				result.Findings = append(result.Findings, f)
			}
		}
	}
	slices.SortFunc(result.Findings, func(a, b finding.Finding) int {
		return cmp.Or(order[a.Commit]-order[b.Commit], finding.Compare(a, b))
	})
	return result, nil
}

// versionsByPath lists each path's contents once, oldest first.
func versionsByPath(edits []git.Edit) map[string][]version {
	type content struct {
		path string
		blob git.ID
	}
	byPath, seen := map[string][]version{}, map[content]bool{}
	add := func(path string, commit git.ID, entry git.Entry) {
		if entry.IsRegular() && !seen[content{path, entry.ID}] {
			seen[content{path, entry.ID}] = true
			byPath[path] = append(byPath[path], version{commit, entry.ID})
		}
	}
	for _, edit := range edits {
		for _, entry := range append(edit.Merged, edit.Old) {
			add(edit.Path, "", entry)
		}
		add(edit.Path, edit.Commit, edit.New)
	}
	return byPath
}

// maxReaders bounds the memory of git's processes, of which each reader has its own.
const maxReaders = 4

func scanFiles(ctx context.Context, repo *git.Repo, byPath map[string][]version, options Options) ([]*file, error) {
	enabled, progress := options.Scan.Enabled, options.Scan.Progress
	paths := slices.Sorted(maps.Keys(byPath))
	workers := min(cmp.Or(options.Scan.Jobs, runtime.GOMAXPROCS(0)), maxReaders, len(paths))
	options.Scan.Base = nil
	options.Scan.Enabled = func(rule *finding.Rule) bool { return rule.ID.Family() == finding.Secret && enabled(rule) }

	files, errs := make([]*file, len(paths)), make([]error, workers)
	var done atomic.Int64
	var group sync.WaitGroup
	for w := range workers {
		group.Go(func() {
			var ids []git.ID
			for i := w; i < len(paths); i += workers {
				for _, v := range byPath[paths[i]] {
					ids = append(ids, v.blob)
				}
			}
			r := &reader{repo: repo, options: options, scanFile: scanners.Series(options.Scan)}
			if r.blobs, errs[w] = repo.Sequence(ids); errs[w] != nil {
				return
			}
			defer r.blobs.Close()
			for i := w; i < len(paths) && errs[w] == nil; i += workers {
				files[i], errs[w] = r.scan(ctx, paths[i], byPath[paths[i]])
				if progress != nil {
					progress(int(done.Add(1)), len(paths))
				}
			}
		})
	}
	group.Wait()
	return files, cmp.Or(errs...)
}
