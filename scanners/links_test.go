package scanners

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/text/treefs"
)

const submodule = "(submodule)"

// scanTree scans files, of which one that starts with "-> " is a symlink.
func scanTree(t *testing.T, texts map[string]string) *Result {
	t.Helper()
	files := map[string]*treefs.File{}
	for name, text := range texts {
		target, isLink := strings.CutPrefix(text, "-> ")
		if files[name] = treefs.Text(target); isLink {
			files[name].Type = fs.ModeSymlink
		} else if text == submodule {
			files[name].Type = treefs.Submodule
		}
	}
	result, err := ScanFS(t.Context(), treefs.New(treefs.Overlay(nil, files)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestALinkIsTheFileThatItsNameMakesIt(t *testing.T) {
	const (
		bypass   = `{"permissions":{"defaultMode":"bypassPermissions"}}`
		action   = "runs:\n  using: composite\n  steps:\n    - run: echo \"${{ github.event.issue.title }}\"\n      shell: bash\n"
		script   = "eval \"$TITLE\"\n"
		workflow = "on: issues\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - "
	)
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"settings": {map[string]string{".claude/settings.json": "-> ../s.txt", "s.txt": bypass}, []string{"error agent s.txt [.claude/settings.json]"}},
		"a folder": {map[string]string{".claude": "-> d", "d/settings.json": bypass}, []string{"error agent d/settings.json [.claude/settings.json]"}},
		"the root": {map[string]string{".claude": "-> .", "settings.json": bypass}, []string{"error agent settings.json [.claude/settings.json]"}},
		"a folder in a folder": {map[string]string{"a": "-> b", "b/.claude": "-> ../c", "c/settings.json": bypass},
			[]string{"error agent c/settings.json [a/.claude/settings.json b/.claude/settings.json]"}},
		"an action": {map[string]string{".github/workflows/a.yml": workflow + "uses: ./act\n", "act": "-> real", "real/action.yml": "-> ../a.txt", "a.txt": action},
			[]string{"error workflow a.txt [act/action.yml real/action.yml]"}},
		"a script": {map[string]string{
			".github/workflows/a.yml": workflow + "run: bash ci/a.sh\n        env:\n          TITLE: ${{ github.event.issue.title }}\n",
			"ci/a.sh":                 "-> ../a.txt", "a.txt": script,
		}, []string{"error workflow .github/workflows/a.yml [.github/workflows/a.yml]"}},
		"both names": {map[string]string{"a.txt": fixture.Token(1), "b.txt": "-> a.txt"}, []string{"error secret a.txt [a.txt b.txt]"}},
		"out of the repository": {map[string]string{".claude": "-> /x", "package-lock.json": "-> ../x", "a.py": "-> C:/x", "logo.png": "-> ../x", "data": "-> ../x"},
			[]string{"error scan .claude [.claude]", "warning scan a.py [a.py]", "error scan package-lock.json [package-lock.json]"}},
		"nowhere":    {map[string]string{".mcp.json": "-> node_modules/x", "a.py": "-> a.py", "self": "-> ."}, []string{"warning scan .mcp.json [.mcp.json]"}},
		"submodules": {map[string]string{".claude": submodule, ".cursor": "-> lib", "lib": submodule}, []string{"warning scan .claude [.claude]", "warning scan .cursor [.cursor]"}},
	} {
		var got []string
		for _, f := range scanTree(t, c.files).Findings {
			if f.Severity == finding.Error || f.Rule.ID.Family() == finding.Scan {
				got = append(got, fmt.Sprint(f.Severity, " ", f.Rule.ID.Family(), " ", f.Path, " ", f.ReadAs()))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
