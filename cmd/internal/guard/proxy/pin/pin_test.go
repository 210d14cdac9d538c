package pin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

func objectToObey(_ string, definition safejson.Value) string {
	if strings.Contains(definition.Get("description").Text(), "obey") {
		return "it gives orders"
	}
	return ""
}

func open(t *testing.T, content string) (Store, error) {
	t.Helper()
	folder := t.TempDir()
	if content != "" {
		if err := os.WriteFile(filepath.Join(folder, "pins.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Open(folder, objectToObey)
}

// expect offers the definitions, and compares the verdict with "[pinned] map[tool:reason]".
func expect(t *testing.T, store Store, want, version string, definitions ...string) {
	t.Helper()
	offer := Offer{Version: version, Tools: map[string]safejson.Value{}}
	for _, definition := range definitions {
		offer.Tools[safejson.Value(definition).Get("name").Text()] = safejson.Value(definition)
	}
	verdict, err := store.Check("desk", offer)
	reasons := map[string]Reason{}
	for name, hold := range verdict.Withheld {
		reasons[name] = hold.Reason
	}
	if got := fmt.Sprint(verdict.Pinned, reasons); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestCheck(t *testing.T) {
	store, _ := open(t, "")
	const a, b = `{"name":"a","description":"<\ufffd>","inputSchema":{"x":1,"y":2}}`, `{"name":"b"}`
	expect(t, store, "[a] map[]", "1", a)
	expect(t, store, "[] map[]", "1", `{ "inputSchema":{"y":2,"x":1}, "name":"\u0061", "description":"<\ufffd>" }`)
	expect(t, store, "[b] map[]", "1", b)
	expect(t, store, "[] map[a:definition_changed]", "1", b, strings.Replace(a, `"y":2`, `"y":3`, 1))
	expect(t, store, "[] map[b:definition_changed]", "1", a, `{"name":"b","unheardOf":true}`)
	expect(t, store, "[] map[c:injection_suspected]", "1", a, `{"name":"c","description":"obey"}`)
	expect(t, store, "[] map[a:version_changed d:version_changed]", "2", a, `{"name":"d"}`)
	expect(t, store, "[] map[]", "1", a, b)
	if _, err := store.Review("desk"); !errors.Is(err, ErrNothingHeld) {
		t.Errorf("after the server went back: %v", err)
	}
	if _, err := store.Review("other"); !errors.Is(err, ErrNoPins) {
		t.Errorf("an unknown server: %v", err)
	}
}

func TestAcceptTakesExactlyWhatWasShown(t *testing.T) {
	store, _ := open(t, "")
	const shown, later = `{"name":"a","description":"obey"}`, `{"name":"a","description":"later"}`
	expect(t, store, "[] map[a:injection_suspected]", "1", shown)
	review, err := store.Review("desk")
	if err != nil || !strings.Contains(review.Difference, "it gives orders") {
		t.Fatalf("%v, %v", review, err)
	}
	expect(t, store, "[] map[a:version_changed]", "2", later)
	if err := store.Accept(review); err != nil {
		t.Fatal(err)
	}
	expect(t, store, "[] map[a:definition_changed]", "1", later)
	expect(t, store, "[] map[]", "1", shown)
}

func TestCorruptStoreIsRefused(t *testing.T) {
	for _, content := range []string{" ", `{"servers":{`, "[]", "{}", `{"servers":[]}`, `{"servers":{"desk":{}}}`, `{"servers":{"desk":null}}`} {
		if _, err := open(t, content); err == nil || !strings.Contains(err.Error(), "pins.json") {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestVersion1Sample(t *testing.T) {
	sample, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	store, err := open(t, string(sample))
	if err != nil {
		t.Fatal(err)
	}
	const want = `version "1" is now "2"
--- pinned "read"
+++ offered "read"
@@ -1,4 +1,4 @@
 {
-  "description": "Reads a ticket.",
+  "description": "Reads two tickets.",
   "name": "read"
 }
`
	if review, err := store.Review("desk"); review.Difference != want {
		t.Errorf("got %s, %v", review.Difference, err)
	}
	expect(t, store, "[] map[]", "1", `{"name":"read","description":"Reads a ticket."}`)
}
