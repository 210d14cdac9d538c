package safepath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// makeTree builds entries of the forms "dir/", "file" and "link -> target" in a new folder,
// for which "$TOP" stands in a target. Each file holds its own name.
func makeTree(t *testing.T, entries ...string) string {
	t.Helper()
	// t.TempDir would fail the test under Wine, where Go cannot remove a tree.
	top, err := os.MkdirTemp("", "safepath")
	if err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(top) })
		top, err = filepath.EvalSymlinks(top)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(top, name)
		switch {
		case isLink:
			err = os.Symlink(filepath.FromSlash(strings.ReplaceAll(target, "$TOP", top)), path)
			if _, missing := os.Lstat(path); missing != nil && runtime.GOOS == "windows" {
				t.Skip("links cannot be made here:", err)
			}
		case strings.HasSuffix(name, "/"):
			err = os.Mkdir(path, 0o755)
		default:
			err = os.WriteFile(path, []byte(name), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func sampleTree(t *testing.T) string {
	t.Helper()
	return makeTree(t,
		"root/", "root/file", "root/..data", "root/sub/", "root/sub/deep/", "root-old/", "out/", "out/secret",
		"alias -> root", "out/back -> ../root",
		"root/in -> sub/deep", "root/abs -> $TOP/root/file", "root/around -> ../root/sub",
		"root/live -> ../out", "root/dead -> ../gone", "root/broken -> gone", "root/loop -> loop",
		"root/sub/deep/live -> $TOP/out/secret", "root/sub/deep/dead -> $TOP/out/gone",
	)
}

const escapes, invalid = "escapes", "invalid"

type verdictTest struct {
	name              string
	policy            Policy
	resolved, lexical string
}

func TestVerdicts(t *testing.T) {
	top := makeTree(t, "root/", "root/file", "root/..data", "root/sub/", "root/sub/deep/", "root-old/", "out/", "out/secret")
	checkVerdicts(t, top, []verdictTest{
		{"file", RelativeOnly, "file", "file"},
		{".", RelativeOnly, ".", "."},
		{"..data", RelativeOnly, "..data", "..data"},
		{"sub//./deep/", RelativeOnly, "sub/deep", "sub/deep"},
		{"new/deeper/file", RelativeOnly, "new/deeper/file", "new/deeper/file"},
		{"../root/file", RelativeOnly, "file", "file"},
		{"..", RelativeOnly, escapes, escapes},
		{"../root-old", RelativeOnly, escapes, escapes},
		{"new/../../out/secret", RelativeOnly, escapes, escapes},
		{"../out/secret/below", RelativeOnly, escapes, escapes},
		{"", RelativeOnly, invalid, invalid},
		{"a\x00b", RelativeOnly, invalid, invalid},
		{"$TOP/root/file", RelativeOnly, invalid, invalid},
		{"$TOP/root/file", Policy(9), invalid, invalid},
		{"$TOP/root/file", AbsoluteInsideRoot, "file", "file"},
		{"$TOP/root", AbsoluteInsideRoot, ".", "."},
		{"$TOP/root-old/x", AbsoluteInsideRoot, escapes, escapes},
		{"../out", AbsoluteInsideRoot, escapes, escapes},
	})
}

func TestVerdictsThroughLinks(t *testing.T) {
	checkVerdicts(t, sampleTree(t), []verdictTest{
		{"in/new", RelativeOnly, "sub/deep/new", "in/new"},
		{"abs", RelativeOnly, "file", "abs"},
		{"around", RelativeOnly, "sub", "around"},
		{"live/secret", RelativeOnly, escapes, "live/secret"},
		{"live/new", RelativeOnly, escapes, "live/new"},
		{"new/../live", RelativeOnly, escapes, "live"},
		{"live/back/file", RelativeOnly, escapes, "live/back/file"},
		{"dead", RelativeOnly, escapes, "dead"},
		{"broken", RelativeOnly, escapes, "broken"},
		{"loop/x", RelativeOnly, escapes, "loop/x"},
		{"$TOP/alias/file", AbsoluteInsideRoot, "file", escapes},
		{"$TOP/root/live", AbsoluteInsideRoot, escapes, "live"},
	})
}

func checkVerdicts(t *testing.T, top string, tests []verdictTest) {
	t.Helper()
	verdict := func(path ContainedPath, err error) string {
		switch {
		case err == nil:
			return filepath.ToSlash(path.Rel())
		case path != ContainedPath{}:
			return "a path with an error"
		case errors.Is(err, ErrEscapes):
			return escapes
		case errors.Is(err, ErrInvalid):
			return invalid
		default:
			return err.Error()
		}
	}
	root := filepath.Join(top, "root")
	for _, test := range tests {
		name := strings.ReplaceAll(test.name, "$TOP", top)
		resolved, err := Resolve(root, name, test.policy)
		if got := verdict(resolved, err); got != test.resolved {
			t.Errorf("Resolve(%q, %v) = %s, want %s", test.name, test.policy, got, test.resolved)
		}
		if tried, ok := TryResolve(root, name, test.policy); tried != resolved || ok != (err == nil) {
			t.Errorf("TryResolve(%q) = %v, %v, unlike Resolve", test.name, tried, ok)
		}
		lexical, err := Lexical(root, name, test.policy)
		if got := verdict(lexical, err); got != test.lexical {
			t.Errorf("Lexical(%q, %v) = %s, want %s", test.name, test.policy, got, test.lexical)
		}
		if tried, ok := TryLexical(root, name, test.policy); tried != lexical || ok != (err == nil) {
			t.Errorf("TryLexical(%q) = %v, %v, unlike Lexical", test.name, tried, ok)
		}
	}
}

func TestRoots(t *testing.T) {
	top := sampleTree(t)
	t.Chdir(filepath.Join(top, "alias"))
	for root, want := range map[string]string{
		".":                                "root/new",
		filepath.Join(top, "alias"):        "root/new",
		filepath.Join(top, "alias", "yet"): "root/yet/new",
		"in/":                              "root/sub/deep/new",
	} {
		if got, err := Resolve(root, "new", RelativeOnly); err != nil || got.String() != filepath.Join(top, want) {
			t.Errorf("Resolve in %q = %v, %v; want %s", root, got, err, want)
		}
	}
	for _, root := range []string{"", "a\x00", "dead", "loop"} {
		if got, err := Resolve(root, "new", RelativeOnly); err == nil {
			t.Errorf("Resolve in %q = %v, want an error", root, got)
		}
	}
	drive := filepath.VolumeName(top) + string(filepath.Separator)
	if got, err := Resolve(drive, top, AbsoluteInsideRoot); err != nil || got.String() != top {
		t.Errorf("Resolve in %q = %v, %v; want %s", drive, got, err, top)
	}
}

func TestRejectionHidesWhatExistsOutside(t *testing.T) {
	root := filepath.Join(sampleTree(t), "root")
	for _, form := range []string{"LINK", "LINK/secret", "LINK/a/b/c", "sub/deep/LINK", "in/LINK/x"} {
		var texts []string
		for _, link := range []string{"live", "dead"} {
			_, err := Resolve(root, strings.ReplaceAll(form, "LINK", link), RelativeOnly)
			if err == nil {
				t.Fatalf("%s through the %s link was accepted", form, link)
			}
			texts = append(texts, strings.ReplaceAll(err.Error(), link, "LINK"))
		}
		if texts[0] != texts[1] {
			t.Errorf("the rejections differ: %q", texts)
		}
	}
}

func TestOpeningStaysInside(t *testing.T) {
	top := sampleTree(t)
	root := filepath.Join(top, "root")
	path, err := Resolve(root, "later/secret", RelativeOnly)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(top, "out"), filepath.Join(root, "later")); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile(path.String()); string(text) != "out/secret" {
		t.Fatalf("the planted link does not work: %v", err)
	}
	checkUnusable(t, path)
}

func TestZeroValueIsUnusable(t *testing.T) {
	var zero ContainedPath
	checkUnusable(t, zero)
	for _, text := range []string{zero.String(), zero.Rel()} {
		if _, err := os.Stat(filepath.Join(text, "safepath.go")); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q was taken for a folder: %v", text, err)
		}
	}
}

func checkUnusable(t *testing.T, path ContainedPath) {
	t.Helper()
	if file, err := path.Open(); err == nil {
		file.Close()
		t.Error("Open succeeded")
	}
	if _, err := path.ReadFile(); err == nil {
		t.Error("ReadFile succeeded")
	}
	if err := path.WriteFile(nil, 0o600); err == nil {
		t.Error("WriteFile succeeded")
	}
}

func TestWindowsNames(t *testing.T) {
	for _, name := range []string{
		`\top`, `/top`, `\\server\share`, `C:file`, `file:stream`, `a\.. \b`, `...`, `name.`, `dir \x`,
		`NUL`, `a/con`, `aux.txt`, `nul .tar.gz`, `COM1`, `lpt9.log`, `com²`, `CONOUT$`,
	} {
		if windowsFlaw(name) == "" {
			t.Errorf("%q passed", name)
		}
	}
	for _, name := range []string{``, `a\b/c`, `..\a`, `.\.git`, `..data`, `a b`, `console`, `com`, `com10`, `a.nul`} {
		if flaw := windowsFlaw(name); flaw != "" {
			t.Errorf("%q was refused: %s", name, flaw)
		}
	}
}
