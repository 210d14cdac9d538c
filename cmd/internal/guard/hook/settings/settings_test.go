package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/policy/config"
)

func folderWith(t *testing.T, name, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVersion1Opens(t *testing.T) {
	sample, err := os.ReadFile(filepath.Join("testdata", "config-v1.toml"))
	if err != nil {
		t.Fatal(err)
	}
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	project := folderWith(t, config.FileName, "[packages]\nmin_age_days = 60\nmin_weekly_downloads = 1\n")
	for _, text := range []string{string(sample), "\ufeff" + strings.ReplaceAll(string(sample), "\n", "\r\n")} {
		s := Load(folderWith(t, FileName, text), []string{project})
		if s.UserProblem != nil || !s.Security.InjectionBlocking || !s.Hooks.WriteBlocking || !s.Hooks.WorkflowGuard || !s.Hooks.PackageGuard {
			t.Errorf("got %+v", s)
		}
		if want := (config.Packages{MinAgeDays: 60, MinWeeklyDownloads: 200}); s.Packages != want {
			t.Errorf("got %+v, want the stricter of each: %+v", s.Packages, want)
		}
		if !s.Exempts(filepath.Join(user, "notes", "injection-samples.md")) || s.Exempts(filepath.Join(user, "notes")) {
			t.Error("the exemption is not for exactly one file")
		}
	}
}

func TestAFaultyUserFileIsNamedAndStillTightens(t *testing.T) {
	const on = "[hooks]\nworkflow_guard = true\n"
	for text, want := range map[string]string{
		on + "package_gard = true\n":            `config.toml:3: unknown key "hooks.package_gard"; the nearest valid key is "package_guard"`,
		"version = 2\n" + on:                    "reads version 1, not 2",
		"version = 2\nnew = 1\n" + on:           "reads version 1, not 2",
		on + "[exempt]\npaths = [\"~/a/*\"]\n":  "not the absolute path of one file",
		on + "[exempt]\npaths = [\"a/b.md\"]\n": "not the absolute path of one file",
	} {
		s := Load(folderWith(t, FileName, text), nil)
		if s.UserProblem == nil || !strings.Contains(s.UserProblem.Error(), want) || !s.Hooks.WorkflowGuard || len(s.exemptPaths) > 0 {
			t.Errorf("%q: got %+v, want the problem %q", text, s, want)
		}
	}
}

// Whatever a project's file says, the user's settings stay in force.
func FuzzProjectOnlyTightens(f *testing.F) {
	f.Add("[hooks]\nworkflow_guard = false\n[packages]\nmin_age_days = -1\nrequire_repo = 0\n[exempt]\npaths = [\"/a\"]\n")
	f.Add(`{"hooks": {"workflow_guard": null}, "packages": {"min_weekly_downloads": 1e30}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (*document.Node, error){document.ParseTOML, document.ParseJSON} {
			user := config.DefaultPackages()
			s := Settings{Packages: user}
			s.Hooks.WorkflowGuard = true
			tree, _ := parse(text)
			s.tighten(tree)
			if got := s.Packages; !s.Hooks.WorkflowGuard || !got.RequireRepo || got.MinAgeDays < user.MinAgeDays ||
				got.MinWeeklyDownloads < user.MinWeeklyDownloads || len(s.exemptPaths) > 0 {
				t.Errorf("got %+v", s)
			}
		}
	})
}
