// Package autofix applies the fixes of a scan's findings: it tries them in memory, keeps those that a
// second scan confirms, and then writes or previews them. It may import gate and the layers below.
package autofix

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
)

// maxRounds bounds the scans of one plan. Most need one, and a fix that fails or overlaps another needs more.
const maxRounds = 64

// Scan repeats the scan with these contents, by path, in place of the files.
type Scan func(overlay map[string]string) (*gate.Outcome, error)

// Plan is the fixes that have been confirmed. Nothing is written until Write.
type Plan struct {
	// Outcome is that of the scan with every fix made.
	Outcome *gate.Outcome

	root  string
	files map[string]*file
}

// NewPlan tries the fixes of an outcome's findings, and of those that they uncover, until none is left.
func NewPlan(outcome *gate.Outcome, scan Scan) (*Plan, error) {
	p := &Plan{Outcome: outcome, root: outcome.Root, files: map[string]*file{}}
	for round := 0; ; round++ {
		trials := p.nextTrials()
		if len(trials) == 0 {
			return p, nil
		}
		if round == maxRounds {
			for _, t := range trials {
				t.file.refusal = "too many of its fixes failed or overlap"
			}
			return p, nil
		}
		if err := p.run(passing(trials, (*trial).breaksFile), scan); err != nil {
			return nil, err
		}
	}
}

// run keeps the trials that a scan confirms.
func (p *Plan) run(trials []*trial, scan Scan) error {
	if len(trials) == 0 {
		return nil
	}
	after, err := scan(p.overlay(trials))
	if err != nil {
		return err
	}
	tried, was, is := len(trials), countByFile(p.Outcome), countByFile(after)
	trials = passing(trials, func(t *trial) bool { return !t.isConfirmed(was[t.file.path], is[t.file.path]) })
	for _, t := range trials {
		t.file.content, t.file.fixed, t.file.batch = t.content, t.file.fixed+len(t.findings), 2*t.file.batch
	}
	if len(trials) == tried {
		p.Outcome = after
	} else if len(trials) > 0 {
		p.Outcome, err = scan(p.overlay(nil))
	}
	return err
}

// nextTrials returns, for each file that has fixes left, as many as can be made together.
func (p *Plan) nextTrials() (trials []*trial) {
	fixable := map[string][]finding.Finding{}
	for _, f := range p.Outcome.Findings {
		if f.Fix != nil {
			fixable[f.Path] = append(fixable[f.Path], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(fixable)) {
		if p.files[path] == nil {
			p.files[path] = openFile(p.root, path)
		}
		if t := p.files[path].try(fixable[path]); t != nil {
			trials = append(trials, t)
		}
	}
	return trials
}

// passing returns the trials that do not fail. A fix that fails alone is given up, and others are tried in smaller batches.
func passing(trials []*trial, fails func(*trial) bool) (passed []*trial) {
	for _, t := range trials {
		switch {
		case !fails(t):
			passed = append(passed, t)
		case len(t.findings) == 1:
			t.file.failed[t.findings[0].Identity] = true
		default:
			t.file.batch = len(t.findings) / 2
		}
	}
	return passed
}

func (p *Plan) overlay(trials []*trial) map[string]string {
	contents := map[string]string{}
	for _, f := range p.changed() {
		contents[f.path] = f.content
	}
	for _, t := range trials {
		contents[t.file.path] = t.content
	}
	return contents
}

func (p *Plan) sorted() []*file {
	return slices.SortedFunc(maps.Values(p.files), func(a, b *file) int { return cmp.Compare(a.path, b.path) })
}

func (p *Plan) changed() []*file {
	return slices.DeleteFunc(p.sorted(), func(f *file) bool { return f.fixed == 0 })
}

// Count returns how many findings are fixed, and in how many files.
func (p *Plan) Count() (findings, files int) {
	for _, f := range p.changed() {
		findings, files = findings+f.fixed, files+1
	}
	return findings, files
}

// Notes say which fixes were not made, and why.
func (p *Plan) Notes() (notes []string) {
	for _, f := range p.sorted() {
		if f.refusal != "" {
			notes = append(notes, f.path+" was not fixed: "+f.refusal)
		} else if len(f.failed) > 0 {
			notes = append(notes, "a fix in "+f.path+" was undone, since it broke the file or left a finding in its place")
		}
	}
	return notes
}

// Withdraw takes from an outcome's findings the fixes that the plan could not make.
func (p *Plan) Withdraw(outcome *gate.Outcome) {
	for i, found := range outcome.Findings {
		if f := p.files[found.Path]; f != nil && (f.refusal != "" || f.failed[found.Identity]) {
			outcome.Findings[i].Fix = nil
		}
	}
}
