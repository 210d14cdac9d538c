package popular

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/parse/manifest"
)

func TestNearMiss(t *testing.T) {
	for ecosystem, cases := range map[manifest.Ecosystem]map[string]string{
		manifest.NPM: {
			"exppress": "express", "expres": "express", "lodahs": "lodash", "1odash": "lodash", "loadsh": "lodash", "crossenv": "cross-env",
			"axois": "axios", "chalkk": "chalk", "raect": "react", "reactt": "react", "typescrpt": "typescript", "cornmander": "commander",
			"dom-react": "react-dom", "types-node": "@types/node", "@typess/node": "@types/node", "Express": "express", "react-domm": "react-dom",
			"express": "", "preact": "", "@types/nodee": "", "@acme/express": "", "acme-text": "", "express5": "", "mz": "", "": "",
		},
		manifest.PyPI: {
			"reqeusts": "requests", "requestss": "requests", "dateutil-python": "python-dateutil", "colourama": "colorama", "djnago": "django", "nunpy": "numpy",
			"requests": "", "Python_DateUtil": "", "ruamel.yaml": "", "acme-text": "",
		},
		manifest.Crates: {"serde_jsno": "serde-json", "rustdecimal": "rust-decimal", "toiko": "tokio", "serde_json": "", "serde-json": "", "acme-text": ""},
	} {
		for name, want := range cases {
			if got := NearMiss(ecosystem, name); got != want {
				t.Errorf("%s %q: got %q, want %q", ecosystem, name, got, want)
			}
		}
	}
}

func TestListsAreCanonical(t *testing.T) {
	for _, ecosystem := range []manifest.Ecosystem{manifest.NPM, manifest.PyPI, manifest.Crates} {
		names, _ := list(ecosystem)
		seen := map[string]bool{}
		for name := range strings.FieldsSeq(names) {
			if seen[name] || canonical(ecosystem, name) != name {
				t.Errorf("%s: %q is repeated or not canonical", ecosystem, name)
			}
			seen[name] = true
		}
		if len(seen) < 2000 {
			t.Errorf("%s has only %d names", ecosystem, len(seen))
		}
	}
}

func FuzzOneSlip(f *testing.F) {
	f.Add("exppress", "express")
	f.Add("a-", "a")
	f.Fuzz(func(t *testing.T, name, target string) {
		if name != target && oneSlip(name, target) && max(len(name)-len(target), len(target)-len(name)) > 1 {
			t.Errorf("%q is more than a slip from %q", name, target)
		}
	})
}

func BenchmarkNearMiss(b *testing.B) {
	for b.Loop() {
		NearMiss(manifest.PyPI, "acme-widgets")
	}
}
