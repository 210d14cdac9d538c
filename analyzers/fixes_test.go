package analyzers_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/analyzers"
	"github.com/pawl/pawl/analyzers/vet/vettest"
)

func TestSuggestedFixes(t *testing.T) {
	dir := vettest.Unpack(t, txtar.Parse([]byte(`
-- a/a.go --
package a

import (
	"fmt"
	"net/http"
	"os/exec"
)

func show(r *http.Request) {
	exec.Command("sh", "-c", fmt.Sprintf("git show %s", r.FormValue("ref"))).Run() // want "shell"
	exec.Command("git", "clone", r.FormValue("url")).Run()                         // want "option"
}
-- a/a.go.golden --
package a

import (
	"net/http"
	"os/exec"
)

func show(r *http.Request) {
	exec.Command("git", "show", "--end-of-options", r.FormValue("ref")).Run() // want "shell"
	exec.Command("git", "clone", "--", r.FormValue("url")).Run()              // want "option"
}
`)), "src")
	analysistest.RunWithSuggestedFixes(t, dir, vettest.Combine(analyzers.Suite()), "a")
}
