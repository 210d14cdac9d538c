package rewrite

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// Pin returns the fix that puts a commit in place of an action's ref, and its version in a comment for update tools.
func Pin(uses model.Uses, pins map[string]scan.Pin) *scan.Fix {
	value, source := uses.Text.String(), uses.Text.File.Source
	pin, node := pins[value], uses.Text.Node.Span()
	if !origin.IsCommitID(pin.Commit) || strings.Trim(source.Text[node.Start:node.End], `"'`) != value {
		return nil
	}
	rest := source.Text[node.End:source.Line(node.End).End]
	code, comment, _ := strings.Cut(rest, "#")
	code = strings.TrimRight(code, " \t")
	// In a flow mapping the line goes on, and a comment could end up inside a string.
	if code != "" && (strings.ContainsAny(code, `"'`) || !strings.ContainsAny(code[len(code)-1:], "}],")) {
		return nil
	}
	version := scan.Insert(node.End+len(code), " # "+pin.Version)
	if old := strings.TrimSpace(comment); old == uses.Ref || old == pin.Version {
		version.End = node.End + len(rest)
	}
	ref := uses.Text.At(len(value)-len(uses.Ref), len(value)).Span()
	return &scan.Fix{Title: "Pin the action to its commit", Edits: []scan.Edit{{Span: ref, Text: pin.Commit}, version}}
}
