package gate

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/sorted"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// scanTree scans the work tree, or the named part of it.
func (r *run) scanTree() error {
	store := r.overlaid(r.root.Store())
	if !r.root.IsWhole() {
		r.root.ReadIndexEarly()
	}
	files, err := r.root.Files()
	if err != nil {
		return err
	}
	downloaded := r.downloadsAmong(files)
	policy, err := r.loadPolicyFor(store, downloaded)
	if err != nil {
		return err
	}
	if r.Stdin != nil {
		name, inside := r.root.NameOf(r.Stdin.Name)
		if !inside {
			name = treefs.Relative(r.Stdin.Name)
		}
		store = treefs.Overlay(store, map[string]*treefs.File{name: treefs.Text(r.Stdin.Content)})
		files, r.root.Named = sorted.Set(files, []string{name}), sorted.Set(r.root.Named, []string{name})
	}
	tree, options := treefs.New(store), r.scanOptions(policy)
	downloaded.addAgentFiles(&options.Settings)
	result, err := r.scan(tree, files, options)
	var elsewhere map[finding.Location]bool
	if err == nil && !r.root.IsWhole() {
		elsewhere, err = r.addDependents(result, tree, files, options)
	}
	if err != nil {
		return err
	}
	r.dropAllowComments(result, downloaded)
	if policy.HoldsSecretHashes() {
		r.note("the baseline is from an older pawl, and a weak password can be guessed from it; run pawl baseline prune to rewrite it")
	}
	r.outcome.Read, r.outcome.Policy, r.outcome.Excluded = *result, policy, policy.Excluded(files)
	if r.outcome.Verdict, err = r.judgeTree(policy, result, tree, r.root.Covers); err != nil {
		return err
	}
	r.outcome.Findings = slices.DeleteFunc(r.outcome.Findings, func(f finding.Finding) bool { return elsewhere[f.Location] })
	r.outcome.Excused = slices.DeleteFunc(r.outcome.Excused, func(e ratchet.Excused) bool { return elsewhere[e.Finding.Location] })
	r.outcome.Vetted = len(downloaded) > 0 && !slices.ContainsFunc(r.outcome.Findings, func(f finding.Finding) bool { return !downloaded.holds(f.Path) })
	if !r.root.IsWhole() && len(policy.EntriesElsewhere(r.outcome.Findings, tree)) > 0 {
		return r.followMoves(policy, tree, options)
	}
	return nil
}

// judgeTree leaves out of account the files that a sparse checkout lacks, which are not gone.
func (r *run) judgeTree(policy *ratchet.Policy, result *scanners.Result, tree fs.FS, named func(string) bool) (_ *ratchet.Verdict, err error) {
	var sparse map[string]bool
	if result.Missing > 0 && r.root.Repo != nil {
		if sparse, err = r.root.Repo.NotCheckedOut(); err != nil {
			return nil, err
		}
	}
	covers := func(name string) bool { return named(name) && !sparse[name] }
	return policy.Judge(result, ratchet.Scope{Tree: tree, Covers: covers, Ran: r.ran}), nil
}

// addDependents adds what other files make of the named ones, such as an instruction file that imports one.
// Findings elsewhere whose sinks lie in the named files are added only so that baseline entries there count as used.
func (r *run) addDependents(result *scanners.Result, tree fs.FS, files []string, options scanners.Options) (elsewhere map[finding.Location]bool, err error) {
	if len(files) == 0 {
		return nil, nil
	}
	listing, err := r.root.Around(files)
	if err != nil {
		return nil, err
	}
	options.Paths, options.Progress = files, nil
	dependents := scanners.Dependents(tree, listing, options)
	if len(dependents) == 0 {
		return nil, nil
	}
	more, err := r.scan(tree, dependents, options)
	if err != nil {
		return nil, err
	}
	elsewhere = map[finding.Location]bool{}
	for _, f := range more.Findings {
		if !r.root.Covers(f.Path) && f.Rule.ID.Family() == finding.Code && len(f.Flow) > 0 && r.root.Covers(f.Flow[len(f.Flow)-1].Path) {
			elsewhere[f.Location] = true
		}
		if r.root.Covers(f.Path) || elsewhere[f.Location] {
			result.Findings = append(result.Findings, f)
		}
	}
	slices.SortStableFunc(result.Findings, func(a, b finding.Finding) int {
		return cmp.Or(finding.Compare(a, b), cmp.Compare(b.Severity, a.Severity))
	})
	result.Findings = slices.CompactFunc(result.Findings, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
	return elsewhere, nil
}

// followMoves excuses the findings that a scan of everything matches to a baselined file's old name.
func (r *run) followMoves(policy *ratchet.Policy, tree treefs.FS, options scanners.Options) error {
	all, err := scanners.ScanFS(r.ctx, tree, options)
	if err != nil {
		return err
	}
	whole, err := r.judgeTree(policy, all, tree, func(string) bool { return true })
	if err != nil {
		return err
	}
	type place struct {
		finding.Location
		rule *finding.Rule
	}
	moved := map[place]ratchet.Excused{}
	for _, excused := range whole.Excused {
		moved[place{excused.Finding.Location, excused.Finding.Rule}] = excused
	}
	r.outcome.Findings = slices.DeleteFunc(r.outcome.Findings, func(f finding.Finding) bool {
		excused, ok := moved[place{f.Location, f.Rule}]
		if ok {
			r.outcome.Excused = append(r.outcome.Excused, excused)
		}
		return ok
	})
	return nil
}
