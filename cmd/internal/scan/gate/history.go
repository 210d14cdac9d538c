package gate

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/gate/history"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
)

// scanHistory scans past commits for secrets, under today's policy.
func (r *run) scanHistory() error {
	if err := r.root.NeedGit("--history"); err != nil {
		return err
	}
	store, err := r.root.Current()
	if err != nil {
		return err
	}
	policy, err := r.loadPolicy(store)
	if err != nil {
		return err
	}
	ran := func(rule *finding.Rule) bool { return rule.ID.Family() == finding.Secret && r.ran(rule) }
	options := r.scanOptions(policy)
	enabled := options.Enabled
	options.Enabled = func(rule *finding.Rule) bool { return ran(rule) && enabled(rule) }
	r.outcome.Rules = slices.DeleteFunc(r.outcome.Rules, func(rule *finding.Rule) bool {
		return !ran(rule) && rule.ID.Family() != finding.Scan && rule.ID.Family() != finding.Ratchet
	})
	past, err := history.Scan(r.ctx, r.root.Repo, history.Options{Range: *r.History, Scan: options, HonourComments: true})
	if err != nil {
		return err
	}
	found := slices.DeleteFunc(past.Findings, func(f finding.Finding) bool { return !r.root.Covers(f.Path) })

	tree := treefs.New(store)
	var paths []string
	for _, f := range found {
		paths = append(paths, f.Path)
	}
	options.Progress = nil
	today, err := r.scan(tree, present(tree, sorted.Set(paths)), options)
	if err != nil {
		return err
	}
	scope := ratchet.Scope{Tree: tree, Covers: r.root.Covers, Ran: ran}
	whole := *r.History == "" && !past.Shallow
	r.outcome.Verdict = policy.JudgePast(ratchet.Past{Findings: found, Today: policy.Judge(today, scope), Whole: whole}, scope)
	r.outcome.Commits, r.outcome.Read.Files, r.outcome.Read.Bytes = past.Commits, past.Versions, past.Bytes
	if past.Shallow {
		r.outcome.Findings = append(r.outcome.Findings, shallowFinding())
	}
	if past.Commits == 0 {
		r.note("the range holds no commits, so nothing was scanned")
	}
	return nil
}

const shallowPath = ".git/shallow"

func shallowFinding() finding.Finding {
	rules := ratchet.Rules()
	rule := rules[slices.IndexFunc(rules, func(rule *finding.Rule) bool { return rule.ID.Family() == finding.Scan })]
	start := finding.Position{Line: 1, Column: 1}
	return finding.Finding{
		Rule:        rule,
		Severity:    finding.Error,
		Message:     "this clone is shallow, so older commits were not scanned; run git fetch --unshallow",
		Location:    finding.Location{Path: shallowPath, Start: start, End: start},
		Fingerprint: digest.Of("shallow") + ":1",
	}
}
