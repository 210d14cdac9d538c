package agent

import (
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// canNameFiles reports whether a file of this name can run scripts or import texts.
func canNameFiles(name string, settings *scan.Settings) bool {
	role := classify(name, settings).Role
	return role != 0 && role != surface.Reference
}

// readNamedFiles reads the scripts that a file runs and the texts that it imports.
func readNamedFiles(tree *scan.Tree, name string, settings *scan.Settings) {
	if s, ok := examineAt(tree, name, settings); ok {
		s.capabilities()
	}
}
