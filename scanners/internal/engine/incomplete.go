package engine

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scan"
)

//go:embed doc/incomplete.md
var incompleteDoc string

// Incomplete reports what could not be checked. It is on in every scan.
var Incomplete = &finding.Rule{
	ID:       "scan/incomplete",
	Severity: finding.Error,
	Message:  "this file was not checked; mend it, or ignore it with a reason",
	Doc:      incompleteDoc,
}

// unreadable is the diagnostic for a file whose bytes could not be had.
func unreadable(err error) scan.Diagnostic {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The full path differs between checkouts.
	}
	return incomplete(0, fmt.Sprintf("this file could not be read: %v", err))
}

// failed is the diagnostic for a scanner that gave up on a file.
func failed(scanner *scan.Scanner, err error) scan.Diagnostic {
	offset := 0
	if parseErr, ok := errors.AsType[*scan.ParseError](err); ok {
		offset = parseErr.Offset
	}
	return incomplete(offset, fmt.Sprintf("the %s scanner could not check this file: %v", scanner.Name, err))
}

func incomplete(offset int, what string) scan.Diagnostic {
	// The first "; " of a message is where its advice starts.
	what = strings.ReplaceAll(what, "; ", ", ")
	return scan.Diagnostic{
		Rule:    Incomplete,
		Span:    scan.Span{Start: offset, End: offset},
		Message: what + "; mend it, or ignore it with a reason",
	}
}
