package host

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func FuzzWithhold(f *testing.F) {
	f.Add([]byte(`{"type":"two words","two words":[[[[[[[[[["two words"]]]]]]]]]],"a":[{"type":"image"},1,null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := safejson.Parse("result", data, len(data))
		if err != nil {
			return
		}
		replaced := withhold(result.Value, "")
		if !json.Valid(replaced) || replaced.Kind() != result.Kind() {
			t.Fatalf("%s became %s", data, replaced)
		}
		for text := range replaced.Strings() {
			if strings.Contains(text, " ") && `"`+text+`"` != withheld {
				t.Errorf("%q is left in %s", text, replaced)
			}
		}
	})
}
