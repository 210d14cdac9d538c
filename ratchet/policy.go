package ratchet

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

// Options say how a policy is read.
type Options struct {
	// ConfigName is the configuration's path in the tree. The default is .pawl.toml.
	ConfigName string
	// ConfigText, if not nil, is read instead of that file.
	ConfigText *string
	// Shared is the path of a policy to extend, in place of the one that the configuration names.
	Shared string
	// ReadDisk reads a shared policy that the tree does not hold. A relative path starts at the tree's root.
	ReadDisk func(path string) (string, error)
	// Strict honours exact paths only.
	Strict bool
	// Pedantic turns on the rules that give advice.
	Pedantic bool
	// Now decides, by its day in UTC, what has expired. The default is the present.
	Now time.Time
}

// Policy is a repository's rule levels, settings and exceptions.
type Policy struct {
	options  Options
	known    []*finding.Rule
	config   *config.Config
	levels   map[finding.RuleID]level
	settings scanners.Settings
	entries  entryList
	baseline []baselineEntry
	gitleaks gitleaksFile
	shared   *sharedPolicy
	// refusals are the findings about what the shared policy does not permit.
	refusals []finding.Finding
}

// Load reads the policy files at the root of a tree. It fails if one is malformed.
func Load(tree fs.FS, options Options) (*Policy, error) {
	options.ConfigName = cmp.Or(options.ConfigName, config.FileName)
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	p := &Policy{options: options, known: Rules()}
	for _, load := range []func(fs.FS) error{p.loadConfig, p.loadGitleaks, p.loadSecretScanIgnore, p.loadBaseline} {
		if err := load(tree); err != nil {
			return nil, err
		}
	}
	p.holdToShared()
	today := options.Now.UTC().Format(time.DateOnly)
	for _, e := range p.entries.all {
		if e.fault == nil && e.Expires != "" && e.Expires < today {
			message := "this %s expired on " + e.Expires + " and excuses nothing; remove it, or review it and set a later date"
			e.fault = new(p.problemWith(e.Exception, expired, message))
		}
	}
	return p, nil
}

func (p *Policy) loadConfig(tree fs.FS) (err error) {
	text := p.options.ConfigText
	if text == nil {
		text = new("")
		if *text, err = treefs.ReadText(tree, p.options.ConfigName, config.MaxSize); err != nil {
			return err
		}
	}
	if p.config, err = config.Parse(p.options.ConfigName, *text, p.known); err != nil {
		return err
	}
	if err := p.loadShared(tree); err != nil {
		return err
	}
	p.settings = scanners.Settings{
		Predicates:    p.config.Code.Predicates,
		Sources:       p.config.Code.Sources,
		Sinks:         p.config.Code.Sinks,
		Sanitizers:    p.config.Code.Sanitizers,
		AgentFiles:    p.config.Inject.AgentFiles,
		RegistryHosts: p.config.Deps.RegistryHosts,
		Strict:        p.options.Strict,
	}
	p.levels = make(map[finding.RuleID]level, len(p.known))
	for _, rule := range p.known {
		p.levels[rule.ID] = p.levelIn(p.config.Rules, rule)
	}
	if p.shared != nil {
		p.addEntries(p.shared.Config, true)
	}
	p.addEntries(p.config, false)
	return p.config.CheckIgnores(tree)
}

func (p *Policy) addEntries(from *config.Config, inherited bool) {
	for _, ignore := range from.Ignores {
		e := &entry{Exception: fromConfig(Ignore, ignore.Path, ignore.Excuse), inherited: inherited}
		e.Commit = ignore.Commit
		p.entries.add(e)
	}
	for _, exclude := range from.Excludes {
		p.entries.add(&entry{
			Exception: fromConfig(Exclude, exclude.Glob, exclude.Excuse),
			inherited: inherited,
			matches: func(path string) bool {
				return !p.options.Strict && doublestar.MatchUnvalidated(exclude.Glob, path)
			},
		})
	}
}

func fromConfig(kind Kind, target string, excuse config.Excuse) Exception {
	return Exception{
		Kind: kind, Location: excuse.At, Rule: excuse.Rule, Target: target,
		Reason: excuse.Reason, Owner: excuse.Owner, Expires: excuse.LastDay(),
	}
}

// Settings returns the policy's settings for the scanners.
func (p *Policy) Settings() scanners.Settings { return p.settings }

// Packages returns the thresholds of the package check.
func (p *Policy) Packages() config.Packages { return p.config.Packages }

// Exceptions lists what the policy's files hold, and the allow comments among comments.
func (p *Policy) Exceptions(comments []finding.Comment) []Exception {
	var all []Exception
	for _, request := range allow.ParseAll(comments) {
		all = append(all, allowException(request))
	}
	for _, e := range p.entries.all {
		all = append(all, e.Exception)
	}
	all = append(all, p.gitleaks.exceptions...)
	for _, rule := range p.known {
		if level := p.Level(rule); level < rule.Severity && !rule.Pedantic {
			all = append(all, p.levelException(rule))
		}
	}
	for i := range all {
		all[i] = p.screened(all[i])
	}
	for _, e := range p.baseline {
		all = append(all, e.exception())
	}
	slices.SortStableFunc(all, func(a, b Exception) int { return a.Compare(b.Location) })
	return slices.Compact(all)
}

func (p *Policy) levelException(rule *finding.Rule) Exception {
	selector := finding.Selector(rule.ID)
	if _, own := p.config.Rules[selector]; !own && p.config.Rules[finding.Selector(rule.ID.Family())] != "" {
		selector = finding.Selector(rule.ID.Family())
	}
	return Exception{
		Kind: Setting, Location: p.config.Place("rules", string(selector)), Rule: selector,
		Target: string(selector) + " set to " + p.Level(rule).String(),
	}
}
