package deps

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

type files = map[string]string

// digest stands in for a hash of the seed, in the form that the tag names.
func digest(tag, seed string) string {
	sum := sha512.Sum512([]byte(seed))
	switch tag {
	case "sha512":
		return "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
	case "sha1":
		return "sha1-" + base64.StdEncoding.EncodeToString(sum[:20])
	case "h1":
		return "h1:" + base64.StdEncoding.EncodeToString(sum[:32])
	case "hex40":
		return hex.EncodeToString(sum[:20])
	case "hex64":
		return hex.EncodeToString(sum[:32])
	case "hex128":
		return hex.EncodeToString(sum[:])
	default:
		panic("unknown digest " + tag)
	}
}

// hashed replaces each %%TAG:SEED%% with a digest.
func hashed(tree files) files {
	if tree == nil {
		return nil
	}
	out := files{}
	for name, text := range tree {
		parts := strings.Split(text, "%%")
		for i := 1; i < len(parts); i += 2 {
			tag, seed, _ := strings.Cut(parts[i], ":")
			parts[i] = digest(tag, seed)
		}
		out[name] = strings.Join(parts, "")
	}
	return out
}

// project reads a healthy project from testdata.
func project(t testing.TB, name string) files {
	t.Helper()
	archive, err := txtar.ParseFile(path.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	tree := files{}
	for _, file := range archive.Files {
		tree[file.Name] = strings.ReplaceAll(string(file.Data), "\r\n", "\n")
	}
	return tree
}

// change is a healthy project with edits, and what they must raise.
type change struct {
	name string
	// edits are triples: a file, a text that occurs in it, and what replaces its first
	// occurrence. With no text, the file is written anew, or deleted if that leaves it empty.
	edits []string
	// rule is the one that each «» in the edits must raise, or "" for any.
	rule       finding.RuleID
	severity   finding.Severity
	incomplete string
	// withBase makes the healthy project the base.
	withBase bool
	hosts    []string
}

func edited(t testing.TB, healthy files, edits ...string) files {
	t.Helper()
	tree := maps.Clone(healthy)
	for ; len(edits) > 0; edits = edits[3:] {
		name, old, replacement := edits[0], edits[1], edits[2]
		switch {
		case old == "" && replacement == "":
			delete(tree, name)
		case old == "":
			tree[name] = replacement
		case !strings.Contains(tree[name], old):
			t.Fatalf("%s lacks %q", name, old)
		default:
			tree[name] = strings.Replace(tree[name], old, replacement, 1)
		}
	}
	return tree
}

// runChanges checks that the project is quiet, alone and against itself, and then each change.
func runChanges(t *testing.T, name string, changes []change) {
	t.Helper()
	healthy := project(t, name)
	var cases []scantest.Case
	for _, each := range append([]change{{name: "untouched"}, {name: "untouched, with a base", withBase: true}}, changes...) {
		c := scantest.Case{Name: each.name, Files: hashed(edited(t, healthy, each.edits...)), Rule: each.rule, Severity: each.severity, Incomplete: each.incomplete}
		if c.Settings.RegistryHosts = each.hosts; each.withBase {
			c.Base = hashed(healthy)
		}
		cases = append(cases, c)
	}
	scantest.Run(t, Scanners, cases)
}
