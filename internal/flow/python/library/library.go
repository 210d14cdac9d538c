// Package library holds what the flow engine knows of Python's libraries, in one table for each.
// It imports only package model.
package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/model"
)

// All returns the tables.
func All() []model.Library {
	return []model.Library{
		builtins(), text(), collections(), patterns(), concurrency(), encodings(), settings(),
		osFiles(), osPath(), pathlib(), documents(), sanitizers(),
		tarfile("tarfile"), tarfile(FilteringTarfile), archives(),
		processes(), gitPython(), clients(), databases(),
		web(), flask(), django(), fastAPI(), aiohttp(), tornado(), httpServer(), mcp(),
		gradio("gradio"), gradio(CheckingGradio), streamlit(),
	}
}

// Has reports whether the tables describe a top-level module.
func Has(module string) bool { return modules()[module] }

var modules = sync.OnceValue(func() map[string]bool {
	found := map[string]bool{}
	for _, entry := range slices.Concat(All()...) {
		for name := range strings.FieldsSeq(entry.Names) {
			if tops, _, dotted := strings.Cut(name, "."); dotted {
				for top := range strings.SplitSeq(strings.Trim(tops, "{}"), ",") {
					found[top] = true
				}
			}
		}
	}
	return found
})

func of(operands ...model.Arg) []model.Arg { return operands }

// opens returns the sinks of a call that takes its arguments to the file system as paths.
func opens(paths ...model.Arg) []model.Sink {
	var sinks []model.Sink
	for _, path := range paths {
		sinks = append(sinks, model.Sink{Danger: model.Traversal, Arg: path})
	}
	return sinks
}

func probes(path model.Arg) []model.Sink {
	return []model.Sink{{Danger: model.Traversal, Arg: path, Probes: true}}
}

func instanceOf(types ...string) []model.Input {
	var inputs []model.Input
	for _, name := range types {
		inputs = append(inputs, model.Input{Type: name})
	}
	return inputs
}
