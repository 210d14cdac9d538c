package workflow

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestTagsOfOneImageAreOneFinding(t *testing.T) {
	const head = "on: push\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: docker://example.com:5000/a:1\n"
	for other, wantOne := range map[string]bool{"a:2": true, "b:1": false} {
		found := scantest.Scan(t, Scanners, scantest.Case{Path: ".github/workflows/a.yml", Text: head + "      - uses: docker://example.com:5000/" + other + "\n"})
		if len(found) != 2 || (found[0].Value == found[1].Value) != wantOne {
			t.Errorf("%s: want two findings that merge (%v), got %+v", other, wantOne, found)
		}
	}
}
