package node

import (
	"path"

	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

// comparePatches finds the patches and extensions of format 4 on which `npm ci` would stop.
func (t *npmTree) comparePatches(root *project) {
	declared, patchOf := map[string]bool{}, map[string]lock.Field{}
	for _, raw := range root.Root.Get("patchedDependencies").Entries() {
		declared[path.Clean(raw.Value.Text())] = true
		patchOf[raw.Name()] = lock.Field{Text: raw.Value.Text(), At: lock.In(root.file, raw.Span())}
	}
	for _, entry := range t.entries {
		recorded := t.Field(entry.node.Get("patched", "path"))
		switch wanted := patchOf[entry.Name+"@"+entry.Version]; {
		case recorded.Text != "" && !declared[path.Clean(recorded.Text)]:
			t.out.Discrepancies = append(t.out.Discrepancies, lock.Discrepancy{What: "patch of", Name: entry.Name, Recorded: &recorded.Text, At: recorded.At})
		case recorded.Text == "" && wanted.Text != "" && entry.Origin == lock.FromRegistry:
			t.out.Discrepancies = append(t.out.Discrepancies, lock.Discrepancy{What: "patch of", Name: entry.Name, Current: &wanted.Text, At: entry.At, Declared: wanted.At})
		}
	}
	if hash := t.folders[""].node.Get("packageExtensionsHash"); hash != nil && root.Root.Get("packageExtensions") == nil {
		t.out.Discrepancies = append(t.out.Discrepancies, lock.Discrepancy{What: "list of package extensions", At: t.At(hash)})
	}
}
