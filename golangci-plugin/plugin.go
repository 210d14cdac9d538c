// Package plugin is pawl's module plugin for golangci-lint v2. Importing it registers
// the linter "pawl", as golangci-lint requires.
package plugin

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/analyzers/vet"
)

func init() { register.Plugin("pawl", newLinter) }

type linter struct{ policy vet.Policy }

func newLinter(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, err
	}
	policy, err := s.policy()
	if err != nil {
		return nil, err
	}
	return linter{policy}, nil
}

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) { return vet.Analyzers(l.policy), nil }

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
