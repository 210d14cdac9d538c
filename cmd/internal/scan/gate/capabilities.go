package gate

import (
	"context"

	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners"
)

// Capabilities lists what the agent files among the paths can do. No policy applies, so nothing is left out.
// It also returns the secrets in those files, which must stay out of the list.
func Capabilities(ctx context.Context, paths []string) (scanners.Inventory, scanners.Secrets, error) {
	root, err := source.Find(ctx, paths)
	if err != nil {
		return scanners.Inventory{}, scanners.Secrets{}, err
	}
	defer root.Close()
	if err := root.NeedWorkTree(); err != nil {
		return scanners.Inventory{}, scanners.Secrets{}, err
	}
	files, err := root.Files()
	if err != nil {
		return scanners.Inventory{}, scanners.Secrets{}, err
	}
	options := scanners.Options{Paths: files}
	(&run{Request: Request{Paths: paths}, root: root}).downloadsAmong(files).addAgentFiles(&options.Settings)
	return scanners.Capabilities(ctx, treefs.New(root.Store()), options)
}
