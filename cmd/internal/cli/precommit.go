package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pawl/pawl/cmd/internal/scan/source"
)

// newPreCommitCommand is the entry of .pre-commit-hooks.yaml. With --all-files nothing is
// staged, so a plain --staged there would pass without reading a file.
func newPreCommitCommand() *cobra.Command {
	s := &scanCommand{}
	cmd := s.command()
	cmd.Use, cmd.Example = "pre-commit [FILE...]", ""
	cmd.Short = "Scan for the pre-commit framework: the staged change in a commit, else the files"
	cmd.Long = cmd.Short + ".\nIt takes the flags of pawl scan."
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		committing, err := isCommitOf(cmd.Context(), files)
		if err != nil {
			return err
		}
		if committing {
			s.request.Staged, files = true, nil
		}
		return s.run(cmd, files)
	}
	return cmd
}

// isCommitOf reports whether the files are what git is about to commit, or there are none.
func isCommitOf(ctx context.Context, files []string) (bool, error) {
	// git sets the variable for its commit hooks.
	if len(files) == 0 || os.Getenv("GIT_INDEX_FILE") == "" {
		return len(files) == 0, nil
	}
	root, err := source.Find(ctx, nil)
	if err != nil {
		return false, err
	}
	defer root.Close()
	if err := root.NeedGit("pre-commit"); err != nil {
		return false, err
	}
	// After a conflict the framework names the files that had one, which need not differ from HEAD.
	if merging, err := root.Repo.Merging(); err != nil || len(merging) > 0 {
		return true, err
	}
	change, err := root.Staged()
	if err != nil {
		return false, err
	}
	return !slices.ContainsFunc(files, func(file string) bool {
		name, _ := root.NameOf(file)
		_, staged := slices.BinarySearch(change.Paths, name)
		return !staged
	}), nil
}
