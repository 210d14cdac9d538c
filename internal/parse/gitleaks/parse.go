package gitleaks

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Error is a fault in a configuration. It quotes no regexp, since an allowlist may spell out a secret.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Parse reads the text of a .gitleaks.toml. Like gitleaks, it ignores keys that it does not know.
// A fault in the text is an *Error.
func Parse(text string) (*Config, error) {
	root, err := readTree(text)
	if err != nil {
		return nil, err
	}
	var p parser
	for _, table := range p.tables(root, "extend") {
		p.extend(table)
	}
	for _, table := range p.tables(root, "rules") {
		p.rule(table)
	}
	for _, table := range p.allowlistTables(root) {
		p.allowlist(table, p.references(table, "targetRules"))
	}
	for _, id := range p.referenced {
		if !p.defined[id.Text] && packRule(id.Text) == nil {
			p.fail(id.Line, "no rule has the id %q", id.Text)
		}
	}
	p.borrowRequired()
	if p.err != nil {
		return nil, p.err
	}
	return &p.config, nil
}

// parser keeps the first fault and reads on, so that its methods need not return errors.
type parser struct {
	config     Config
	defined    map[string]bool
	referenced []Located
	err        error
}

func (p *parser) fail(line int, format string, args ...any) {
	if p.err == nil {
		p.err = errorAt(line, format, args...)
	}
}

func (p *parser) extend(table *node) {
	for _, key := range [...]string{"path", "url"} {
		if other := p.scalar(table, key); other.Text != "" {
			p.fail(other.Line, "extend.%s names %q, which pawl does not follow; copy its rules and allowlists into this file", key, other.Text)
		}
	}
	p.config.Disabled = slices.DeleteFunc(p.scalars(table, "disabledRules"), func(id Located) bool { return id.Text == "" })
}

func (p *parser) rule(table *node) {
	rule := &Rule{
		ID:          p.scalar(table, "id").Text,
		Description: p.scalar(table, "description").Text,
		Line:        table.line,
		SecretGroup: int(p.number(table, "secretGroup", 0)),
		Entropy:     p.number(table, "entropy", 0),
		SkipReport:  p.scalar(table, "skipReport").Text == "true",
	}
	if strings.TrimSpace(rule.ID) == "" {
		p.fail(table.line, "the rule has no id")
	}
	regex, path := p.scalar(table, "regex"), p.scalar(table, "path")
	for _, keyword := range lowered(p.scalars(table, "keywords")) {
		rule.Keywords = append(rule.Keywords, keyword.Text)
	}
	for _, other := range p.tables(table, "required") {
		id := p.scalar(other, "id")
		p.referenced = append(p.referenced, id)
		rule.Required = append(rule.Required,
			Requirement{id.Text, int(p.number(other, "withinLines", -1)), int(p.number(other, "withinColumns", -1))})
	}
	for _, list := range p.allowlistTables(table) {
		p.allowlist(list, []string{rule.ID})
	}
	if base := packRule(rule.ID); base != nil && (regex.Text == "" || !p.config.disables(rule.ID)) {
		regex.Text, path.Text = cmp.Or(regex.Text, base.Regex), cmp.Or(path.Text, base.Path)
		if regex.Text == base.Regex && path.Text == base.Path {
			return // The pack's rule runs already, and only allowlists can narrow it.
		}
		if regex.Text == base.Regex {
			rule.SecretGroup = cmp.Or(rule.SecretGroup, base.SecretGroup)
			rule.Entropy = cmp.Or(rule.Entropy, base.Entropy)
			rule.Keywords = append(rule.Keywords, base.Keywords...)
		}
	}
	rule.Regex = p.compile(regex, fmt.Sprintf("the regex of rule %q", rule.ID))
	rule.Path = p.compile(path, fmt.Sprintf("the path of rule %q", rule.ID))
	p.define(rule)
}

func (p *parser) define(rule *Rule) {
	switch {
	case rule.Regex == nil && rule.Path == nil:
		p.fail(rule.Line, "rule %q has neither a regex nor a path", rule.ID)
	case rule.Regex != nil && (rule.SecretGroup < 0 || rule.SecretGroup > rule.Regex.NumSubexp()):
		p.fail(rule.Line, "the regex of rule %q has no group %d, which secretGroup names", rule.ID, rule.SecretGroup)
	}
	if p.defined[rule.ID] {
		// In gitleaks the last rule with an id replaces the others.
		p.config.Rules = slices.DeleteFunc(p.config.Rules, func(r *Rule) bool { return r.ID == rule.ID })
	}
	if p.defined == nil {
		p.defined = map[string]bool{}
	}
	p.defined[rule.ID] = true
	p.config.Rules = append(p.config.Rules, rule)
}

// borrowRequired compiles the rules of the pack that the file's own rules require.
func (p *parser) borrowRequired() {
	for _, rule := range p.config.Rules {
		for _, need := range rule.Required {
			if base := packRule(need.ID); base != nil && p.config.Rule(need.ID) == nil {
				p.config.borrowed = append(p.config.borrowed, &Rule{
					ID: base.ID, SecretGroup: base.SecretGroup, Entropy: base.Entropy,
					Regex: p.compile(Located{Text: base.Regex}, base.ID), Path: p.compile(Located{Text: base.Path}, base.ID),
				})
			}
		}
	}
}

func (p *parser) allowlistTables(parent *node) []*node {
	return slices.Concat(p.tables(parent, "allowlist"), p.tables(parent, "allowlists"))
}

func (p *parser) allowlist(table *node, rules []string) {
	list := &Allowlist{
		Description: p.scalar(table, "description").Text,
		Line:        table.line,
		Rules:       rules,
		Regexes:     p.patterns(table, "regexes"),
		Paths:       p.patterns(table, "paths"),
		Stopwords:   lowered(p.scalars(table, "stopwords")),
		Commits:     lowered(p.scalars(table, "commits")),
	}
	switch condition := p.scalar(table, "condition"); strings.ToUpper(condition.Text) {
	case "AND", "&&":
		list.All = true
	case "OR", "||", "":
	default:
		p.fail(condition.Line, `condition is %q; write "AND" or "OR"`, condition.Text)
	}
	target := p.scalar(table, "regexTarget")
	list.Target = cmp.Or(Target(target.Text), TargetSecret)
	if list.Target != TargetSecret && list.Target != TargetMatch && list.Target != TargetLine {
		p.fail(target.Line, `regexTarget is %q; write "secret", "match" or "line"`, target.Text)
	}
	// Older versions of gitleaks accept an empty list, and it allows nothing.
	if len(list.Regexes)+len(list.Paths)+len(list.Stopwords)+len(list.Commits) > 0 {
		p.config.Allowlists = append(p.config.Allowlists, list)
	}
}

// references returns the rule ids under a key, and notes them to be checked once all rules are known.
func (p *parser) references(table *node, key string) []string {
	var ids []string
	for _, id := range p.scalars(table, key) {
		p.referenced = append(p.referenced, id)
		ids = append(ids, id.Text)
	}
	return ids
}

func (p *parser) patterns(table *node, key string) []Pattern {
	var patterns []Pattern
	for i, expr := range p.scalars(table, key) {
		expr.Text = cmp.Or(expr.Text, "(?:)")
		patterns = append(patterns, Pattern{p.compile(expr, fmt.Sprintf("entry %d of %s", i+1, key)), expr.Line})
	}
	return patterns
}

func (p *parser) compile(expr Located, what string) *regexp.Regexp {
	if expr.Text == "" {
		return nil
	}
	re, err := regexp.Compile(expr.Text)
	if err != nil {
		cause := syntax.ErrInternalError
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			cause = fault.Code
		}
		p.fail(expr.Line, "%s is not a valid regular expression: %s", what, cause)
	}
	return re
}

func (p *parser) tables(parent *node, key string) []*node {
	tables := parent.list(key)
	for _, table := range tables {
		if table.kind != unstable.Table {
			p.fail(table.line, "%s must be a table", key)
		}
	}
	return tables
}

func (p *parser) scalars(table *node, key string) []Located {
	var values []Located
	for _, item := range table.list(key) {
		if item.kind == unstable.Table || item.kind == unstable.Array {
			p.fail(item.line, "%s must hold plain values", key)
		}
		values = append(values, Located{item.text, item.line})
	}
	return values
}

func (p *parser) scalar(table *node, key string) Located {
	values := p.scalars(table, key)
	if len(values) == 0 {
		return Located{Line: table.line}
	}
	if len(values) > 1 {
		p.fail(values[1].Line, "%s must be a single value", key)
	}
	return values[0]
}

func (p *parser) number(table *node, key string, unset float64) float64 {
	value := p.scalar(table, key)
	if value.Text == "" {
		return unset
	}
	n, err := strconv.ParseFloat(value.Text, 64)
	if err != nil {
		p.fail(value.Line, "%s must be a number", key)
	}
	return n
}

// lowered drops empty words too, which would occur in everything.
func lowered(words []Located) []Located {
	for i := range words {
		words[i].Text = strings.ToLower(words[i].Text)
	}
	return slices.DeleteFunc(words, func(word Located) bool { return word.Text == "" })
}
