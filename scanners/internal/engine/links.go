package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// maxLinkedFiles is the most that one link to a folder may lead to. Links in linked folders multiply.
const maxLinkedFiles = 100_000

// linkWalk scans what one symlink leads to as if it lay at the link: a package manager
// that opens package-lock.json does not care what the target is called.
type linkWalk struct {
	*worker
	link  string
	paths []string
	room  int
}

func (w *worker) scanLink(ctx context.Context, link string) {
	paths, err := w.Tree.Paths()
	if err != nil {
		w.cannotRead(link, err)
		return
	}
	walk := &linkWalk{worker: w, link: link, paths: paths, room: maxLinkedFiles}
	if walk.follow(ctx, link, link, nil); walk.room < 0 {
		w.giveUp(itself(link), incomplete(0, fmt.Sprintf("this link leads to more than %d files, which is the limit", maxLinkedFiles)))
	}
}

// follow scans what is stored at one path under another name. entered holds the folders on the way there.
func (l *linkWalk) follow(ctx context.Context, name, stored string, entered []string) {
	if l.room--; l.room < 0 || ctx.Err() != nil {
		return
	}
	target, info, err := l.Tree.Follow(stored)
	switch {
	case err != nil && l.isGone(stored):
	case err != nil:
		l.reportUnreachable(name, stored, err)
	case info.Mode().IsRegular():
		s := subject{name: name, path: target, scanners: l.active}
		if _, listed := slices.BinarySearch(l.paths, target); !listed {
			// A file that git ignores is not published, but tools still obey it.
			_, s.scanners = l.readers(name)
		}
		l.scanFile(ctx, s, info.Size())
	case info.Mode().Type() == treefs.Submodule || info.IsDir() && l.isListed(target):
		l.reportSubmodule(name, stored)
	case info.IsDir() && !slices.Contains(entered, target):
		l.enter(ctx, name, stored, target, append(entered, target))
	}
}

// isGone recognises a file that git lists and the work tree lacks, which is counted under its own name.
func (l *linkWalk) isGone(stored string) bool {
	_, err := fs.Lstat(l.Tree.FS(), stored)
	return errors.Is(err, treefs.ErrGone)
}

func (l *linkWalk) isListed(name string) bool {
	_, listed := slices.BinarySearch(l.paths, name)
	return listed
}

func (l *linkWalk) enter(ctx context.Context, name, stored, folder string, entered []string) {
	files, prefix := l.paths, ""
	if folder != "." {
		files, prefix = treefs.Below(l.paths, folder), folder+"/"
	}
	// A link to a folder above itself repeats the tree. Only a name that gains a meaning matters.
	isLoop := folder == "." || len(treefs.Below([]string{stored}, folder)) > 0
	for _, file := range files {
		linked := name + "/" + file[len(prefix):]
		if !isLoop || l.gainsReaders(linked, file) != 0 {
			l.follow(ctx, linked, file, entered)
		}
	}
}

// readers returns the parsing scanners that would look at a file of that name.
func (w *worker) readers(name string) (onHit, always set) {
	return w.interest(&scan.File{Path: name, ASCII: true}, w.active&^w.streaming)
}

// gainsReaders returns the scanners that always read a file under one name, and not under the other.
func (w *worker) gainsReaders(name, other string) set {
	_, here := w.readers(name)
	_, there := w.readers(other)
	return here &^ there
}

// folderReaders returns the scanners that read files for being in a folder of that name, such as .claude.
func (w *worker) folderReaders(folder string) (readers set) {
	for _, sample := range []string{
		"a.md", "a.mdc", "a.yml", "settings.json", "mcp.json", "config.toml", "devcontainer.json", "rules/a.md", "workflows/a.yml",
	} {
		readers |= w.gainsReaders(folder+"/"+sample, "a/"+sample)
	}
	if strings.HasPrefix(folder+"/", ".github/actions/") {
		_, always := w.readers(folder + "/action.yml")
		readers |= always
	}
	return readers
}

// reportUnreachable reports a link whose target cannot be read, if a rule would have read it.
// Only a link out of the repository, in the place of a file that tools obey, can be an error.
func (l *linkWalk) reportUnreachable(name, stored string, cause error) {
	onHit, always := l.readers(name)
	if path.Ext(strings.TrimPrefix(path.Base(name), ".")) == "" {
		always |= l.folderReaders(name)
	}
	problem := incomplete(0, "this link leads to nothing that can be read")
	problem.Severity = finding.Warning
	switch {
	case errors.Is(cause, scan.ErrOutside):
		l.addGap(finding.OutsideLink, "", stored)
		if onHit|always == 0 {
			return
		}
		problem = incomplete(0, "this link leaves the repository, so what it leads to was not checked")
		problem.Severity = max(finding.Warning, l.levelOf(l.rulesOf(always)))
	case always == 0:
		return
	}
	// The target is part of the finding's identity, so a known link cannot be pointed elsewhere.
	target, _ := fs.ReadLink(l.Tree.FS(), stored)
	l.recordProblem(subject{name: name, path: stored}, target, problem)
}

// reportSubmodule warns of another repository in a place where tools look for instructions or settings.
func (w *worker) reportSubmodule(name, stored string) {
	if w.folderReaders(name) != 0 {
		problem := incomplete(0, "this is a submodule, so the settings and instructions that tools read from it were not checked")
		problem.Severity = finding.Warning
		w.giveUp(subject{name: name, path: stored}, problem)
	}
}
