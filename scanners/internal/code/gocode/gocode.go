// Package gocode checks Go files with the flow engine, whatever platform they are for, and with no Go toolchain.
// It imports the engine's Go front end.
package gocode

import (
	"github.com/pawl/pawl/internal/flow/golang"
	"github.com/pawl/pawl/scanners/internal/code/flowscan"
)

// Scanner is the scanner for Go.
var Scanner = flowscan.New(golang.Language, golang.Advice)
