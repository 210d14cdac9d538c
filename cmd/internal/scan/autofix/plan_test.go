package autofix

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/scanners"
)

// project is a folder of files, with a scan of it.
type project struct {
	*testing.T
	dir string
	// tamper, if set, changes the findings of every scan.
	tamper func(*finding.Finding)
}

func newProject(t *testing.T, files map[string]string) *project {
	t.Helper()
	p := &project{T: t, dir: t.TempDir()}
	for name, content := range files {
		p.save(name, content)
	}
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) save(name, content string) {
	p.check(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
}

func (p *project) read(name string) string {
	raw, err := os.ReadFile(filepath.Join(p.dir, name))
	p.check(err)
	return string(raw)
}

func (p *project) scan(overlay map[string]string) (*gate.Outcome, error) {
	outcome, err := gate.Run(p.Context(), gate.Request{Paths: []string{p.dir}, Overlay: overlay})
	for i := 0; err == nil && p.tamper != nil && i < len(outcome.Findings); i++ {
		p.tamper(&outcome.Findings[i])
	}
	return outcome, err
}

func (p *project) plan() *Plan {
	outcome, err := p.scan(nil)
	p.check(err)
	plan, err := NewPlan(outcome, p.scan)
	p.check(err)
	return plan
}

func (p *project) fix() *Plan {
	plan := p.plan()
	_, err := plan.Write(p.Context())
	p.check(err)
	return plan
}

var hidden = fixture.Expand("<U+200B>")

func TestAFaultyFixIsUndoneAndTheOthersStay(t *testing.T) {
	text := strings.ReplaceAll("a = 'a_b'\nb = 'c_d'\nc = 'e_f'\n", "_", hidden)
	for name, faulty := range map[string]string{"breaks the file": "'", "leaves the finding": hidden} {
		t.Run(name, func(t *testing.T) {
			text := strings.Replace(text, "c"+hidden, "c"+hidden+hidden, 1)
			p := newProject(t, map[string]string{"a.py": text, "b.py": text})
			p.tamper = func(f *finding.Finding) {
				if f.Path == "a.py" && f.Start.Line == 2 {
					f.Fix.Edits[0].Text = faulty
				}
			}
			plan, fixed := p.fix(), strings.ReplaceAll(text, hidden, `\u200b`)
			if want := strings.Replace(fixed, `\u200b\u200b`, hidden+hidden, 1); p.read("a.py") != want || p.read("b.py") != fixed {
				t.Errorf("got %+q and %+q", p.read("a.py"), p.read("b.py"))
			}
			if notes := plan.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "a.py was undone") || len(plan.Outcome.Findings) != 1 {
				t.Errorf("the notes are %q, with %d findings left", notes, len(plan.Outcome.Findings))
			}
		})
	}
}

func TestAFileThatChangedMeanwhileIsLeft(t *testing.T) {
	text := "a = 'a" + hidden + "b'\n"
	p := newProject(t, map[string]string{"early.py": text, "late.py": text, "same.py": text})
	outcome, err := p.scan(nil)
	p.check(err)
	p.save("early.py", "b()\n"+text)
	plan, err := NewPlan(outcome, p.scan)
	p.check(err)
	p.save("late.py", text+"b()\n")
	asPlanned, err := plan.Write(t.Context())
	p.check(err)
	if asPlanned || p.read("early.py") != "b()\n"+text || p.read("late.py") != text+"b()\n" || p.read("same.py") == text {
		t.Errorf("as planned: %v, with the notes %q", asPlanned, plan.Notes())
	}
	if !slices.Contains(plan.Notes(), "late.py was not fixed: it changed meanwhile") {
		t.Errorf("the notes are %q", plan.Notes())
	}
	if entries, _ := os.ReadDir(p.dir); len(entries) != 3 {
		t.Errorf("a temporary file is left among %v", entries)
	}
}

func TestAFileOfMixedEncodingsIsLeft(t *testing.T) {
	text := "w\x00i\x00d\x00e\x00r\x00 = 1; a = 'a" + hidden + "b'\n"
	p := newProject(t, map[string]string{"a.py": text})
	if notes := p.fix().Notes(); p.read("a.py") != text || len(notes) != 1 {
		t.Errorf("got %+q, with the notes %q", p.read("a.py"), notes)
	}
}

func TestADiffIsSafeToShow(t *testing.T) {
	key := fixture.Expand("<pem>")
	p := newProject(t, map[string]string{
		"a.py": "key = '''" + key + "'''\na = 'a" + hidden + "b'\n",
		"b.py": "'''\x1b[2J\n::add-mask::x\n'''; a = 'a" + hidden + "b'\r\n",
		".pawl-baseline.json": `{"version": 1, "entries": [
{"path": "gone.py", "rule": "secret/generic", "fingerprint": "0123456789abcdef", "count": 1}]}`,
	})
	plan := p.plan()
	for _, escape := range []bool{false, true} {
		diff, exact := plan.Diff(scanners.Secrets{}, DiffOptions{Escape: escape})
		lines := strings.Split(strings.TrimSpace(key), "\n")
		for _, unwanted := range []string{lines[len(lines)-2], "0123456789abcdef", " ::add-mask"} {
			if strings.Contains(diff, unwanted) {
				t.Errorf("the diff has %q:\n%s", unwanted, diff)
			}
		}
		if exact || strings.Count(diff, "\n+++ ") != 3 || strings.ContainsAny(diff, "\x1b\r"+hidden) == escape {
			t.Errorf("with escape %v and exact %v:\n%+q", escape, exact, diff)
		}
	}
}
