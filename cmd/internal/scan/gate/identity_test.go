package gate

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/ratchet"
)

// edited is a small program before and after one edit.
type edited struct {
	name          string
	before, after map[string]string
	// forth is the verdict on the edit, and back on undoing it.
	forth, back string
}

// readEdits reads testdata/identity/LANGUAGE.txtar, whose comment gives the notation.
func readEdits(t *testing.T, language string) (edits []*edited) {
	archive, err := txtar.ParseFile("testdata/identity/" + language + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	start := map[string]string{}
	files := start
	for _, file := range archive.Files {
		verdict, name, isEdit := strings.Cut(file.Name, ": ")
		switch {
		case !isEdit && len(file.Data) == 0:
			delete(files, file.Name)
		case !isEdit:
			files[file.Name] = string(file.Data)
		case verdict == "program":
			start = map[string]string{}
			files = start
		default:
			files = maps.Clone(start)
			forth, back, _ := strings.Cut(verdict, ", ")
			edits = append(edits, &edited{name, start, files, forth, back})
			for line := range strings.Lines(string(file.Data)) {
				old, replacement, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), " ==> ")
				untouched := maps.Clone(files)
				for path, text := range files {
					files[path] = strings.ReplaceAll(text, old, replacement)
				}
				if maps.Equal(files, untouched) {
					t.Fatalf("%s: no file has %q", name, old)
				}
			}
		}
	}
	return edits
}

func (r *repo) replace(old, files map[string]string) {
	for name := range old {
		r.remove(name)
	}
	for name, text := range files {
		r.write(name, text)
	}
}

func TestOnlyANewSourceOrAHigherLevelIsNew(t *testing.T) {
	isCode := func(f finding.Finding) bool { return f.Rule.ID.Family() == finding.Code }
	for _, language := range []string{"go", "javascript", "python"} {
		t.Run(language, func(t *testing.T) {
			edits, r := readEdits(t, language), newRepo(t)
			var present map[string]string
			try := func(name string, before, after map[string]string, verdict string) {
				r.replace(present, before)
				r.commit()
				baseline, recorded := r.scan(Request{}).NewBaseline()
				r.replace(before, after)
				present = after
				if len(recorded) == 0 {
					t.Errorf("%s: there is no finding to compare", name)
				}
				outcomes := map[string]*Outcome{"--base": r.scan(Request{Base: "HEAD"})}
				r.git("add", "--all")
				outcomes["--staged"] = r.scan(Request{Staged: true})
				r.write(ratchet.BaselineName, string(baseline))
				outcomes["the baseline"] = r.scan(Request{})
				r.check(os.Remove(ratchet.BaselineName))
				for mode, outcome := range outcomes {
					isNew := verdict == "new" || verdict == "new in a change" && mode != "the baseline"
					if slices.ContainsFunc(outcome.Findings, isCode) != isNew {
						now, _ := outcome.NewBaseline()
						t.Errorf("%s: with %s, new is %t, want %t; the baselines are\n%s%s", name, mode, !isNew, isNew, baseline, now)
					}
				}
			}
			for _, e := range edits {
				try(e.name, e.before, e.after, e.forth)
				try(e.name+", undone", e.after, e.before, e.back)
			}
		})
	}
}
