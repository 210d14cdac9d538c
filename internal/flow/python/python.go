// Package python is the flow engine's front end for Python: it finds modules, and brings together the
// lowering and the library tables. It imports package flow and its own folders.
package python

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/python/library"
	"github.com/pawl/pawl/internal/flow/python/lower"
)

// Language is Python.
var Language = &flow.Language{
	Name:      "Python",
	Owns:      owns,
	Triggers:  literals(),
	Focus:     focus,
	Lower:     lowerFile,
	Handover:  partInHandover,
	Getters:   []string{"return g.", "return request.state."},
	Libraries: library.All,
	Open:      open,
	Private: func(name string) bool {
		return strings.HasPrefix(name, "_") && name != "__init__" && name != "__call__"
	},
	ExportsGlobals: true,
	MayDeclare: func(text, method string) bool {
		return strings.Contains(text, "def "+method[1:]+"(self") || strings.Contains(text, "def "+method[1:]+"(\n")
	},
}

// owns also takes Cython and the build files that are written in Python, as far as they parse.
func owns(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains([]string{".py", ".pyw", ".pyx"}, path.Ext(name)) || name == "sconstruct" || name == "sconscript" || isStarlark(name)
}

// isStarlark reports whether a file is for Bazel, Tilt or the like, whose language is a part of Python.
func isStarlark(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains([]string{".bzl", ".bazel", ".star"}, path.Ext(name)) || name == "tiltfile"
}

func lowerFile(file, text string) (*ir.File, error) {
	// Cython's own statements are no errors.
	isCython := strings.EqualFold(path.Ext(file), ".pyx")
	return lower.File(file, text, func(line string) bool { return !isCython && holdsTrigger(line) }), nil
}
