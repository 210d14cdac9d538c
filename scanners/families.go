package scanners

import (
	"slices"

	"github.com/pawl/pawl/scanners/internal/agent"
	"github.com/pawl/pawl/scanners/internal/code"
	"github.com/pawl/pawl/scanners/internal/deps"
	"github.com/pawl/pawl/scanners/internal/inject"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret"
	"github.com/pawl/pawl/scanners/internal/unicode"
	"github.com/pawl/pawl/scanners/internal/workflow"
)

// all lists every family's scanners.
func all() []*scan.Scanner {
	return slices.Concat(code.Scanners, unicode.Scanners, secret.Scanners, inject.Scanners, agent.Scanners, workflow.Scanners, deps.Scanners)
}
