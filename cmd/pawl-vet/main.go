// Pawl-vet runs pawl's code rules on Go packages, and honours its allow comments. Of pawl it imports
// only analyzers/vet.
//
//	pawl-vet ./...
//	go vet -vettool="$(command -v pawl-vet)" ./...
package main

import (
	"flag"

	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/pawl/pawl/analyzers/vet"
)

func main() {
	analyzers := vet.Analyzers(vet.Policy{})
	flag.Func("predicates", "comma-separated `names` of further containment functions, for both path rules", func(names string) error {
		for _, analyzer := range analyzers {
			if own := analyzer.Flags.Lookup("predicates"); own != nil {
				if err := own.Value.Set(names); err != nil {
					return err
				}
			}
		}
		return nil
	})
	multichecker.Main(analyzers...)
}
