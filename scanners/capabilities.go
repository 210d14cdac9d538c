package scanners

import (
	"context"
	"io/fs"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/agent"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Inventory is what some agent files, and the scripts that they start or ship, can do.
type Inventory = agent.Inventory

// Ability is one entry of an Inventory.
type Ability = agent.Ability

// AbilityKinds are the kinds of Ability, in the order in which an Inventory has them.
var AbilityKinds = agent.AbilityKinds

// Capabilities lists what the agent files among options.Paths can do, and finds the secrets in all that it read.
func Capabilities(ctx context.Context, fsys fs.FS, options Options) (Inventory, Secrets, error) {
	inventory, err := agent.List(ctx, scan.NewTree(fsys), options.Paths, &options.Settings)
	if err != nil {
		return inventory, Secrets{}, err
	}
	options.Paths = append([]string{}, inventory.Files...)
	options.Enabled = func(rule *finding.Rule) bool { return rule.ID.Family() == finding.Secret }
	result, err := ScanFS(ctx, fsys, options)
	if err != nil {
		return inventory, Secrets{}, err
	}
	return inventory, result.Secrets, nil
}
