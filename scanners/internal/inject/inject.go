// Package inject finds prompt injections: text that is written to turn an agent against its user.
//
// Text is read into paragraphs of known words (prose, lexicon), with encodings undone (reveal).
// Combinations of those words (grammar) are candidates, which are then weighed against their
// place in the document (markdown) and against who loads the file.
package inject

import "github.com/pawl/pawl/scanners/internal/scan"

// maxSize is the largest file, in bytes, that is read whole.
const maxSize = 64 << 20

// Scanners are the family's scanners.
var Scanners = []*scan.Scanner{
	{
		Name: "prompt injection", Rules: rules, MaxSize: maxSize,
		Wants: wantsAgentFile, Run: checkAgentFile,
		Follows: canImport, Follow: readImports, WorthFollowing: anyMattersIfImported,
	},
	{
		Name: "embedded prompt", Rules: rules, MaxSize: maxSize,
		Wants: wantsPrompts, Literals: func(*scan.Settings) []string { return promptKeys[:] }, Run: checkPrompts,
	},
	{
		Name: "planted text", Rules: rules,
		Wants: wantsOtherFile, Literals: plantedLiterals, Run: checkOtherFile,
	},
}
