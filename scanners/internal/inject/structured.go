package inject

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// promptKeys are parts of the names of the inputs and settings that hold text for a model.
var promptKeys = [...]string{"prompt", "instructions", "claude_args"}

// parserFor returns how to read a workflow, an action or an agent's configuration, or nil for other files.
func parserFor(name string) func(string) (*document.Node, error) {
	if ext := path.Ext(name); ext == ".yml" || ext == ".yaml" {
		if strings.Contains(name, ".github/workflows/") || strings.TrimSuffix(path.Base(name), ext) == "action" {
			return document.ParseYAML
		}
	}
	switch surface.Classify(name).Format {
	case surface.JSON:
		return document.ParseJSON
	case surface.TOML:
		return document.ParseTOML
	default:
		return nil
	}
}

func wantsPrompts(file *scan.File, settings *scan.Settings) scan.Interest {
	if parserFor(file.Path) != nil && !goesToModel(file, settings) {
		return scan.OnHit
	}
	return scan.Never
}

// checkPrompts reads the values that a workflow or a configuration hands to a model.
func checkPrompts(pass *scan.Pass) error {
	root, _ := parserFor(pass.File.Path)(pass.File.Text)
	if root == nil {
		// The workflow and agent rules report the fault, and no prompt is missed for it.
		checkWhole(pass, pass.File)
		return nil
	}
	for entry := range root.All() {
		name := strings.ToLower(entry.Name())
		if slices.ContainsFunc(promptKeys[:], func(key string) bool { return strings.Contains(name, key) }) {
			checkString(pass, entry.Value)
			checkString(pass, entry.Value.Get("default"))
		}
	}
	return nil
}

// checkCommand reads the strings of a command that is written in TOML.
func checkCommand(pass *scan.Pass) error {
	root, err := document.ParseTOML(pass.File.Text)
	if err != nil {
		checkWhole(pass, pass.File)
		return scan.Unparsable(document.Explain(err))
	}
	for entry := range root.All() {
		checkString(pass, entry.Value)
	}
	return nil
}

// checkString reads a string of a structured file as a document of its own.
func checkString(pass *scan.Pass, node *document.Node) {
	if node.Kind() != document.String {
		return
	}
	r := newReview(pass, node.Text())
	r.readWhole(nil)
	for _, d := range r.found {
		d.Flow = nil
		d.Span = node.Locate(pass.File.Text, d.Start, d.End)
		pass.Emit(d)
	}
}
