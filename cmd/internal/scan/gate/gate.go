// Package gate runs one scan from end to end: source, scanners, ratchet.
// It may import those, and knows nothing of flags or report formats.
package gate

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/charset"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/ratchet"
	"github.com/pawl/pawl/scanners"
)

// Request says what to scan and how.
type Request struct {
	// Dir, if set, takes the place of the working directory in finding the root. Paths must then be absolute.
	Dir string
	// Paths are as the user gave them. Nil means the working directory, and empty means nothing.
	Paths []string
	// Stdin, if not nil, is scanned as well, in place of the file of its name.
	Stdin *Text
	// Overlay holds contents, by their paths from the root, that are scanned in place of those files.
	Overlay map[string]string
	// At most one of Staged, Base and History is set.
	Staged  bool
	Base    string
	History *string
	// WholeRoot makes the root, not the working directory, the default path.
	WholeRoot bool

	Only                               []finding.Selector
	Pedantic, Strict, AcceptExceptions bool
	// Config is a configuration file to use in place of the root's.
	Config string
	// Policy is a shared policy to extend, in place of the one that the configuration names.
	Policy    string
	Installed bool
	// Packages, if not nil, has the dependencies that a change adds looked up in their registries.
	Packages *PackageCheck
	// Supplies add what some rules need beyond the files.
	Supplies []Supply
	Jobs     int
	Progress func(done, total int)
}

// Text is content that has a name but no file.
type Text struct{ Name, Content string }

// Supply gives the scanners one input.
type Supply struct {
	Input finding.Input
	Apply func(*scanners.Settings)
}

// run is one request under way.
type run struct {
	Request
	ctx     context.Context
	root    *source.Root
	outcome *Outcome
}

// Run scans. An error means that the job could not be done.
func Run(ctx context.Context, request Request) (*Outcome, error) {
	for _, selector := range request.Only {
		if err := config.CheckSelector(selector, ratchet.Rules()); err != nil {
			return nil, fmt.Errorf("--only: %w", err)
		}
	}
	root, err := source.FindFrom(ctx, request.Dir, request.Paths)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.NeedWorkTree(); err != nil && request.History == nil {
		return nil, err
	}
	r := &run{Request: request, ctx: ctx, root: root, outcome: &Outcome{Root: root.Dir, Accepted: request.AcceptExceptions}}
	switch isChange := r.Staged || r.Base != "" || r.History != nil; {
	case r.Paths == nil && (isChange || r.WholeRoot):
		root.Named = []string{"."}
	case r.Paths != nil && len(r.Paths) == 0:
		root.Named = nil
	}
	switch {
	case r.History != nil:
		err = r.scanHistory()
	case r.Staged, r.Base != "":
		err = r.scanChange()
	default:
		err = r.scanTree()
	}
	if err != nil {
		return nil, err
	}
	r.finish()
	return r.outcome, nil
}

func (r *run) overlaid(store treefs.Store) treefs.Store {
	if len(r.Overlay) == 0 {
		return store
	}
	files := make(map[string]*treefs.File, len(r.Overlay))
	for name, content := range r.Overlay {
		files[name] = treefs.Text(content)
	}
	return treefs.Overlay(store, files)
}

// policyOptions reads a --config inside the tree from each side of a change, like the default one.
func (r *run) policyOptions(tree fs.FS) (ratchet.Options, error) {
	options := ratchet.Options{Strict: r.Strict, Pedantic: r.Pedantic, ReadDisk: diskReader(r.root.Dir)}
	if r.Policy != "" {
		options.Shared = r.sharedPolicyName()
	}
	if r.Config == "" {
		return options, nil
	}
	if name, inside := r.root.NameOf(r.Config); inside {
		if info, err := fs.Lstat(tree, name); err == nil && info.Mode().IsRegular() {
			options.ConfigName = name
			return options, nil
		}
	}
	raw, err := os.ReadFile(r.Config)
	if err != nil {
		return options, fmt.Errorf("--config: %w", err)
	}
	options.ConfigName, options.ConfigText = treefs.Relative(r.Config), new(charset.Read(raw))
	return options, nil
}

// changePolicyOptions keeps a change from making its own --config look like one from outside.
func (r *run) changePolicyOptions(change *source.Change) (ratchet.Options, error) {
	name, inside := r.root.NameOf(r.Config)
	if r.Config == "" || !inside {
		return r.policyOptions(treefs.New(change.After))
	}
	for step := name; step != "."; step = path.Dir(step) {
		if stat, err := change.After.Stat(step); err == nil && stat.Type == fs.ModeSymlink {
			return ratchet.Options{}, fmt.Errorf("--config: %s is a symlink, which a change could point anywhere; name the file itself", step)
		}
	}
	if stat, err := change.Judge.Stat(name); err == nil && stat.Type.IsRegular() {
		return r.policyOptions(treefs.New(change.Judge))
	}
	return r.policyOptions(treefs.New(change.After))
}

func (r *run) loadPolicy(store treefs.Store) (*ratchet.Policy, error) {
	options, err := r.policyOptions(treefs.New(store))
	if err != nil {
		return nil, err
	}
	return ratchet.Load(treefs.New(store), options)
}

// selected reports whether --only leaves a rule in. What guards the gate itself is always in.
func (r *run) selected(rule *finding.Rule) bool {
	family := rule.ID.Family()
	return len(r.Only) == 0 || family == finding.Scan || family == finding.Ratchet ||
		slices.ContainsFunc(r.Only, func(s finding.Selector) bool { return s.Selects(rule.ID) })
}

// ran reports whether a rule that is on gets to run.
func (r *run) ran(rule *finding.Rule) bool {
	// Exceptions can be judged only by running the rules that they are for.
	forRatchet := slices.ContainsFunc(r.Only, func(s finding.Selector) bool { return finding.RuleID(s).Family() == finding.Ratchet })
	if !r.selected(rule) && !forRatchet {
		return false
	}
	switch rule.Needs {
	case "":
		return true
	case finding.BaseTree:
		return r.Staged || r.Base != ""
	case finding.InstalledPackages:
		return r.Installed
	default:
		return slices.ContainsFunc(r.Supplies, func(s Supply) bool { return s.Input == rule.Needs })
	}
}

// scanOptions returns the options for scanning under a policy, and notes the rules that run.
func (r *run) scanOptions(policy *ratchet.Policy) scanners.Options {
	enabled := map[*finding.Rule]bool{}
	r.outcome.Rules = nil
	for _, rule := range ratchet.Rules() {
		if enabled[rule] = policy.Level(rule) != 0 && r.ran(rule); enabled[rule] && r.selected(rule) {
			r.outcome.Rules = append(r.outcome.Rules, rule)
		}
	}
	return scanners.Options{
		Level:    policy.Level,
		Enabled:  func(rule *finding.Rule) bool { return enabled[rule] },
		Settings: r.supplied(policy.Settings()),
		Jobs:     r.Jobs,
		Progress: r.Progress,
	}
}

// supplied returns a policy's settings with the inputs of this run.
func (r *run) supplied(settings scanners.Settings) scanners.Settings {
	if r.Installed {
		settings.Installed = os.DirFS(r.root.Dir)
	}
	for _, supply := range r.Supplies {
		supply.Apply(&settings)
	}
	return settings
}

// scan runs the scanners on exactly these files.
func (r *run) scan(tree fs.FS, paths []string, options scanners.Options) (*scanners.Result, error) {
	if options.Paths = paths; paths == nil {
		options.Paths = []string{}
	}
	return scanners.ScanFS(r.ctx, tree, options)
}
