package engine

import (
	"context"
	"strings"

	"github.com/pawl/pawl/internal/text/treefs"
)

// scanLinkTargets scans what a symlink names inside the tree as if it lay at the link:
// an agent that opens CLAUDE.md does not care what the target is called. The link
// itself is never opened.
func (w *worker) scanLinkTargets(ctx context.Context, link string) {
	scanners := w.active & w.linkFollow
	if scanners == 0 {
		return
	}
	target, info := w.Tree.Resolve(link)
	switch {
	case info == nil:
	case info.Mode().IsRegular():
		w.scanFile(ctx, subject{link, target, scanners}, info.Size())
	case info.IsDir() && target != "." && !strings.HasPrefix(link, target+"/"):
		paths, err := w.Tree.Paths()
		if err != nil {
			w.cannotRead(link, err)
			return
		}
		for _, name := range treefs.Below(paths, target) {
			if file, info := w.Tree.Resolve(name); info != nil && info.Mode().IsRegular() && ctx.Err() == nil {
				w.scanFile(ctx, subject{link + name[len(target):], file, scanners}, info.Size())
			}
		}
	}
}
