// Package js is the flow engine's front end for JavaScript and TypeScript, also in Vue, Svelte and Astro components.
// It imports the engine, the parser and its own folders: lower, workspace and the library tables.
package js

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/js/library"
	"github.com/pawl/pawl/internal/flow/js/lower"
	"github.com/pawl/pawl/internal/flow/js/workspace"
	"github.com/pawl/pawl/internal/parse/jsparse"
)

// Language is the front end.
var Language = &flow.Language{
	Name:      "JavaScript",
	Owns:      owns,
	Triggers:  triggerLiterals(),
	Focus:     focus,
	Lower:     lowerFile,
	Handover:  partInHandover,
	Getters:   []string{"return req.", "=> req.", "return res.locals."},
	Libraries: library.All,
	Open:      workspace.Open,
	Private:   func(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, "#") },
}

func owns(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".astro":
		return true
	default:
		return false
	}
}

func lowerFile(file, text string) (*ir.File, error) {
	var trees []*jsparse.Tree
	var skipped []ir.Span
	for _, script := range scriptsOf(file, text) {
		tree := jsparse.Parse(text[:script.end], script.start, script.dialect)
		if tree.Limit != "" {
			return nil, &flow.LimitError{Offset: tree.Root().End(), Cause: "it has " + tree.Limit + ", which is the limit"}
		}
		skipped = append(skipped, misread(text, tree.Errors)...)
		trees = append(trees, tree)
	}
	lowered := lower.File(file, text, trees)
	lowered.Skipped = skipped
	return lowered, nil
}

// misread returns the lines with a syntax error that may hold a source or a sink. Parsing resumes at the next token,
// so the other lines are read as they are meant.
func misread(text string, errors []int) (spans []ir.Span) {
	const reach = 200
	if len(errors) == 0 {
		return nil
	}
	notable := append(triggerLiterals(), "exec", "spawn", "fs.", "File")
	for _, offset := range errors {
		before := tail(text[:offset], reach)
		after, _, _ := strings.Cut(text[offset:min(offset+reach, len(text))], "\n")
		if hasAny(before[strings.LastIndexByte(before, '\n')+1:]+after, notable...) {
			spans = append(spans, ir.At(offset, offset+len(after)))
		}
	}
	if len(errors) == jsparse.MaxErrors {
		spans = append(spans, ir.At(errors[len(errors)-1], len(text)))
	}
	return spans
}
