package engine

import (
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Dependents returns the files and links of the job's tree and base, other than job.Paths, whose
// findings can change when those paths are added, edited or deleted. Scanners name some. The rest
// are those of the listing that turn out to read a changed path.
func Dependents(job Job, listing treefs.Listing) []string {
	changed := sorted.Set(job.Paths)
	trees := []*scan.Tree{job.Tree}
	if job.Base != nil {
		trees = append(trees, job.Base)
	}
	names, aliases := linksTo(job.Tree.FS(), listing.Links, changed)
	aliases = sorted.Set(changed, names, aliases)
	candidates := append(slices.Clip(listing.Paths), namesThroughLinks(job.Tree, listing)...)
	found := make([][]string, len(job.Scanners))
	var group sync.WaitGroup
	for i, scanner := range job.Scanners {
		if slices.ContainsFunc(scanner.Rules, job.Enabled) {
			group.Go(func() { found[i] = dependentsFor(&job, scanner, trees, candidates, changed, aliases) })
		}
	}
	group.Wait()
	names = append(names, slices.Concat(found...)...)
	for i, name := range names {
		names[i] = linkAbove(listing.Links, name)
	}
	return slices.DeleteFunc(sorted.Set(names), func(name string) bool {
		return sorted.Has(changed, name) || !slices.ContainsFunc(trees, func(tree *scan.Tree) bool {
			info, err := fs.Lstat(tree.FS(), name)
			return err == nil && !info.IsDir()
		})
	})
}

// dependentsFor is one scanner's part of Dependents. The aliases are the changed paths under all their names.
func dependentsFor(job *Job, scanner *scan.Scanner, trees []*scan.Tree, candidates, changed, aliases []string) (names []string) {
	if scanner.Affected != nil {
		names = scanner.Affected(job.Tree, job.Base, aliases, &job.Settings)
	}
	for _, tree := range trees {
		if scanner.Dependents != nil {
			names = append(names, scanner.Dependents(tree, aliases)...)
		}
	}
	if scanner.Follows == nil {
		return names
	}
	var followed []string
	for _, name := range candidates {
		if scanner.Follows(name, &job.Settings) && !sorted.Has(changed, name) {
			followed = append(followed, name)
		}
	}
	worthIt := func(tree *scan.Tree) bool {
		return scanner.WorthFollowing == nil || scanner.WorthFollowing(tree, aliases)
	}
	if len(followed) > 0 && slices.ContainsFunc(trees, worthIt) {
		names = append(names, readersOf(*job, scanner, followed, changed)...)
	}
	return names
}

// readersOf returns the candidates that lead a scanner to a changed path.
func readersOf(job Job, scanner *scan.Scanner, candidates, changed []string) (readers []string) {
	// Each reader costs what the scanner had cached, so past a few every candidate of its is taken for one.
	const mostTraced = 16
	watch := treefs.NewWatch(job.Tree.FS(), changed)
	tree := scan.NewTree(watch)
	for _, name := range candidates {
		if len(readers) >= mostTraced || !follow(job, scanner, tree, name) || watch.Touched() {
			readers = append(readers, name)
			watch = treefs.NewWatch(job.Tree.FS(), changed)
			tree = scan.NewTree(watch)
		}
	}
	return readers
}

// follow has a scanner read what it needs for a file. It is false after a panic, which the scan will report.
func follow(job Job, scanner *scan.Scanner, tree *scan.Tree, name string) (finished bool) {
	defer func() { finished = recover() == nil }()
	if scanner.Follow != nil {
		scanner.Follow(tree, name, &job.Settings)
	} else if file, err := tree.Open(name); err == nil && len(file.Text) <= scanner.MaxSize {
		// The error too is one that the scan reports.
		_ = scanner.Run(&scan.Pass{
			File: file, Settings: &job.Settings, Tree: tree, Enabled: job.Enabled,
			Emit: func(scan.Diagnostic) {}, Mask: func(scan.Span) {}, Gap: func(finding.Gap) {},
		})
	}
	return true
}

// linksTo returns the links that lead to or through a changed path, and the further names that
// changed files have in linked folders.
func linksTo(fsys fs.FS, links, changed []string) (leading, aliases []string) {
	folders := map[string]string{}
	for _, link := range links {
		watch := treefs.NewWatch(fsys, changed)
		var inside []string
		if target, info := scan.NewTree(watch).Resolve(link); info != nil && info.IsDir() {
			folders[link], inside = target, treefs.Below(changed, target)
		}
		for _, name := range inside {
			aliases = append(aliases, rebase(name, folders[link], link))
		}
		if watch.Touched() || len(inside) > 0 {
			leading = append(leading, link)
		}
	}
	// A linked folder may hold one of those links.
	for found := sorted.Set(leading); len(found) > 0; {
		var next []string
		for link, target := range folders {
			if len(treefs.Below(found, target)) > 0 {
				next = append(next, link)
				delete(folders, link)
			}
		}
		leading, found = append(leading, next...), sorted.Set(next)
	}
	return leading, aliases
}

// namesThroughLinks returns the names that files have in linked folders, and in those that these link to.
func namesThroughLinks(tree *scan.Tree, listing treefs.Listing) (names []string) {
	const deepest, most = 3, 1 << 20
	var visit func(link string, depth int)
	visit = func(link string, depth int) {
		target, info := tree.Resolve(link)
		if info == nil || !info.IsDir() || len(names) > most {
			return
		}
		for _, name := range treefs.Below(listing.Paths, target) {
			if names = append(names, rebase(name, target, link)); depth < deepest && sorted.Has(listing.Links, name) {
				visit(rebase(name, target, link), depth+1)
			}
		}
	}
	for _, link := range listing.Links {
		visit(link, 1)
	}
	return names
}

// rebase returns the name that a file in a folder has through a link to that folder.
func rebase(name, folder, link string) string {
	if folder == "." {
		return link + "/" + name
	}
	return link + name[len(folder):]
}

// linkAbove returns the link through which a name is reached, or else the name.
func linkAbove(links []string, name string) string {
	for dir := path.Dir(name); len(links) > 0 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if sorted.Has(links, dir) {
			return dir
		}
	}
	return name
}
