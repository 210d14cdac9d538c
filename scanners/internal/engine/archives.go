package engine

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/archive"
)

// scanArchive searches the members of a file for secrets, if it is an archive. The findings
// from the first'th on are those in the file's own bytes.
func (w *worker) scanArchive(ctx context.Context, s subject, format archive.Format, size int64, first int) {
	if s.scanners &= w.secret; s.scanners == 0 || format == archive.None {
		return
	}
	if !format.Readable() {
		w.addGap(finding.NoReader, string(format)+" archives", s.path)
		return
	}
	file, err := w.Tree.FS().Open(s.path)
	if err != nil {
		w.cannotRead(s.path, err)
		return
	}
	defer file.Close()
	w.result.Archives++
	err = archive.Walk(s.name, file, size, func(name string, content io.Reader) error {
		if ctx.Err() != nil || len(w.result.Findings)-first > maxFindings {
			return archive.ErrStop
		}
		return w.scanMember(ctx, subject{name: s.name + "/" + name, path: s.path, member: name, scanners: s.scanners}, content)
	})
	w.dropStoredCopies(first)
	if err != nil {
		problem := incomplete(0, "this archive was not searched in full: "+err.Error())
		// Locked and broken archives are common in honest repositories, and give a reader no secret either.
		if !archive.IsOverLimit(err) {
			problem.Severity = finding.Warning
		}
		w.giveUp(s, problem)
	}
}

func (w *worker) scanMember(ctx context.Context, s subject, content io.Reader) error {
	w.member.Reset()
	// What was read before an error is searched too.
	_, err := w.member.ReadFrom(io.LimitReader(content, wholeFileLimit))
	if w.member.Len() < wholeFileLimit {
		w.scanWhole(s, w.member.Bytes())
		return err
	}
	_, err = w.stream(ctx, w.newChunker(s, io.MultiReader(bytes.NewReader(w.member.Bytes()), content)))
	return err
}

// dropStoredCopies keeps one finding for a secret in a member that is not compressed,
// which shows in the archive's own bytes too.
func (w *worker) dropStoredCopies(first int) {
	inMembers := map[uint64]bool{}
	for _, f := range w.result.Findings[first:] {
		inMembers[f.Value] = inMembers[f.Value] || f.Member != "" && f.Value != 0
	}
	kept := slices.DeleteFunc(w.result.Findings[first:], func(f finding.Finding) bool { return f.Member == "" && inMembers[f.Value] })
	w.result.Findings = w.result.Findings[:first+len(kept)]
}
