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
	// Each flag of the rules' analyzers is also offered without an analyzer's name, for them all.
	analyzers[0].Flags.VisitAll(func(shared *flag.Flag) {
		flag.Func(shared.Name, shared.Usage, func(value string) error {
			for _, analyzer := range analyzers {
				if own := analyzer.Flags.Lookup(shared.Name); own != nil {
					if err := own.Value.Set(value); err != nil {
						return err
					}
				}
			}
			return nil
		})
	})
	multichecker.Main(analyzers...)
}
