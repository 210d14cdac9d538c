// Package config reads and checks .pawl.toml. It may import only other packages of internal.
package config

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/document/strictoml"
)

// FileName is the configuration's name at the root of a repository.
const FileName = ".pawl.toml"

// MaxSize is the largest configuration, in bytes.
const MaxSize = 4 << 20

// Version is the newest format that this pawl reads.
const Version = 1

// Config is a checked configuration.
type Config struct {
	Version int `toml:"version"`
	// Extends is the path of a shared policy, from the root of the repository.
	Extends string `toml:"extends"`
	// Repositories counts only in a shared policy.
	Repositories Permissions `toml:"repositories"`

	Rules    map[finding.Selector]Level `toml:"rules"`
	Ignores  []Ignore                   `toml:"ignore"`
	Excludes []Exclude                  `toml:"exclude"`
	Ratchet  struct {
		NewExceptions NewExceptions `toml:"new_exceptions"`
	} `toml:"ratchet"`
	Code struct {
		Predicates []string `toml:"predicates"`
		Sources    []string `toml:"sources"`
		Sinks      []string `toml:"sinks"`
		Sanitizers []string `toml:"sanitizers"`
	} `toml:"code"`
	Inject struct {
		AgentFiles []string `toml:"agent_files"`
	} `toml:"inject"`
	Deps struct {
		RegistryHosts []string `toml:"registry_hosts"`
	} `toml:"deps"`
	Packages Packages `toml:"packages"`
	Guards

	name, text string
	lineStarts []int
	tree       *document.Node
}

// Level is the value of a key in [rules].
type Level string

// The levels.
const (
	Off     Level = "off"
	Warning Level = "warning"
	Error   Level = "error"
)

// NewExceptions says how a change's new exceptions are reported.
type NewExceptions string

// The values of ratchet.new_exceptions.
const (
	FailOnNew NewExceptions = "error"
	WarnOfNew NewExceptions = "warn"
)

// Parse reads a configuration whose rules must be among known. Empty text gives the defaults.
// An error starts with "name:line:".
func Parse(name, text string, known []*finding.Rule) (*Config, error) {
	c := &Config{name: name, text: text, lineStarts: []int{0}, Packages: DefaultPackages()}
	for i := range len(text) {
		if text[i] == '\n' {
			c.lineStarts = append(c.lineStarts, i+1)
		}
	}
	c.Ratchet.NewExceptions = FailOnNew
	if text == "" {
		return c, nil
	}
	c.tree, _ = document.ParseTOML(text) // Decode reports a fault in the syntax.
	// A newer format has keys that would otherwise be blamed as typos.
	if version, ok := c.tree.Get("version").Int(); ok && version != Version {
		return nil, c.errorAt(c.tree.Get("version"), fmt.Sprintf("this pawl reads version %d, not %d; upgrade pawl if the file is newer", Version, version))
	}
	if err := strictoml.Decode(name, text, c); err != nil {
		return nil, err
	}
	if err := c.check(known); err != nil {
		return nil, err
	}
	return c, nil
}

// Place returns where a key is written, or the start of the file if it is absent.
func (c *Config) Place(keys ...string) finding.Location { return c.locate(c.tree.Get(keys...)) }

// PlaceInList returns where a value is written in the list at keys.
func (c *Config) PlaceInList(value string, keys ...string) finding.Location {
	for _, item := range c.tree.Get(keys...).Items() {
		if item.Text() == value {
			return c.locate(item)
		}
	}
	return c.Place(keys...)
}

// locate returns the whole line on which a node starts.
func (c *Config) locate(node *document.Node) finding.Location {
	line := sort.SearchInts(c.lineStarts, node.Span().Start+1)
	content, _, _ := strings.Cut(c.text[c.lineStarts[line-1]:], "\n")
	return finding.Location{
		Path:  c.name,
		Start: finding.Position{Line: line, Column: 1},
		End:   finding.Position{Line: line, Column: 1 + utf8.RuneCountInString(content)},
	}
}

func (c *Config) errorAt(node *document.Node, problem string) error {
	return fmt.Errorf("%s:%d: %s", c.name, c.locate(node).Start.Line, problem)
}
