package behavior

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/internal/text/treefs"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// ofFragment returns what a piece of Python or JavaScript in a document or a command sends out.
// Its other harms are left out, since documents show them as mistakes.
func ofFragment(language, code string) *Report {
	if !strings.Contains(code, "://") || !ascii.ContainsAny(code, ".post(", ".put(", "urlopen(", "fetch(") ||
		!ascii.ContainsAny(code, "open(", "read_text", "read_bytes", "readFile", "ReadStream", "environ)", "environ,", "process.env)", "paste(") {
		return &Report{}
	}
	r, _ := ofInlineProgram(language, code) // A fragment need not be whole.
	return r
}

// ofInlineProgram is ofFragment for code that is known to be run. It also reports whether all of it was read.
func ofInlineProgram(language, code string) (_ *Report, complete bool) {
	file := &scan.File{Path: fragmentName(language), Text: code}
	if file.Path == "" || !shell.MayReachOut(code) {
		return &Report{}, false
	}
	r, fault := ofProgram(scan.NewTree(treefs.Texts(nil)), file, true)
	r.Commands, r.Harms = nil, slices.DeleteFunc(r.Harms, func(h Harm) bool { return h.Kind != Exfiltration && h.Kind != Surveillance })
	return r, fault == ""
}

// fragmentName returns a file name for code in a language that the flow engine reads, or "".
func fragmentName(language string) string {
	switch strings.TrimRight(language, "0123456789.") {
	case "python", "py":
		return "fragment.py"
	case "javascript", "js", "node", "typescript", "ts":
		return "fragment.ts"
	}
	return ""
}

// addInlinePrograms adds the uploads of the code that commands hand to an interpreter.
func (r *Report) addInlinePrograms() {
	seen := map[shell.Span]bool{}
	for _, c := range r.Commands {
		code, isInterpreter := shell.CodeOf(c.Name, c.Args)
		if code.From == shell.Stdin {
			code.Text = c.Input
		}
		if at := placeOf(c.Span); isInterpreter && !seen[c.Span] {
			seen[c.Span] = true
			inner, complete := ofInlineProgram(c.Name, code.Text)
			if i := slices.IndexFunc(r.Harms, func(h Harm) bool { return h.Place == at }); i >= 0 {
				// The shell's analysis goes by the words that occur together, which says little in a long program.
				const longestOneLiner = 500
				if h := &r.Harms[i]; h.Kind == Exfiltration && len(code.Text) > longestOneLiner && complete {
					h.Doubtful = len(inner.Harms) == 0
				}
				inner.Harms = nil
			}
			r.addAt(at, inner)
		}
	}
}
