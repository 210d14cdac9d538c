// Package inject finds prompt injections: it reads text into known words (prose, lexicon, reveal), matches sentences (grammar)
// and procedures (steps), and judges each match by its place in the document. It may import behavior and markdown, and no other family.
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
