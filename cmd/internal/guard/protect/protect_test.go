//go:build unix

package protect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// newHome makes a home folder with a state folder, a project, and links between them.
func newHome(t testing.TB) (home string, guard *Guard) {
	t.Helper()
	home = filepath.Join(t.TempDir(), "kim")
	for _, folder := range []string{".pawl/sub", "project/deep/er", "dotfiles"} {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"project/state": "../.pawl", "project/dangling": home + "/.pawl/approvals.json", "project/chain": "dangling",
		"project/sub": "../.pawl/sub", "project/down": "deep/er", "project/loop": "loop",
		".pawl/out": "../project/notes", "proxy.toml": "dotfiles/proxy.toml",
	} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Fatal(err)
		}
	}
	guard, err := New(home, home+"/.pawl", home+"/proxy.toml")
	if err != nil {
		t.Fatal(err)
	}
	return home, guard
}

func TestFind(t *testing.T) {
	home, guard := newHome(t)
	t.Setenv("HOME", home)
	check := func(want bool, paths ...string) {
		t.Helper()
		for _, path := range paths {
			quoted := string(safejson.Quote(strings.ReplaceAll(path, "@", home)))
			for _, arguments := range []string{`{"a":[1,{"b":` + quoted + `}]}`, `{"files":{` + quoted + `:""}}`} {
				if _, got := guard.Find(safejson.Value(arguments), []string{"/", home + "/project"}); got != want {
					t.Errorf("%.80s: found = %v", path, got)
				}
			}
		}
	}
	check(true,
		"@/.pawl", "@/.pawl/", "@//./.pawl/new/file", "~/.pawl/pins.json", "~kim/.pawl", "${HOME}/.pawl/x", `~\.pawl\x`,
		"../.pawl/x", "@/missing/../.pawl/x", "@/missing/../project/state/x", ` "@/.pawl/x" `, "@/.pawl\x00/../safe",
		"state/x", "./dangling", "./chain", "sub/../pins.json", "down/../../.pawl/x", "@/.pawl/out",
		"@/proxy.toml", "~/dotfiles/proxy.toml", "@/"+strings.Repeat("a/../", 20_000)+".pawl/x",
		"file://@/.pawl/x", "FILE://localhost@/%2Epawl/%zz", "file:@/.pawl?x", "file://~/.pawl/x", "file://@/a?/../.pawl/x",
	)
	check(false,
		"@", "~", "/", "@/.pawl-notes/x", "@/.pawlx", "@/proxy.toml.bak", "~/dotfiles/other", "@/.pawl/../project/x",
		"./loop/x", "./.pawl.toml", "https://example.com/.pawl/x", "the state is in ~/.pawl/ by default", "~other/.pawl",
		"file://@/project/x", strings.Repeat("some text/", 100_000),
	)
}

func TestPlainSpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", "/Kim/.Pawl.", "/Kim/.Pawl."},
		{"darwin", "/Kim/.Pawl.", "/kim/.pawl."},
		{"windows", `C:\Kim\.Pawl. \pins.json::$DATA`, `c:\kim\.pawl\pins.json`},
	} {
		if got := plainSpelling(c[0], c[1]); got != c[2] {
			t.Errorf("on %s, %s is %s", c[0], c[1], got)
		}
	}
}

// However a path starts, ending it in the state folder's full name is found.
func FuzzFind(f *testing.F) {
	home, guard := newHome(f)
	f.Add("project/sub/../loop")
	f.Fuzz(func(t *testing.T, detour string) {
		guard.Find(safejson.Quote(detour), []string{home})
		path := home + "/" + strings.ReplaceAll(detour, "\x00", "")
		path += strings.Repeat("/..", strings.Count(path, "/")) + home + "/.pawl/x"
		if _, found := guard.Find(safejson.Quote(path), nil); !found {
			t.Fatalf("missed %q", path)
		}
	})
}
