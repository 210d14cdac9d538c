package plugin

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/analyzers"
	"github.com/pawl/pawl/analyzers/vet"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/allow"
	"github.com/pawl/pawl/safepath"
)

// settings is linters.settings.custom.pawl.settings in .golangci.yml.
type settings struct {
	Rules      []finding.Selector `json:"rules"`
	Predicates []string           `json:"predicates"`
	Sources    []string           `json:"sources"`
	Sinks      []string           `json:"sinks"`
	Sanitizers []string           `json:"sanitizers"`
	Ignore     []ignore           `json:"ignore"`
}

type ignore struct {
	Path   string           `json:"path"`
	Rule   finding.Selector `json:"rule"`
	Reason string           `json:"reason"`
}

func (s settings) policy() (vet.Policy, error) {
	policy := vet.Policy{Only: s.Rules, Functions: analyzers.Functions{Predicates: s.Predicates, Sources: s.Sources, Sinks: s.Sinks, Sanitizers: s.Sanitizers}}
	if err := policy.Functions.Check(); err != nil {
		return policy, err
	}
	for _, rule := range s.Rules {
		if err := checkRule(rule); err != nil {
			return policy, fmt.Errorf("rules: %w", err)
		}
	}
	for _, name := range s.Predicates {
		if !token.IsIdentifier(name[strings.LastIndexByte(name, '.')+1:]) {
			return policy, fmt.Errorf("predicates: %q is not a function's name", name)
		}
	}
	for _, entry := range s.Ignore {
		checked, err := entry.check()
		if err != nil {
			return policy, fmt.Errorf("ignore of %q: %w", entry.Path, err)
		}
		policy.Ignores = append(policy.Ignores, checked)
	}
	return policy, nil
}

func checkRule(rule finding.Selector) error {
	if !slices.ContainsFunc(vet.Rules(), rule.Selects) {
		return fmt.Errorf("unknown rule %q; use %q or one of %q", rule, finding.Code, vet.Rules())
	}
	return nil
}

func (i ignore) check() (vet.Ignore, error) {
	if err := checkRule(i.Rule); err != nil {
		return vet.Ignore{}, err
	}
	if !allow.IsReason(i.Reason) {
		return vet.Ignore{}, errors.New("it needs a reason")
	}
	root, err := repositoryRoot()
	if err != nil {
		return vet.Ignore{}, err
	}
	path, err := safepath.Resolve(root, i.Path, safepath.RelativeOnly)
	if err != nil {
		return vet.Ignore{}, err
	}
	ignored, err := os.Stat(path.String())
	switch {
	case err != nil && strings.ContainsAny(i.Path, "*?["), err == nil && !ignored.Mode().IsRegular():
		return vet.Ignore{}, errors.New("name one file, not a folder or a glob")
	case errors.Is(err, fs.ErrNotExist):
		return vet.Ignore{}, fmt.Errorf("there is no such file in %s; delete the entry", root)
	case err != nil:
		return vet.Ignore{}, err
	}
	return vet.Ignore{Rule: i.Rule, Is: func(filename string) bool {
		// The driver may reach the repository through a link.
		file, ok := safepath.TryResolve(root, filename, safepath.AbsoluteInsideRoot)
		return ok && file == path
	}}, nil
}

// repositoryRoot is the working folder outside git, as for pawl scan.
func repositoryRoot() (string, error) {
	start, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		} else if dir == filepath.Dir(dir) {
			return start, nil
		}
	}
}
