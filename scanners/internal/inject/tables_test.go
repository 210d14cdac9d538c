package inject

import (
	"log"
	"reflect"
	"testing"

	"github.com/pawl/pawl/scanners/internal/inject/grammar"
)

// TestMain stops any test that would run on tables older than the patterns.
func TestMain(m *testing.M) {
	current, err := grammar.Compile()
	if err != nil {
		log.Fatal(err)
	}
	if !reflect.DeepEqual(current, grammar.Compiled()) {
		log.Fatal("the patterns or the words have changed; run: go generate ./scanners/internal/inject/grammar")
	}
	m.Run()
}
