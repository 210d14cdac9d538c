package secret

import (
	_ "embed"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

//go:embed doc/custom.md
var customDoc string

var custom = &finding.Rule{
	ID:       "secret/custom",
	Severity: finding.Error,
	Message:  "match of a rule in .gitleaks.toml; change the secret, and read it from the environment or a secret store",
	Doc:      customDoc,
	CWE:      798,
}

// project is what a project's .gitleaks.toml adds to the scan.
type project struct {
	// config is nil when there is no such file, or it has a fault.
	config *gitleaks.Config
	err    error
	// keywords follow the built-in literals. Each belongs to the rule at its index in owners.
	keywords []string
	owners   []*gitleaks.Rule
}

// lastProject spares a scan of history, which is thousands of small scans, parsing the file for each.
var lastProject atomic.Pointer[parsedProject]

type parsedProject struct {
	text   string
	strict bool
	project
}

func projectOf(settings *scan.Settings) project {
	if settings.Gitleaks == "" {
		return project{}
	}
	if last := lastProject.Load(); last != nil && last.text == settings.Gitleaks && last.strict == settings.Strict {
		return last.project
	}
	p := parseProject(settings.Gitleaks)
	if settings.Strict && p.config != nil {
		p.config.DropPathAllowlists()
	}
	lastProject.Store(&parsedProject{settings.Gitleaks, settings.Strict, p})
	return p
}

func parseProject(text string) (p project) {
	if p.config, p.err = gitleaks.Parse(text); p.err != nil {
		return p
	}
	for _, rule := range p.config.Rules {
		if searchable(rule) {
			p.keywords = append(p.keywords, rule.Keywords...)
			p.owners = append(p.owners, slices.Repeat([]*gitleaks.Rule{rule}, len(rule.Keywords))...)
		}
	}
	return p
}

// searchable reports whether the rule has keywords, all of which the engine can search for.
func searchable(rule *gitleaks.Rule) bool {
	return len(rule.Keywords) > 0 && !slices.ContainsFunc(rule.Keywords, func(keyword string) bool {
		return len(keyword) < 2 || strings.ContainsFunc(keyword, func(r rune) bool { return r > '~' })
	})
}

// checkCustomRules runs the project's rules as gitleaks does, without pawl's filters for noise.
func (s *search) checkCustomRules(p project, hits []scan.Hit) {
	if p.config == nil {
		return
	}
	seen, first := map[*gitleaks.Rule]bool{}, len(builtIn().literals)
	for _, hit := range hits {
		if hit.Literal >= first {
			seen[p.owners[hit.Literal-first]] = true
		}
	}
	for _, rule := range p.config.Rules {
		if !rule.SkipReport && (seen[rule] || !searchable(rule) && s.hasKeyword(rule)) {
			s.matches = append(s.matches, s.withRequired(p.config, rule, s.customMatches(rule))...)
		}
	}
}

func (s *search) hasKeyword(rule *gitleaks.Rule) bool {
	return len(rule.Keywords) == 0 ||
		slices.ContainsFunc(rule.Keywords, func(keyword string) bool { return strings.Contains(strings.ToLower(s.text), keyword) })
}

func (s *search) customMatches(rule *gitleaks.Rule) []match {
	if rule.Path != nil && !rule.Path.MatchString(s.file.Path) || rule.Regex != nil && s.file.Binary {
		return nil
	}
	m := match{rule: custom, id: rule.ID, what: "match of the rule " + scan.Quote(rule.ID) + " in .gitleaks.toml"}
	if rule.Regex == nil { // The whole file is the secret.
		m.Span = s.trimLineEnds(scan.Span{End: len(s.text)})
		return []match{m}
	}
	var matches []match
	for _, groups := range rule.Regex.FindAllStringSubmatchIndex(s.text, -1) {
		m.Span, m.context = s.trimLineEnds(secretOf(groups, rule.SecretGroup)), s.trimLineEnds(scan.Span{Start: groups[0], End: groups[1]})
		if m.End > m.Start && (rule.Entropy == 0 || value.Entropy(s.slice(m.Span)) > rule.Entropy) {
			matches = append(matches, m)
		}
	}
	return matches
}

func (s *search) trimLineEnds(span scan.Span) scan.Span {
	span.Start = span.End - len(strings.TrimLeft(s.slice(span), "\n"))
	span.End = span.Start + len(strings.TrimRight(s.slice(span), "\n"))
	return span
}

// withRequired keeps the matches that have a match of each required rule near enough.
func (s *search) withRequired(config *gitleaks.Config, rule *gitleaks.Rule, matches []match) []match {
	if len(rule.Required) == 0 || len(matches) == 0 {
		return matches
	}
	place := s.placer()
	for _, need := range rule.Required {
		var others []finding.Position
		for _, other := range s.customMatches(config.Rule(need.ID)) {
			if !config.Allows(s.describe(other)) {
				others = append(others, place(other.context.Start))
			}
		}
		matches = slices.DeleteFunc(matches, func(m match) bool { return !anyNear(others, place(m.context.Start), need) })
	}
	return matches
}

// placer returns a function from offsets to lines and byte columns.
func (s *search) placer() func(offset int) finding.Position {
	starts := []int{0}
	for line := range strings.Lines(s.text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return func(offset int) finding.Position {
		line := sort.SearchInts(starts, offset+1)
		return finding.Position{Line: line, Column: offset - starts[line-1] + 1}
	}
}

// anyNear takes the places in order.
func anyNear(places []finding.Position, at finding.Position, need gitleaks.Requirement) bool {
	if need.WithinLines >= 0 {
		from := sort.Search(len(places), func(i int) bool { return places[i].Line >= at.Line-need.WithinLines })
		to := sort.Search(len(places), func(i int) bool { return places[i].Line-at.Line > need.WithinLines })
		places = places[from:to]
	}
	return slices.ContainsFunc(places, func(p finding.Position) bool {
		return need.WithinColumns < 0 || max(p.Column-at.Column, at.Column-p.Column) <= need.WithinColumns
	})
}

// dropAllowed removes what the project allows, and with it the guesses at the same secret.
func (s *search) dropAllowed(config *gitleaks.Config) {
	if config == nil {
		return
	}
	var allowed coverage
	s.matches = slices.DeleteFunc(s.matches, func(m match) bool {
		if !config.Allows(s.describe(m)) {
			return false
		}
		if m.rule != generic && m.rule != custom {
			allowed.add(m.Span)
		}
		return true
	})
	s.matches = slices.DeleteFunc(s.matches, func(m match) bool {
		return (m.rule == generic || m.rule == authHeader || m.rule == providerToken && m.id == "") && allowed.overlaps(m.Span)
	})
}

// maxLineContext is how much of a long line, on each side of a match, an allowlist sees.
const maxLineContext = 4 << 10

func (s *search) describe(m match) gitleaks.Match {
	if m.context.End == 0 {
		m.context = m.Span
	}
	head := s.before(m.context.Start, maxLineContext)
	tail, _, _ := strings.Cut(s.after(m.End, maxLineContext), "\n")
	line := scan.Span{Start: m.context.Start - len(head) + strings.LastIndexByte(head, '\n') + 1, End: m.End + len(tail)}
	return gitleaks.Match{
		Rule: m.id, Custom: m.rule == custom, Path: s.file.Path,
		Secret: s.slice(m.Span), Text: strings.Trim(s.slice(m.context), "\n"), Line: s.slice(line),
	}
}
