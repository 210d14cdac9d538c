// Package plugin is pawl's module plugin for golangci-lint v2, and registers the linter "pawl" when it
// is imported. It may import analyzers, internal and safepath, but not scanners or ratchet.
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
