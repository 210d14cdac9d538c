package gitleaks

import (
	"strconv"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/config"
)

// PackRule is a rule of gitleaks' default pack, with nothing compiled.
type PackRule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	// table is the rule's TOML text.
	table string
}

// Pack returns the rules of gitleaks' default pack. Callers must not change them.
func Pack() []PackRule { return pack() }

var pack = sync.OnceValue(func() []PackRule { return readPack(config.DefaultConfig) })

const (
	ruleHeader      = "[[rules]]\n"
	allowlistHeader = "[[rules.allowlists]]"
)

// readPack relies on the pack being generated, one key to a line, because a TOML parser would
// add milliseconds to every start. A test holds the result equal to a full parse.
func readPack(text string) []PackRule {
	tables := strings.Split(text, ruleHeader)[1:]
	rules := make([]PackRule, len(tables))
	for i, table := range tables {
		rules[i].read(table)
	}
	return rules
}

func (r *PackRule) read(table string) {
	r.table = table
	for rest := table; rest != "" && rest[0] != '['; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		key, value, _ := strings.Cut(line, " = ")
		switch key {
		case "id":
			r.ID = strings.Trim(value, `"`)
		case "regex":
			r.Regex = value[len("'''") : len(value)-len("'''")]
		case "path":
			r.Path = value[len("'''") : len(value)-len("'''")]
		case "secretGroup":
			r.SecretGroup, _ = strconv.Atoi(value)
		case "entropy":
			r.Entropy, _ = strconv.ParseFloat(value, 64)
		case "keywords":
			if value == "[" {
				value, rest, _ = strings.Cut(rest, "\n]\n")
			}
			r.Keywords = quoted(value)
		}
	}
}

func quoted(text string) []string {
	words := make([]string, strings.Count(text, `"`)/2)
	for i := range words {
		_, text, _ = strings.Cut(text, `"`)
		words[i], text, _ = strings.Cut(text, `"`)
	}
	return words
}

// Allowlists parses the rule's own allowlists, anew on each call.
func (r *PackRule) Allowlists() ([]*Allowlist, error) {
	start := strings.Index(r.table, allowlistHeader)
	if start < 0 {
		return nil, nil
	}
	root, err := readTree(ruleHeader + r.table[start:])
	if err != nil {
		return nil, err
	}
	var p parser
	for _, table := range p.allowlistTables(root.list("rules")[0]) {
		p.allowlist(table, nil)
	}
	return p.config.Allowlists, p.err
}

func packRule(id string) *PackRule {
	rules := Pack()
	for i := range rules {
		if rules[i].ID == id {
			return &rules[i]
		}
	}
	return nil
}
