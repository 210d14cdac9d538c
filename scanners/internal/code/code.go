// Package code is the family of rules about unsafe paths and processes in source code.
// It may import internal/flow and its own folders, and no other family.
package code

import (
	"github.com/pawl/pawl/scanners/internal/code/gocode"
	"github.com/pawl/pawl/scanners/internal/code/shcode"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Scanners holds one scanner for each language.
var Scanners = []*scan.Scanner{
	gocode.Scanner,
	pythonScanner,
	javaScriptScanner,
	shcode.Scanner,
}
