package gate

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

var (
	replay  = flag.String("replay", "", "a clone whose last commits to replay, which leaves it at another commit")
	commits = flag.Int("commits", 20, "how many commits to replay")
)

// codeVerdicts returns what --staged says of the code, and what two scans of everything do.
func (r *repo) codeVerdicts() (staged, whole []string) {
	root, err := source.Find(r.t.Context(), nil)
	r.check(err)
	defer root.Close()
	change, err := root.Staged()
	r.check(err)
	isCode := func(rule *finding.Rule) bool { return rule.ID.Family() == finding.Code && !rule.Pedantic }
	ran := func(rule *finding.Rule) bool { return isCode(rule) || rule.ID.Family() == finding.Ratchet }
	side := func(store treefs.Store) (*ratchet.Policy, ratchet.Side) {
		policy, err := ratchet.Load(treefs.New(store), ratchet.Options{})
		r.check(err)
		result, err := scanners.ScanFS(r.t.Context(), treefs.New(store), scanners.Options{Enabled: isCode})
		r.check(err)
		return policy, ratchet.Side{Result: result, Scope: ratchet.Scope{Tree: treefs.New(store), Ran: ran}}
	}
	before, was := side(change.Before)
	after, is := side(change.After)
	review := ratchet.NewReview(ratchet.Change{Judge: before, Before: before, After: after, Paths: change.Paths, OldNames: change.OldNames, Stance: ratchet.Warn})
	list := func(findings []finding.Finding) (lines []string) {
		for _, f := range findings {
			lines = append(lines, fmt.Sprint(f.Path, ":", f.Start.Line, " ", f.Rule.ID, " ", f.Severity))
		}
		return lines
	}
	return list(r.scan(Request{Staged: true, Only: []finding.Selector{"code"}}).Findings), list(review.Judge(was, is, nil).Findings)
}

// In testdata/flows, «a¦b» is one of a and b. A file that is left blank is not there.
func TestAnEditOfCodeIsJudgedAsTwoFullScansWouldJudgeIt(t *testing.T) {
	choice := regexp.MustCompile(`«[^»]*»`)
	for _, language := range []string{"go", "javascript", "python"} {
		t.Run(language, func(t *testing.T) {
			archive, err := txtar.ParseFile("testdata/flows/" + language + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			r, withFindings := newRepo(t), 0
			for seed := range *seeds {
				random := rand.New(rand.NewPCG(uint64(seed), 2))
				picks := make([]int, len(choice.FindAll(txtar.Format(archive), -1)))
				write := func() {
					n := 0
					for _, file := range archive.Files {
						text := choice.ReplaceAllStringFunc(string(file.Data), func(options string) string {
							all := strings.Split(strings.Trim(options, "«»"), "¦")
							n++
							return strings.ReplaceAll(all[picks[n-1]%len(all)], "ALLOW", "pawl"+":allow")
						})
						if r.remove(file.Name); strings.TrimSpace(text) != "" {
							r.write(file.Name, text)
						}
					}
				}
				for i := range picks {
					picks[i] = random.IntN(2) * random.Int()
				}
				write()
				if r.remove(ratchet.BaselineName); seed%3 == 2 {
					r.record()
				}
				r.commit()
				for step := range 20 {
					for range 1 + random.IntN(3) {
						picks[random.IntN(len(picks))] = random.Int()
					}
					write()
					r.git("add", "--all")
					staged, whole := r.codeVerdicts()
					if withFindings += min(len(whole), 1); !slices.Equal(staged, whole) {
						diff, _ := exec.Command("git", "diff", "--cached", "-U1").Output()
						t.Errorf("seed %d, step %d: --staged gives %q, and full scans %q, for\n%s", seed, step, staged, whole, diff)
					}
					if seed%3 == 2 && random.IntN(2) == 0 {
						r.record()
					}
					r.commit()
				}
			}
			if withFindings < *seeds {
				t.Errorf("only %d edits had findings to compare", withFindings)
			}
		})
	}
}

func TestReplayedCommitsAreJudgedAsTwoFullScansWouldJudgeThem(t *testing.T) {
	if *replay == "" {
		t.Skip("needs -replay")
	}
	t.Chdir(*replay)
	r := &repo{t}
	ids, err := exec.Command("git", "log", "--format=%H", "--no-merges", fmt.Sprint("--max-count=", *commits), `-G\b(exec|spawn|subprocess|[Jj]oin|[Oo]pen|[Rr]eadFile)`,
		"--", "*.go", "*.js", "*.ts", "*.py").Output()
	r.check(err)
	for id := range strings.FieldsSeq(string(ids)) {
		r.git("checkout", "--quiet", "--force", "--detach", id)
		r.git("reset", "--quiet", "--soft", "HEAD^")
		staged, whole := r.codeVerdicts()
		if t.Logf("%.10s: %d findings", id, len(whole)); !slices.Equal(staged, whole) {
			t.Errorf("%s: --staged gives %q, and full scans %q", id, staged, whole)
		}
	}
}
