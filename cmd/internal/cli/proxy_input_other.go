//go:build !linux

package cli

import "io"

// pollInput leaves the input alone: Go cannot poll every kind of pipe on these systems.
func pollInput(in io.Reader, _ ...io.Writer) (_ io.Reader, restore func()) { return in, func() {} }
