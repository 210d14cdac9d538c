package analyzers_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/analyzers"
	"github.com/pawl/pawl/analyzers/vet/vettest"
)

func TestSuite(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/suite.txtar")
	if err != nil {
		t.Fatal(err)
	}
	suite := analyzers.Suite("insideJail")
	if err := analysis.Validate(suite); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, vettest.Unpack(t, archive, "src"), vettest.Combine(suite), "example.com/app/...")
}

func TestSuitesKeepTheirOwnPredicates(t *testing.T) {
	dir := vettest.Unpack(t, txtar.Parse([]byte(`
-- a/a.go --
package a

func first()  {}
func second() {}
func third()  {}

func f() {
	first() // want "thrown away"
	second()
	third() /* pawl:allow code/no-unconfined-path-join: left to the driver */ // want "thrown away"
}
`)), "src")
	analyzer := analyzers.Suite("guard.First")[0]
	if err := analyzer.Flags.Set("predicates", "other, third"); err != nil {
		t.Fatal(err)
	}
	analyzers.Suite("second")
	analysistest.Run(t, dir, analyzer, "a")
}
