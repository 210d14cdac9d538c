package workflow

import (
	"slices"
	"strings"

	"github.com/rhysd/actionlint"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// owns reports whether a lower-case GitHub account is the project's own: its manifests say so,
// or a job of the file runs only in that account's repositories.
func (c *check) owns(account string) bool {
	if c.accounts == nil {
		c.accounts = map[string]bool{}
		for _, job := range c.file.Jobs {
			whole, _ := job.If.Whole()
			for _, term := range expr.Operands(whole.Node, and) {
				if path, name := comparison(term, actionlint.CompareOpNodeKindEq); path == "github.repository" || path == "github.repository_owner" {
					owner, _, _ := strings.Cut(name, "/")
					c.accounts[owner] = true
				}
			}
		}
	}
	return c.accounts[account] || origin.Of(c.pass.Tree).Owns(account)
}

// isFixture reports whether the file is a test's data, which GitHub does not run: it lies in a
// folder for such data, and is neither a workflow of the top folder nor called by one.
func isFixture(repo *model.Repo, file *model.File) bool {
	outside, _, isNested := strings.Cut("/"+file.Source.Path, "/.github/")
	return slices.ContainsFunc(strings.Split(outside, "/"), func(folder string) bool {
		return shell.Among(folder, "testdata test-data test_data fixtures __fixtures__") || isNested && shell.Among(folder, "test tests __tests__")
	}) && !slices.ContainsFunc(repo.Workflows("."), func(workflow *model.File) bool {
		return slices.Contains(repo.Callees(workflow.Source.Path), file.Source.Path)
	})
}
