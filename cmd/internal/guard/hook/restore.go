package hook

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/cmd/internal/scan/git"
	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/internal/text/treefs"
)

// loosenedBy returns a settings file that git would replace with a weaker one, or delete.
func (c *call) loosenedBy(ctx context.Context, restore command.Restore) (wiring.File, bool) {
	root := c.places.Of(checkout.Project(filepath.Clean(restore.Dir)))
	var repo *git.Repo
	for _, file := range wiring.Files([]string{restore.Dir}, c.proxyConfigs()) {
		name, inside := root.Holds(c.places.Of(file.Path))
		if !inside || file.InGitFolder() {
			continue
		}
		now := file.Text()
		if name = filepath.ToSlash(name); now == "" {
			continue
		}
		if repo == nil {
			var err error
			if repo, err = git.Open(ctx, root.Path); err != nil {
				break
			}
			defer repo.Close()
		}
		if next, changed := c.restored(repo, restore, file, name); changed && file.Strength(next).OfHooks().WeakerThan(file.Strength(now).OfHooks()) {
			return file, true
		}
	}
	return wiring.File{}, false
}

// restored returns what a file holds after the command, if that touches it.
func (c *call) restored(repo *git.Repo, r command.Restore, file wiring.File, name string) (text string, changed bool) {
	var commit git.ID
	if r.Revision != "" {
		if commit, _ = repo.Resolve(r.Revision); commit == "" {
			r.Paths, r.Revision = append(slices.Clip(r.Paths), filepath.Join(r.Dir, r.Revision)), ""
		}
	}
	covers := func(path string) bool {
		_, ok := c.places.Of(path).Holds(c.places.Of(file.Path))
		return ok
	}
	if r.Paths != nil && !slices.ContainsFunc(r.Paths, covers) {
		return "", false
	}
	index, _ := repo.Index()
	if !slices.Contains(index.Paths, name) {
		unignored, _ := repo.Files(name)
		return "", r.Untracked && len(unignored) > 0 || r.Ignored && len(unignored) == 0
	}
	if r.KeepsTracked {
		return "", false
	}
	head, _ := repo.Resolve("HEAD")
	if r.Revision == "" {
		// Where the index differs from both, HEAD stands in for it.
		unstaged, _ := repo.Unstaged()
		return committed(repo, head, name), slices.Contains(unstaged, name)
	}
	text = committed(repo, commit, name)
	return text, !r.Switches || text != committed(repo, head, name)
}

func committed(repo *git.Repo, commit git.ID, name string) string {
	if commit == "" {
		return ""
	}
	text, _ := fs.ReadFile(treefs.New(repo.Commit(commit)), name)
	return charset.Read(text)
}
